"""The whole graph as a zip of JSON, and back. docs/deployment.md describes the format."""

import io
import json
import re
import zipfile
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import neo4j
import numpy as np
from neo4j.spatial import Point
from neo4j.time import Date, DateTime, Duration, Time

from interloom import schema
from interloom.model.errors import ConflictError, DatabaseError, InputError, counted
from interloom.model.limits import MAX_BACKUP_BYTES
from interloom.model.progress import progress
from interloom.model.version import __version__
from interloom.store.adding import node_lookup
from interloom.store.journal import BATCH, Change, Step
from interloom.store.state import State
from interloom.store.store import Store

RESTORE = "restore"
"""The name under which a restore is written, and by which ``drop`` gives it up."""

_STEP_BYTES = 8 * 2**20
_PLAIN = (str, int, bool)
_CYPHER_TYPES = ("date", "time", "localtime", "datetime", "localdatetime", "duration", "point")
_CONVERT = "CASE each.type " + " ".join(f"WHEN '{kind}' THEN {kind}({{0}})" for kind in _CYPHER_TYPES) + " END"
_SET = (
    "SET x += row.plain FOREACH (each IN row.typed | SET x[each.key] = "
    f"CASE WHEN each.list THEN [value IN each.values | {_CONVERT.format('value')}] "
    f"ELSE {_CONVERT.format('each.values[0]')} END)"
)


def _encoded(value: Any) -> Any:
    """A property is never a map, so a map can stand for what JSON lacks."""
    if type(value) in _PLAIN or (isinstance(value, float) and value - value == 0):
        return value
    if isinstance(value, list):
        return [*map(_encoded, value)]
    if isinstance(value, float):
        return {"float": str(value)}
    if isinstance(value, bytes | bytearray):
        return {"bytes": b64encode(value).decode()}
    if isinstance(value, Point):
        return {"point": {"srid": value.srid, **dict(zip("xyz", value, strict=False))}}
    if isinstance(value, Date | Duration):
        return {"date" if isinstance(value, Date) else "duration": value.iso_format()}
    if isinstance(value, DateTime | Time):
        kind = ("local" if value.tzinfo is None else "") + ("time" if isinstance(value, Time) else "datetime")
        zone = getattr(value.tzinfo, "zone", None) if kind == "datetime" else None
        return {kind: value.iso_format() + (f"[{zone}]" if zone and zone != "UTC" else "")}
    raise DatabaseError(f"A backup cannot hold a property of type {type(value).__name__}. Nothing was written.")


def _properties(properties: dict[str, Any]) -> dict[str, Any]:
    return {key: _encoded(value) for key, value in properties.items()}


def write_backup(store: Store, path: Path) -> dict[str, Any]:
    """Returns the manifest."""

    def write(tx: neo4j.Transaction) -> dict[str, Any]:
        nodes = links = 0
        total = tx.run("RETURN COUNT { () } + COUNT { ()-->() }").value()[0]
        with (
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            progress("Backing up", total) as advance,
        ):
            with archive.open("nodes.jsonl", "w", force_zip64=True) as file:
                for number, labels, node in tx.run(
                    "MATCH (n) WHERE NOT n:Store RETURN id(n), labels(n), properties(n)"
                ):
                    file.write(_line(id=number, labels=labels, properties=_properties(node)))
                    nodes += 1
                    advance(1)
            with archive.open("relationships.jsonl", "w", force_zip64=True) as file:
                for start, kind, ends, maps in tx.run(
                    "MATCH (a) WHERE NOT a:Store CALL (a) { MATCH (a)-[r]->(b) WHERE NOT b:Store "
                    "RETURN type(r) AS type, collect(id(b)) AS ends, collect(properties(r)) AS maps } "
                    "RETURN id(a), type, ends, maps"
                ):
                    file.write(_line(start=start, type=kind, ends=ends, properties=[*map(_properties, maps)]))
                    links += len(ends)
                    advance(len(ends))
            manifest = {"format": schema.FORMAT, "interloom": __version__, "nodes": nodes, "relationships": links}
            archive.writestr("manifest.json", json.dumps(manifest | {"schema": own_schema}, indent=2))
        return manifest

    theirs = "NOT name STARTS WITH 'interloom_'"
    own_schema = [
        statement
        for cypher in (
            f"SHOW CONSTRAINTS YIELD * WHERE {theirs} RETURN createStatement",
            f"SHOW INDEXES YIELD * WHERE {theirs} AND type <> 'LOOKUP' AND owningConstraint IS NULL "
            "RETURN createStatement",
        )
        for (statement,) in store.rows(cypher)
    ]
    return store.read(lambda: store.connection.transact(write), strict=True)


def _line(**fields: Any) -> bytes:
    return json.dumps(fields, separators=(",", ":")).encode() + b"\n"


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

    def batches(name: str, rows_of: Callable[[Any], list[Any]]) -> Iterator[list[Any]]:
        rows: list[Any] = []
        size = 0
        for line in io.TextIOWrapper(archive.open(name), "utf-8"):
            rows += rows_of(json.loads(line))
            size += len(line)
            if len(rows) >= BATCH or size >= _STEP_BYTES:
                yield from (rows[start : start + 2 * BATCH] for start in range(0, len(rows), 2 * BATCH))
                rows, size = [], 0
        yield rows

    def node(line: Any) -> list[Any]:
        known.add(line["id"])
        return [_row(line["properties"], id=line["id"], labels=[*line["labels"], "Restoring"])]

    def relationships(line: Any) -> list[Any]:
        if not known.issuperset([line["start"], *line["ends"]]):
            raise ValueError("a relationship leads to a node that it lacks")
        pairs = zip(line["ends"], line["properties"], strict=True)
        return [(line["start"], end, line["type"], _row(properties)) for end, properties in pairs]

    for rows in batches("nodes.jsonl", node):
        yield Step(f"UNWIND $rows AS row CREATE (x:$(row.labels)) SET x._restoring = row.id {_SET}", {"rows": rows})
    for rows in batches("relationships.jsonl", relationships):
        links += len(rows)
        yield from _link_steps(rows)
    if (len(known), links) != (manifest["nodes"], manifest["relationships"]):
        raise ValueError("it holds less than its manifest says")
    unmark = f"MATCH (n:Restoring) WITH n LIMIT {BATCH} REMOVE n:Restoring, n._restoring RETURN count(*) > 0"
    yield Step(unmark, {}, repeat=True)


def _link_steps(rows: list[tuple[int, int, str, dict[str, Any]]]) -> Iterator[Step]:
    """A step looks each of its nodes up once. Rows with times or points, which are few, take a slower statement."""
    for typed in False, True:
        if part := [row for row in rows if ("typed" in row[3]) == typed]:
            starts, ends, kinds, values = zip(*part, strict=True)
            nodes, at = np.unique([starts, ends], return_inverse=True)
            cypher = (
                f"{node_lookup('nodes', 'Restoring', '_restoring')} UNWIND range(0, size($rows) - 1) AS i "
                "WITH nodes[$at[0][i]][0] AS a, nodes[$at[1][i]][0] AS b, $types[i] AS kind, $rows[i] AS row "
                f"WHERE a IS NOT NULL AND b IS NOT NULL CREATE (a)-[x:$(kind)]->(b) {_SET if typed else 'SET x += row'}"
            )
            properties = values if typed else [each["plain"] for each in values]
            yield Step(cypher, {"nodes": nodes, "at": at.reshape(2, -1), "types": kinds, "rows": properties})
