"""Distances along shortest paths, from many sources at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from interloom.analytics.compiled import kernel
from interloom.analytics.parallel import map_chunks
from interloom.analytics.topology.detours import without_detours
from interloom.analytics.topology.lanes import WIDTH, aligned_zeros, below, bit_count, load, lowest_bit, total, where
from interloom.analytics.topology.lengths import edge_lengths
from interloom.analytics.topology.sweeps import chunk_size, side_by_side, unsigned
from interloom.analytics.topology.weighted import relax
from interloom.model.network import Network

BITS = 64
UNREACHABLE = -1


class Reach(NamedTuple):
    """For each gene, figures over the sources other than itself that have a path to it."""

    sources: np.ndarray
    """How many there are."""
    distance: np.ndarray
    """The sum of their distances."""
    inverse: np.ndarray
    """The sum of 1 / distance."""
    farthest: np.ndarray
    """The greatest distance, or 0."""
    nearest: np.ndarray
    """The least distance, or infinity."""


def hop_distances(network: Network, sources: np.ndarray) -> np.ndarray:
    """The number of steps from each source (a row) to each gene (a column), or ``UNREACHABLE``. Weights are ignored."""
    return nearest_hops(network, list(np.asarray(sources)[:, None]))


def nearest_hops(network: Network, sets: Sequence[np.ndarray]) -> np.ndarray:
    """The number of steps from the nearest gene of each set (a row) to each gene, or ``UNREACHABLE``."""
    indptr, indices = unsigned(network.adjacency)
    hops = np.full((len(sets), network.n_genes), UNREACHABLE, np.int16 if network.n_genes < 2**15 else np.int32)

    def work(part: slice) -> None:
        start = np.zeros(network.n_genes, np.int64)
        for bit, genes in enumerate(sets[part]):
            start[genes] |= np.int64(1) << bit
        _write_hops(indptr, indices, start, hops[part])

    list(map_chunks(work, len(sets), BITS))
    return hops


def reach(network: Network, sources: np.ndarray | None = None, label: str | None = "Distances") -> Reach:
    """Sum up the distances from distinct ``sources`` (by default all genes), by length where there are weights."""
    adjacency, lengths = network.adjacency, edge_lengths(network)
    if lengths is not None and sources is None:
        adjacency = without_detours(adjacency, lengths)
    indptr, indices = unsigned(adjacency)
    order = side_by_side(adjacency, sources)
    steps = None if lengths is None else lengths[adjacency.edge]
    nothing = np.tile([0, 0, 0, 0, np.inf], (network.n_genes, 1))

    def work(part: slice) -> np.ndarray:
        sums = nothing.copy()
        if steps is None:
            _sum_hops(indptr, indices, order[part], sums)
        else:
            far = aligned_zeros(network.n_genes)
            for first in range(part.start, part.stop, WIDTH):
                relax(indptr, indices, steps, order[first : first + WIDTH], far)
                _sum_lengths(far, sums)
        return sums

    sums = nothing.copy()
    for found in map_chunks(work, len(order), chunk_size(adjacency, BITS if steps is None else WIDTH), label):
        sums[:, :3] += found[:, :3]
        np.maximum(sums[:, 3], found[:, 3], out=sums[:, 3])
        np.minimum(sums[:, 4], found[:, 4], out=sums[:, 4])
    return Reach(*sums.T.copy())


@kernel
def _advance(
    indptr: np.ndarray, indices: np.ndarray, unseen: np.ndarray, front: np.ndarray, genes: np.ndarray, spare: np.ndarray
) -> np.ndarray:
    # One step of 64 searches, a bit each. ``genes`` lists where ``front`` is not zero; the new list is returned.
    # A thin front pushes its bits; a thick one is pulled, and a gene stops looking once every search has found it.
    size, count, volume = len(unseen), 0, 0
    for gene in genes:
        volume += int(np.int64(indptr[gene + 1] - indptr[gene]))
    if 6 * volume > len(indices) + size:
        arrived = np.empty(size + 1, np.uint32)
        for row in range(size):
            wanted, found = unseen[row], 0
            at, end = np.int64(indptr[row]), np.int64(indptr[row + 1])
            while at < end and found & wanted != wanted:
                for entry in range(np.uint32(at), np.uint32(min(at + 16, end))):
                    found |= front[indices[entry]]
                at += 16
            spare[row] = found & wanted
            arrived[count] = row
            count += found & wanted != 0
    else:
        arrived = np.empty(volume + 1, np.uint32)
        for gene in genes:
            for entry in range(indptr[gene], indptr[gene + 1]):
                partner = indices[entry]
                new = front[gene] & unseen[partner]
                arrived[count] = partner
                count += (new != 0) & (spare[partner] == 0)
                spare[partner] |= new
    for gene in genes:
        front[gene] = 0
    for gene in arrived[:count]:
        front[gene], spare[gene] = spare[gene], 0
        unseen[gene] ^= front[gene]
    return arrived[:count]


@kernel
def _write_hops(indptr: np.ndarray, indices: np.ndarray, front: np.ndarray, hops: np.ndarray) -> None:
    unseen, spare = ~front & ~(-2 << (len(hops) - 1)), np.zeros_like(front)
    genes, level = np.flatnonzero(front).astype(np.uint32), 0
    while len(genes):
        for gene in genes:
            bits = front[gene]
            while bits:
                hops[lowest_bit(bits), gene] = level
                bits &= bits - 1
        genes, level = _advance(indptr, indices, unseen, front, genes, spare), level + 1


@kernel
def _sum_hops(indptr: np.ndarray, indices: np.ndarray, sources: np.ndarray, sums: np.ndarray) -> None:
    # Distance is symmetric, so a gene's sums need only the number of bits that reach it at each level.
    front, spare, unseen = np.zeros(len(sums), np.int64), np.zeros(len(sums), np.int64), np.empty(len(sums), np.int64)
    for first in range(0, len(sources), BITS):
        genes = np.empty(min(BITS, len(sources) - first), np.uint32)
        unseen[:] = ~(-2 << (len(genes) - 1))
        for bit in range(len(genes)):
            genes[bit] = source = sources[first + bit]
            front[source] = 1 << bit
            unseen[source] ^= 1 << bit
        level = 0
        while len(genes):
            genes, level = _advance(indptr, indices, unseen, front, genes, spare), level + 1
            inverse = 1 / level
            for gene in genes:
                count = bit_count(front[gene])
                sums[gene, 0] += count
                sums[gene, 1] += count * level
                sums[gene, 2] += count * inverse
                sums[gene, 3] = max(sums[gene, 3], level)
                sums[gene, 4] = min(sums[gene, 4], level)


@kernel
def _sum_lengths(far: np.ndarray, sums: np.ndarray) -> None:
    for gene in range(len(far)):
        row = load(far, gene)
        mask = below(0.0, row) & below(row, np.inf)
        sums[gene, 0] += bit_count(mask)
        sums[gene, 1] += total(where(mask, row, 0.0))
        sums[gene, 2] += total(where(mask, 1.0 / row, 0.0))
        extremes = mask & (below(sums[gene, 3], row) | below(row, sums[gene, 4]))
        while extremes:
            distance = far[gene, lowest_bit(extremes)]
            extremes &= extremes - 1
            sums[gene, 3] = max(sums[gene, 3], distance)
            sums[gene, 4] = min(sums[gene, 4], distance)
