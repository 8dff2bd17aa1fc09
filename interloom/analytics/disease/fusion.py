"""The default ranker: a weighted sum of the logarithms of network and pathway scores."""

from collections.abc import Sequence

import numpy as np

from interloom.analytics.compiled import kernel
from interloom.analytics.diffusion.operator import Operator, normalised_adjacency
from interloom.analytics.disease.annotation import membership
from interloom.analytics.disease.ranking import Options, Ranking, Seeds, highest, seed_block
from interloom.analytics.remembered import remembered
from interloom.model.network import Network


def fusion(network: Network, seeds: Sequence[Seeds], size: int, options: Options) -> list[Ranking]:
    """Multiply a walk by a two-step score and, where there are sets, by the support of the seeds' sets."""
    step, close, clustering = _prepared(network)
    y = seed_block(network, seeds, np.float32)
    z = np.log(np.maximum(network.degree, 1))
    z -= z.mean()
    walk, two = _walk(step, y, 0.85, 10), step.times(step.times(y))
    sets = membership(network, *options.collections)
    if len(sets.sets):
        inside = np.sqrt(sets.genes_of.times(y)) / sets.sizes[:, None]
        m = 3.0 + sets.counts[:, None]
        support = m**-0.4 * sets.sets_of.times(inside * sets.genes_of.times(y * m**-1.15))
        score = 1.45 * _lift(walk, 0.1) + 0.9 * _lift(two, 2.7) - 0.4 * z[:, None] + 4.5 * _lift(support, 0.3)
        reached = (walk > 0) | (support > 0)
    else:
        hubs = np.array([0.3 + 0.5 * z[genes].sum() / (len(genes) + 5) for genes, _ in seeds])
        score = 1.65 * _lift(walk, 0.1) + 1.9 * _lift(_walk(close, y, 0.7, 6), 0.3) + 1.6 * _lift(two, 1.1)
        score += hubs * z[:, None] - 3 * clustering[:, None]
        reached = walk > 0
    return highest(np.where(reached, score, -np.inf), seeds, size, -np.inf)


def _lift(x: np.ndarray, scale: float) -> np.ndarray:
    return np.log1p(x / (scale * x.T.copy().mean(axis=1) + 1e-30))


def _walk(step: Operator, y: np.ndarray, damping: float, steps: int) -> np.ndarray:
    total = np.zeros_like(y)
    for _ in range(steps):
        y = damping * step.times(y)
        total += y
    return total


@remembered
def _prepared(network: Network) -> tuple[Operator, Operator, np.ndarray]:
    step, degree = normalised_adjacency(network), network.degree.astype(float)
    rows, shared = np.repeat(np.arange(network.n_genes), network.degree), _shared(step.indptr, step.indices)
    close = (1 + shared) * step.data
    root = np.sqrt(np.bincount(rows, close, network.n_genes))
    close /= root[rows] * root[step.indices]
    clustering = np.bincount(rows, shared, network.n_genes) / np.maximum(degree * (degree - 1), 1)
    return step._replace(data=step.data.astype(np.float32)), step._replace(data=close.astype(np.float32)), clustering


@kernel
def _shared(indptr: np.ndarray, indices: np.ndarray) -> np.ndarray:
    shared, marked = np.zeros(len(indices)), np.zeros(len(indptr) - 1, np.int32)
    for gene in range(len(marked)):
        marked[indices[indptr[gene] : indptr[gene + 1]]] = 1
        for at in range(indptr[gene], indptr[gene + 1]):
            for other in indices[indptr[indices[at]] : indptr[indices[at] + 1]]:
                shared[at] += marked[other]
        marked[indices[indptr[gene] : indptr[gene + 1]]] = 0
    return shared
