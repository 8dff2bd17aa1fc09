"""What every community method takes and gives."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from interloom.analytics.communities.dendrogram import Dendrogram


@dataclass(frozen=True)
class Settings:
    """The options of all methods; each reads its own."""

    resolution: float = 1.0
    cut: str = "level"
    objective: str = "modularity"
    library: str = "interloom"
    inflation: float = 2.0
    expansion: int = 2
    betweenness: str = "shortest-path"
    approximate: bool = False
    overlap: bool = False
    rng_seed: int = 0


@dataclass(frozen=True, eq=False)
class Partition:
    """A community for each gene of a network. ``overlaps`` has rows (gene, community) for further memberships."""

    labels: np.ndarray
    dendrogram: Dendrogram | None = None
    overlaps: np.ndarray = field(default_factory=lambda: np.empty((0, 2), dtype=np.int64))

    def numbered(self) -> Partition:
        """The same with communities numbered from 0, largest first; ties go to the one with the first gene."""
        names, first, which, sizes = np.unique(self.labels, return_index=True, return_inverse=True, return_counts=True)
        number = np.argsort(np.lexsort((first, -sizes)))
        gene, other = self.overlaps[np.isin(self.overlaps[:, 1], names)].T
        overlaps = np.column_stack([gene, number[np.searchsorted(names, other)]])
        return replace(self, labels=number[which], overlaps=overlaps)


def components(genes: int, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """For each gene, the first gene of its component."""
    root = np.arange(genes)
    while len(source):
        np.minimum.at(root, np.maximum(source, target), np.minimum(source, target))
        while not np.array_equal(further := root[root], root):
            root = further
        apart = root[source] != root[target]
        source, target = root[source[apart]], root[target[apart]]
    return root


def groups(labels: np.ndarray) -> list[np.ndarray]:
    """The sorted positions that hold each label, in the labels' order."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(order) else []
