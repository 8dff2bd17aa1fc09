"""The whole graph as a zip of JSON. docs/deployment.md describes the format."""

import json
import zipfile
from base64 import b64encode
from pathlib import Path
from typing import Any

import neo4j
from neo4j.spatial import Point
from neo4j.time import Date, DateTime, Duration, Time

from interloom import schema
from interloom.model.errors import DatabaseError
from interloom.model.progress import progress
from interloom.model.version import __version__
from interloom.store.store import Store

_PLAIN = (str, int, bool)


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
