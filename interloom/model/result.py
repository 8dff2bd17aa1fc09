"""What every command returns: a table to show, and a description of what to store."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import pandas as pd

    from interloom.model.network import Network


class End(NamedTuple):
    """Where one end of a relationship is found: a gene, or a node of ``run`` (by default the run being written)."""

    label: str
    run: str | None = None


GENE = End("Gene")


@dataclass(frozen=True, eq=False)
class Nodes:
    """Nodes that the run owns. ``rows`` has an ``id`` unique within the run; other columns become properties."""

    label: str
    rows: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Relationships:
    """Relationships that the run owns. ``rows`` has the ids ``start`` and ``end``; other columns become properties."""

    type: str
    start: End
    end: End
    rows: pd.DataFrame


@dataclass(frozen=True, eq=False)
class NetworkGraph:
    """A network that the run owns, with properties for its node and extra columns, a row an edge, for its edges."""

    network: Network
    properties: dict[str, Any] = field(default_factory=dict)
    edge_properties: pd.DataFrame | None = None


@dataclass(frozen=True, eq=False)
class EdgeScores:
    """Properties for the edges of a stored network. ``scores`` has a row for each edge of ``network``."""

    network: Network
    scores: pd.DataFrame


@dataclass(eq=False)
class Graph:
    """What a run adds to the graph. A missing value (NaN, None) is stored as no property."""

    genes: pd.DataFrame | None = None
    """Genes to create if absent: a row for each ``id`` and an id it was ``loaded`` under."""
    networks: list[NetworkGraph] = field(default_factory=list)
    nodes: list[Nodes] = field(default_factory=list)
    relationships: list[Relationships] = field(default_factory=list)
    gene_scores: pd.DataFrame | None = None
    """Indexed by gene id; each column becomes a gene property."""
    edge_scores: list[EdgeScores] = field(default_factory=list)


@dataclass(eq=False)
class Result:
    """The outcome of a command."""

    table: pd.DataFrame
    summary: list[str] = field(default_factory=list)
    """What happened, in plain sentences."""
    warnings: list[str] = field(default_factory=list)
    stats: dict[str, Any] = field(default_factory=dict)
    """Counts and figures for programs; anything that JSON holds."""
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    """Extra tables by name, such as a dendrogram or a null distribution."""
    graph: Graph = field(default_factory=Graph)
    run: str | None = None
    """The name it is stored under, or None if it was not saved."""
    reused: bool = False
    """Whether it was already stored, so that nothing was computed."""

    def __repr__(self) -> str:
        return "\n".join([*self.summary, *(f"Warning: {warning}" for warning in self.warnings), repr(self.table)])

    def _repr_html_(self) -> str:
        from html import escape

        lines = [*self.summary, *(f"Warning: {warning}" for warning in self.warnings)]
        return "".join(f"<p>{escape(line)}</p>" for line in lines) + self.table.to_html(max_rows=20, index=False)
