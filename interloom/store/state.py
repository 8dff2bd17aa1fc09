"""The one ``Store`` node: it marks the database as ours, holds the format version, and tells readers about writes."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import neo4j

from interloom import schema
from interloom.model.errors import DatabaseError, counted
from interloom.store.connection import Connection


@dataclass(frozen=True)
class State:
    ready: bool = False
    """Whether the schema exists."""
    epoch: int = 0
    """How many journals were committed."""
    counter: int = 0
    """How many transactions Interloom wrote."""
    pending: str | None = None
    """The run whose journal is not yet applied."""
    touches: list[str] | None = None
    """The run names and labels that the last journal changes; None for anything."""
    bookmark: frozenset[str] = frozenset()
    """Changes with every write by any client."""

    def concerns(self, about: Collection[str] | None) -> bool:
        return about is None or self.touches is None or not set(about).isdisjoint(self.touches)


def read_state(connection: Connection) -> State:
    """The state now. Refuses a database that is someone else's, or of a newer format."""

    def read(session: neo4j.Session) -> State:
        def stores() -> list[dict[str, Any]]:
            return session.run("MATCH (s:Store) RETURN properties(s)").value()

        found = stores()
        if not found:
            counts = ", ".join(f"{label}: COUNT {{ (:{label}) }}" for label in schema.LABELS)
            foreign = session.run(f"RETURN {{{counts}}}").value()[0]
            # Another Interloom may have just begun here; it makes its Store node before any other.
            if any(foreign.values()) and not (found := stores()):
                raise _foreign(connection, foreign)
        bookmark = session.last_bookmarks().raw_values
        if not found:
            return State(bookmark=bookmark)
        ours = [node for node in found if node.get("app") == "interloom"]
        if not ours:
            raise _foreign(connection, {"Store": len(found)})
        return _state_of(connection, ours[0], bookmark)

    return connection.retrying(read) if connection.exists else State()


def _state_of(connection: Connection, node: dict[str, Any], bookmark: frozenset[str]) -> State:
    if node["format"] > schema.FORMAT:
        raise DatabaseError(
            f"{connection} was written by a newer Interloom (format {node['format']}; this one reads "
            f"{schema.FORMAT}). Upgrade Interloom. Nothing was changed."
        )
    return State(True, node["epoch"], node["counter"], node.get("pending"), node.get("touches"), bookmark)


def _foreign(connection: Connection, counts: dict[str, int]) -> DatabaseError:
    held = ", ".join(counted(count, f"{label} node") for label, count in sorted(counts.items()) if count)
    return DatabaseError(
        f"{connection} holds {held} that Interloom did not write. Use an empty database. Nothing was changed."
    )


def create_schema(connection: Connection) -> None:
    """Safe to repeat, and to run from two processes at once."""

    def constrain(tx: neo4j.Transaction) -> None:
        for statement in schema.STATEMENTS:
            tx.run(statement)

    try:
        connection.transact(constrain)
    except DatabaseError:
        # IF NOT EXISTS still fails when another process creates the same constraint at the same moment.
        connection.transact(constrain)
    connection.rows("CALL db.awaitIndexes()")
    connection.rows(
        "MERGE (s:Store {app: 'interloom'}) ON CREATE SET s.format = $format, s.epoch = 0, s.counter = 0",
        format=schema.FORMAT,
    )
