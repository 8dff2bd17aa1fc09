"""File locks. The system frees them when their holder dies, so none is ever stale."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from interloom.model.progress import progress


def try_lock(path: Path, seconds: float = 0) -> BaseFileLock | None:
    """The lock, which any thread may release, or None if someone else keeps it for that long."""
    lock = FileLock(path, thread_local=False)
    try:
        lock.acquire(timeout=seconds, poll_interval=0.005)
    except Timeout:
        return None
    return lock


def is_locked(path: Path) -> bool:
    if lock := try_lock(path):
        lock.release()
    return lock is None


@contextmanager
def waiting_for(path: Path, label: str) -> Iterator[None]:
    """Hold a lock, saying what the wait is for if there is one."""
    if not (lock := try_lock(path, 0.3)):
        with progress(label) as advance:
            while not (lock := try_lock(path, 0.1)):
                advance(0)
    try:
        yield
    finally:
        lock.release()
