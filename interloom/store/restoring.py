"""Filling an empty database from a backup."""

import io
import json
import re
import zipfile
import zlib
from base64 import b64decode
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from interloom import schema
from interloom.model.errors import ConflictError, DatabaseError, InputError, counted
from interloom.model.limits import MAX_BACKUP_BYTES
from interloom.store.columns import Side, link_steps, node_lookup, plain_name
from interloom.store.journal import BATCH, Change, Step
from interloom.store.state import State
from interloom.store.store import Store

RESTORE = "restore"
"""The name under which a restore is written, and by which ``drop`` gives it up."""

_STEP_BYTES = 8 * 2**20
_SORTED_BYTES = 64 * 2**20
"""Relationships are sorted by shape in parts of so much JSON."""
_ALIKE = 200
"""Relationships of one shape that are worth a statement of their own."""
_DTYPES = {str: "str", int: "int64", float: "float64", bool: "bool"}
_CYPHER_TYPES = ("date", "time", "localtime", "datetime", "localdatetime", "duration", "point")
_CONVERT = "CASE each.type " + " ".join(f"WHEN '{kind}' THEN {kind}({{0}})" for kind in _CYPHER_TYPES) + " END"
_SET = (
    "SET x += row.plain FOREACH (each IN row.typed | SET x[each.key] = "
    f"CASE WHEN each.list THEN [value IN each.values | {_CONVERT.format('value')}] "
    f"ELSE {_CONVERT.format('each.values[0]')} END)"
)


def restore_backup(store: Store, path: Path) -> tuple[dict[str, Any], list[str]]:
    """Fill an empty database, all or nothing. Returns the manifest, and the indexes that could not be made."""

    def plan(state: State) -> Change:
        if held := store.rows("MATCH (n) WHERE NOT n:Store RETURN count(n)")[0][0]:
            raise ConflictError(f"{store.connection} holds {counted(held, 'node')}. Restore into an empty database.")
        return Change(RESTORE, _steps(archive, manifest))

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BACKUP_BYTES:
                raise InputError(f"{path.name} holds over {MAX_BACKUP_BYTES:,} bytes, the limit.")
            manifest = json.loads(archive.read("manifest.json"))
            if manifest["format"] > schema.FORMAT:
                raise InputError(f"{path.name} was written by a newer Interloom ({manifest['interloom']}). Upgrade.")
            statements = [str(each) for each in manifest["schema"]]
            store.write(plan)
    except (
        zipfile.BadZipFile,
        zlib.error,
        OSError,
        EOFError,
        ValueError,
        OverflowError,
        LookupError,
        TypeError,
        AttributeError,
    ) as error:
        raise InputError(f"{path.name} is not a whole Interloom backup ({error}). Nothing was changed.") from error
    return manifest, [problem for statement in statements if (problem := _create(store, statement))]


def _create(store: Store, statement: str) -> str | None:
    try:
        if re.match(r"CREATE (CONSTRAINT|[A-Z]+ INDEX) `", statement):
            store.rows(statement)
            return None
        cause = "It is not an index or a constraint."
    except DatabaseError as error:
        cause = str(error)
    return f"Left out {statement[:200]}: {cause}"


def _row(properties: dict[str, Any], **fields: Any) -> dict[str, Any]:
    """The journal holds bytes and any float; times and points are rebuilt by Cypher's own functions."""
    plain, typed = {}, []
    for key, value in properties.items():
        items = value if isinstance(value, list) else [value]
        if not any(isinstance(item, dict) for item in items):
            plain[key] = value
            continue
        (kind,) = next(item for item in items if isinstance(item, dict))
        values = [item[kind] if isinstance(item, dict) else item for item in items]
        if kind in _CYPHER_TYPES:
            typed.append({"key": key, "type": kind, "values": values, "list": items is value})
        else:
            decode: Callable[[Any], Any] = {"bytes": b64decode, "float": float}[kind]  # type: ignore[assignment]
            plain[key] = [*map(decode, values)] if items is value else decode(values[0])
    return {**fields, "plain": plain, "typed": typed} if typed else {**fields, "plain": plain}


def _steps(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> Iterator[Step]:
    """While they are restored, nodes carry their number in the backup, by which relationships find them."""
    known: set[int] = set()
    links = 0
    for lines in _parts(archive, "nodes.jsonl", _STEP_BYTES):
        for nodes in _batches(lines):
            known.update(node["id"] for node in nodes)
            rows = [_row(node["properties"], id=node["id"], labels=[*node["labels"], "Restoring"]) for node in nodes]
            yield Step(f"UNWIND $rows AS row CREATE (x:$(row.labels)) SET x._restoring = row.id {_SET}", {"rows": rows})
    for lines in _parts(archive, "relationships.jsonl", _SORTED_BYTES):
        shapes: defaultdict[tuple[Any, ...], list[Any]] = defaultdict(list)
        for line in lines:
            start, kind = line["start"], line["type"]
            if not known.issuperset([start, *line["ends"]]):
                raise ValueError("a relationship leads to a node that it lacks")
            links += len(line["ends"])
            for end, properties in zip(line["ends"], line["properties"], strict=True):
                values = properties.values()
                shapes[kind, (*properties,), (*map(type, values),)] += start, end, *values
        yield from _shape_steps(shapes)
    if (len(known), links) != (manifest["nodes"], manifest["relationships"]):
        raise ValueError("it holds less than its manifest says")
    unmark = f"MATCH (n:Restoring) WITH n LIMIT {BATCH} REMOVE n:Restoring, n._restoring RETURN count(*) > 0"
    yield Step(unmark, {}, repeat=True)


def _parts(archive: zipfile.ZipFile, name: str, size: int) -> Iterator[Iterator[Any]]:
    with archive.open(name) as file:
        text = io.TextIOWrapper(file, "utf-8")
        while lines := text.readlines(size):
            yield map(json.loads, lines)


def _batches(items: Iterable[Any]) -> Iterator[list[Any]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, BATCH)), [])


def _shape_steps(shapes: dict[tuple[Any, ...], list[Any]]) -> Iterator[Step]:
    """A shape is a type with its keys and their types. Its list holds the start, end and values of each in turn."""
    odd: list[tuple[int, int, str, dict[str, Any]]] = []
    for (kind, keys, types), flat in shapes.items():
        starts, ends, *columns = (flat[at :: 2 + len(keys)] for at in range(2 + len(keys)))
        if len(starts) >= _ALIKE and set(types) <= _DTYPES.keys() and all(map(plain_name, [kind, *keys])):
            start, end = (
                Side("Restoring", None, *np.unique(each, return_inverse=True), "_restoring") for each in (starts, ends)
            )
            typed = {key: pd.array(each, _DTYPES[of]) for key, each, of in zip(keys, columns, types, strict=True)}
            yield from link_steps(kind, start, end, {}, pd.DataFrame(typed, range(len(starts))))
        else:
            rows = zip(starts, ends, *columns, strict=True)
            odd += [(a, b, kind, _row(dict(zip(keys, values, strict=True)))) for a, b, *values in rows]
    for batch in _batches(odd):
        starts, ends, kinds, properties = map(list, zip(*batch, strict=True))
        nodes, at = np.unique([starts, ends], return_inverse=True)
        cypher = (
            f"{node_lookup('nodes', 'Restoring', '_restoring')} UNWIND range(0, size($rows) - 1) AS i "
            "WITH nodes[$at[0][i]][0] AS a, nodes[$at[1][i]][0] AS b, $types[i] AS kind, $rows[i] AS row "
            f"WHERE a IS NOT NULL AND b IS NOT NULL CREATE (a)-[x:$(kind)]->(b) {_SET}"
        )
        yield Step(cypher, {"nodes": nodes, "at": at.reshape(2, -1), "types": kinds, "rows": properties})
