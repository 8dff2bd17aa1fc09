"""Markov centrality: how soon a random walker arrives."""

import numpy as np

from interloom.analytics.diffusion.operator import strength
from interloom.analytics.diffusion.solve import solve_laplacian
from interloom.analytics.nulls import generator
from interloom.analytics.parallel import map_chunks
from interloom.analytics.topology.components import components
from interloom.analytics.topology.lanes import WIDTH
from interloom.analytics.topology.resistance import SMALL, potentials
from interloom.model.network import Network


def markov_centrality(
    network: Network, roots: np.ndarray | None = None, samples: int | None = None, rng_seed: int = 0
) -> np.ndarray:
    """1 / the mean first-passage time to each gene from the roots, which is a weight for every gene (by default 1).

    From a gene to itself, it is the mean time of return. A walker never leaves its component, so the mean is over the
    roots in the gene's component, and the score is multiplied by their share of all roots. With ``samples``,
    components of more than ``SMALL`` genes are estimated from that many sparse solves.

    White and Smyth, KDD 2003.
    """
    roots = np.ones(network.n_genes) if roots is None else roots
    scores, everywhere = np.zeros(network.n_genes), roots.sum()
    for genes, _, part in components(network):
        if not (here := roots[genes].sum()):
            continue
        start, volume = roots[genes] / here, strength(part).sum()
        steady = strength(part) / volume
        # With G the inverse Laplacian grounded on the steady state, passage from r to t takes volume (Gₜₜ − Gᵣₜ).
        if samples is not None and part.n_genes > SMALL:
            own, pull = (
                _sketched_diagonal(part, steady, samples, rng_seed),
                solve_laplacian(part, (start - steady)[:, None])[:, 0],
            )
        else:
            inverse, row = potentials(part)
            level, pull = (inverse @ np.column_stack([steady, start - steady])[np.argsort(row)])[row].T
            own = inverse.diagonal()[row] - 2 * level + steady @ level
        passage = volume * (own - pull + steady @ pull) + start / steady
        scores[genes] = here / everywhere / np.maximum(passage, 1)
    return scores


def _sketched_diagonal(network: Network, steady: np.ndarray, samples: int, rng_seed: int) -> np.ndarray:
    # Under a current of ±√weight along every edge, a gene's squared potential has the mean Gₜₜ. Most of that is the
    # drop over its own edges, whose mean is known, so only the rest is left to chance.
    size, total, root = network.n_genes, strength(network), np.sqrt(network.weights)

    def work(part: slice) -> np.ndarray:
        rng, injected = generator(rng_seed, part.start), np.empty((size, part.stop - part.start))
        for column in injected.T:
            currents = root * rng.choice([-1, 1], network.n_edges)
            column[:] = np.bincount(network.source, currents, size) - np.bincount(network.target, currents, size)
        potential = solve_laplacian(network, injected, rough=True)
        potential -= np.einsum("i,ij->j", steady, potential)
        return (potential**2 - (injected / total[:, None]) ** 2).sum(axis=1)

    return 1 / total + sum(map_chunks(work, samples, WIDTH, "First-passage times")) / samples
