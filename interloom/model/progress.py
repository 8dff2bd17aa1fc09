"""How long work reports to whoever is watching, without knowing who that is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Advance = Callable[[int], None]


class Watcher:
    """Ignores every report. An interface overrides it, and may raise ``CancelledError`` from ``advance``."""

    @contextmanager
    def task(self, label: str, total: int | None) -> Iterator[Advance]:
        yield lambda steps: None

    def say(self, message: str) -> None:
        """Show a line at once, such as what the command is waiting for."""


_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Advance]:
    """Report a task: ``with progress("Ranking", len(diseases)) as advance: ... advance(1)``."""
    with (_watcher.get() or Watcher()).task(label, total) as advance:
        yield advance


def say(message: str) -> None:
    (_watcher.get() or Watcher()).say(message)
