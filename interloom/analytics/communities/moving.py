"""Louvain and Leiden: move genes between communities, merge groups of genes into nodes, and repeat.

Both raise Σ (weight inside a community − price × its mass² / 2). For modularity a gene's mass is its strength and the
price is the resolution over the total mass; for the constant Potts model they are 1 and the resolution.

Blondel et al., J Stat Mech 2008. Traag, Waltman and van Eck, Sci Rep 2019.
"""

from typing import NamedTuple

import numpy as np

from interloom.analytics.communities.dendrogram import Dendrogram
from interloom.analytics.communities.partition import Partition, Settings, components
from interloom.analytics.compiled import kernel
from interloom.analytics.diffusion.operator import strength
from interloom.analytics.nulls import generator
from interloom.analytics.topology.sweeps import unsigned
from interloom.model.network import Network
from interloom.model.progress import progress

MARGIN = 1e-11
"""A move must gain this share of the node's weight, so that rounding cannot send it to and fro."""
PATIENCE = 4
"""Leiden stops after so many rounds in a row that change no community."""


class _Nodes(NamedTuple):
    """A graph in compressed rows, without loops: what lies inside a node counts the same wherever it goes."""

    indptr: np.ndarray
    indices: np.ndarray
    weights: np.ndarray
    mass: np.ndarray

    def merged(self, groups: np.ndarray) -> "_Nodes":
        members = np.argsort(groups, kind="stable")
        return _Nodes(*_merge(*self[:3], groups, members), np.bincount(groups, self.mass))


def louvain(network: Network, settings: Settings) -> Partition:
    """Move genes between communities while modularity rises, merge each community into a node, and repeat.

    Every level is kept. A community may be disconnected; Leiden's never are.
    """
    (nodes, price), rng = _start(network, settings), generator(settings.rng_seed)
    levels = [np.arange(network.n_genes)]
    with progress("Moving genes") as advance:
        while True:
            labels = np.arange(len(nodes.mass), dtype=np.uint32)
            while _move(*nodes, price, labels, rng.permutation(len(labels))):
                advance(1)
            if (labels := _numbered(labels)).max() + 1 == len(labels):
                return Partition(levels[-1], Dendrogram.from_levels(levels[1:] or levels))
            levels.append(labels[levels[-1]].astype(np.int64))
            nodes = nodes.merged(labels)


def leiden(network: Network, settings: Settings) -> Partition:
    """Louvain with a step that refines communities before merging them, repeated until nothing improves."""
    if settings.library != "interloom":
        from interloom.analytics.communities.libraries import library_leiden

        return library_leiden(network, settings)
    (genes, price), rng = _start(network, settings), generator(settings.rng_seed)
    found, idle = np.arange(network.n_genes, dtype=np.uint32), 0
    with progress("Refining communities") as advance:
        while idle < PATIENCE:
            nodes, labels, node_of = genes, found, np.arange(network.n_genes)
            idle += 1
            while True:
                if _move(*nodes, price, labels, rng.permutation(len(labels))):
                    idle = 0
                labels = _numbered(labels)
                groups = _numbered(_refine(*nodes, price, labels, rng.permutation(len(labels))))
                if (count := groups.max() + 1) == len(groups):
                    break
                merged = np.empty(count, np.uint32)
                merged[groups] = labels
                nodes, labels, node_of = nodes.merged(groups), merged, groups[node_of]
            found = labels[node_of]
            advance(1)
    inside = found[network.source] == found[network.target]
    return Partition(components(network.n_genes, network.source[inside], network.target[inside]))


def _start(network: Network, settings: Settings) -> tuple[_Nodes, float]:
    if not network.weights.all():
        network = network.with_edges(network.weights > 0)
    mass, price = np.ones(network.n_genes), float(settings.resolution)
    if settings.objective == "modularity":
        mass[:] = strength(network)
        price /= mass.sum() or 1
    return _Nodes(*unsigned(network.adjacency), network.weights[network.adjacency.edge], mass), price


def _numbered(labels: np.ndarray) -> np.ndarray:
    return (np.cumsum(np.bincount(labels) > 0) - 1).astype(np.uint32)[labels]


@kernel
def _gather(
    indptr: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
    node: int,
    labels: np.ndarray,
    pull: np.ndarray,
    seen: np.ndarray,
    count: int,
) -> int:
    """Add the node's weights, which are above 0, to ``pull`` by label, and list new labels in ``seen``."""
    for at in range(indptr[node], indptr[node + 1]):
        label = labels[indices[at]]
        seen[count] = label
        count += pull[label] == 0
        pull[label] += weights[at]
    return count


@kernel
def _move(
    indptr: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
    mass: np.ndarray,
    price: float,
    labels: np.ndarray,
    order: np.ndarray,
) -> bool:
    # After one visit to every node, only those that a move left outside a partner's community are visited again.
    size = len(labels)
    total, members = np.zeros(size), np.zeros(size, np.int32)
    for node in range(size):
        total[labels[node]] += mass[node]
        members[labels[node]] += 1
    empty = list(np.flatnonzero(members == 0))
    pull, seen = np.zeros(size), np.empty(size + 1, np.uint32)
    queue, waiting = np.empty(size + 1, np.uint32), np.ones(size, np.bool_)
    queue[:size] = order
    head, tail, moved = 0, size, False
    while head != tail:
        node = queue[head]
        head = head + 1 if head < size else 0
        waiting[node] = False
        own, cost = np.int64(labels[node]), price * mass[node]
        count = _gather(indptr, indices, weights, node, labels, pull, seen, 0)
        best, gain = own, pull[own] - cost * (total[own] - mass[node]) + MARGIN * (pull[own] + cost * total[own])
        if gain < 0 and members[own] > 1:
            best, gain = empty[-1], 0.0
        for label in seen[:count]:
            offered = pull[label] - cost * total[label]
            if offered > gain:
                best, gain = np.int64(label), offered
            pull[label] = 0
        if best == own:
            continue
        if not members[best]:
            empty.pop()
        labels[node], moved = best, True
        total[own] -= mass[node]
        total[best] += mass[node]
        members[own] -= 1
        members[best] += 1
        if not members[own]:
            empty.append(own)
        for at in range(indptr[node], indptr[node + 1]):
            partner = indices[at]
            new = (labels[partner] != best) & ~waiting[partner]
            waiting[partner] |= new
            queue[tail] = partner
            tail += new
            tail = tail if tail <= size else 0
    return moved


@kernel
def _refine(
    indptr: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
    mass: np.ndarray,
    price: float,
    labels: np.ndarray,
    order: np.ndarray,
) -> np.ndarray:
    """Connected groups inside the communities: each node that is still alone joins the group that gains most."""
    size = len(labels)
    groups, total, alone = np.arange(size).astype(np.uint32), mass.copy(), np.ones(size, np.bool_)
    pull, seen = np.zeros(size), np.empty(size + 1, np.uint32)
    for node in order:
        if not alone[node]:
            continue
        best, gain = node, 0.0
        for group in seen[: _gather(indptr, indices, weights, node, groups, pull, seen, 0)]:
            # A group is named after its first node, which never leaves it.
            offered = pull[group] - price * mass[node] * total[group]
            if labels[group] == labels[node] and offered >= gain:
                best, gain = np.int64(group), offered
            pull[group] = 0
        if best != node:
            groups[node], alone[best] = best, False
            total[best] += mass[node]
    return groups


@kernel
def _merge(
    indptr: np.ndarray, indices: np.ndarray, weights: np.ndarray, groups: np.ndarray, members: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    size = groups.max() + 1
    starts, others, sums = np.zeros(size + 1, np.uint32), np.empty_like(indices), np.empty_like(weights)
    pull, seen = np.zeros(size), np.empty(size + 1, np.uint32)
    place = filled = 0
    for group in range(size):
        count = 0
        while place < len(members) and groups[members[place]] == group:
            count = _gather(indptr, indices, weights, members[place], groups, pull, seen, count)
            place += 1
        for other in seen[:count]:
            if other != group:
                others[filled], sums[filled] = other, pull[other]
                filled += 1
            pull[other] = 0
        starts[group + 1] = filled
    return starts, others[:filled], sums[:filled]
