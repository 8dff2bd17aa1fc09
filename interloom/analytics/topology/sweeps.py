"""How sources are dealt into sweeps over a network."""

import numpy as np

from interloom.analytics.compiled import kernel
from interloom.model.network import Adjacency

CHUNK_VISITS = 20_000_000
"""Visits to an edge that make a chunk worth a thread: some tens of milliseconds."""


def unsigned(adjacency: Adjacency) -> tuple[np.ndarray, np.ndarray]:
    """Row starts and neighbours as unsigned numbers, which spare a kernel the test for negative indices."""
    indptr, indices = (np.ascontiguousarray(part, np.int32).view(np.uint32) for part in adjacency[:2])
    return indptr, indices


def chunk_size(adjacency: Adjacency, width: int) -> int:
    """Sources a chunk: whole sweeps of ``width``, enough of them to outweigh the chunk's own arrays."""
    return width * max(4, CHUNK_VISITS // (5 * (len(adjacency.indices) + 8 * len(adjacency.indptr))))


def side_by_side(adjacency: Adjacency, sources: np.ndarray | None) -> np.ndarray:
    """The sources (by default all genes), with the partners of one hub together.

    Such sources reach any gene within two steps of each other, so a sweep visits the gene fewer times.
    """
    hub = _hubs(*unsigned(adjacency))
    chosen = np.arange(len(hub)) if sources is None else np.asarray(sources, np.int64)
    return chosen[np.argsort(hub[chosen], kind="stable")]


def sample_sources(size: int, samples: int | None, rng_seed: int) -> np.ndarray | None:
    """Distinct random positions, or None where all are asked for."""
    if samples is None or samples >= size:
        return None
    return np.sort(np.random.default_rng(rng_seed).choice(size, samples, replace=False))


@kernel
def _hubs(indptr: np.ndarray, indices: np.ndarray) -> np.ndarray:
    size = len(indptr) - 1
    key = np.zeros(size, np.int64)
    for gene in range(size):
        for at in range(indptr[gene], indptr[gene + 1]):
            partner = np.int64(indices[at])
            key[gene] = max(key[gene], np.int64(indptr[partner + 1] - indptr[partner]) * size + partner)
    return key
