"""Dropping the edges of a dense weighted network that no shortest path uses."""

import numpy as np

from interloom.analytics.parallel import map_chunks
from interloom.analytics.topology.lanes import WIDTH, aligned_zeros
from interloom.analytics.topology.sweeps import chunk_size, unsigned
from interloom.analytics.topology.weighted import relax
from interloom.model.network import Adjacency

DENSE = 100
"""The mean degree from which the search repays its cost."""
SHORT_SHARE = 0.1
MARGIN = 1 + 1e-6
"""Far above the tolerance of a tie, so that no edge of a tied path is lost."""


def without_detours(adjacency: Adjacency, lengths: np.ndarray) -> Adjacency:
    """The same shortest paths over fewer edges, which keep their positions.

    Distances over the shortest tenth of the edges are quick to find, and are upper bounds. An edge that is longer than
    the bound for its ends lies on no shortest path. With scores like STRING's, that is over half.
    """
    indptr, indices, edge = adjacency
    size = len(indptr) - 1
    if len(indices) < DENSE * size:
        return adjacency
    steps = lengths[edge]
    sparse = _only(adjacency, lengths <= np.quantile(lengths, SHORT_SHARE, method="lower"))
    arrays, useful = (*unsigned(sparse), lengths[sparse.edge]), np.zeros(len(lengths), bool)

    def work(part: slice) -> None:
        far = aligned_zeros(size)
        for first in range(part.start, part.stop, WIDTH):
            sources = np.arange(first, min(first + WIDTH, size))
            relax(*arrays, sources, far)
            own = slice(indptr[first], indptr[sources[-1] + 1])
            lane = np.repeat(sources - first, indptr[sources + 1] - indptr[sources])
            useful[edge[own][steps[own] <= far[indices[own], lane] * MARGIN]] = True

    list(map_chunks(work, size, chunk_size(sparse, WIDTH), "Dropping detours"))
    return _only(adjacency, useful)


def _only(adjacency: Adjacency, edges: np.ndarray) -> Adjacency:
    indptr, indices, edge = adjacency
    kept = np.flatnonzero(edges[edge])
    return Adjacency(np.searchsorted(kept, indptr).astype(np.int32), indices[kept], edge[kept])
