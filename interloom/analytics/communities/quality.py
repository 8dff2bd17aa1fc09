"""How good a partition is, as a whole and community by community."""

import numpy as np
import pandas as pd

from interloom.analytics.communities.partition import Partition, components
from interloom.model.network import Network


def modularity(network: Network, labels: np.ndarray, resolution: float = 1.0) -> float:
    """Newman's Q: the share of edge weight inside communities, less ``resolution`` times the share expected from
    the genes' degrees. It is NaN without edges.

    >>> modularity(Network.from_pairs(["ab", "cd"]), np.array([0, 0, 1, 1]))
    0.5
    """
    inside, volume = _sums(network, labels, network.weights)
    return float(_shares(inside, volume, network.weights.sum(), resolution).sum()) if network.n_edges else np.nan


def describe(network: Network, partition: Partition, resolution: float = 1.0) -> pd.DataFrame:
    """A row a community of a numbered partition.

    ``density`` is the share of its pairs that are linked. ``conductance`` is the weight that leaves it over the
    total weight at its genes, or at all others if that is less. ``modularity`` is its share of Q. A gene that
    overlaps counts only in its main community, except in ``size``.
    """
    labels, total = partition.labels, network.weights.sum()
    size = np.bincount(labels)
    edges = _sums(network, labels, np.ones(network.n_edges))[0]
    inside, volume = _sums(network, labels, network.weights)
    within = labels[network.source] == labels[network.target]
    pieces = np.unique(components(network.n_genes, network.source[within], network.target[within]))
    leaving = _sums(network, labels, network.weights * ~within)[1]
    smaller = np.minimum(volume, 2 * total - volume)
    with np.errstate(invalid="ignore", divide="ignore"):
        return pd.DataFrame(
            {
                "size": size + np.bincount(partition.overlaps[:, 1], minlength=len(size)),
                "edges": edges.astype(np.int64),
                "density": edges / (size * (size - 1) / 2),
                "conductance": np.where(smaller > 1e-12 * total, leaving / smaller, np.nan),
                "modularity": _shares(inside, volume, total, resolution),
                "connected": np.bincount(labels[pieces], minlength=len(size)) == 1,
            }
        )


def _sums(network: Network, labels: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weight inside each community, and the weight at its genes."""
    source, target, count = labels[network.source], labels[network.target], labels.max(initial=-1) + 1
    volume = np.bincount(source, weights, count) + np.bincount(target, weights, count)
    return np.bincount(source, weights * (source == target), count), volume


def _shares(inside: np.ndarray, volume: np.ndarray, total: float, resolution: float) -> np.ndarray:
    return inside / total - resolution * (volume / (2 * total)) ** 2
