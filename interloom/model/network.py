"""A network as files give it (``EdgeList``) and as analytics see it (``Network``)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from interloom.model.digest import digest
from interloom.model.errors import InputError
from interloom.model.limits import MAX_EDGES, MAX_GENES

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class EdgeList:
    """Rows of edges, with loops and repeats still in them.

    ``source`` and ``target`` index ``genes``, an object array of ids in any order, which may repeat an id.
    ``dropped`` counts, by reason, the rows that a loader left out; ``notes`` are choices it made.
    ``taxon`` is the NCBI taxon, where the file tells it.
    """

    genes: np.ndarray
    source: np.ndarray
    target: np.ndarray
    weight: np.ndarray | None = None
    sign: np.ndarray | None = None
    directed: bool = False
    dropped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    taxon: int | None = None

    @property
    def self_loops(self) -> int:
        codes = pd.factorize(self.genes)[0]
        return int((codes[self.source] == codes[self.target]).sum())

    def renamed(self, genes: np.ndarray) -> EdgeList:
        """With another id for each of ``genes``. Where that is None, the gene goes with its rows."""
        named = pd.notna(genes)
        if named.all():
            return replace(self, genes=genes)
        rows, position = named[self.source] & named[self.target], np.cumsum(named) - 1
        weight, sign = (None if values is None else values[rows] for values in (self.weight, self.sign))
        source, target = position[self.source[rows]], position[self.target[rows]]
        return replace(self, genes=genes[named], source=source, target=target, weight=weight, sign=sign)

    @classmethod
    def joined(cls, parts: Sequence[EdgeList | Network]) -> EdgeList:
        """The rows of all parts. It has weights, signs or a direction only if all have."""

        def stacked(columns: list[np.ndarray | None]) -> np.ndarray | None:
            there = [column for column in columns if column is not None]
            return np.concatenate(there) if len(there) == len(columns) else None

        starts = np.cumsum([0, *(len(part.genes) for part in parts[:-1])], dtype=np.int32)
        directed = all(part.directed for part in parts)
        signs = [np.zeros(len(part.source), np.int8) if part.sign is None else part.sign for part in parts]
        return cls(
            np.concatenate([part.genes for part in parts]),
            np.concatenate([part.source + start for part, start in zip(parts, starts, strict=True)]),
            np.concatenate([part.target + start for part, start in zip(parts, starts, strict=True)]),
            stacked([part.weight for part in parts]),
            np.concatenate(signs) if directed else None,
            directed,
        )

    def simplified(self, name: str = "") -> Network:
        """Drop loops but keep their genes, and merge repeats: the highest weight wins, and opposite signs give 0."""
        genes, codes = np.unique(self.genes, return_inverse=True)
        _within(len(genes), MAX_GENES, "genes")
        source, target = codes[self.source], codes[self.target]
        if not self.directed:
            source, target = np.minimum(source, target), np.maximum(source, target)
        rows = np.flatnonzero(source != target)
        pairs = (source * len(genes) + target)[rows]
        order = np.argsort(pairs)
        rows, starts = rows[order], np.flatnonzero(np.diff(pairs[order], prepend=-1))
        _within(len(starts), MAX_EDGES, "edges")
        weight = sign = None
        if self.weight is not None:
            weight = np.maximum.reduceat(self.weight[rows].astype(np.float64), starts)
        if self.sign is not None:
            signs = self.sign[rows]
            up, down = (np.logical_or.reduceat(side, starts) for side in (signs > 0, signs < 0))
            sign = up.astype(np.int8) - down
        kept = rows[starts]
        source, target = source[kept].astype(np.int32), target[kept].astype(np.int32)
        return Network(genes, source, target, weight, sign, self.directed, name)


def _within(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"The network has {count:,} {what}; the limit is {limit:,}. Filter it first.")


class Adjacency(NamedTuple):
    """Compressed rows: gene ``g`` has the sorted neighbours ``indices[indptr[g]:indptr[g + 1]]``.

    ``edge`` gives, for each entry, the position of its edge in the undirected network.
    """

    indptr: np.ndarray
    indices: np.ndarray
    edge: np.ndarray


@dataclass(frozen=True, eq=False)
class Network:
    """A simple graph in one canonical order, so that no result depends on the order of a file's rows.

    ``genes`` is an object array of ids sorted as text, and edges are sorted by ``(source, target)``, with
    ``source < target`` unless directed. A weight is a confidence; ``None`` means that all are 1.
    Build one with ``from_pairs`` or ``EdgeList.simplified``. Networks are shared: never change the arrays.
    """

    genes: np.ndarray
    source: np.ndarray
    target: np.ndarray
    weight: np.ndarray | None = None
    sign: np.ndarray | None = None
    directed: bool = False
    name: str = ""

    @classmethod
    def from_pairs(
        cls, pairs: Iterable[tuple[object, object]], weight: Iterable[float] | None = None, genes: Iterable[object] = ()
    ) -> Network:
        """An undirected network from pairs of ids; ``genes`` adds isolated ones."""
        ends = [str(gene) for pair in pairs for gene in pair]
        ids = np.array(ends + [str(gene) for gene in genes], dtype=object)
        rows = np.arange(0, len(ends), 2)
        return EdgeList(ids, rows, rows + 1, None if weight is None else np.fromiter(weight, float)).simplified()

    @property
    def n_genes(self) -> int:
        return len(self.genes)

    @property
    def n_edges(self) -> int:
        return len(self.source)

    @cached_property
    def weights(self) -> np.ndarray:
        """A weight for every edge, 1 where the network has none."""
        return np.ones(self.n_edges) if self.weight is None else self.weight

    @cached_property
    def digest(self) -> str:
        return digest(self.genes, self.source, self.target, self.weights, self.sign)

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(self.genes, dtype=object)

    def positions(self, genes: Iterable[str]) -> np.ndarray:
        """Where each gene is in ``genes``, or -1."""
        return self._index.get_indexer(pd.Index(list(genes), dtype=object))

    def undirected(self) -> Network:
        """The graph that analytics work on."""
        if not self.directed:
            return self
        return EdgeList(self.genes, self.source, self.target, self.weight).simplified(self.name)

    def subgraph(self, keep: np.ndarray) -> Network:
        """The genes that ``keep`` selects (a mask or positions), with the edges among them."""
        inside = np.zeros(self.n_genes, dtype=bool)
        inside[keep] = True
        position = (np.cumsum(inside) - 1).astype(np.int32)
        edges = inside[self.source] & inside[self.target]
        weight, sign = (None if values is None else values[edges] for values in (self.weight, self.sign))
        source, target = position[self.source[edges]], position[self.target[edges]]
        return Network(self.genes[inside], source, target, weight, sign, self.directed, self.name)

    @cached_property
    def linked(self) -> np.ndarray:
        """Whether each gene has an edge."""
        found = np.zeros(self.n_genes, dtype=bool)
        found[self.source] = found[self.target] = True
        return found

    def with_edges(self, keep: np.ndarray) -> Network:
        """All genes, and the edges that a mask selects."""
        weight, sign = (None if values is None else values[keep] for values in (self.weight, self.sign))
        return replace(self, source=self.source[keep], target=self.target[keep], weight=weight, sign=sign)

    @cached_property
    def adjacency(self) -> Adjacency:
        """Both directions of every edge, for compiled kernels. It needs no SciPy, which is slow to import."""
        if self.directed:
            return self.undirected().adjacency
        # Edges are sorted, so a stable sort by row leaves each row's smaller neighbours, then its larger, in order.
        rows = np.concatenate([self.target, self.source])
        order = np.argsort(rows.astype(np.min_scalar_type(self.n_genes)), kind="stable")
        indptr = np.concatenate([[0], np.cumsum(np.bincount(rows, minlength=self.n_genes))]).astype(np.int32)
        indices = np.concatenate([self.source, self.target])[order]
        return Adjacency(indptr, indices, np.tile(np.arange(self.n_edges, dtype=np.int32), 2)[order])

    @cached_property
    def degree(self) -> np.ndarray:
        return np.diff(self.adjacency.indptr)

    def matrix(self, weighted: bool = True) -> csr_array:
        """The symmetric adjacency matrix."""
        from scipy.sparse import csr_array

        indptr, indices, edge = self.adjacency
        data = self.undirected().weights[edge] if weighted else np.ones(len(edge))
        return csr_array((data, indices, indptr), shape=(self.n_genes, self.n_genes))
