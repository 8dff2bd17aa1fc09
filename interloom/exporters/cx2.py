"""CX2, for Cytoscape 3.10, Cytoscape Web and NDEx."""

import json
from typing import Any

import numpy as np
import pandas as pd

from interloom.exporters.content import Drawn

_TYPES = {"b": "boolean", "i": "long", "u": "long", "f": "double"}


def cx2(graph: Drawn) -> bytes:
    nodes, edges = (_without_id(table) for table in (graph.node_attributes(), graph.edge_attributes()))
    about = {"name": graph.name, **graph.about}
    declared = {"networkAttributes": {name: {"d": "string"} for name in about}}
    for aspect, table in (("nodes", nodes), ("edges", edges)):
        declared[aspect] = {name: {"d": _TYPES.get(column.dtype.kind, "string")} for name, column in table.items()}
    links = zip(graph.ends(), _rows(edges), strict=True)
    aspects: dict[str, list[Any]] = {
        "attributeDeclarations": [declared],
        "networkAttributes": [about],
        "nodes": [{"id": at, "v": values} for at, values in enumerate(_rows(nodes))],
        "edges": [{"id": at, "s": ends[0], "t": ends[1], "v": values} for at, (ends, values) in enumerate(links)],
    }
    document = [
        {"CXVersion": "2.0", "hasFragments": False},
        {"metaData": [{"name": name, "elementCount": len(elements)} for name, elements in aspects.items()]},
        *({name: elements} for name, elements in aspects.items()),
        {"status": [{"error": "", "success": True}]},
    ]
    return json.dumps(document, allow_nan=False, separators=(",", ":")).encode()


def _without_id(table: pd.DataFrame) -> pd.DataFrame:
    """CX2 keeps the name "id" to itself, and JSON has no infinity."""
    return table.rename(columns={"id": "identifier"}).replace([np.inf, -np.inf], np.nan)


def _rows(table: pd.DataFrame) -> list[dict[str, Any]]:
    names, values = list(table), table.astype(object).where(table.notna(), None).to_numpy().tolist()
    return [{name: value for name, value in zip(names, row, strict=True) if value is not None} for row in values]
