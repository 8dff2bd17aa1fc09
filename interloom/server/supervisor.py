"""The detached process that starts a folder's server, or adopts an orphaned one, and stops it when idle."""

import os
import secrets
import shutil
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from interloom.model.errors import DatabaseError
from interloom.server import aot
from interloom.server.folder import Folder, State
from interloom.server.jars import server_jars
from interloom.server.launch import Neo4j, free_port, is_alive, shut_down, write_private
from interloom.server.locks import is_locked, try_lock
from interloom.server.settings import cache_folder, idle_seconds, neo4j_settings

_TICK_SECONDS = 0.2
_QUIET_SECONDS = 10
"""A pause this long is taken for the end of a burst of commands."""


def supervise(folder: Folder) -> None:
    jars = server_jars()
    os.environ["INTERLOOM_CACHE"] = str(cache_folder())
    # As a working directory, the folder keeps its inode even when deleted, so a new one cannot pass for it.
    os.chdir(folder.path)
    neo4j = aot.accelerated(Neo4j(folder.path, jars, neo4j_settings(folder.overrides)))
    state, process = folder.server() or _launch(folder, neo4j)
    signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    try:
        while not neo4j.has_started():
            if not is_alive(process):
                raise neo4j.failure()
            os.utime(folder.state_file)
            time.sleep(0.02)
        folder.unfinished.unlink(missing_ok=True)
        folder.write_state(replace(state, ready=True))
        _watch(folder, process, lambda: aot.train_in_background(jars))
    finally:
        with suppress(psutil.NoSuchProcess):
            # A server whose folder is gone must not stop cleanly: it would write to whatever took its place.
            if _in_place(folder):
                shut_down(process)
                folder.state_file.unlink(missing_ok=True)
            else:
                process.kill()
            process.wait(5)
    aot.train_in_background(jars)


def _launch(folder: Folder, neo4j: Neo4j) -> tuple[State, psutil.Process]:
    if folder.unfinished.exists() or not folder.data.exists():
        # No client has used this database, and a store killed while being created may not open.
        folder.unfinished.touch()
        shutil.rmtree(folder.data, ignore_errors=True)
        write_private(folder.password, neo4j.set_password() + "\n")
    folder.password.chmod(0o600)  # a copy may have lost its permissions
    port = free_port(folder.record().get("port", 0))
    folder.write_record(port)
    flag = f"-Dinterloom.server={secrets.token_hex(8)}"
    process = psutil.Process(neo4j.launch(port, flag).pid)
    state = State(socket.gethostname(), folder.path.stat().st_ino, process.pid, flag, port)
    try:
        folder.write_state(state)
    except OSError:
        process.kill()
        raise
    return state, process


def _watch(folder: Folder, process: psutil.Process, when_quiet: Callable[[], None]) -> None:
    """Return when the server has died, has lost its folder, or has been stopped for being idle."""
    limit, last_used, last_change, was_quiet = idle_seconds(), time.monotonic(), 0, False
    while is_alive(process) and _in_place(folder):
        with suppress(OSError):  # a full disk, or a folder on its way out
            os.utime(folder.state_file)  # tells other hosts that the folder is in use
            if gate := try_lock(folder.gate):
                try:
                    # A lease that came and went between two ticks shows in the time of its folder.
                    change = folder.leases.stat().st_mtime_ns
                    if _leased(folder) or change != last_change:
                        last_used, last_change = time.monotonic(), change
                    elif time.monotonic() - last_used >= limit and not folder.pin.exists():
                        shut_down(process)
                        return
                finally:
                    gate.release()
            if not was_quiet and time.monotonic() - last_used >= _QUIET_SECONDS:
                was_quiet = True
                when_quiet()
        time.sleep(_TICK_SECONDS)


def _leased(folder: Folder) -> bool:
    for lease in folder.leases.iterdir():
        if is_locked(lease):
            return True
        lease.unlink(missing_ok=True)  # its holder was killed
    return False


def _in_place(folder: Folder) -> bool:
    try:
        return folder.path.samefile(".") and folder.marker.exists()
    except OSError:
        return False


def main() -> None:
    folder = Folder(Path(sys.argv[1]))
    if lock := try_lock(folder.supervisor, 2):
        try:
            supervise(folder)
        except DatabaseError as error:
            sys.exit(str(error))
        except OSError as error:
            sys.exit(f"Cannot start the database in {folder.path}: {error}.")
        finally:
            lock.release()


if __name__ == "__main__":
    main()
