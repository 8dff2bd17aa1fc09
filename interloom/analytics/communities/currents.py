"""Exact divisive clustering by current flow, which is also the betweenness of random walks."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg.blas import dger

from interloom.analytics.communities.partition import components, groups
from interloom.model.network import Network

TIE = 1e-7
NEAR_BRIDGE = 1e-4
"""Where all other routes carry less than this share of an edge's current, a rank-one update loses precision."""


def removals(network: Network) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The edges of a connected network as they are removed, with the score at which each is reached.

    Weights are conductances. An edge's score is its current over its weight: the voltage across it, summed over all
    pairs of terminals. A removal is a rank-one update of the inverse Laplacian, which also bounds how far every
    other score can have risen, so only the few edges that might now be highest are scored again.
    """
    ends, weights = np.column_stack([network.source, network.target]), network.weights
    unknown = np.full(network.n_edges, np.inf)
    pending = [(_inverse(network.n_genes, ends, weights), np.arange(network.n_edges), ends, unknown, np.inf)]
    while pending:
        inverse, edges, ends, bound, reached = pending.pop()
        while True:
            cut, score = _highest(inverse, ends, bound)
            reached = min(reached, score)
            yield edges[[cut]], np.array([reached])
            (one, other), weight = ends[cut], weights[edges[cut]]
            edges, ends, bound = (np.delete(values, cut, axis=0) for values in (edges, ends, bound))
            voltage = inverse[one] - inverse[other]
            elsewhere = 1 - weight * (voltage[one] - voltage[other])
            if elsewhere > NEAR_BRIDGE:
                dger(weight / elsewhere, voltage, voltage, a=inverse.T, overwrite_a=True)
                bound += weight / elsewhere * score * np.abs(voltage[ends[:, 0]] - voltage[ends[:, 1]])
            elif (side := components(len(inverse), *ends.T)).any():
                break
            else:
                inverse, bound[:] = _inverse(len(inverse), ends, weights[edges]), np.inf
        # No current between two genes of one side crossed the bridge, so each side keeps its block and its bounds.
        for genes in reversed(groups(side)):
            if (own := side[ends[:, 0]] == side[genes[0]]).any():
                block = inverse.take(genes, axis=0).take(genes, axis=1)
                pending.append((block, edges[own], np.searchsorted(genes, ends[own]), bound[own], reached))


def _inverse(genes: int, ends: np.ndarray, weights: np.ndarray) -> np.ndarray:
    laplacian = np.zeros((genes, genes))
    laplacian[ends[:, 0], ends[:, 1]] = laplacian[ends[:, 1], ends[:, 0]] = -weights
    laplacian[np.diag_indices(genes)] = -laplacian.sum(axis=1)
    return np.linalg.inv(laplacian + weights.mean() / genes)


def _highest(inverse: np.ndarray, ends: np.ndarray, bound: np.ndarray) -> tuple[int, float]:
    """The first edge of highest score, and that score. The bounds of the edges looked at become exact."""
    times = np.arange(1.0 - len(inverse), len(inverse), 2)  # How often each sorted value is the larger of a pair, net.
    top, batch, open_ = 0.0, 4, np.arange(len(bound))
    while len(open_):
        if len(open_) > batch:
            open_ = open_[np.argpartition(-bound[open_], batch)]
        these, open_ = open_[:batch], open_[batch:]
        voltages = inverse[ends[these, 0]] - inverse[ends[these, 1]]
        voltages.sort()
        bound[these] = voltages @ times
        top, batch = max(top, bound[these].max()), min(4 * batch, 256)
        open_ = open_[bound[open_] >= top * (1 - TIE)]
    cut = int(np.argmax(bound >= top * (1 - TIE)))
    return cut, bound[cut]
