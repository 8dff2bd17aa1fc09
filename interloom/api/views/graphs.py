"""The nodes and relationships of a query's answer, as a picture."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from neo4j.graph import Node, Path, Relationship

from interloom.plots.layout import MAX_DRAWN, points


def graph_view(records: Iterable[Any]) -> dict[str, Any] | None:
    nodes: dict[str, Node] = {}
    edges = set()
    for entity in _entities(records):
        ends = [entity] if isinstance(entity, Node) else [node for node in entity.nodes if node is not None]
        nodes.update((node.element_id, node) for node in ends)
        if len(ends) == 2:
            edges.add((ends[0].element_id, ends[1].element_id))
    if not nodes:
        return None
    drawn = list(islice(nodes, MAX_DRAWN))
    genes = [
        {
            "gene": key,
            "symbol": _caption(nodes[key]),
            "kind": min(nodes[key].labels, default="not returned"),
            "at": point,
        }
        for key, point in zip(drawn, points(drawn, edges), strict=True)
    ]
    return {"genes": genes, "edges": sorted(edges), "total": len(nodes)}


def _entities(values: Iterable[Any]) -> Iterator[Node | Relationship]:
    for value in values:
        if isinstance(value, Node | Relationship):
            yield value
        elif isinstance(value, Path):
            yield from _entities([*value.nodes, *value.relationships])
        elif isinstance(value, list | tuple | dict):
            yield from _entities(value.values() if isinstance(value, dict) else value)


def _caption(node: Node) -> str:
    keys = ("symbol", "id") if "Gene" in node.labels else ("name", "id")
    return next((str(node[key])[:40] for key in keys if key in node), " ")
