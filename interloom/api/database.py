"""What ``interloom.connect`` returns."""

from __future__ import annotations

import os
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from interloom.api import communities, disease, evidence, expression, genes, loads, runs, timecourse, topology
from interloom.api.command import Command
from interloom.model.errors import not_found
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.store.store import Store

DEFAULT_FOLDER = "interloom.db"


class Database(
    loads.Commands,
    genes.Commands,
    topology.Commands,
    communities.Commands,
    disease.Commands,
    evidence.Commands,
    expression.Commands,
    timecourse.Commands,
    runs.Commands,
):
    """An Interloom database, with a method for each command. It connects on first use; threads may share it."""

    def __init__(self, target: str | os.PathLike[str] | None = None) -> None:
        named = os.fspath(target or os.environ.get("INTERLOOM_DB", ""))
        self.is_default = not named
        self.target: str | Path = named if "://" in named else Path(named or DEFAULT_FOLDER).expanduser().absolute()
        self._store: Store | None = None
        self._lock = threading.Lock()

    @property
    def store(self) -> Store:
        from interloom.store.store import Store

        with self._lock:
            self._store = self._store or Store(self.target)
            return self._store

    def run(self, command: str, options: Mapping[str, Any]) -> Result:
        """Run a command by its name, as in ``db.run("load network", {"files": "ppi.tsv"})``."""
        from interloom.api.runner import run_command

        if command not in COMMANDS:
            raise not_found("command", command, COMMANDS)
        return run_command(self, COMMANDS[command], options)

    def result(self, name: str) -> Result:
        """The result of a stored run, with its extra tables."""
        from interloom.api.stored import stored_result

        return stored_result(self.store, name)

    def close(self) -> None:
        """Let go of the server. A private one stops once it has been idle for a while."""
        if self._store:
            self._store.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Interloom database at {self.store.connection}>"


COMMANDS: dict[str, Command[Any]] = {
    each.name: each for area in Database.__bases__ for each in vars(area).values() if isinstance(each, Command)
}
