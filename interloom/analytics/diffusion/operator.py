"""Sparse matrices applied to blocks of vectors: a row a gene, a column an input."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from interloom.analytics.compiled import kernel
from interloom.analytics.parallel import map_chunks
from interloom.analytics.remembered import remembered
from interloom.analytics.topology.lanes import WIDTH, aligned_zeros, load, store, zero
from interloom.model.network import Network

BLOCK = 32
"""Columns that go through the network together: enough to fill vector registers, few enough to stay in cache."""

ROUGH = 1e-7
"""The tolerance of a rough result."""


class Operator(NamedTuple):
    """A sparse matrix in compressed rows. Each column of a product is the same whichever columns are beside it."""

    indptr: np.ndarray
    indices: np.ndarray
    data: np.ndarray

    def times(self, block: np.ndarray) -> np.ndarray:
        """The product with a two-dimensional block, in the precision of ``data``."""
        out = aligned_zeros(len(self.indptr) - 1, block.shape[1], self.data.dtype)
        self.add_times(np.ascontiguousarray(block, dtype=out.dtype), out)
        return out

    def add_times(self, block: np.ndarray, out: np.ndarray) -> None:
        """Add the product with ``block`` to ``out``. Both are C-contiguous."""
        _add_product(self.indptr.view(f"u{self.indptr.itemsize}"), self.indices.view(np.uint32), self.data, block, out)

    def chebyshev(
        self, coefficients: Sequence[float] | np.ndarray, block: np.ndarray, rough: bool = False
    ) -> np.ndarray:
        """Σ cₖ Tₖ(M) applied to ``block``, for a square matrix M with eigenvalues in [−1, 1].

        Any smooth function of M has such a series, and it costs one product a term (Clenshaw's recurrence).
        ``rough`` works in single precision, about three times as fast.
        """
        dtype = np.float32 if rough else self.data.dtype
        data, series = self.data.astype(dtype, copy=False), np.asarray(coefficients, dtype)
        arrays = self.indptr.view(f"u{self.indptr.itemsize}"), self.indices.view(np.uint32), data
        if rough:
            series = series[: np.flatnonzero(abs(series) >= ROUGH * abs(series).max())[-1] + 1]
        result = np.empty(block.shape, self.data.dtype)

        def columns(part: slice) -> None:
            width = part.stop - part.start
            if width <= 2:
                for column in range(part.start, part.stop):
                    room = np.zeros((3, len(block)), dtype)
                    room[0] = block[:, column]
                    result[:, column] = _clenshaw(*arrays, series, *room)
            else:
                inputs, newer, older = np.split(aligned_zeros(3 * len(block), WIDTH, dtype), 3)
                inputs[:, :width] = block[:, part]
                result[:, part] = _clenshaw(*arrays, series, inputs, newer, older)[:, :width]

        list(map_chunks(columns, block.shape[1], WIDTH))
        return result


@kernel
def _clenshaw(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    series: np.ndarray,
    inputs: np.ndarray,
    newer: np.ndarray,
    older: np.ndarray,
) -> np.ndarray:
    # A row's sum stays in registers, and the recurrence is applied as it is stored: one pass over memory a term.
    for row in range(len(inputs)):
        store(newer, row, series[-1] * load(inputs, row))
    for k in range(len(series) - 2, -1, -1):
        factor = 2.0 if k else 1.0
        for row in range(len(inputs)):
            product = zero(inputs)
            for at in range(indptr[row], indptr[row + 1]):
                product += data[at] * load(newer, indices[at])
            store(older, row, factor * product + (series[k] * load(inputs, row) - load(older, row)))
        newer, older = older, newer
    return newer


@kernel
def _add_product(indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, x: np.ndarray, out: np.ndarray) -> None:
    # Columns are vector lanes, and four entries share each load and store of the output row. Unsigned indices spare
    # the test for negative ones.
    width = x.shape[1]
    for row in range(len(out)):
        at, end = np.int64(indptr[row]), np.int64(indptr[row + 1])
        while at + 4 <= end:
            a, b, c, d = indices[at], indices[at + 1], indices[at + 2], indices[at + 3]
            wa, wb, wc, wd = data[at], data[at + 1], data[at + 2], data[at + 3]
            for lane in range(width):
                out[row, lane] += (wa * x[a, lane] + wb * x[b, lane]) + (wc * x[c, lane] + wd * x[d, lane])
            at += 4
        for rest in range(at, end):
            a, wa = indices[rest], data[rest]
            for lane in range(width):
                out[row, lane] += wa * x[a, lane]


@remembered
def strength(network: Network) -> np.ndarray:
    """The summed weight of each gene's edges."""
    weights = network.undirected().weights[network.adjacency.edge]
    return np.bincount(np.repeat(np.arange(network.n_genes), network.degree), weights, network.n_genes)


def root_strength(network: Network) -> np.ndarray:
    """The diagonal of D^½, with 1 for a gene without edges."""
    total = strength(network)
    return np.sqrt(np.where(total > 0, total, 1))


@remembered
def normalised_adjacency(network: Network) -> Operator:
    """D^(−½) A D^(−½) of the weighted network."""
    indptr, indices, edge = network.adjacency
    root = root_strength(network)
    return Operator(
        indptr, indices, network.undirected().weights[edge] / (np.repeat(root, network.degree) * root[indices])
    )
