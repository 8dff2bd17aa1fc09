"""The recovery protocol: hide some of a disease's genes, rank from the rest, and count how many come back."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from interloom.analytics.disease.ranking import CHUNK, Options, Ranking, as_seeds, rank
from interloom.analytics.parallel import map_chunks
from interloom.model.errors import InputError, counted
from interloom.model.network import Network


class Fold(NamedTuple):
    """Positions of the genes to rank from, with their weights, and of the genes to find."""

    seeds: np.ndarray
    weight: np.ndarray
    held_out: np.ndarray


def split(
    network: Network,
    genes: np.ndarray,
    folds: int = 5,
    repeats: int = 1,
    rng_seed: int = 0,
    weight: np.ndarray | None = None,
    loci: np.ndarray | None = None,
) -> list[Fold]:
    """Deal the genes into folds at random, ``repeats`` times over. The deal depends only on the genes and the seed.

    ``loci`` labels every gene of the network; genes with one label are held out together, since they would otherwise
    recover each other. With fewer genes or loci than ``folds``, each is a fold.
    """
    if folds < 2 or repeats < 1:
        raise InputError(f"Cannot validate with {folds} folds and {repeats} repeats. Use at least 2 and 1.")
    genes, weight = as_seeds(network, genes, weight)
    _, unit, sizes = np.unique(genes if loci is None else loci[genes], return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        raise InputError(f"Cannot hold any out of {counted(len(genes), 'gene')} at one locus. Give more seeds.")
    rng = np.random.default_rng([rng_seed, *genes.tolist()])
    result = []
    for _ in range(repeats):
        filled, fold_of = np.zeros(min(folds, len(sizes)), dtype=int), np.empty(len(sizes), dtype=int)
        for dealt in rng.permutation(len(sizes)):
            fold_of[dealt] = filled.argmin()
            filled[fold_of[dealt]] += sizes[dealt]
        result += [
            Fold(genes[~out], weight[~out], genes[out]) for out in np.arange(len(filled))[:, None] == fold_of[unit]
        ]
    return result


def ranks_in(network: Network, ranking: Ranking, genes: np.ndarray) -> np.ndarray:
    """The rank of each gene, from 1, or infinity where the ranking does not reach it."""
    ranks = np.full(network.n_genes, np.inf)
    ranks[ranking.genes] = np.where(np.isnan(ranking.score), np.inf, np.arange(1, len(ranking.genes) + 1))
    return ranks[genes]


def held_out_ranks(
    network: Network, folds: Sequence[Fold], method: str, size: int | None, options: Options | None = None
) -> list[np.ndarray]:
    """For each fold, the ranks of its held-out genes among all non-seed genes; infinity beyond ``size``."""
    options = options or Options()

    def work(part: slice) -> list[np.ndarray]:
        seeds, weights, held_out = zip(*folds[part], strict=True)
        rankings = rank(network, seeds, method, size, options, weights)
        return [ranks_in(network, *pair) for pair in zip(rankings, held_out, strict=True)]

    return list(chain.from_iterable(map_chunks(work, len(folds), CHUNK, f"Validating {method}")))


def recall(ranks: Sequence[np.ndarray], k: int = 100) -> float:
    """The share of held-out genes in the top ``k``, averaged over folds."""
    return float(np.mean([np.mean(fold <= k) for fold in ranks]))


def recovery(
    network: Network,
    diseases: Sequence[np.ndarray],
    method: str,
    options: Options | None = None,
    k: int = 100,
    folds: int = 5,
    repeats: int = 5,
    rng_seed: int = 0,
) -> np.ndarray:
    """Each disease's recall@k. Every ranker gets the same folds, so their results can be compared in pairs."""
    splits = [split(network, genes, folds, repeats, rng_seed) for genes in diseases]
    ranks = iter(held_out_ranks(network, list(chain.from_iterable(splits)), method, k, options))
    return np.array([recall([next(ranks) for _ in own], k) for own in splits])
