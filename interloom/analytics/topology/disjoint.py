"""Importance by the short paths, sharing no gene, that lead from the seeds."""

import numpy as np

from interloom.analytics.compiled import kernel
from interloom.analytics.parallel import map_chunks
from interloom.analytics.topology.distances import UNREACHABLE, hop_distances
from interloom.analytics.topology.lengths import edge_lengths
from interloom.model.network import Network


def disjoint_path_importance(network: Network, roots: np.ndarray, steps: int = 3, decay: float = 2.0) -> np.ndarray:
    """Σ decay^(−length) over disjoint paths of at most ``steps`` from a root, averaged by the weights ``roots``.

    The best such set is hard to find, so paths are taken greedily: fewest steps first and then, read from the target,
    by nearness to the root and by id. Up to 2 steps that finds them all. With weights, an edge of median weight has
    length 1. A root scores 1 for itself.

    White and Smyth, KDD 2003.
    """
    indptr, indices, edge = network.adjacency
    lengths, seeds = edge_lengths(network), np.flatnonzero(roots)
    kept = 1 / decay * np.ones(len(edge)) if lengths is None else decay ** -(lengths / np.median(lengths))[edge]

    def work(part: slice) -> np.ndarray:
        seed = seeds[part.start]
        hops = hop_distances(network, seeds[part])[0].astype(np.int32)
        hops[hops == UNREACHABLE] = steps + 1
        return roots[seed] * _importance(indptr, indices, kept, hops, np.argsort(hops, kind="stable"), steps)

    return sum(map_chunks(work, len(seeds), 1, "Disjoint paths"), np.zeros(network.n_genes)) / roots.sum()


@kernel
def _importance(
    indptr: np.ndarray, indices: np.ndarray, kept: np.ndarray, hops: np.ndarray, order: np.ndarray, steps: int
) -> np.ndarray:
    # Each gene lists its partners nearest to the root first, so a search from the target stops at the first one that
    # is too far. Genes are only ever used up, so a dead end stays one: `needs` remembers the steps it would take.
    size, root = len(hops), order[0]
    ends, partners, factors = indptr[:-1].copy(), np.empty_like(indices), np.empty_like(kept)
    for gene in order:
        if hops[gene] < steps:
            for at in range(indptr[gene], indptr[gene + 1]):
                slot = ends[indices[at]]
                partners[slot], factors[slot] = gene, kept[at]
                ends[indices[at]] += 1
    scores, needs, stamp = np.zeros(size), np.zeros(size, np.int32), np.full(size, -1, np.int32)
    path, cursor = np.empty(steps + 1, np.int32), np.empty(steps + 1, np.int32)
    scores[root] = 1
    for target in order[1:]:
        stamp[target], needs[target], path[0] = target, steps + 1, target
        left = min(indptr[root + 1] - indptr[root], ends[target] - indptr[target])
        for length in range(hops[target], steps + 1):
            depth, cursor[0] = 0, indptr[target]
            while depth >= 0 and left:
                gene, at, allowed = path[depth], cursor[depth], length - depth - 1
                if at == ends[gene] or hops[partners[at]] > allowed:
                    if depth:
                        stamp[gene], needs[gene] = target, allowed + 2
                    depth -= 1
                    continue
                cursor[depth] += 1
                partner = partners[at]
                if partner != root:
                    if stamp[partner] != target or needs[partner] <= allowed:
                        depth += 1
                        path[depth], cursor[depth] = partner, indptr[partner]
                elif not allowed:
                    value = 1.0
                    for place in range(depth + 1):
                        value *= factors[cursor[place] - 1]
                        stamp[path[place]], needs[path[place]] = target, steps + 1
                    scores[target] += value
                    depth, left = 0, left - 1
    return scores
