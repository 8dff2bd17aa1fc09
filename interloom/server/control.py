"""What commands do with a private database: lease its server, pin it, stop it and ask after it.

Each client holds a lock of its own under ``run/leases``. It takes that lock and looks for the server while holding the
folder's gate, and the supervisor stops the server only while holding the gate, so neither surprises the other.
"""

import secrets
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import copy_context
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock

from interloom.model.errors import DatabaseError
from interloom.model.progress import progress
from interloom.server.folder import Folder, State
from interloom.server.jars import server_jars
from interloom.server.launch import Address, bolt_uri, detach, log_file, shut_down
from interloom.server.locks import is_locked, try_lock, waiting_for
from interloom.server.settings import HOST, USERNAME, VERSION, heap_flags, idle_seconds, neo4j_settings

_START_SECONDS = 900
"""Long enough to recover a large database from a crash on a slow disk."""

_WAITING = "Waiting for the database to start or stop"


@dataclass(frozen=True)
class Status:
    running: bool
    pinned: bool
    pid: int | None
    """Of the Java server."""
    address: Address | None
    """None unless it is running."""
    password_file: Path
    neo4j_version: str
    log: Path


class Lease:
    """Keeps a folder's server up from the first ``ensure`` until ``close`` or the end of the process."""

    def __init__(self, folder: Path) -> None:
        self._folder = Folder(folder)
        self._mutex = threading.Lock()
        self._lock: BaseFileLock | None = None

    def ensure(self) -> Address:
        """Create the database and start its server as needed, and return once it answers queries."""
        folder = self._folder
        with self._mutex, _explained(folder):
            folder.check()
            if not folder.server():
                # What can fail for reasons outside the folder comes first, so as to leave no folder behind.
                heap_flags()
                idle_seconds()
                neo4j_settings(folder.overrides)
                server_jars()
            folder.create()
            with waiting_for(folder.gate, _WAITING):
                if not (self._lock and Path(self._lock.lock_file).exists()):
                    self._release()
                    self._lock = try_lock(folder.leases / secrets.token_hex(8))
                try:
                    return _address(folder, _serving(folder) or _bring_up(folder))
                except BaseException:
                    self._release()
                    raise

    def close(self) -> None:
        with self._mutex:
            self._release()

    def _release(self) -> None:
        if lock := self._lock:
            self._lock = None
            lock.release()
            with suppress(OSError):
                Path(lock.lock_file).unlink()


def exists(folder: Path) -> bool:
    """Whether there is a database in the folder. Creates nothing."""
    with _explained(database := Folder(folder)):
        return database.marker.is_file()


def wake(folder: Path) -> None:
    """Begin to start the server of an existing database, and return at once. The next lease reports any failure."""

    def bring_up() -> None:
        with suppress(DatabaseError), closing(Lease(folder)) as lease:
            lease.ensure()

    if exists(folder) and not Folder(folder).state_file.exists():
        threading.Thread(target=copy_context().run, args=(bring_up,), daemon=True).start()


def start(folder: Path) -> Status:
    """Start the server and keep it up until ``stop``."""
    with closing(Lease(folder)) as lease, _explained(database := Folder(folder)):
        lease.ensure()
        database.pin.touch()
        return status(folder)


def stop(folder: Path) -> bool:
    """Stop the server, and say whether it was running. An open lease starts it again when next used."""
    database, stopped = Folder(folder), False
    with _explained(database):
        if not exists(folder) or not database.run.is_dir():
            return False
        with waiting_for(database.gate, _WAITING):
            deadline = time.monotonic() + 60
            while (server := database.server()) or is_locked(database.supervisor):
                if server:
                    shut_down(server[1])
                    stopped = True
                elif time.monotonic() > deadline:
                    raise DatabaseError(f"{database.path} is in use by a server on another host or in a container.")
                time.sleep(0.02)
            database.pin.unlink(missing_ok=True)
            database.state_file.unlink(missing_ok=True)
    return stopped


def status(folder: Path) -> Status:
    """How the server is doing. Creates and starts nothing."""
    database = Folder(folder)
    with _explained(database):
        found = exists(folder)
        server = database.server() if found else None
        state = server[0] if server and server[0].ready else None
        return Status(
            running=state is not None,
            pinned=state is not None and database.pin.exists(),
            pid=state.pid if state else None,
            address=_address(database, state) if state else None,
            password_file=database.password,
            neo4j_version=database.record().get("neo4j", VERSION) if found else VERSION,
            log=log_file(database.path),
        )


def _serving(folder: Folder) -> State | None:
    """The server, if it is ready, supervised and not on its way down."""
    server = folder.server()
    if server and server[0].ready and is_locked(folder.supervisor):
        with suppress(OSError), socket.create_connection((HOST, server[0].port), timeout=5):
            return server[0]
    return None


def _bring_up(folder: Folder) -> State:
    if folder.data.exists() and not folder.unfinished.exists():
        _password(folder)
    deadline = time.monotonic() + _START_SECONDS
    supervisor: subprocess.Popen[bytes] | None = None
    with progress("Starting the database") as advance, tempfile.TemporaryFile() as errors:
        while not (state := _serving(folder)):
            if supervisor and supervisor.returncode:
                errors.seek(0)
                lines = errors.read().decode(errors="replace").strip().splitlines()
                raise DatabaseError("\n".join(lines[-2:]) or "The database was killed while starting. Try again.")
            if time.monotonic() > deadline:
                raise DatabaseError(f"The database is still not up. Its log is {log_file(folder.path)}.")
            if (supervisor is None or supervisor.returncode == 0) and not is_locked(folder.supervisor):
                supervisor = detach("supervisor", folder.path, errors=errors.fileno())
                threading.Thread(target=supervisor.wait, daemon=True).start()  # sets returncode, leaves no zombie
            advance(0)
            time.sleep(0.02)
    return state


def _password(folder: Folder) -> str:
    if not folder.password.exists():
        raise DatabaseError(f"{folder.password} is missing, and the database cannot be opened without it. Restore it.")
    return folder.password.read_text("utf-8").strip()


def _address(folder: Folder, state: State) -> Address:
    return Address(bolt_uri(state.port), USERNAME, _password(folder))


@contextmanager
def _explained(folder: Folder) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DatabaseError(
            f"Cannot use the database folder {folder.path}: {error.strerror or error}.\n"
            "Neo4j must write to it even to read. Choose a folder of your own with --db, or copy the database to one."
        ) from error
