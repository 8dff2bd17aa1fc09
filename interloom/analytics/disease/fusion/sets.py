"""Scores from the pathways, terms and families that genes share with the seeds."""

from collections.abc import Sequence

import numpy as np

from interloom.analytics.compiled import kernel
from interloom.analytics.disease.annotation import membership
from interloom.analytics.disease.fusion.links import Scores, plain_step, without
from interloom.model.genesets import GeneSets
from interloom.model.network import Network

EXTRA_SETS = 3
"""Added to each gene's number of sets, so that a gene with one or two does not count for too much."""


def set_traits(network: Network, collections: Sequence[GeneSets]) -> dict[str, np.ndarray]:
    logged = np.log(EXTRA_SETS + membership(network, *collections).counts)
    return {"set count": (logged - logged.mean()).astype(np.float32)}


def set_scores(network: Network, collections: Sequence[GeneSets], seeds: np.ndarray, near: np.ndarray) -> Scores:
    """How well each gene's sets match those of each column of seeds. ``near`` scores the seeds' neighbourhood.

    A seed in many sets says little about any one of them, and so does a large set.
    """
    sets, step = membership(network, *collections), plain_step(network)
    gather, spread = sets.genes_of.times, sets.sets_of.times
    size, count = sets.sizes.astype(np.float32)[:, None], (EXTRA_SETS + sets.counts).astype(np.float32)[:, None]
    voice, damping = count**-1.15, count**-0.4
    inside, votes = gather(seeds), gather(seeds * voice) / size
    support = np.sqrt(inside) * votes
    whole = spread(support) * damping
    others = np.where(seeds > 0, np.float32(0), whole)
    beside = step.times(others)
    # Chance draws seeds as much-annotated as these, half of the time.
    drawn = _sums(seeds * count) / (count**2).sum() + _sums(seeds) / count.sum()
    expected = gather(count) * drawn / 2
    ratio = np.log(np.maximum(inside / expected, 1))
    surprise = np.maximum(inside * ratio - np.maximum(inside - expected, 0), 0)
    share = inside / (size + 3)
    return {
        "sets": whole,
        "set support": without(spread(votes), seeds * voice * spread(1 / size)) * damping,
        "full sets": spread(share * share * share),
        "small sets": spread(inside / size**2) * damping,
        "enriched sets": spread(surprise * surprise / size) * damping,
        "broad sets": spread(surprise / np.sqrt(size)) / count,
        "seeded share": spread(np.minimum(inside, 1)) / count,
        "set odds": np.exp(np.clip(spread(np.log((inside + 1) / (expected + 1))) / np.sqrt(count), -8, 8)),
        "beside sets": beside,
        "near sets": step.times(beside),
        "sets of neighbours": spread((gather(near) / size) ** 2) * count**-0.6,
        "related sets": spread(gather(others * count**-0.6) / size) * damping,
        **_by_collection(network, collections, seeds, support, votes, voice, damping),
    }


def _by_collection(
    network: Network,
    collections: Sequence[GeneSets],
    seeds: np.ndarray,
    support: np.ndarray,
    votes: np.ndarray,
    voice: np.ndarray,
    damping: np.ndarray,
) -> Scores:
    """Geometric means of the collections' scores, which reward agreement among them: plain, and weighted by how well
    each collection joins the seeds to one another."""
    sets = membership(network, *collections)
    plain, trusted, best = (np.zeros_like(seeds) for _ in range(3))
    all_trust, genes = np.float32(0), np.flatnonzero(seeds.any(axis=1))
    for own in sets.by_collection:
        score = _relative(own.times(support) * damping, 0.5)
        total = own.times(votes) * damping
        itself = seeds[genes] * (voice * damping * own.times(1 / sets.sizes[:, None]))[genes]
        among = np.log(1 + without(total[genes], itself) / (_sums(total) / len(total) + np.float32(1e-30)))
        trust = np.float32(0.05) + (_sums(among * seeds[genes]) / (_sums(seeds[genes]) + 3)) ** 2
        np.maximum(best, score, out=best)
        np.log(1 + score, out=score)
        plain += score
        trusted += trust * score
        all_trust = all_trust + trust
    return {
        "all collections": np.exp(plain / len(sets.by_collection)) - 1,
        "trusted collections": np.exp(trusted / all_trust) - 1,
        "best collection": best,
    }


def _relative(block: np.ndarray, scale: float) -> np.ndarray:
    return block / (np.float32(scale / len(block)) * _sums(block) + np.float32(1e-30))


def _sums(block: np.ndarray) -> np.ndarray:
    """Column sums, each the same whatever stands beside it, which NumPy's are not."""
    return _column_sums(block).astype(np.float32)


@kernel
def _column_sums(block: np.ndarray) -> np.ndarray:
    sums = np.zeros(block.shape[1])
    for row in range(len(block)):
        for column in range(block.shape[1]):
            sums[column] += block[row, column]
    return sums
