"""Scores from the network alone."""

from typing import NamedTuple

import numpy as np

from interloom.analytics.compiled import kernel
from interloom.analytics.diffusion.operator import Operator, normalised_adjacency, strength
from interloom.analytics.remembered import remembered
from interloom.analytics.topology.clustering import shared_partners
from interloom.model.network import Network

Scores = dict[str, np.ndarray]
"""By name, blocks of non-negative numbers with a row a gene and a column a seed list."""


class _Steps(NamedTuple):
    """Ways to step along the edges, each normalised by the totals at both ends."""

    plain: Operator
    close: Operator
    """Favours edges in triangles."""
    closest: Operator
    """Favours them more, and heavy edges too."""
    back: np.ndarray
    """What two plain steps return to each gene."""
    profiles: Operator
    """Each gene's partners and itself, rare partners counting most, as a unit vector."""
    holders: Operator
    """The transpose of ``profiles``."""


def link_scores(network: Network, seeds: np.ndarray) -> Scores:
    """How near each gene is to each column of seeds, by walks of several lengths and by shared partners."""
    steps = _steps(network)
    plain, close = steps.plain, steps.close
    root = np.sqrt(np.maximum(network.degree, 1), dtype=np.float32)[:, None]
    one, close_one = plain.times(seeds), close.times(seeds)
    two, close_two = plain.times(one), close.times(close_one)
    three = plain.times(two)
    far, close_far = _walk(plain, three, 0.9, 6), _walk(close, close_two, 0.9, 6)
    alike = np.zeros((2, *seeds.T.shape), np.float32)
    _alike(*steps.profiles, *steps.holders, np.flatnonzero(seeds.any(axis=1)), seeds, alike)
    return {
        "direct": one,
        "two steps": without(two, steps.back * seeds),
        "three steps": three,
        "far": far,
        "walk": one + 0.85 * two + 0.72 * three + 0.6 * far,
        "close direct": close_one,
        "close two steps": close_two,
        "close far": close_far,
        "close walk": close_one + 0.7 * close_two + 0.35 * close_far,
        "closest": _walk(steps.closest, seeds, 0.8, 6),
        "crowded partners": plain.times(one * one * root),
        "from small seeds": plain.times(plain.times(seeds / root)),
        "alike": alike[0].T,
        "most alike": alike[1].T,
    }


def plain_step(network: Network) -> Operator:
    """D^(−½) A D^(−½) in single precision."""
    return _steps(network).plain


def without(total: np.ndarray, own: np.ndarray) -> np.ndarray:
    """A sum less one of its terms, and exactly 0 where only rounding would be left."""
    return np.maximum(total - np.float32(1.0001) * own, 0)


def _walk(step: Operator, start: np.ndarray, damping: float, steps: int) -> np.ndarray:
    damped, total = step._replace(data=step.data * np.float32(damping)), np.zeros_like(start)
    for _ in range(steps):
        start = damped.times(start)
        total += start
    return total


@remembered
def link_traits(network: Network) -> dict[str, np.ndarray]:
    """What each gene is like, whatever the seeds."""
    degree, (_, indices, edge) = np.maximum(network.degree, 1), network.adjacency
    logged = np.log(degree) - np.log(degree).mean()
    weight = strength(network) / degree
    usual = np.median(weight[weight > 0]) if weight.any() else 1
    traits = {
        "degree": logged,
        "clustering": _totals(network, _triangles(network)[edge]) / (degree * np.maximum(degree - 1.0, 1)),
        "partners' degree": _totals(network, logged[indices]) / degree,
        "confidence": np.log(np.clip(np.where(weight > 0, weight / usual, 1), 0.6, 1.3)),
    }
    return {name: trait.astype(np.float32) for name, trait in traits.items()}


@remembered
def _triangles(network: Network) -> np.ndarray:
    return shared_partners(network)


def _totals(network: Network, entries: np.ndarray) -> np.ndarray:
    return np.bincount(np.repeat(np.arange(network.n_genes), network.degree), entries, network.n_genes)


@remembered
def _steps(network: Network) -> _Steps:
    indptr, indices, edge = network.adjacency
    degree, genes = np.maximum(network.degree, 1.0), np.arange(network.n_genes, dtype=indices.dtype)
    rows, plain = np.repeat(genes, network.degree), normalised_adjacency(network).data
    weight = network.undirected().weights[edge]
    weight = weight / (weight.max(initial=0) or 1)
    overlap = (1 + _triangles(network)[edge]) / np.sqrt(degree[rows] * degree[indices])

    def normalised(entries: np.ndarray) -> Operator:
        root = np.sqrt(_totals(network, entries)) + 1e-100
        return Operator(indptr, indices, (entries / (root[rows] * root[indices])).astype(np.float32))

    # A gene is its own partner, as strongly as its other partners are on average.
    own, rarity = _totals(network, weight) / degree, degree**-0.25
    length = np.sqrt(_totals(network, (weight * rarity[indices]) ** 2) + (own * rarity) ** 2) + 1e-100
    profiles, holders = (
        Operator(
            indptr + np.arange(len(indptr), dtype=indptr.dtype),
            np.insert(indices, indptr[:-1], genes),
            np.insert(weight * rarity[partner] / length[gene], indptr[:-1], own * rarity / length).astype(np.float32),
        )
        for gene, partner in ((rows, indices), (indices, rows))
    )
    return _Steps(
        Operator(indptr, indices, plain.astype(np.float32)),
        normalised((1 + _triangles(network)[edge]) * plain),
        normalised(overlap**2 * weight**3),
        _totals(network, plain**2).astype(np.float32)[:, None],
        profiles,
        holders,
    )


@kernel(reorder=True)
def _alike(
    indptr: np.ndarray,
    partners: np.ndarray,
    loads: np.ndarray,
    held_indptr: np.ndarray,
    holders: np.ndarray,
    held_loads: np.ndarray,
    genes: np.ndarray,
    seeds: np.ndarray,
    out: np.ndarray,
) -> None:
    # Sums over the seeds of powers of the cosine between profiles. Folds share most seeds, so each seed's cosines are
    # found once for all the columns that have it.
    cosine = np.zeros(len(seeds), np.float32)
    for seed in genes:
        for at in range(indptr[seed], indptr[seed + 1]):
            for other in range(np.uint64(held_indptr[partners[at]]), np.uint64(held_indptr[partners[at] + 1])):
                cosine[np.uint32(holders[other])] += loads[at] * held_loads[other]
        cosine[seed] = 0
        total, sharp = np.float32(0.02), np.float32(1e-12)
        for gene in range(len(cosine)):
            square = cosine[gene] * cosine[gene]
            cosine[gene] = square
            total += square
            sharp += square * square * square
        for column in range(seeds.shape[1]):
            if seeds[seed, column] > 0:
                first, second = seeds[seed, column] / total, seeds[seed, column] / sharp ** np.float32(2 / 3)
                for gene in range(len(cosine)):
                    out[0, column, gene] += first * cosine[gene]
                    out[1, column, gene] += second * cosine[gene] * cosine[gene]
        for gene in range(len(cosine)):
            cosine[gene] = 0
