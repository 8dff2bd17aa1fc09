"""Eigenvector centrality."""

import numpy as np

from interloom.analytics.diffusion.operator import strength
from interloom.analytics.topology.components import components
from interloom.model.errors import InputError
from interloom.model.network import Network

DENSE = 200
TIE = 1 - 1e-9


def eigenvector_centrality(network: Network) -> np.ndarray:
    """The adjacency matrix's leading eigenvector, with a maximum of 1.

    It is 0 outside the component with the greatest eigenvalue. Components that tie each get a maximum of 1.
    """
    leading, found = 0.0, []
    for genes, _, part in components(network):
        if strength(part).max() >= TIE * leading:
            value, vector = _leading(part)
            leading = max(leading, value)
            found.append((value, genes, abs(vector)))
    scores = np.zeros(network.n_genes)
    for value, genes, vector in found:
        if value >= TIE * leading:
            scores[genes] = vector / vector.max()
    return scores


def _leading(network: Network) -> tuple[float, np.ndarray]:
    from scipy.sparse.linalg import ArpackNoConvergence, eigsh

    if network.n_genes <= DENSE:
        values, vectors = np.linalg.eigh(network.matrix().toarray())
    else:
        try:
            values, vectors = eigsh(network.matrix(), 1, which="LA", v0=strength(network), maxiter=2000, tol=1e-13)
        except ArpackNoConvergence:
            raise InputError(
                "The eigenvector did not converge: the network is too like a chain. Use pagerank."
            ) from None
    return values[-1], vectors[:, -1]
