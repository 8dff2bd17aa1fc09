"""Triangles and clustering coefficients."""

import numpy as np

from interloom.analytics.compiled import kernel
from interloom.analytics.parallel import map_chunks
from interloom.analytics.topology.lanes import bit_count
from interloom.analytics.topology.sweeps import unsigned
from interloom.model.network import Network

DENSE = 100
"""Where one in so many pairs of genes is linked, partners are compared as rows of bits."""


def shared_partners(network: Network) -> np.ndarray:
    """For each edge of the undirected network, the number of triangles that it lies in."""
    indptr, indices = unsigned(network.adjacency)
    shared = np.zeros(len(indices) // 2, np.int64)
    edge, size = network.adjacency.edge, network.n_genes
    if size**2 <= DENSE * len(indices):
        rows = _bit_rows(indptr, indices)
        list(map_chunks(lambda part: _overlap(indptr, indices, edge, part.start, part.stop, rows, shared), size, 128))
    else:
        list(map_chunks(lambda part: _count(indptr, indices, edge, part.start, part.stop, shared), size, 1024))
    return shared


def clustering(network: Network, weighted: bool = False) -> np.ndarray:
    """2N / (k (k − 1)) for a gene with k partners and N edges among them, and 0 for k < 2.

    If ``weighted``, a triangle counts by the weights of its two edges at the gene (Barrat et al., PNAS 2004).
    """
    edge, rows = network.adjacency.edge, np.repeat(np.arange(network.n_genes), network.degree)
    weights = network.undirected().weights[edge] if weighted else np.ones(len(edge))
    closed = np.bincount(rows, weights * shared_partners(network)[edge], network.n_genes)
    possible = np.bincount(rows, weights, network.n_genes) * (network.degree - 1)
    return np.divide(closed, possible, out=np.zeros(network.n_genes), where=possible > 0)


@kernel
def _count(
    indptr: np.ndarray, indices: np.ndarray, edge: np.ndarray, first: int, stop: int, shared: np.ndarray
) -> None:
    # The end with more partners marks them, and only the other end's shorter list is read.
    marked = np.zeros(len(indptr) - 1, np.uint8)
    for gene in range(first, stop):
        degree = indptr[gene + 1] - indptr[gene]
        for at in range(indptr[gene], indptr[gene + 1]):
            marked[indices[at]] = 1
        for at in range(indptr[gene], indptr[gene + 1]):
            partner = indices[at]
            if (indptr[partner + 1] - indptr[partner], np.int64(partner)) < (degree, gene):
                count = 0
                for onward in range(indptr[partner], indptr[partner + 1]):
                    count += marked[indices[onward]]
                shared[edge[at]] = count
        for at in range(indptr[gene], indptr[gene + 1]):
            marked[indices[at]] = 0


@kernel
def _bit_rows(indptr: np.ndarray, indices: np.ndarray) -> np.ndarray:
    size = len(indptr) - 1
    rows = np.zeros((size, size // 64 + 1), np.int64)
    for gene in range(size):
        for partner in indices[indptr[gene] : indptr[gene + 1]]:
            rows[gene, partner >> 6] |= 1 << (partner & 63)
    return rows


@kernel
def _overlap(
    indptr: np.ndarray,
    indices: np.ndarray,
    edge: np.ndarray,
    first: int,
    stop: int,
    rows: np.ndarray,
    shared: np.ndarray,
) -> None:
    # The chunk's own rows stay in the cache, and each partner's row is fetched once for all of them.
    at = indptr[first:stop].copy()
    for partner in range(stop):
        for gene in range(max(first, partner + 1), stop):
            entry = at[gene - first]
            if entry < indptr[gene + 1] and indices[entry] == partner:
                count = 0
                for word in range(rows.shape[1]):
                    count += bit_count(rows[gene, word] & rows[partner, word])
                shared[edge[entry]] = count
                at[gene - first] += 1
