"""How closely the genes of one set lie together. Distances count edges, whatever their weights."""

from typing import NamedTuple

import numpy as np

from interloom.analytics.compiled import kernel
from interloom.model.network import Network


class Cohesion(NamedTuple):
    """A value for each set."""

    component: np.ndarray
    """Genes in the largest connected piece that the set forms by itself."""
    links: np.ndarray
    """Edges within the set."""
    distance: np.ndarray
    """The mean distance from a gene to the nearest other, over the genes that reach one; NaN if none does."""


def cohesion(network: Network, sets: np.ndarray) -> Cohesion:
    """Measure sets of one size, given as a row of distinct positions each."""
    indptr, indices, _ = network.adjacency
    measures = np.zeros((3, len(sets)))
    _measure(indptr.view(np.uint32), indices.view(np.uint32), np.ascontiguousarray(sets, dtype=np.uint32), measures)
    return Cohesion(*measures)


@kernel
def _measure(indptr: np.ndarray, indices: np.ndarray, sets: np.ndarray, measures: np.ndarray) -> None:
    # `touched` counts each gene's neighbours in the set. It answers distances 1 and 2 at once, and lets the search
    # from a remoter gene stop a step early, so that a set costs little more than the sum of its degrees.
    n = len(indptr) - 1
    touched, waiting = np.zeros(n, np.int32), np.zeros(n, np.bool_)
    visit, depth, queue = np.zeros(n, np.int64), np.zeros(n, np.int32), np.zeros(n, np.uint32)
    search = 0
    for row in range(len(sets)):
        genes = sets[row]
        for gene in genes:
            waiting[gene] = True
            for at in range(indptr[gene], indptr[gene + 1]):
                touched[indices[at]] += 1
        largest = ends = total = reaching = 0
        for gene in genes:
            ends += touched[gene]
            search += 1
            queue[0], visit[gene], depth[gene] = gene, search, 0
            head, tail, nearest = 0, 1, 1 if touched[gene] else 0
            while head < tail and not nearest:
                here = queue[head]
                head += 1
                for at in range(indptr[here], indptr[here + 1]):
                    other = indices[at]
                    if visit[other] != search:
                        if touched[other] > (here == gene):
                            nearest = depth[here] + 2
                            break
                        queue[tail], visit[other], depth[other] = other, search, depth[here] + 1
                        tail += 1
            total += nearest
            reaching += nearest > 0

            queue[0] = gene
            head, tail = 0, 1
            if waiting[gene] and touched[gene]:
                waiting[gene] = False
                while head < tail:
                    here = queue[head]
                    head += 1
                    for at in range(indptr[here], indptr[here + 1]):
                        if waiting[indices[at]]:
                            waiting[indices[at]], queue[tail] = False, indices[at]
                            tail += 1
            largest = max(largest, tail)
        for gene in genes:
            waiting[gene] = False
            for at in range(indptr[gene], indptr[gene + 1]):
                touched[indices[at]] = 0
        measures[0, row], measures[1, row], measures[2, row] = largest, ends / 2, total / reaching
