"""The inverse of a connected network's Laplacian: the potentials that currents and walks are read from."""

from typing import TYPE_CHECKING

import numpy as np

from interloom.analytics.compiled import kernel
from interloom.analytics.parallel import map_chunks
from interloom.model.errors import InputError
from interloom.model.network import Network
from interloom.model.progress import progress

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SMALL = 600
"""Genes up to which a dense inverse is quicker than any preparation."""
PANEL = 768


def potentials(network: Network) -> tuple[np.ndarray, np.ndarray]:
    """A symmetric G and each gene's row in it. G[u, s] − G[u, t] is u's potential when a unit current runs from s to t.

    G is the inverse of the Laplacian with the strongest gene tied to the ground. Most genes of an interactome have few
    partners, and are eliminated exactly while the matrix is sparse, so that only a core is inverted densely.
    """
    size = network.n_genes
    strength = np.bincount(network.source, network.weights, size) + np.bincount(network.target, network.weights, size)
    diagonal = strength.copy()
    diagonal[strength.argmax()] *= 2
    if size <= SMALL:
        dense = np.diag(diagonal)
        dense[network.source, network.target] = dense[network.target, network.source] = -network.weights
        return np.linalg.inv(dense), np.arange(size)

    from scipy.sparse import diags_array

    matrix, left, rounds = (diags_array(diagonal) - network.matrix()).tocsr(), np.arange(size), []
    while len(left) > SMALL:
        gone = _independent(
            matrix.indptr, matrix.indices, np.argsort(np.diff(matrix.indptr), kind="stable"), len(left) // 40
        )
        if gone.sum() < len(left) / 60:
            break
        pivots, links = matrix.diagonal()[gone], matrix[gone][:, ~gone]
        spread = (diags_array(-1 / pivots) @ links).tocsr()
        matrix = (matrix[~gone][:, ~gone] + links.T @ spread).tocsr()
        rounds.append((left[gone], left[~gone], pivots, spread))
        left = left[~gone]
    row = np.empty(size, np.int64)
    row[np.concatenate([left, *(genes for genes, *_ in reversed(rounds))])] = np.arange(size)
    inverse, known = np.zeros((size, size)), len(left)
    entries = matrix.tocoo()
    inverse[entries.row, entries.col] = entries.data
    _invert(inverse[:known, :known])
    for _, kept, pivots, spread in reversed(rounds):
        _restore(inverse, known, spread, row[kept], pivots)
        known += len(pivots)
    return inverse, row


def _invert(matrix: np.ndarray) -> None:
    """Invert a positive definite matrix in place by symmetric Gauss–Jordan sweeps over its lower triangle.

    It takes the n³ operations of LAPACK's inverse, but in short products, so it reports progress and can be stopped.
    """
    size = len(matrix)
    panels = [slice(start, min(start + PANEL, size)) for start in range(0, size, PANEL)]
    with progress("Inverting the Laplacian", len(panels) ** 2) as advance:
        for pivot in panels:
            column = np.vstack([matrix[pivot, : pivot.start].T, matrix[pivot.start :, pivot]])
            try:
                root = np.linalg.inv(np.linalg.cholesky(column[pivot]))
            except np.linalg.LinAlgError:
                raise InputError("The weights are too far apart to solve for currents. Use --unweighted.") from None
            half = column @ root.T
            for rows in panels:
                if rows != pivot:
                    matrix[rows, : rows.stop] -= half[rows] @ half[: rows.stop].T
                advance(1)
            column = half @ root
            matrix[pivot, : pivot.start] = column[: pivot.start].T
            matrix[pivot.stop :, pivot] = column[pivot.stop :]
            matrix[pivot, pivot] = -root.T @ root
    for rows in panels:
        matrix[rows, : rows.stop] *= -1
        matrix[: rows.start, rows] = matrix[rows, : rows.start].T


def _restore(inverse: np.ndarray, known: int, spread: "csr_array", rows: np.ndarray, pivots: np.ndarray) -> None:
    """Extend the inverse to genes eliminated together: each one's potential is a weighted mean of its partners'."""
    partners, end = rows[spread.indices], known + len(pivots)

    def fill(first: int, stop: int) -> None:
        def work(part: slice) -> None:
            _average(
                inverse,
                known + part.start,
                spread.indptr[part.start : part.stop + 1],
                partners,
                spread.data,
                first,
                stop,
            )
            if not first:
                new = slice(known + part.start, known + part.stop)
                inverse[:known, new] = inverse[new, :known].T

        list(map_chunks(work, len(pivots), 64))

    fill(0, known)
    fill(known, end)
    inverse[np.arange(known, end), np.arange(known, end)] += 1 / pivots


@kernel
def _independent(indptr: np.ndarray, indices: np.ndarray, order: np.ndarray, most: int) -> np.ndarray:
    # Genes with at most ``most`` partners and no edge among them, the least connected first.
    chosen, blocked = np.zeros(len(order), np.bool_), np.zeros(len(order), np.bool_)
    for gene in order:
        if not blocked[gene] and indptr[gene + 1] - indptr[gene] <= most:
            chosen[gene] = True
            for at in range(indptr[gene], indptr[gene + 1]):
                blocked[indices[at]] = True
    return chosen


@kernel
def _average(
    inverse: np.ndarray, row: int, indptr: np.ndarray, partners: np.ndarray, shares: np.ndarray, first: int, stop: int
) -> None:
    for gene in range(len(indptr) - 1):
        out = inverse[row + gene, first:stop]
        for at in range(indptr[gene], indptr[gene + 1]):
            share, theirs = shares[at], inverse[partners[at], first:stop]
            for column in range(len(out)):
                out[column] += share * theirs[column]
