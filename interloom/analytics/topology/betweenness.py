"""Shortest-path betweenness of genes and edges."""

import numpy as np

from interloom.analytics.compiled import kernel
from interloom.analytics.parallel import map_chunks
from interloom.analytics.topology.detours import without_detours
from interloom.analytics.topology.lanes import WIDTH, aligned_zeros, below, load, store, total, where, zero
from interloom.analytics.topology.lengths import edge_lengths
from interloom.analytics.topology.sweeps import chunk_size, side_by_side, unsigned
from interloom.analytics.topology.weighted import weighted_dependencies
from interloom.model.network import Adjacency, Network


def gene_betweenness(network: Network, sources: np.ndarray | None = None) -> np.ndarray:
    """For each gene, the sum over pairs of other genes of the share of their shortest paths that pass through it."""
    return brandes(network.adjacency, edge_lengths(network), sources, edges=False, label="Betweenness")[0]


def edge_betweenness(network: Network, sources: np.ndarray | None = None) -> np.ndarray:
    """The same for each edge of an undirected network; the pair at its ends counts too."""
    return brandes(network.adjacency, edge_lengths(network), sources, label="Betweenness")[1]


def brandes(
    adjacency: Adjacency,
    lengths: np.ndarray | None = None,
    sources: np.ndarray | None = None,
    edges: bool = True,
    label: str | None = None,
    ramp: bool = False,
) -> tuple[np.ndarray, np.ndarray]:
    """The betweenness of genes and, if ``edges``, of edges, each unordered pair counted once.

    ``lengths`` and the edges' result are indexed by ``adjacency.edge``. With ``sources``, only paths from those genes
    are followed and the sums are scaled by genes / sources: an unbiased estimate if they were drawn at random.
    ``ramp`` counts a path from 0 at its source to 2 at its target. The estimate stays unbiased, and no longer leaps
    on the edges of the genes that happened to be drawn.

    Brandes, J Math Sociol 2001; Geisberger et al., ALENEX 2008.
    """
    count = int(adjacency.edge.max(initial=-1)) + 1 if edges else 0
    if lengths is not None and sources is None:
        adjacency = without_detours(adjacency, lengths)
    indptr, indices = unsigned(adjacency)
    size, order = len(indptr) - 1, side_by_side(adjacency, sources)
    steps = None if lengths is None else lengths[adjacency.edge]
    entries = len(indices) if edges else 0

    def work(part: slice) -> np.ndarray:
        sums = np.zeros(size + entries)
        if steps is None:
            _dependencies(indptr, indices, order[part], aligned_zeros(3 * size), sums[:size], sums[size:], ramp)
        else:
            weighted_dependencies(
                indptr, indices, steps, order[part], aligned_zeros(size), sums[:size], sums[size:], ramp
            )
        return sums

    sums = np.zeros(size + entries)
    for found in map_chunks(work, len(order), chunk_size(adjacency, WIDTH), label):
        sums += found
    sums *= size / (2 * max(len(order), 1))
    return sums[:size], np.bincount(adjacency.edge[:entries], sums[size:], count).astype(np.float64, copy=False)


@kernel
def _dependencies(
    indptr: np.ndarray,
    indices: np.ndarray,
    sources: np.ndarray,
    room: np.ndarray,
    of_gene: np.ndarray,
    of_entry: np.ndarray,
    ramp: bool,
) -> None:
    # A lane is a source. A level's values are held back until the level is complete, so in any lane only the
    # neighbours one level away are non-zero, and both passes are plain sums of rows with no test per edge.
    size = len(of_gene)
    paths, share, held = room[:size], room[size : 2 * size], room[2 * size :]
    genes, masks = np.empty(WIDTH * size, np.uint32), np.empty(WIDTH * size, np.uint16)
    starts = np.zeros(size + 2, np.int64)
    unseen, candidates = np.empty(size, np.uint16), np.empty(size + 1, np.uint32)
    listed = np.zeros(size, np.bool_)
    for first in range(0, len(sources), WIDTH):
        lanes = min(WIDTH, len(sources) - first)
        for gene in range(size):
            store(paths, gene, zero(paths))
            store(share, gene, zero(share))
            unseen[gene] = (1 << lanes) - 1
        for lane in range(lanes):
            source = sources[first + lane]
            genes[lane], masks[lane] = source, 1 << lane
            paths[source, lane] = 1
            unseen[source] &= ~(1 << lane)
        level, end, frontier, unfinished = 0, lanes, 0, len(indices) + size
        while end > starts[level]:
            starts[level + 1] = end
            count = 0
            if 2 * frontier > unfinished:
                for gene in range(size):
                    candidates[count] = gene
                    count += unseen[gene] != 0
            else:
                for record in range(starts[level], end):
                    for at in range(indptr[genes[record]], indptr[genes[record] + 1]):
                        partner = indices[at]
                        new = ((masks[record] & unseen[partner]) != 0) & ~listed[partner]
                        listed[partner] |= new
                        candidates[count] = partner
                        count += new
            level, frontier = level + 1, 0
            for candidate in candidates[:count]:
                listed[candidate] = False
                arriving = _row_sum(indptr, indices, paths, candidate)
                reached = below(0.0, arriving) & unseen[candidate]
                if reached:
                    store(held, end - starts[level], arriving)
                    genes[end], masks[end] = candidate, reached
                    end += 1
                    unseen[candidate] ^= reached
                    degree = int(np.int64(indptr[candidate + 1] - indptr[candidate]))
                    frontier += degree
                    unfinished -= degree * (unseen[candidate] == 0)
            for record in range(starts[level], end):
                row = genes[record]
                store(paths, row, where(masks[record], load(held, record - starts[level]), load(paths, row)))
        for back in range(level - 1, -1 if len(of_entry) else 0, -1):
            at_gene, at_edge = (2.0 * back, 2.0 * back + 1) if ramp else (1.0, 1.0)
            for record in range(starts[back], starts[back + 1]):
                row = genes[record]
                through = where(masks[record], load(paths, row), 0.0)
                if len(of_entry):
                    onward = zero(share)
                    for at in range(indptr[row], indptr[row + 1]):
                        beyond = load(share, indices[at])
                        onward += beyond
                        of_entry[at] += at_edge * total(through * beyond)
                else:
                    onward = _row_sum(indptr, indices, share, row)
                if back:
                    of_gene[row] += at_gene * total(through * onward)
                    store(held, record - starts[back], onward + (1 / back if ramp else 1.0) / through)
            for record in range(starts[back], starts[back + 1]):
                row = genes[record]
                store(share, row, where(masks[record], load(held, record - starts[back]), load(share, row)))


@kernel(inline=True)
def _row_sum(indptr: np.ndarray, indices: np.ndarray, block: np.ndarray, gene: int) -> float:
    found = zero(block)
    for at in range(indptr[gene], indptr[gene + 1]):
        found += load(block, indices[at])
    return found
