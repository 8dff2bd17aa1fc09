"""The one way to write: all or nothing at any size, in a small heap.

A change is a list of steps. They are committed together, packed into ``Journal`` nodes; from then on the change
will happen. Each step is then applied, and its node deleted, in a transaction of its own. Every such transaction
first raises the counter on the ``Store`` node, which locks it, so any process can finish any journal.
"""

import shutil
import uuid
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgpack
import neo4j

from interloom.model.errors import CancelledError, DatabaseError, UnreachableError
from interloom.model.progress import progress
from interloom.store.connection import Connection

BATCH = 50_000
"""Rows that one step may write."""

_LOCK = "MATCH (s:Store {app: 'interloom'}) SET s.counter = s.counter + 1 WITH s "

_DISK_PER_BYTE = 15
"""Store files, indexes and the transaction log take about this many times the size of the parameters."""


class Step(NamedTuple):
    """One statement. With ``repeat`` it returns one value, and runs again while that is true."""

    cypher: str
    parameters: dict[str, Any]
    repeat: bool = False


@dataclass(frozen=True)
class Change:
    """``touches`` names the runs and labels whose readers must wait (None: all). ``undo`` is for ``drop``."""

    run: str
    steps: Iterable[Step]
    touches: list[str] | None = None
    undo: str | None = None


def commit(connection: Connection, change: Change, epoch: int) -> bool:
    """Commit the journal in place of any abandoned one. False if another was committed since ``epoch``."""
    packed, size = [], 0
    for step in change.steps:
        raw = msgpack.packb(step, default=lambda value: value.tolist())
        packed.append(zlib.compress(raw, 1))
        size += len(raw)
    if connection.folder and (free := shutil.disk_usage(connection.folder).free) < size * _DISK_PER_BYTE:
        raise DatabaseError(
            f'Writing "{change.run}" needs about {size * _DISK_PER_BYTE / 1e6:,.0f} MB, but {connection} has '
            f"{free / 1e6:,.0f} MB free. Nothing was changed."
        )
    token = uuid.uuid4().hex
    header = {"pending": change.run, "touches": change.touches, "undo": change.undo, "token": token}

    def write(tx: neo4j.Transaction) -> bool:
        now, last = tx.run(_LOCK + "RETURN s.epoch, s.token").values()[0]
        if now != epoch:
            # A commit can succeed though the client saw an error; the token recognises that on the retry.
            return bool(last == token)
        tx.run("MATCH (j:Journal) DELETE j")
        for position, step in enumerate(packed):
            tx.run("CREATE (:Journal {position: $position, step: $step})", position=position, step=step)
        cursor = {"epoch": epoch + 1, "position": 0, "steps": len(packed)}
        tx.run("MATCH (s:Store {app: 'interloom'}) SET s += $header", header={**header, **cursor})
        return True

    return connection.transact(write)


def finish(connection: Connection, run: str, epoch: int) -> None:
    """Apply what is left of the journal of ``epoch``, beside any other process that is doing the same."""
    try:
        with progress(f'Writing "{run}"', 1000) as advance:
            shown = 0
            while (done := connection.transact(lambda tx: _apply_next(tx, epoch))) is not None:
                advance(int(1000 * done) - shown)
                shown = int(1000 * done)
    except (KeyboardInterrupt, CancelledError):
        raise CancelledError(f'Stopped. The next command will finish writing "{run}".') from None
    except UnreachableError as error:
        raise UnreachableError(f'{error}\nThe next command will finish writing "{run}".') from error
    except DatabaseError as error:
        raise DatabaseError(
            f'Cannot finish writing "{run}". {error}\nPut that right and the next command finishes the write '
            "(after a full disk, restart the database); or give it up with the drop command."
        ) from error


def _apply_next(tx: neo4j.Transaction, epoch: int) -> float | None:
    """Apply one step and return the share done; None once nothing is left."""
    now, position, steps, packed = tx.run(
        _LOCK + "OPTIONAL MATCH (j:Journal {position: s.position}) RETURN s.epoch, s.position, s.steps, j.step"
    ).values()[0]
    if now != epoch:
        return None
    if packed is None:
        # On its own: readers can see a commit in parts, and must not find this before the last step's data.
        tx.run("MATCH (s:Store {app: 'interloom'}) REMOVE s.pending, s.undo")
        return None
    step = Step(*msgpack.unpackb(zlib.decompress(packed)))
    outcome = tx.run(step.cypher, step.parameters)
    if not (step.repeat and outcome.value()[0]):
        position += 1
        tx.run(
            "MATCH (s:Store {app: 'interloom'}) MATCH (j:Journal {position: s.position}) DELETE j SET s.position = $to",
            to=position,
        )
    return float(position / steps)
