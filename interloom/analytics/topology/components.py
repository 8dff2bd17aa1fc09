"""Connected components."""

from collections.abc import Iterator

import numpy as np

from interloom.analytics.communities.partition import components as first_genes
from interloom.model.network import Network


def component_labels(network: Network) -> np.ndarray:
    """Each gene's component, numbered from 0 by falling size and then by first gene. A weight of 0 joins nothing."""
    joins = network.weights > 0
    roots = first_genes(network.n_genes, network.source[joins], network.target[joins])
    rank = np.empty(network.n_genes, np.int64)
    rank[np.argsort(-np.bincount(roots, minlength=network.n_genes), kind="stable")] = np.arange(network.n_genes)
    return rank[roots]


def components(network: Network) -> Iterator[tuple[np.ndarray, np.ndarray, Network]]:
    """For each component with an edge, largest first: its genes' positions, its edges' positions, and itself."""
    labels = component_labels(network)
    sizes = np.bincount(labels)
    joins = np.flatnonzero(network.weights > 0)
    owner = labels[network.source[joins]]
    by_gene, by_edge = np.argsort(labels, kind="stable"), joins[np.argsort(owner, kind="stable")]
    gene_end, edge_end = np.cumsum(sizes), np.cumsum(counts := np.bincount(owner))
    local = np.empty(network.n_genes, np.int32)
    for label, count in enumerate(counts):
        genes = by_gene[gene_end[label] - sizes[label] : gene_end[label]]
        edges = by_edge[edge_end[label] - count : edge_end[label]]
        local[genes] = np.arange(len(genes))
        weight = None if network.weight is None else network.weight[edges]
        yield (
            genes,
            edges,
            Network(network.genes[genes], local[network.source[edges]], local[network.target[edges]], weight),
        )
