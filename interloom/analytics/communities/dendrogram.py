"""Nested partitions, held as a row of genes with a mark between each two neighbours."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from interloom.analytics.communities.partition import Partition, Settings
from interloom.model.network import Network


@dataclass(frozen=True, eq=False)
class Dendrogram:
    """Every community of every level is a stretch of ``order``, which lists the genes as the tree's leaves.

    Gene ``order[i]`` is with ``order[i - 1]`` in each level of at most ``joined[i]`` communities, from the height
    ``height[i]`` up. Where they never meet, as between components, ``joined`` is 0.
    """

    order: np.ndarray
    joined: np.ndarray
    height: np.ndarray

    @classmethod
    def from_merges(cls, genes: int, merges: np.ndarray, heights: np.ndarray) -> Dendrogram:
        """From pairs, lowest first. Each side is any gene of a community, or ``genes + i`` for the result of pair i."""
        parent, last, following = list(range(genes)), list(range(genes)), [-1] * genes
        joined, height = np.zeros(genes, dtype=np.int64), np.full(genes, np.nan)

        def first(gene: int) -> int:
            while parent[gene] != gene:
                parent[gene] = parent[parent[gene]]
                gene = parent[gene]
            return gene

        for step, pair in enumerate(merges.tolist()):
            left, right = sorted(map(first, pair))
            following[last[left]], last[left], parent[right] = right, last[right], left
            parent.append(left)
            joined[right], height[right] = genes - step - 1, heights[step]
        order = []
        for gene in np.flatnonzero(joined == 0).tolist():
            while gene >= 0:
                order.append(gene)
                gene = following[gene]
        return cls(np.array(order, dtype=np.int64), joined[order], height[order])

    @classmethod
    def from_levels(cls, levels: list[np.ndarray]) -> Dendrogram:
        """From nested partitions, finest first."""
        order = np.lexsort(levels)
        joined, height = np.zeros(len(order), dtype=np.int64), np.full(len(order), np.nan)
        for number, labels in reversed(list(enumerate(levels, 1))):
            same = np.diff(labels[order], prepend=-1) == 0
            joined[same], height[same] = (~same).sum(), number
        return cls(order, joined, height)

    @classmethod
    def from_table(cls, table: pd.DataFrame, network: Network) -> Dendrogram:
        return cls(network.positions(table["gene"]), table["communities"].to_numpy(), table["height"].to_numpy())

    def table(self, network: Network, resolution: float = 1.0) -> pd.DataFrame:
        columns = {"gene": network.genes[self.order], "communities": self.joined, "height": self.height}
        return pd.DataFrame(columns | {"modularity": self.modularity(network, resolution).reindex(self.joined).array})

    @property
    def levels(self) -> np.ndarray:
        """The numbers of communities that a cut can give, fewest first."""
        return np.unique(np.append(self.joined[self.joined > 0], len(self.order)))

    def cut(self, communities: int) -> np.ndarray:
        """Labels at the level nearest that number, or the coarser of two."""
        levels = self.levels
        return self._labels(self.joined < levels[np.abs(levels - communities).argmin()])

    def best(self, network: Network, settings: Settings) -> Partition:
        """The cut of highest modularity, and the coarsest in a tie: one level, or each branch at its own depth."""
        if settings.cut == "level" or not network.weights.any():
            quality = self.modularity(network, settings.resolution).round(12).fillna(0)
            return Partition(self.cut(int(quality.idxmax())), self)
        starts = np.ones(len(self.order), dtype=bool)
        lost = [0.0] * len(starts)  # By a branch's first leaf: how far it is, in one piece, below its best cut.
        for start, at, end, gain in self._merges(network, settings.resolution)[1]:
            lost[start] += lost[at] - gain
            if lost[start] < 1e-12:
                lost[start], starts[start + 1 : end + 1] = 0.0, False
        return Partition(self._labels(starts), self)

    def limited(self, labels: np.ndarray, max_size: int) -> np.ndarray:
        """A cut's labels, with each community of more genes than that cut lower down."""
        starts = np.diff(labels[self.order], prepend=-1) != 0
        stretches = list(pairwise([*np.flatnonzero(starts).tolist(), len(starts)]))
        while stretches:
            start, end = stretches.pop()
            if end - start > max_size:
                middle = start + 1 + int(self.joined[start + 1 : end].argmin())
                starts[middle] = True
                stretches += [(start, middle), (middle, end)]
        return self._labels(starts)

    def modularity(self, network: Network, resolution: float = 1.0) -> pd.Series:
        """Q of every level, by its number of communities."""
        if not network.weights.any():
            return pd.Series(np.nan, self.levels)
        apart, merges = self._merges(network, resolution)
        after = np.cumsum([apart, *(gain for *_, gain in merges)])
        return pd.Series(after[len(self.order) - self.levels], self.levels)

    def _labels(self, starts: np.ndarray) -> np.ndarray:
        return (np.cumsum(starts) - 1)[np.argsort(self.order)]

    def _merges(self, network: Network, resolution: float) -> tuple[float, list[tuple[int, int, int, float]]]:
        """Q with all genes apart; and each merge in turn, of the leaves from ``start`` with those from ``at`` to
        ``end``, with what it adds to Q."""
        genes, turns = len(self.order), np.argsort(-self.joined, kind="stable")
        place, share = np.argsort(self.order), network.weights / network.weights.sum()
        ends = np.sort([place[network.source], place[network.target]], axis=0)
        # An edge falls inside a community with the last of the merges between its ends.
        inside = np.bincount(-_least(-np.argsort(turns), ends[0] + 1, ends[1] + 1), share, genes).tolist()
        strength = np.bincount(ends.ravel(), np.tile(share / 2, 2), genes)
        before, other_end, merges = np.r_[0, np.cumsum(strength)].tolist(), list(range(genes)), []
        for turn, at in enumerate(turns[: np.count_nonzero(self.joined)].tolist()):
            start, end = other_end[at - 1], other_end[at]
            other_end[start], other_end[end] = end, start
            expected = 2 * resolution * (before[at] - before[start]) * (before[end + 1] - before[at])
            merges.append((start, at, end, inside[turn] - expected))
        return -resolution * (strength**2).sum(), merges


def _least(values: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The minimum of each ``values[start:end]``, from two windows whose width is a power of two."""
    least, powers = np.empty(len(start), dtype=values.dtype), np.frexp(end - start)[1] - 1
    for power in range(powers.max() + 1):
        these, width = np.flatnonzero(powers == power), 1 << power
        least[these] = np.minimum(values[start[these]], values[end[these] - width])
        values = np.minimum(values[:-width], values[width:])
    return least
