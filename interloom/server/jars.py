"""Neo4j's jars: fetched once per user, and used only when they match the pinned SHA-256 sums."""

import hashlib
import os
import shutil
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from interloom.model.errors import DatabaseError, counted, sample
from interloom.model.progress import progress
from interloom.server.locks import waiting_for
from interloom.server.settings import VERSION, cache_folder

PINS = Path(__file__).with_name(f"neo4j-{VERSION}.pins")


class Pin(NamedTuple):
    sha256: str
    group: str
    artifact: str
    version: str
    classifier: str = ""

    @property
    def filename(self) -> str:
        return "-".join(filter(None, self[1:])) + ".jar"

    def matches(self, path: Path) -> bool:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256


def read_pins(path: Path) -> list[Pin]:
    return [Pin(*line.split()) for line in path.read_text().splitlines() if not line.startswith("#")]


def fingerprint(paths: Iterable[Path]) -> str:
    """Changes when one of the files is moved, rewritten or removed."""
    facts = [(str(path), path.exists() and ((stat := path.stat()).st_size, stat.st_mtime_ns)) for path in paths]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def server_jars() -> list[Path]:
    """The private server's class path, from the ready-made folder if one is named."""
    if not (named := os.environ.get("INTERLOOM_JARS")):
        return fetch(PINS)
    folder = Path(named).expanduser().resolve()
    pins = read_pins(PINS)
    if wrong := _unverified(pins, folder):
        raise DatabaseError(
            f"INTERLOOM_JARS: {folder} has {counted(len(wrong), 'jar')} of Neo4j {VERSION} missing or changed "
            f"({sample((pin.filename for pin in wrong), 1)}).\n"
            f"Copy the folder {PINS.stem} from the Interloom cache of a machine with internet."
        )
    return [folder / pin.filename for pin in pins]


def fetch(pin_file: Path) -> list[Path]:
    """The jars of a pinned list, downloading those that the cache lacks or holds damaged."""
    pins = read_pins(pin_file)
    folder = cache_folder() / pin_file.stem
    try:
        if _unverified(pins, folder):
            folder.mkdir(parents=True, exist_ok=True)
            with waiting_for(folder.parent / f"{folder.name}.lock", "Waiting for another command to download Neo4j"):
                if wanted := _unverified(pins, folder):
                    _download_all(wanted, folder)
    except OSError as error:
        raise DatabaseError(
            f"Cannot keep Neo4j in {folder}: {error.strerror}. Set INTERLOOM_CACHE to a writable folder."
        ) from error
    return [folder / pin.filename for pin in pins]


def _unverified(pins: list[Pin], folder: Path) -> list[Pin]:
    # Hashing every jar would slow each start, so a stamp vouches for them until one changes.
    stamp = cache_folder() / "verified" / fingerprint(folder / pin.filename for pin in pins)
    if os.path.exists(stamp):  # noqa: PTH110 (Path.exists raises on a cache that cannot be read)
        return []
    wrong = [pin for pin in pins if not pin.matches(folder / pin.filename)]
    if not wrong:
        with suppress(OSError):
            stamp.parent.mkdir(parents=True, exist_ok=True)
            stamp.touch()
    return wrong


def _download_all(pins: list[Pin], folder: Path) -> None:
    scratch = folder.parent / f"{folder.name}.partial"
    shutil.rmtree(scratch, ignore_errors=True)  # jgo would trust what a killed download left
    pool = ThreadPoolExecutor(8)
    try:
        with progress("Downloading Neo4j (once)", len(pins)) as advance:
            for done in as_completed([pool.submit(_download, pin, scratch, folder) for pin in pins]):
                done.result()
                advance(1)
    finally:
        pool.shutdown(cancel_futures=True)
        shutil.rmtree(scratch, ignore_errors=True)


def _download(pin: Pin, scratch: Path, folder: Path) -> None:
    from jgo.maven import MavenContext
    from requests import RequestException

    mirror = os.environ.get("INTERLOOM_MAVEN_MIRROR", "").strip().rstrip("/")
    # A mirror's address may hold a password, so no message repeats it.
    source = "the mirror in INTERLOOM_MAVEN_MIRROR" if mirror else "Maven Central"
    advice = "Try again, or set INTERLOOM_MAVEN_MIRROR to a Maven mirror or INTERLOOM_JARS to a ready-made folder."
    for attempt in range(3):
        maven = MavenContext(
            repo_cache=scratch / str(attempt),
            local_repos=[],
            remote_repos={"mirror": mirror} if mirror else None,
            timeout=30,
        )
        component = maven.project(pin.group, pin.artifact).at_version(pin.version)
        try:
            path = component.artifact(classifier=pin.classifier).resolve()
        except RequestException as error:
            cause = f"the connection failed ({type(error).__name__})"
        except RuntimeError:
            cause = f"it did not serve {pin.filename}"
        else:
            if pin.matches(path):
                path.replace(folder / pin.filename)
                return
            cause = f"{pin.filename} has the wrong checksum and was discarded"
    raise DatabaseError(f"Cannot download Neo4j from {source}: {cause}.\n{advice}")
