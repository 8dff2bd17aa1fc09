"""Checks 2, 3, 4 and 6, which all come from ranking again with some seeds held out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from threading import Lock
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import gammaincc, xlogy

from interloom.analytics.disease import ANNOTATED
from interloom.analytics.disease.annotation import response
from interloom.analytics.disease.evidence import STABLE
from interloom.analytics.disease.ranking import Options, Ranking, Seeds, rank
from interloom.analytics.disease.recovery import Fold, held_out_ranks, ranks_in, split
from interloom.analytics.nulls import close_bins, rewired
from interloom.analytics.parallel import map_chunks
from interloom.analytics.remembered import remembered
from interloom.model.network import Network

FOLDS, REPEATS = 5, 5
TOP = 100
"""Recall counts this many genes from the top, or a tenth of the candidates if that is fewer."""
DEPTH = 500
"""The length of the recall curves."""
REWIRED, REWIRED_IF_LARGE, LARGE = 8, 3, 1_000_000


class Holdout(NamedTuple):
    figures: dict[str, float]
    curves: pd.DataFrame
    """Recall at each ``k`` for the ``ranker``, for ``degree`` alone, by ``chance``, and on ``rewired`` networks."""
    stability: np.ndarray


def uses_annotations(method: str, options: Options) -> bool:
    """Whether the ranker knows more about genes than the network tells."""
    given = options.collections or options.expression is not None or options.sequences is not None
    return bool(given) and method in ANNOTATED


def holdout(
    network: Network,
    seeds: Seeds,
    added: np.ndarray,
    method: str,
    options: Options,
    loci: np.ndarray | None,
    rng_seed: int,
) -> Holdout:
    """Run the recovery protocol with the ranker, with degree alone, and on rewired networks.

    Pathways survive rewiring, so that control uses the ranker without them, on the real network too.
    """
    folds = split(network, seeds.genes, FOLDS, REPEATS, rng_seed, seeds.weight, loci)
    candidates = network.n_genes - len(seeds.genes)
    top, depth = max(1, min(TOP, candidates // 10)), max(1, min(DEPTH, candidates))
    size = max(depth, len(added) + max(len(fold.held_out) for fold in folds))
    rankings = rank(network, [fold.seeds for fold in folds], method, size, options, [fold.weight for fold in folds])
    ranks = [ranks_in(network, ranking, fold.held_out) for ranking, fold in zip(rankings, folds, strict=True)]
    bins = close_bins(network.degree, seeds.genes)
    curves = {
        "ranker": _curve(ranks, depth),
        "degree": _curve(held_out_ranks(network, folds, "degree", depth), depth),
        "chance": np.mean([_chance_curve(bins, *pair, depth) for pair in zip(rankings, folds, strict=True)], axis=0),
    }
    circular = {}
    if uses_annotations(method, options):
        if options.expression is not None:
            # Responses are ranks from −½ to ½: such seeds were picked by this contrast, or by one much like it.
            circular["recall_circular"] = bool(np.median(response(network, options)[seeds.genes]) > 0.35)
        options = _bare(options)
        curves["network_only"] = _curve(held_out_ranks(network, folds, method, depth, options), depth)
    controls = _on_rewired(network, folds, method, depth, options, rng_seed)
    curves["rewired"] = controls.mean(axis=0)

    # Curves are compared by their area over log k, which favours the top and still differs where both reach 100%.
    width = 1 / np.arange(1, depth + 1)
    area = {name: (curve * width).sum() for name, curve in curves.items()}
    stability = _stability(network, seeds.genes, added, rankings)
    figures = {
        **{"recall" if name == "ranker" else f"recall_{name}": float(curve[top - 1]) for name, curve in curves.items()},
        **circular,
        "recall_k": top,
        "recall_pvalue": _recall_pvalue(bins, folds, rankings, depth, seeds.genes, loci),
        "beats_degree": bool(area["ranker"] > area["degree"]),
        "beats_rewired": bool(area.get("network_only", area["ranker"]) > (controls * width).sum(axis=1).max()),
        "rewired_networks": len(controls),
        "stable_genes": int((stability >= STABLE).sum()),
        "suggested_size": knee(curves["ranker"]),
    }
    return Holdout(figures, pd.DataFrame({"k": np.arange(1, depth + 1), **curves}), stability)


def knee(curve: np.ndarray) -> int:
    """The rank at which a recall curve stands highest above the straight line from its start to its end."""
    return int(np.argmax(curve - curve[-1] * np.arange(1, len(curve) + 1) / len(curve))) + 1


def _curve(ranks: Sequence[np.ndarray], depth: int) -> np.ndarray:
    found = [np.searchsorted(np.sort(fold), np.arange(1, depth + 1), side="right") / len(fold) for fold in ranks]
    return np.mean(found, axis=0)


def _candidates(bins: np.ndarray, fold: Fold) -> np.ndarray:
    """How many genes of each bin the fold could rank."""
    every = np.bincount(bins)
    return np.maximum(every - np.bincount(bins[fold.seeds], minlength=len(every)), 1)


def _chance_curve(bins: np.ndarray, ranking: Ranking, fold: Fold, depth: int) -> np.ndarray:
    """The recall that this same ranking would have for random genes with the degrees of those held out."""
    candidates = _candidates(bins, fold)
    worth = np.bincount(bins[fold.held_out], minlength=len(candidates)) / candidates / len(fold.held_out)
    gains = worth[bins[ranking.genes[:depth]]]
    return np.cumsum(np.pad(gains, (0, depth - len(gains))))


def _recall_pvalue(
    bins: np.ndarray,
    folds: Sequence[Fold],
    rankings: Sequence[Ranking],
    depth: int,
    seeds: np.ndarray,
    loci: np.ndarray | None,
) -> float:
    """Fisher's combination of each held-out seed's quantile among the candidates of its degree.

    A locus counts as one seed. Seeds recover each other in pairs, so two of them count as one trial.
    """
    _, unit, sizes = np.unique(seeds if loci is None else loci[seeds], return_inverse=True, return_counts=True)
    total = 0.0
    for ranking, fold in zip(rankings, folds, strict=True):
        ranked, own = ranking.genes[:depth], bins[fold.held_out]
        is_it = ranked == fold.held_out[:, None]
        ahead = ((bins[ranked] == own[:, None]) & (is_it.cumsum(axis=1) == 0)).sum(axis=1)
        peers = _candidates(bins, fold)[own]
        # The mean of −ln u over the quantiles that the gene stands for: its own place, or all that are not ranked.
        low, high = ahead / peers, np.where(is_it.any(axis=1), (ahead + 1) / peers, 1)
        surprise = 1 - (xlogy(high, high) - xlogy(low, low)) / (high - low)
        total += (surprise / sizes[unit[np.searchsorted(seeds, fold.held_out)]]).sum() / REPEATS
    return float(gammaincc(len(sizes) / 2, total / 2))


def _stability(network: Network, seeds: np.ndarray, added: np.ndarray, rankings: Sequence[Ranking]) -> np.ndarray:
    included = np.zeros(network.n_genes)
    for ranking in rankings:
        included[ranking.genes[~np.isin(ranking.genes, seeds)][: len(added)]] += 1
    return included[added] / len(rankings)


def _on_rewired(
    network: Network, folds: Sequence[Fold], method: str, depth: int, options: Options, rng_seed: int
) -> np.ndarray:
    """A recall curve for each rewired network, from one round of the folds."""
    networks, each = _rewirings(network, rng_seed), len(folds) // REPEATS

    def work(part: slice) -> np.ndarray:
        first = part.start % REPEATS * each
        return _curve(held_out_ranks(networks[part.start], folds[first : first + each], method, depth, options), depth)

    return np.array(list(map_chunks(work, len(networks), 1, "Validating on rewired networks")))


def _rewirings(network: Network, rng_seed: int) -> list[Network]:
    """The same networks serve every disease, and so does what rankers precompute for them."""
    lock, latest = _shelf(network)
    with lock:
        if rng_seed not in latest:
            latest.clear()
            count = REWIRED if network.n_edges <= LARGE else REWIRED_IF_LARGE
            latest[rng_seed] = list(map_chunks(lambda part: rewired(network, rng_seed, part.start), count, 1))
        return latest[rng_seed]


@remembered
def _shelf(network: Network) -> tuple[Lock, dict[int, list[Network]]]:
    return Lock(), {}


@remembered
def _bare(options: Options) -> Options:
    return replace(options, collections=(), expression=None, sequences=None)
