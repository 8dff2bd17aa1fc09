"""Exact divisive clustering by shortest paths, updating only the pairs of genes that a removal affects."""

from collections.abc import Iterator

import numpy as np

from interloom.analytics.compiled import kernel
from interloom.model.network import Network

TIE = 1e-7
"""Scores this close are equal, and the first edge goes. Updates leave rounding errors far below it."""
FAR = np.iinfo(np.int16).max - 1
WORK = 200_000
"""Pairs of genes to update between two reports of progress."""

Arrays = tuple[np.ndarray, ...]


def removals(network: Network) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """All edges in the order of their removal, some at a time, with the lowest betweenness / weight gone so far.

    Distances and path counts are kept for all pairs. An edge lies on the shortest paths of few pairs, so their
    share of every score is taken back, their paths are found again, and their new share is added.
    """
    genes, (indptr, indices, edge) = network.n_genes, network.adjacency
    graph = indptr[:-1].astype(np.uint32), indptr[1:].astype(np.uint32), indices.astype(np.uint32), edge.copy()
    distance, paths = np.full((genes, genes), FAR, np.int16), np.zeros((genes, genes))
    score, factor = np.zeros(network.n_edges), 1 / network.weights
    scratch = np.zeros(genes), np.full(genes + 2, -1), np.empty(genes, np.int64), np.empty(genes, np.int64)
    _start(graph, distance, paths, score, scratch)
    left, reached = network.n_edges, np.inf
    while left:
        gone, had = _remove(graph, network.source, network.target, factor, distance, paths, score, scratch, left)
        left -= len(gone)
        yield gone, np.minimum(reached, np.minimum.accumulate(had))
        reached = min(reached, had.min())


@kernel
def _start(graph: Arrays, distance: np.ndarray, paths: np.ndarray, score: np.ndarray, scratch: Arrays) -> None:
    genes = np.arange(len(distance))
    for source in genes:
        distance[source, source], paths[source, source] = 0, 1
        _repair(graph, -1, distance[source], paths[source], genes[genes != source], scratch)
        _credit(graph, -1, distance[source], paths[source], genes[source + 1 :], 1.0, score, scratch)


@kernel
def _remove(
    graph: Arrays,
    one: np.ndarray,
    other: np.ndarray,
    factor: np.ndarray,
    distance: np.ndarray,
    paths: np.ndarray,
    score: np.ndarray,
    scratch: Arrays,
    left: int,
) -> tuple[np.ndarray, np.ndarray]:
    start, end, neighbour, edge = graph
    gone, had = np.empty(left, np.int64), np.empty(left)
    beyond, seen = np.empty(len(distance), np.int64), np.zeros(len(distance), np.bool_)
    count = work = 0
    while count < left and work < WORK:
        cut, top = 0, 0.0
        for each in range(len(score)):
            if score[each] * factor[each] > top * (1 + TIE):
                cut, top = each, score[each] * factor[each]
        near, far = one[cut], other[cut]
        # An affected pair has a gene nearer to each end, so it is enough to search from the smaller side.
        if (distance[near] < distance[far]).sum() > (distance[far] < distance[near]).sum():
            near, far = far, near
        for source in np.flatnonzero(distance[near] < distance[far]):
            hops, ways = distance[source], paths[source]
            beyond[0], size, done = far, 1, 0
            while done < size:
                gene = beyond[done]
                for at in range(start[gene], end[gene]):
                    if hops[neighbour[at]] > hops[gene] and not seen[neighbour[at]]:
                        seen[neighbour[at]], beyond[size] = True, neighbour[at]
                        size += 1
                done += 1
            targets = beyond[:size]
            _credit(graph, -1, hops, ways, targets, -1.0, score, scratch)
            _repair(graph, cut, hops, ways, targets, scratch)
            _credit(graph, cut, hops, ways, targets, 1.0, score, scratch)
            for gene in targets:
                distance[gene, source], paths[gene, source], seen[gene] = hops[gene], ways[gene], False
            work += size
        for gene in (near, far):
            end[gene] -= 1
            for at in range(start[gene], end[gene]):
                if edge[at] == cut:
                    neighbour[at], edge[at] = neighbour[end[gene]], edge[end[gene]]
        gone[count], had[count], factor[cut] = cut, top, 0
        count += 1
    return gone[:count], had[:count]


@kernel
def _credit(
    graph: Arrays,
    without: int,
    hops: np.ndarray,
    ways: np.ndarray,
    targets: np.ndarray,
    sign: float,
    score: np.ndarray,
    scratch: Arrays,
) -> None:
    """Add to each edge its share of the shortest paths from one source to ``targets``, visiting only their genes."""
    start, end, neighbour, edge = graph
    carried, first, following, _ = scratch
    deepest = 0
    for gene in targets:
        if hops[gene] != FAR:
            carried[gene], following[gene], first[hops[gene]] = sign / ways[gene], first[hops[gene]], gene
            deepest = max(deepest, hops[gene])
    for level in range(deepest, -1, -1):
        gene, first[level] = first[level], -1
        while gene >= 0:
            for at in range(start[gene], end[gene] if level else start[gene]):
                before = neighbour[at]
                if hops[before] == level - 1 and edge[at] != without:
                    if carried[before] == 0:
                        following[before], first[level - 1] = first[level - 1], before
                    carried[before] += carried[gene]
                    score[edge[at]] += ways[before] * carried[gene]
            carried[gene], gene = 0, following[gene]


@kernel
def _repair(
    graph: Arrays, without: int, hops: np.ndarray, ways: np.ndarray, targets: np.ndarray, scratch: Arrays
) -> None:
    """Find the distances and path counts of ``targets`` from those of all other genes."""
    start, end, neighbour, edge = graph
    _, first, following, queue = scratch
    for gene in targets:
        hops[gene] = FAR
    level, last = FAR, 0
    for gene in targets:
        nearest = FAR
        for at in range(start[gene], end[gene]):
            nearest = min(nearest, hops[neighbour[at]] if edge[at] != without else FAR)
        if nearest != FAR:
            following[gene], first[nearest + 1] = first[nearest + 1], gene
            level, last = min(level, nearest + 1), max(last, nearest + 1)
    done = size = 0
    while level <= last or done < size:
        gene, first[level] = first[level], -1
        while gene >= 0:
            if hops[gene] == FAR:
                hops[gene], queue[size] = level, gene
                size += 1
            gene = following[gene]
        stop = size
        for gene in queue[done:stop]:
            total = 0.0
            for at in range(start[gene], end[gene]):
                beside = neighbour[at]
                if edge[at] == without:
                    continue
                if hops[beside] == level - 1:
                    total += ways[beside]
                elif hops[beside] == FAR:
                    hops[beside], queue[size] = level + 1, beside
                    size += 1
            ways[gene] = total
        done, level = stop, level + 1
