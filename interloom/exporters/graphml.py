"""GraphML, for Cytoscape, igraph, NetworkX and Gephi. Whole numbers stay whole, and a missing value is left out."""

from collections.abc import Iterator
from xml.sax.saxutils import escape, quoteattr

import numpy as np
import pandas as pd

from interloom.exporters.content import Drawn, printable

_TYPES = {"b": "boolean", "i": "long", "u": "long", "f": "double"}


def graphml(graph: Drawn) -> bytes:
    return "\n".join(_lines(graph)).encode()


def _lines(graph: Drawn) -> Iterator[str]:
    about = pd.DataFrame([{key: printable(text) for key, text in {"name": graph.name, **graph.about}.items()}])
    tables = {"graph": about, "node": graph.node_attributes(), "edge": graph.edge_attributes()}
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for owner, table in tables.items():
        for at, (name, column) in enumerate(table.items()):
            kind = _TYPES.get(column.dtype.kind, "string")
            yield f'<key id="{owner}{at}" for="{owner}" attr.name={quoteattr(name)} attr.type="{kind}"/>'
    data = {owner: _data(owner, table) for owner, table in tables.items()}
    yield f'<graph id="G" edgedefault="{"directed" if graph.directed else "undirected"}">{data["graph"][0]}'
    yield from (f'<node id="n{at}">{text}</node>' for at, text in enumerate(data["node"]))
    for (source, target), text in zip(graph.ends(), data["edge"], strict=True):
        yield f'<edge source="n{source}" target="n{target}">{text}</edge>'
    yield "</graph>\n</graphml>\n"


def _data(owner: str, table: pd.DataFrame) -> np.ndarray:
    """The ``<data>`` elements of each row. Each distinct value is spelled once."""
    rows = np.full(len(table), "", dtype=object)
    for at, (_, column) in enumerate(table.items()):
        codes, values = pd.factorize(column)
        rows += np.array(
            [*(f'<data key="{owner}{at}">{_text(value)}</data>' for value in values.tolist()), ""], object
        )[codes]
    return rows


def _text(value: object) -> str:
    if isinstance(value, str):
        return escape(value)
    return str(value).lower().replace("inf", "Infinity")
