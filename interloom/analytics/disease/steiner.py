"""Join the seeds by as few and as confident links as can be found."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components, depth_first_order, dijkstra, minimum_spanning_tree

from interloom.analytics.disease.ranking import Options, Ranking, Seeds
from interloom.analytics.topology.lengths import edge_lengths
from interloom.model.errors import counted
from interloom.model.network import Network

NUDGE = 1e-6
"""Among paths of equal length, those through genes with more seeds as partners win, since seeds can share them."""


def steiner(network: Network, seeds: Sequence[Seeds], size: int, options: Options) -> list[Ranking]:
    """The other genes of a tree that joins the seeds and is at most twice as long as the shortest such tree.

    An edge's length is 1 / weight. A gene's score is the number of pairs of seeds that the tree joins through it, each
    pair counting by the product of their weights. Seeds in different components get a tree each.

    Mehlhorn, Inf Process Lett 1988.
    """
    lengths = edge_lengths(network)
    lengths = np.ones(network.n_edges) if lengths is None else lengths
    usable = np.isfinite(lengths)
    a, b, lengths = network.source[usable], network.target[usable], lengths[usable]
    rankings = []
    for genes, weight in seeds:
        mass = np.bincount(genes, weight, network.n_genes)
        beside = np.bincount(a, mass[b] > 0, len(mass)) + np.bincount(b, mass[a] > 0, len(mass))
        nudged = lengths * (1 + NUDGE / (1 + beside[a]) + NUDGE / (1 + beside[b]))
        graph = csr_array((nudged, (a, b)), shape=(len(mass), len(mass)))
        inside = _on_paths(graph, genes)
        pairs, trees = _pairs_through(minimum_spanning_tree(graph[inside][:, inside]), mass[inside])
        best = np.argsort(-pairs, kind="stable")
        best = best[(pairs[best] > 0) & (mass[inside][best] == 0)]
        notes = [f"No path joins all the seeds: they lie in {trees:,} components."] if trees > 1 else []
        if len(best) > size:
            notes.append(f"Joining the seeds takes {counted(len(best), 'gene')}. With {size:,}, some stay apart.")
        rankings.append(Ranking(inside[best[:size]], pairs[best[:size]], notes=notes, complete=True))
    return rankings


def _on_paths(graph: csr_array, seeds: np.ndarray) -> np.ndarray:
    """The genes on the shortest paths of a minimum spanning tree over the seeds.

    One search from all the seeds gives each gene to its nearest; an edge between two seeds' regions is a path.
    """
    distance, before, owner = dijkstra(graph, False, seeds, return_predecessors=True, min_only=True)
    edges = graph.tocoo()
    between = owner[edges.row] != owner[edges.col]
    a, b = edges.row[between], edges.col[between]
    length = distance[a] + edges.data[between] + distance[b]
    low, high = np.minimum(owner[a], owner[b]), np.maximum(owner[a], owner[b])
    order = np.argsort(length, kind="stable")
    keys, first = np.unique((low.astype(np.int64) * len(owner) + high)[order], return_index=True)
    best = order[first]
    tree = minimum_spanning_tree(coo_array((length[best], (low[best], high[best])), shape=graph.shape)).tocoo()
    chosen = best[np.searchsorted(keys, tree.row.astype(np.int64) * len(owner) + tree.col)]
    found, step = [seeds], np.append(a[chosen], b[chosen])
    while len(step):
        found.append(step)
        step = np.unique(before[step][before[step] >= 0])
    return np.unique(np.concatenate(found))


def _pairs_through(forest: csr_array, mass: np.ndarray) -> tuple[np.ndarray, int]:
    """For each gene without mass, the summed products of the masses whose path crosses it; and the number of trees."""
    trees, label = connected_components(forest, directed=False)
    below, pairs = mass.copy(), np.zeros(len(mass))
    for tree in np.flatnonzero(np.bincount(label) > 1):
        order, parent = depth_first_order(forest, np.flatnonzero((label == tree) & (mass > 0))[0], directed=False)
        for gene in order[:0:-1]:
            pairs[parent[gene]] += below[parent[gene]] * below[gene]
            below[parent[gene]] += below[gene]
        pairs[order] += below[order] * (below[order[0]] - below[order])
    return pairs, trees
