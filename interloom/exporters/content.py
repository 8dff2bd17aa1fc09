"""What an export holds, whatever its format."""

import re
from dataclasses import dataclass, field

import pandas as pd

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True, eq=False)
class Drawn:
    """A graph with its scores. The first column of ``nodes`` has the ids that ``source`` and ``target`` name.

    Every other column of ``nodes`` and ``edges`` is an attribute.
    """

    name: str
    nodes: pd.DataFrame
    edges: pd.DataFrame
    directed: bool = False
    about: dict[str, str] = field(default_factory=dict)

    def ends(self) -> list[list[int]]:
        """Each edge as the positions of its two nodes."""
        index = pd.Index(self.nodes.iloc[:, 0])
        return pd.DataFrame(
            {side: index.get_indexer(self.edges[side]) for side in ("source", "target")}
        ).values.tolist()

    def node_attributes(self) -> pd.DataFrame:
        """With a ``name``, which Cytoscape and igraph take for the label: the symbol, or else the id."""
        nodes, ids = self.nodes, self.nodes.iloc[:, 0]
        label = nodes["symbol"].fillna(ids) if "symbol" in nodes else ids
        label = label.mask(label.duplicated(keep=False) & (label != ids), label + " (" + ids + ")")
        if "kind" in nodes and ids.name == "node":
            label = nodes["label"].fillna("")  # a pathway's own, which may repeat
        return plain(nodes.rename(columns={"name": "description"}).assign(name=label))

    def edge_attributes(self) -> pd.DataFrame:
        return plain(self.edges.drop(columns=["source", "target"]))


def plain(table: pd.DataFrame) -> pd.DataFrame:
    """Every column as numbers, flags or text that XML can hold. A list is joined by bars."""
    columns = {}
    for name, column in table.items():
        if column.dtype == object:
            column = column.map(_joined, na_action="ignore").convert_dtypes()
        if column.dtype.kind not in "iufb":
            column = column.astype(str).str.replace(_CONTROL.pattern, " ", regex=True)
        columns[printable(str(name))] = column
    return pd.DataFrame(columns, index=table.index)


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def _joined(value: object) -> object:
    return "|".join(map(str, value)) if pd.api.types.is_list_like(value) else value  # type: ignore[call-overload]
