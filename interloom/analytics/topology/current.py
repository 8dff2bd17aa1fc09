"""Current-flow betweenness, which is also the betweenness of an absorbing random walk."""

import numpy as np

from interloom.analytics.compiled import kernel
from interloom.analytics.diffusion.solve import solve_laplacian
from interloom.analytics.parallel import map_chunks
from interloom.analytics.topology.components import component_labels, components
from interloom.analytics.topology.lanes import WIDTH
from interloom.analytics.topology.resistance import SMALL, potentials
from interloom.model.network import Network


def edge_current_flow(network: Network, samples: int | None = None, rng_seed: int = 0) -> np.ndarray:
    """For each edge, the sum over pairs of genes of the absolute current on it when a unit runs between the pair.

    A weight is a conductance. With ``samples``, components of more than ``SMALL`` genes are estimated from that many
    sparse solves, to a relative error of about 1.6 / √samples on every edge.

    Newman and Girvan, Phys Rev E 2004; Brandes and Fleischer, STACS 2005.
    """
    flow = np.zeros(network.n_edges)
    for _, edges, part in components(network):
        if samples is not None and part.n_genes > SMALL:
            flow[edges] = _sketched(part, samples, rng_seed)
        else:
            inverse, row = potentials(part)
            label = "Currents" if part.n_genes > SMALL else None
            flow[edges] = flow_across(inverse, row[part.source], row[part.target], part.weights, label)
    return flow


def gene_current_flow(network: Network, flow: np.ndarray) -> np.ndarray:
    """The current through each gene, summed over pairs of other genes, from the ``flow`` on the edges."""
    labels = component_labels(network)
    around = np.bincount(network.source, flow, len(labels)) + np.bincount(network.target, flow, len(labels))
    through = (around - (np.bincount(labels)[labels] - 1)) / 2
    return np.where(network.degree > 1, np.maximum(through, 0), 0.0)


def flow_across(
    inverse: np.ndarray, source: np.ndarray, target: np.ndarray, weights: np.ndarray, label: str | None = None
) -> np.ndarray:
    """The current-flow betweenness of edges, from any symmetric generalised inverse of a connected Laplacian."""
    size = len(inverse)
    # Once the drops are sorted, the sum of |xₛ − xₜ| over all pairs is one weighted sum.
    signs = 2.0 * np.arange(size) - (size - 1)
    batch = max(1, 50_000 // max(size, 1))

    def work(part: slice) -> np.ndarray:
        sums, room = np.empty(part.stop - part.start), np.empty((batch, size))
        for first in range(0, len(sums), batch):
            rows = slice(first, first + batch)
            drops = room[: len(sums[rows])]
            _drops(inverse, source[part][rows], target[part][rows], drops)
            drops.sort()
            _weighted_sums(drops, signs, sums[rows])
        return sums

    return weights * np.concatenate([np.empty(0), *map_chunks(work, len(source), 40 * batch, label)])


def _sketched(network: Network, samples: int, rng_seed: int) -> np.ndarray:
    # Drive a Cauchy-distributed current between each gene and the next on a random ring. The current on an edge is
    # then Cauchy with the sum of the pairs' absolute currents as its scale, and the geometric mean estimates a scale.
    size = network.n_genes

    def work(part: slice) -> np.ndarray:
        rng = np.random.default_rng([rng_seed, part.start])
        injected = np.empty((size, part.stop - part.start))
        for column in injected.T:
            currents = rng.standard_cauchy(size)
            column[rng.permutation(size)] = currents - np.roll(currents, 1)
        return _log_drops(solve_laplacian(network, injected), network.source, network.target)

    logs = sum(map_chunks(work, samples, WIDTH, "Currents"))
    return network.weights * np.exp(logs / samples) * (size - 1) / 2


@kernel
def _drops(inverse: np.ndarray, source: np.ndarray, target: np.ndarray, out: np.ndarray) -> None:
    for edge in range(len(out)):
        a, b, drop = inverse[source[edge]], inverse[target[edge]], out[edge]
        for gene in range(len(drop)):
            drop[gene] = a[gene] - b[gene]


@kernel(reorder=True)
def _weighted_sums(rows: np.ndarray, weights: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(rows)):
        found = 0.0
        for column in range(len(weights)):
            found += rows[row, column] * weights[column]
        out[row] = found


@kernel
def _log_drops(potential: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    logs = np.zeros(len(source))
    for edge in range(len(source)):
        for column in range(potential.shape[1]):
            logs[edge] += np.log(max(abs(potential[source[edge], column] - potential[target[edge], column]), 1e-30))
    return logs
