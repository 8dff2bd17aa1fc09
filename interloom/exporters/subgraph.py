"""A graph as py2neo's objects, for code that is written against them."""

from typing import Any

import pandas as pd

from interloom.exporters.content import Drawn
from interloom.exporters.tables import records
from interloom.model.errors import InterloomError


def subgraph(graph: Drawn, label: str, kind: str) -> Any:
    """Nodes with a ``label`` and relationships of a ``kind``, bound to no server."""
    try:
        from py2neo import Node, Relationship, Subgraph
    except ImportError:
        raise InterloomError('py2neo is not installed. Run: pip install "interloom[py2neo]"') from None

    def filled(entity: Any, properties: dict[str, Any]) -> Any:
        entity.update(properties)
        return entity

    named: pd.DataFrame = graph.nodes.rename(columns={graph.nodes.columns[0]: "id"})
    nodes = [filled(Node(label), row) for row in records(named)]
    links = zip(graph.ends(), records(graph.edges), strict=True)
    return Subgraph(
        nodes,
        [
            filled(Relationship(nodes[source], kind, nodes[target]), row | {"source": None, "target": None})
            for (source, target), row in links
        ],
    )
