"""What a run is called, and what its name may replace."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from interloom.model.errors import InputError
from interloom.model.run import Run

MAX_NAME_LENGTH = 200


def slug(*parts: object) -> str:
    """A name that Cypher takes unquoted: ``diamond_lysosomal_storage_diseases``."""
    text = unicodedata.normalize("NFKD", "_".join(str(part) for part in parts if part)).encode("ascii", "ignore")
    name = "_".join(re.findall(r"[a-z0-9]+", text.decode().lower()))[:80].rstrip("_")
    return name if name[:1].isalpha() else f"run_{name}".rstrip("_")


def stem(source: Any, otherwise: str) -> str:
    """The default name for what is loaded from a source."""
    if not isinstance(source, Path):
        return otherwise
    return slug(Path(re.sub(r"\.(gz|bz2|xz|zip)$", "", source.absolute().name)).stem)


def checked(name: str) -> str:
    if not name.strip() or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise InputError(f"{name[:40]!r} cannot name a run. Give 1 to {MAX_NAME_LENGTH} printable characters.")
    return name


def default_name(
    names: Sequence[str], runs: dict[str, Run], likeness: Sequence[Callable[[Run], bool]], free: Callable[[str], bool]
) -> str:
    """The name of the first run that passes one of the tests, strictest first; or else the first free name."""
    numbered = re.compile(re.escape(names[-1]) + r"_\d+")
    taken = [runs[name] for name in (*names, *filter(numbered.fullmatch, runs)) if name in runs]
    for alike in likeness:
        for run in filter(alike, taken):
            return run.name

    def candidates() -> Iterator[str]:
        yield from names
        yield from (f"{names[-1]}_{number}" for number in count(2))

    return next(name for name in candidates() if name not in runs and free(name))
