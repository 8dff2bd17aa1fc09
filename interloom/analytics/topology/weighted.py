"""Shortest paths over edges with lengths, from sixteen sources at a time."""

import numpy as np

from interloom.analytics.compiled import kernel
from interloom.analytics.topology.lanes import WIDTH, below, load, lowest_bit, store, where

TIE = 1 + 1e-10
"""Paths whose lengths are within this factor are equally short."""


@kernel
def relax(indptr: np.ndarray, indices: np.ndarray, steps: np.ndarray, sources: np.ndarray, far: np.ndarray) -> None:
    """Fill the block ``far`` with the distances from up to ``WIDTH`` sources; ``steps`` has a length an entry."""
    # Lanes cannot share Dijkstra's heap, but they can share Bellman and Ford's queue. A small world settles in a few
    # rounds, each of which serves every lane.
    size = len(far)
    far[:] = np.inf
    queue, waiting = np.empty(size + 1, np.uint32), np.zeros(size, np.bool_)
    head = tail = 0
    for lane, source in enumerate(sources):
        far[source, lane] = 0
        queue[tail] = source
        tail += not waiting[source]
        waiting[source] = True
    while head != tail:
        gene = queue[head]
        head = head + 1 if head < size else 0
        waiting[gene] = False
        here = load(far, gene)
        for at in range(indptr[gene], indptr[gene + 1]):
            partner = indices[at]
            offered, known = here + steps[at], load(far, partner)
            shorter = below(offered, known)
            store(far, partner, where(shorter, offered, known))
            new = (shorter != 0) & ~waiting[partner]
            waiting[partner] |= new
            queue[tail] = partner
            tail += new
            tail = tail if tail <= size else 0


@kernel
def weighted_dependencies(
    indptr: np.ndarray,
    indices: np.ndarray,
    steps: np.ndarray,
    sources: np.ndarray,
    far: np.ndarray,
    of_gene: np.ndarray,
    of_entry: np.ndarray,
    ramp: bool,
) -> None:
    """Add Brandes's dependencies of the sources to ``of_gene`` and, unless it is empty, ``of_entry``."""
    # One pass finds every lane's edges that lie on a shortest path. They are few, so each lane then counts paths
    # over its own list, in topological order.
    size = len(of_gene)
    tight, starts = np.empty((WIDTH, len(indices) // 2 + 1), np.uint32), np.zeros((WIDTH, size + 1), np.uint32)
    pending, order = np.zeros(size, np.int32), np.empty(size + 1, np.uint32)
    paths, share = np.empty(size), np.empty(size)
    for first in range(0, len(sources), WIDTH):
        batch = sources[first : first + WIDTH]
        relax(indptr, indices, steps, batch, far)
        counts = np.zeros(WIDTH, np.uint32)
        for gene in range(size):
            here = load(far, gene)
            for at in range(indptr[gene], indptr[gene + 1]):
                there = load(far, indices[at])
                mask = below(here + steps[at], there * TIE) & below(here, there)
                while mask:
                    lane = lowest_bit(mask)
                    mask &= mask - 1
                    tight[lane, counts[lane]] = at
                    counts[lane] += 1
            for lane in range(WIDTH):
                starts[lane, gene + 1] = counts[lane]
        for lane, source in enumerate(batch):
            entries, start = tight[lane], starts[lane]
            for item in range(counts[lane]):
                pending[indices[entries[item]]] += 1
            paths[:] = 0
            order[0], paths[source] = source, 1
            head, tail = 0, 1
            while head < tail:
                row = order[head]
                head += 1
                for item in range(start[row], start[row + 1]):
                    partner = indices[entries[item]]
                    paths[partner] += paths[row]
                    pending[partner] -= 1
                    order[tail] = partner
                    tail += pending[partner] == 0
            for place in range(tail - 1, -1, -1):
                row, onward = order[place], 0.0
                out = far[row, lane] if ramp else 1.0
                for item in range(start[row], start[row + 1]):
                    beyond = share[indices[entries[item]]]
                    onward += beyond
                    if len(of_entry):
                        of_entry[entries[item]] += (
                            paths[row] * beyond * (2 * out + steps[entries[item]] if ramp else 1.0)
                        )
                share[row] = onward + 1 / (paths[row] * out)
                if place:
                    of_gene[row] += paths[row] * onward * (2 * out if ramp else 1.0)
