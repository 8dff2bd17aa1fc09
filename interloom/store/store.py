"""Reads that never see half a write, and writes that commit only against the state they were planned for."""

import threading
from collections.abc import Callable, Collection, Hashable
from pathlib import Path
from typing import Any, TypeVar

from interloom.model.errors import ConflictError
from interloom.model.progress import say
from interloom.store import journal
from interloom.store.connection import Connection
from interloom.store.state import State, create_schema, read_state

T = TypeVar("T")

_CACHED = 32


class Store:
    """An Interloom database. Safe to share between threads."""

    def __init__(self, target: str | Path) -> None:
        self.connection = Connection(target)
        self.rows = self.connection.rows
        self._cache: dict[Hashable, Any] = {}
        self._cached_at: frozenset[str] = frozenset()
        self._lock = threading.Lock()

    def settled(self, about: Collection[str] | None = None) -> State:
        """The state, once no write to ``about`` is pending. Waiting means helping, in case the writer has died."""
        while (state := read_state(self.connection)).pending is not None and state.concerns(about):
            say(f'Waiting for "{state.pending}" to be written.')
            journal.finish(self.connection, state.pending, state.epoch)
        return state

    def read(
        self, work: Callable[[], T], about: Collection[str] | None = None, key: Hashable = None, strict: bool = False
    ) -> T:
        """The value of ``work``, which reads the runs and labels in ``about`` (None: anything), between writes.

        With a ``key`` the value is kept until any client writes, so callers must not change it. If another
        client's Cypher never pauses, the third reading is taken as it is, or if ``strict`` refused.
        """
        tries = 0
        while True:
            before = self.settled(about)
            with self._lock:
                if before.bookmark == self._cached_at and key in self._cache:
                    return self._cache[key]
            try:
                value = work()
            except Exception:
                if read_state(self.connection).epoch == before.epoch:
                    raise
                continue
            after = read_state(self.connection)
            if after.bookmark == before.bookmark:
                self._keep(key, value, after)
                return value
            journals = after.epoch - before.epoch
            if journals > 1 or (journals == 1 and after.concerns(about)):
                continue
            # Another client's Cypher moves only the bookmark.
            tries += 1
            if strict and tries > 2:
                raise ConflictError("Another client keeps changing the database. Try again when it is done.")
            if not strict and (after.counter != before.counter or tries > 2):
                return value

    def _keep(self, key: Hashable, value: object, state: State) -> None:
        if key is None or not state.ready:
            return
        with self._lock:
            if state.bookmark != self._cached_at:
                self._cache, self._cached_at = {}, state.bookmark
            if len(self._cache) == _CACHED:
                del self._cache[next(iter(self._cache))]
            self._cache[key] = value

    def prepare(self) -> State:
        """The settled state of a database that is ready to be written to; it is created if need be."""
        state = self.settled()
        if not state.ready:
            create_schema(self.connection)
            state = self.settled()
        return state

    def write(self, plan: Callable[[State], journal.Change]) -> None:
        """Make the change that ``plan`` gives, all or nothing. If another writer gets in first, plan again."""
        while True:
            state = self.prepare()
            if self.attempt(plan(state), state):
                return

    def attempt(self, change: journal.Change, state: State) -> bool:
        if not journal.commit(self.connection, change, state.epoch):
            return False
        journal.finish(self.connection, change.run, state.epoch + 1)
        return True
