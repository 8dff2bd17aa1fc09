"""Divisive clustering (Girvan and Newman 2002): remove the edge of highest betweenness, recompute, repeat."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from interloom.analytics.communities import currents, paths
from interloom.analytics.communities.costs import exact_seconds
from interloom.analytics.communities.dendrogram import Dendrogram
from interloom.analytics.communities.partition import Partition, Settings
from interloom.analytics.compiled import kernel
from interloom.analytics.topology.betweenness import brandes
from interloom.analytics.topology.components import components
from interloom.analytics.topology.current import edge_current_flow
from interloom.model.network import Network
from interloom.model.progress import progress

Removals = Iterator[tuple[np.ndarray, np.ndarray]]
"""Edges as they go, each with the lowest score that had to go by then, its own included."""

SOURCES = 128
SOLVES = 64
BATCH = 0.005
"""The share of a large component's edges that one approximate round removes."""
SMALL = 0.2
"""Approximate runs finish a component exactly once that takes about this many seconds."""


def _sampled_paths(network: Network, rng: np.random.Generator) -> np.ndarray:
    # All paths from a source leave by its own few edges, which a sample therefore overrates hugely. Two samples
    # without a common source seldom overrate the same edge.
    halves = np.array_split(rng.permutation(network.n_genes)[: 2 * SOURCES], 2)
    return np.minimum(*(brandes(network.adjacency, sources=np.sort(half))[1] for half in halves))


def _sampled_currents(network: Network, rng: np.random.Generator) -> np.ndarray:
    return edge_current_flow(network, SOLVES, int(rng.integers(2**31)))


class Betweenness(NamedTuple):
    exact: Callable[[Network], Removals]
    sampled: Callable[[Network, np.random.Generator], np.ndarray]


_CURRENTS = Betweenness(currents.removals, _sampled_currents)
BETWEENNESS = {
    "shortest-path": Betweenness(paths.removals, _sampled_paths),
    "random-walk": _CURRENTS,
    "current-flow": _CURRENTS,
}


def divisive(network: Network, settings: Settings) -> Partition:
    """The tree of splits, cut where modularity is highest.

    Betweenness is divided by weight, and paths count steps, so that strong edges go last (Newman 2004).
    """
    merges, heights = _rejoin(network.n_genes, network.source, network.target, removal_order(network, settings))
    tree = Dendrogram.from_merges(network.n_genes, merges, heights)
    return tree.best(network, settings)


def removal_order(network: Network, settings: Settings) -> np.ndarray:
    """The edges' positions, first removed first.

    Components do not affect each other, so each is taken apart alone. An edge's turn among all of them is set by
    the lowest score that had to go before it in its own component.
    """
    kind, rng = BETWEENNESS[settings.betweenness], np.random.default_rng(settings.rng_seed)
    pending = [(edges, part, np.inf) for _, edges, part in components(network)][::-1]
    gone, turns = [np.empty(0, np.int64)], [np.empty(0)]
    with progress("Removing edges", network.n_edges) as advance:
        while pending:
            edges, part, reached = pending.pop()
            rough = settings.approximate and exact_seconds(part.n_genes, part.n_edges) > SMALL
            for removed, scores in [_batch(part, kind, rng)] if rough else kind.exact(part):
                gone.append(edges[removed])
                turns.append(np.minimum(reached, scores))
                advance(len(removed))
            if rough:
                kept = np.delete(np.arange(part.n_edges), removed)
                rest = replace(part, source=part.source[kept], target=part.target[kept], weight=part.weights[kept])
                pending += [(edges[kept[own]], piece, turns[-1][-1]) for _, own, piece in components(rest)][::-1]
    return np.concatenate(gone)[np.argsort(-np.concatenate(turns).astype(np.float32), kind="stable")]


def _batch(network: Network, kind: Betweenness, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    scores, count = kind.sampled(network, rng) / network.weights, int(np.ceil(BATCH * network.n_edges))
    top = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    top = top[np.argsort(-scores[top], kind="stable")[:count]]
    return top, scores[top]


@kernel
def _rejoin(genes: int, source: np.ndarray, target: np.ndarray, order: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Put the edges back, last first: those that join two components, and the number of edges in place by then."""
    parent, merges, heights, count = np.arange(genes), np.empty((genes, 2), np.int64), np.empty(genes), 0
    for back, edge in enumerate(order[::-1]):
        for side, gene in enumerate((np.int64(source[edge]), np.int64(target[edge]))):
            while parent[gene] != gene:
                parent[gene] = parent[parent[gene]]
                gene = parent[gene]
            merges[count, side] = gene
        if merges[count, 0] != merges[count, 1]:
            parent[merges[count].max()], heights[count] = merges[count].min(), back + 1
            count += 1
    return merges[:count], heights[:count]
