"""Greedy modularity (Clauset, Newman and Moore, Phys Rev E 2004).

A pair of communities belongs to the one that changed last, and each community offers the best of its own pairs. A merge
then looks again only at the new community: any other offer that it spoils is found out when it comes to the top.
"""

from typing import NamedTuple

import numpy as np

from interloom.analytics.communities.dendrogram import Dendrogram
from interloom.analytics.communities.partition import Partition, Settings
from interloom.analytics.compiled import kernel
from interloom.analytics.diffusion.operator import strength
from interloom.model.network import Network
from interloom.model.progress import progress

MERGES = 500
"""Merges between two reports of progress."""


class _State(NamedTuple):
    """Communities are named after one of their genes."""

    others: np.ndarray
    sums: np.ndarray
    """A pool of rows: a community's partners, under the names they had when it last looked, and the weight to each."""
    start: np.ndarray
    stop: np.ndarray
    """Of each row. The last ``stop`` is where the pool's free room begins."""
    mass: np.ndarray
    parent: np.ndarray
    changed: np.ndarray
    offer: np.ndarray
    partner: np.ndarray
    winners: np.ndarray
    """A tournament over the offers, with the best at 1. Its last leaf is no community's."""


def greedy(network: Network, settings: Settings) -> Partition:
    """Join the pair of communities that raises modularity most, down to the components, and cut at the best Q.

    Weights are above 0.
    """
    (indptr, indices, edge), size = network.adjacency, network.n_genes
    weights, room, leaves = network.weights[edge], len(indices) // 2 + size, 1 << size.bit_length()
    state = _State(
        np.pad(indices.astype(np.uint32), (0, room)),
        np.pad(weights, (0, room)),
        indptr[:-1].astype(np.int64),
        np.append(indptr[1:], indptr[-1]).astype(np.int64),
        strength(network).copy(),
        np.arange(size, dtype=np.uint32),
        np.arange(size),
        np.full(leaves, -np.inf),
        np.zeros(size, np.int64),
        np.append(np.full(leaves, leaves - 1), np.arange(leaves)),
    )
    merges, made, total = np.empty((size, 2), np.int64), 0, weights.sum()
    with progress("Joining communities", size) as advance:
        while more := _join(state, total, merges, made, made + MERGES) - made:
            made += more
            advance(more)
    return Dendrogram.from_merges(size, merges[:made], np.arange(1, made + 1)).best(network, settings)


@kernel
def _join(state: _State, total: float, merges: np.ndarray, made: int, most: int) -> int:
    size = len(state.mass)
    pull, seen = np.zeros(size), np.empty(size + 1, np.uint32)
    for gene in range(size if made == 0 else 0):
        _look(state, total, gene, gene, pull, seen)
    while made < most and state.offer[state.winners[1]] > -np.inf:
        one = state.winners[1]
        other = state.partner[one]
        if state.changed[other] > state.changed[one]:
            _look(state, total, one, one, pull, seen)
            continue
        merges[made, 0], merges[made, 1] = one, other
        state.parent[other] = one
        state.mass[one] += state.mass[other]
        state.changed[one] = state.changed[other] = size + made
        _enter(state, other, -np.inf)
        _look(state, total, one, other, pull, seen)
        made += 1
    return made


@kernel
def _look(state: _State, total: float, one: int, other: int, pull: np.ndarray, seen: np.ndarray) -> None:
    """Bring the row of ``one`` up to date, with that of ``other`` if it has just joined, and make its offer."""
    others, sums, start, stop, mass, parent, changed = state[:7]
    count, length = 0, stop[one] - start[one]
    for row in one, other:
        for at in range(start[row], stop[row]):
            name = others[at]
            while parent[name] != name:
                parent[name] = parent[parent[name]]
                name = parent[name]
            seen[count] = name
            count += pull[name] == 0
            pull[name] += sums[at]
        stop[row] = start[row]
    if count > length:
        if stop[-1] + count > len(others):
            _pack(state)
        start[one] = stop[-1]
        stop[-1] += count
    at, best, partner = start[one], -np.inf, np.uint32(one)
    for name in seen[:count]:
        if name != one:
            others[at], sums[at] = name, pull[name]
            at += 1
            gain = pull[name] * total - mass[one] * mass[name]  # Whole weights give exact ties.
            if gain > best and changed[name] < changed[one]:
                best, partner = gain, name
        pull[name] = 0
    stop[one], state.partner[one] = at, partner
    _enter(state, one, best)


@kernel
def _enter(state: _State, community: int, offer: float) -> None:
    offers, winners = state.offer, state.winners
    offers[community] = offer
    at = (len(offers) + community) // 2
    while at:
        left, right = winners[2 * at], winners[2 * at + 1]
        winners[at] = left if offers[left] >= offers[right] else right
        at //= 2


@kernel
def _pack(state: _State) -> None:
    others, sums, start, stop = state[:4]
    filled = 0
    for row in np.argsort(start):
        first = filled
        for at in range(start[row], stop[row]):
            others[filled], sums[filled] = others[at], sums[at]
            filled += 1
        start[row], stop[row] = first, filled
    stop[-1] = filled
