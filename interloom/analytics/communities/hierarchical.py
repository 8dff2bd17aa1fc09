"""Average linkage on topological overlap, without the matrix of all pairs."""

import numpy as np

from interloom.analytics.communities.dendrogram import Dendrogram
from interloom.analytics.communities.partition import Partition, Settings
from interloom.analytics.compiled import kernel
from interloom.model.network import Network
from interloom.model.progress import progress

TIE = 1e-11
STEPS = 2000


def hierarchical(network: Network, settings: Settings) -> Partition:
    """Join the two communities whose genes overlap most on average, and cut the tree where modularity is highest.

    The overlap of i and j is (Σᵤ aᵢᵤaᵤⱼ + aᵢⱼ) / (min(kᵢ, kⱼ) + 1 − aᵢⱼ), with k a gene's total weight (Ravasz et
    al. 2002; Zhang and Horvath 2005). Weights above 1 are first scaled so that the highest is 1.
    """
    genes = network.n_genes
    indptr, indices, edge = network.adjacency
    weights = network.weights[edge] / network.weights.max(initial=1)
    strength = np.bincount(indices, weights, genes)
    graph = indptr, indices.astype(np.uint32), weights, strength
    label, size = np.arange(genes, dtype=np.uint32), np.ones(genes)
    # A row is kept only for a community of two or more, and pages that are never written take no memory.
    rows, row_of = np.empty((genes // 2 + 1, genes)), np.full(genes, -1)
    chain, merges, overlap = np.zeros(genes + 1, np.int64), np.zeros((genes, 2), np.int64), np.zeros(genes)
    state, free = np.zeros(4, np.int64), np.arange(len(rows))
    with progress("Joining communities", genes) as advance:
        while state[0] < genes:
            before = state[2]
            _link(graph, label, size, rows, row_of, free, chain, merges, overlap, state)
            advance(int(state[2] - before))
    # Rounding may put a merge a hair above one that it contains; any order of such pairs still gives a tree.
    order = np.argsort(-overlap[: state[2]].round(11), kind="stable")
    tree = Dendrogram.from_merges(genes, merges[order], 1 - overlap[order])
    return tree.best(network, settings)


@kernel
def _overlaps(graph: tuple[np.ndarray, ...], gene: int, out: np.ndarray) -> None:
    indptr, indices, weights, strength = graph
    out[:] = 0
    for at in range(indptr[gene], indptr[gene + 1]):
        partner, weight = indices[at], weights[at]
        out[partner] += weight
        for further in range(np.uint64(indptr[partner]), np.uint64(indptr[partner + 1])):
            out[indices[further]] += weight * weights[further]
    own = strength[gene]
    for other in range(len(out)):
        out[other] /= min(own, strength[other]) + 1
    for at in range(indptr[gene], indptr[gene + 1]):
        below = min(own, strength[indices[at]]) + 1
        out[indices[at]] *= below / (below - weights[at])


@kernel
def _link(
    graph: tuple[np.ndarray, ...],
    label: np.ndarray,
    size: np.ndarray,
    rows: np.ndarray,
    row_of: np.ndarray,
    free: np.ndarray,
    chain: np.ndarray,
    merges: np.ndarray,
    overlap: np.ndarray,
    state: np.ndarray,
) -> None:
    """Some steps of the nearest-neighbour chain. A community is named after its first gene.

    Its row holds its summed overlap with each gene, so a merge adds two rows and never walks down a column.
    """
    genes = len(label)
    start, length, made, taken = state
    single, total = np.empty(genes), np.zeros(genes)
    for _ in range(STEPS):
        if length == 0:
            if start == genes:
                break
            if label[start] != start:
                start += 1
                continue
            chain[0], length = start, 1
        tip = chain[length - 1]
        if row_of[tip] < 0:
            _overlaps(graph, tip, single)
        row = single if row_of[tip] < 0 else rows[row_of[tip]]
        total[:] = 0
        for gene in range(genes):
            if row[gene] > 0:
                total[label[gene]] += row[gene]
        total[tip] = 0
        nearest = chain[length - 2] if length > 1 else tip
        bar = total[nearest] / size[nearest] * (1 + TIE)
        for other in range(genes):
            if total[other] > bar * size[other]:
                nearest, bar = other, total[other] / size[other] * (1 + TIE)
        if nearest == tip:  # A whole component.
            start, length = start + 1, 0
        elif length > 1 and nearest == chain[length - 2]:
            kept, gone = min(tip, nearest), max(tip, nearest)
            merges[made, 0], merges[made, 1], overlap[made] = kept, gone, total[nearest] / size[nearest] / size[tip]
            if row_of[nearest] < 0:
                row_of[nearest], taken = free[taken], taken + 1
                _overlaps(graph, nearest, rows[row_of[nearest]])
            summed = rows[row_of[nearest]]
            for gene in range(genes):
                summed[gene] += row[gene]
            if row_of[tip] >= 0:
                taken -= 1
                free[taken] = row_of[tip]
            row_of[kept] = row_of[nearest]
            size[kept] += size[gone]
            for gene in range(genes):
                label[gene] = kept if label[gene] == gone else label[gene]
            made, length = made + 1, length - 2
        else:
            chain[length], length = nearest, length + 1
    state[0], state[1], state[2], state[3] = start, length, made, taken
