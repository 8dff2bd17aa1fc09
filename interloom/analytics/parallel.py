"""The one way to use several cores: fixed chunks on threads, combined in order."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from threading import Event
from typing import TypeVar

from interloom.model.errors import CancelledError, InputError
from interloom.model.progress import progress

T = TypeVar("T")

_enclosing: ContextVar[Event | None] = ContextVar("enclosing", default=None)
"""Inside a chunk: the signal that its job has been abandoned."""


def thread_count() -> int:
    """``INTERLOOM_THREADS``, or else the number of cores that this process may use."""
    setting = os.environ.get("INTERLOOM_THREADS", "").strip()
    if not setting:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not setting.isdecimal() or int(setting) < 1:
        raise InputError(f'INTERLOOM_THREADS is "{setting}". Set it to a whole number from 1, or unset it.')
    return int(setting)


def map_chunks(work: Callable[[slice], T], total: int, chunk: int, label: str | None = None) -> Iterator[T]:
    """Yield ``work(part)`` for each consecutive ``chunk`` of ``range(total)``, in order, computed on threads.

    Combine the results with ``sum``, ``list`` or a loop; only a few are held at once. Choose ``chunk`` from the
    data, never from the number of threads: the result is then the same on every machine. Keep a chunk under about a
    second, because an error, Ctrl-C or a watcher's cancellation waits for the running ones. ``label`` names the
    progress bar. A call made from inside a chunk runs on that chunk's thread, silently.

    >>> sum(map_chunks(lambda part: sum(range(10)[part]), 10, 3))
    45
    """
    parts = [slice(start, min(start + chunk, total)) for start in range(0, total, chunk)]
    if (abandoned := _enclosing.get()) is not None:
        for part in parts:
            if abandoned.is_set():
                raise CancelledError("The work was stopped.")
            yield work(part)
        return
    reporting = progress(label, total) if label else nullcontext(lambda steps: None)
    with reporting as advance, closing(_on_threads(work, parts)) as results:
        for part, result in zip(parts, results, strict=True):
            advance(part.stop - part.start)
            yield result


@contextmanager
def on_this_thread() -> Iterator[None]:
    """Run chunks silently on the calling thread, where something else already keeps the cores busy."""
    token = _enclosing.set(Event())
    try:
        yield
    finally:
        _enclosing.reset(token)


def _on_threads(work: Callable[[slice], T], parts: list[slice]) -> Generator[T, None, None]:
    threads = min(thread_count(), len(parts))
    if len(parts) <= 1:  # The threads stay free for whatever the chunk calls.
        yield from map(work, parts)
        return
    abandoned = Event()
    pending: deque[Future[T]] = deque()
    pool = ThreadPoolExecutor(threads, thread_name_prefix="interloom")
    try:
        for part in parts:
            context = copy_context()
            context.run(_enclosing.set, abandoned)
            pending.append(pool.submit(context.run, work, part))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)
