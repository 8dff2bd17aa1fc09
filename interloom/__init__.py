"""Network biology on Neo4j. ``connect`` gives a database whose methods are the commands."""

from __future__ import annotations

from os import PathLike
from typing import TYPE_CHECKING

from interloom.model.errors import InterloomError
from interloom.model.result import Result
from interloom.model.version import __version__

if TYPE_CHECKING:
    from interloom.api.database import Database

__all__ = ["InterloomError", "Result", "__version__", "connect"]


def connect(target: str | PathLike[str] | None = None) -> Database:
    """Open a database folder or a Neo4j URI; by default ``INTERLOOM_DB``, or else ``./interloom.db``."""
    from interloom.api.database import Database

    return Database(target)
