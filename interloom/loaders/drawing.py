"""A graph as a file draws it, with nodes of any kind. It becomes a network or a pathway."""

from dataclasses import dataclass, field
from typing import NamedTuple

_GENE_KINDS = {"protein", "gene", "geneproduct", "dna", "rna", "mirna", "dnaregion", "rnaregion"}


class Node(NamedTuple):
    name: str
    kind: str
    gene: str | None = None


@dataclass
class Drawing:
    id: str
    name: str
    source: str
    """The name of the file."""
    nodes: dict[str, Node] = field(default_factory=dict)
    edges: list[tuple[str, str, str]] = field(default_factory=list)
    """Source, target and relation."""
    children: list[str] = field(default_factory=list)
    """The ids of the pathways within it."""
    taxon: int | None = None
    dropped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def connect(self, source: str | None, target: str | None, relation: str) -> None:
        """Add an edge, or count it if an end is not a node."""
        if source in self.nodes and target in self.nodes and source is not None and target is not None:
            self.edges.append((source, target, relation))
        else:
            self.dropped["edges with a loose end"] = self.dropped.get("edges with a loose end", 0) + 1


def is_gene_kind(kind: str) -> bool:
    """Whether a node of this type stands for one gene."""
    return kind.casefold().removesuffix("reference") in _GENE_KINDS
