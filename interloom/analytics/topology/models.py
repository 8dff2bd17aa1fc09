"""Random graphs with a given number of genes and edges, to compare a network with."""

import numpy as np

from interloom.analytics.compiled import kernel
from interloom.model.network import EdgeList, Network

PARENT_LINK = 0.1


def erdos_renyi(genes: int, edges: int, rng: np.random.Generator) -> Network:
    """Every graph of this size is equally likely."""
    pairs = rng.choice(genes * (genes - 1) // 2, edges, replace=False, shuffle=False)
    later = ((1 + np.sqrt(1 + 8 * pairs)) // 2).astype(np.int64)
    return _network(genes, np.column_stack([pairs - later * (later - 1) // 2, later]))


def barabasi_albert(genes: int, edges: int, rng: np.random.Generator) -> Network:
    """Each new gene links to earlier ones in proportion to their degree (Barabási and Albert, Science 1999)."""
    return _network(genes, _attach(genes, edges, rng))


def duplication_divergence(genes: int, edges: int, rng: np.random.Generator) -> Network:
    """Each new gene copies a random one and keeps each of its links with one probability, fitted to the edge count.

    It links to its parent with probability ``PARENT_LINK``, or if it kept nothing. The few edges too many are dropped
    at random. A nearly complete graph is beyond the model, which then has fewer edges. After Ispolatov et al., Phys
    Rev E 2005.
    """
    seed, low, high, best = rng.integers(2**62), 0.0, 1.0, None
    for _ in range(14):
        keep = (low + high) / 2
        ends = _duplicate(genes, keep, 2 * edges + genes, np.random.default_rng(seed))
        low, high = (keep, high) if len(ends) < edges else (low, keep)
        if best is None or (len(ends) < edges, abs(len(ends) - edges)) < (len(best) < edges, abs(len(best) - edges)):
            best = ends
    assert best is not None
    return _network(genes, best[rng.permutation(len(best))[:edges]])


def _network(genes: int, ends: np.ndarray) -> Network:
    return EdgeList(np.arange(genes), ends[:, 0], ends[:, 1]).simplified()


@kernel
def _attach(genes: int, edges: int, rng: np.random.Generator) -> np.ndarray:
    # A random end of a random edge is a gene drawn by degree. Each gene takes its share of the edges still to place.
    ends, taken, count = np.zeros((edges, 2), np.int64), np.zeros(genes, np.int64), 0
    for gene in range(1, genes):
        before = count
        links = min(gene, edges - count, max(1, int((edges - count) / (genes - gene) + rng.random())))
        while count < before + links:
            end = int(rng.random() * 2 * before)
            partner = count - before if links == gene else ends[end // 2, end % 2]
            if taken[partner] != gene:
                taken[partner], ends[count, 0], ends[count, 1] = gene, partner, gene
                count += 1
    return ends[:count]


@kernel
def _duplicate(genes: int, keep: float, most: int, rng: np.random.Generator) -> np.ndarray:
    ends, count = np.empty((most + genes, 2), np.int32), 0
    partners = [[np.int32(0)][:0] for _ in range(genes)]
    for gene in range(1, genes):
        parent, own = int(rng.random() * gene), partners[gene]
        for partner in partners[parent][::-1]:
            if rng.random() < keep:
                own.append(partner)
        if rng.random() < PARENT_LINK or not own:
            own.append(np.int32(parent))
        for partner in own:
            partners[partner].append(np.int32(gene))
            ends[count, 0], ends[count, 1] = gene, partner
            count += 1
        if count > most:
            break
    return ends[:count]
