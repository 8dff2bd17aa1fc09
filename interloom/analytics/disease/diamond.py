"""DIAMOnD: grow a module by the gene whose links to it are most significant."""

import math
from collections.abc import Sequence

import numpy as np

from interloom.analytics.compiled import kernel
from interloom.analytics.disease.ranking import Options, Ranking, Seeds
from interloom.model.network import Network

TIE = 1e-9
"""Log p-values this close, relatively, are equal but for rounding."""


def diamond(network: Network, seeds: Sequence[Seeds], size: int, options: Options) -> list[Ranking]:
    """With s module genes among N, give a gene with k links, kₛ of them to the module, the hypergeometric tail
    P(X ≥ kₛ); add the smallest and repeat. Each seed counts α times in N, s, k and kₛ.

    The score is −log₁₀ p at the step that added the gene, so it need not fall with rank. Weights play no part.

    Ghiassian, Menche and Barabási, PLoS Comput Biol 2015.
    """
    indptr, indices, _ = network.adjacency
    rankings = []
    for genes, weight in seeds:
        added, log_p = np.empty(size, dtype=np.int64), np.empty(size)
        found = _grow(indptr, indices, genes, int(options.alpha), added, log_p)
        notes = ["DIAMOnD counts all seeds alike: their weights were not used."] if np.ptp(weight) else []
        rankings.append(Ranking(added[:found], -log_p[:found] / math.log(10), np.exp(log_p[:found]), notes))
    return rankings


@kernel
def _grow(
    indptr: np.ndarray, indices: np.ndarray, seeds: np.ndarray, alpha: int, added: np.ndarray, log_p: np.ndarray
) -> int:
    # Among genes with the same kₛ only the one of lowest degree can win, and only if every gene with a higher kₛ has
    # a higher degree. So each kₛ keeps a heap by (degree, id), and a step tests a handful of genes. A gene whose kₛ
    # rises gets a new heap entry; the old one is discarded when it surfaces.
    n = len(indptr) - 1
    links: np.ndarray = np.zeros(n, np.int64)
    degree = np.zeros(n, np.int64)
    for gene in range(n):
        degree[gene] = indptr[gene + 1] - indptr[gene]
    for seed in seeds:
        for other in indices[indptr[seed] : indptr[seed + 1]]:
            links[other] += alpha
            degree[other] += alpha - 1
    for seed in seeds:
        links[seed] = -1
    population, inside = n + (alpha - 1) * len(seeds), alpha * len(seeds)

    # Entry 0 is the empty heap.
    heaps = np.zeros(inside + len(added) + 1, np.int64)
    entries = np.empty((n + len(indices) // 2 + 1, 3), np.int64)
    used = top = heaps[0]  # A literal 0 would compile each helper twice.
    for gene in range(n):
        if links[gene] > 0:
            used += 1
            _push(entries, heaps, links[gene], used, degree[gene] * n + gene)
            top = max(top, links[gene])

    for step in range(len(added)):
        winner, best, lowest = -1, 0.0, population + 1
        for ks in range(top, 0, -1):
            while heaps[ks] and links[entries[heaps[ks], 0] % n] != ks:
                heaps[ks] = _merge(entries, entries[heaps[ks], 1], entries[heaps[ks], 2])
            if heaps[ks] and entries[heaps[ks], 0] < lowest * n:
                lowest, gene = divmod(entries[heaps[ks], 0], n)
                tail = _log_tail(ks, population, inside, lowest)
                if winner < 0 or tail < best * (1 + TIE) or (tail <= best * (1 - TIE) and gene < winner):
                    winner, best = gene, tail
        if winner < 0:
            return step
        added[step], log_p[step] = winner, best
        links[winner] = -1
        inside += 1
        for other in indices[indptr[winner] : indptr[winner + 1]]:
            if links[other] >= 0:
                links[other] += 1
                used += 1
                _push(entries, heaps, links[other], used, degree[other] * n + other)
                top = max(top, links[other])
    return len(added)


@kernel
def _push(entries: np.ndarray, heaps: np.ndarray, heap: int, entry: int, key: int) -> None:
    entries[entry, 0], entries[entry, 1], entries[entry, 2] = key, 0, 0
    heaps[heap] = _merge(entries, heaps[heap], entry)


@kernel
def _merge(entries: np.ndarray, a: int, b: int) -> int:
    """Join two skew heaps whose entries are rows of (key, left, right), and return the root."""
    last = 0
    while a and b:
        if entries[b, 0] < entries[a, 0]:
            a, b = b, a
        entries[last, 1] = a
        last, a = a, entries[a, 2]
        entries[last, 2] = entries[last, 1]
    entries[last, 1] = a + b
    return entries[0, 1]


@kernel
def _log_tail(hits: int, population: int, marked: int, draws: int) -> float:
    """ln P(X ≥ hits) for a hypergeometric X. The sum runs away from the mode, so that its terms fall."""
    upper = hits * population > marked * draws
    if not upper:  # P(X < hits) is the upper tail of the unmarked draws.
        hits, marked = draws - hits + 1, population - marked
    first = _log_choose(marked, hits) + _log_choose(population - marked, draws - hits) - _log_choose(population, draws)
    term = total = 1.0
    for x in range(hits, min(marked, draws)):
        term *= (marked - x) * (draws - x) / ((x + 1) * (population - marked - draws + x + 1))
        total += term
        if term < 1e-17 * total:
            break
    return first + math.log(total) if upper else math.log1p(-math.exp(first) * total)


@kernel
def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1.0) - math.lgamma(k + 1.0) - math.lgamma(n - k + 1.0)
