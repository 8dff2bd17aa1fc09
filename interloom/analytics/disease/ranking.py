"""The interface of every ranker, and the runner that prepares their input."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from interloom.analytics.disease import CLASSIFIER_MODELS, MAX_ALPHA, RANKERS
from interloom.analytics.parallel import map_chunks
from interloom.model.errors import InputError, counted, not_found
from interloom.model.genesets import GeneSets
from interloom.model.network import Network

CHUNK = 32
"""Seed sets that a ranker gets at once."""


@dataclass(frozen=True, eq=False)
class Options:
    """Settings of the rankers. Each reads its own and ignores the rest.

    What rankers precompute is kept for as long as the network, the collections and these options are, so reuse them.
    """

    alpha: int = 1
    """``diamond``: how many times each seed counts."""
    restart: float = 0.4
    """``rwr``: the probability of returning to the seeds at each step."""
    symmetric: bool = False
    """``rwr``: normalise by the degrees at both ends of an edge, which favours hubs less."""
    time: float = 0.1
    """``heat``: how long the heat spreads."""
    collections: tuple[GeneSets, ...] = ()
    """``fusion``, ``classifier``: pathways, GO terms, gene families. Sets named after diseases leak the answer."""
    expression: pd.Series | None = None
    """``fusion``, ``classifier``: a contrast's test statistic by gene id. Only its magnitude counts."""
    sequences: Mapping[str, str] | None = None
    """``classifier``: amino-acid sequences by gene id."""
    model: str = "logistic"
    """``classifier``: one of ``CLASSIFIER_MODELS``."""
    rng_seed: int = 0
    """``classifier``: for the sample of unlabelled genes and the model."""
    importances: bool = False
    """``classifier``: also measure what each feature contributes, which takes longer than ranking."""

    def __post_init__(self) -> None:
        if not 1 <= self.alpha <= MAX_ALPHA or self.alpha != int(self.alpha):
            raise InputError(f"alpha is {self.alpha}. Choose a whole number from 1 to {MAX_ALPHA:,}.")
        if self.model not in CLASSIFIER_MODELS:
            raise not_found("classifier model", self.model, CLASSIFIER_MODELS)


@dataclass(frozen=True, eq=False)
class Ranking:
    """The genes to add, best first, as positions in the network. Seeds are never among them.

    A higher ``score`` is better. ``pvalue`` only orders genes; it is not calibrated significance.
    """

    genes: np.ndarray
    score: np.ndarray
    pvalue: np.ndarray | None = None
    notes: list[str] = field(default_factory=list)
    importances: pd.DataFrame | None = None
    """From ``classifier``: a row a ``feature``, with its ``group`` and ``importance``, highest first."""
    complete: bool = False
    """The method has its own end, so that fewer genes than were asked for need no remark."""


class Seeds(NamedTuple):
    """One seed set as rankers get it: sorted, distinct positions, and positive weights with a mean of 1."""

    genes: np.ndarray
    weight: np.ndarray


def rank(
    network: Network,
    seed_sets: Sequence[np.ndarray],
    method: str,
    size: int | None,
    options: Options | None = None,
    weights: Sequence[np.ndarray] | None = None,
) -> list[Ranking]:
    """The best ``size`` genes to add to each seed set, given as positions in the network.

    Ties break by id, and a ranking does not depend on the other seed sets. Genes that the ranker cannot reach from
    the seeds are left out, with a note; ``size=None`` ranks every non-seed gene and puts those last, with a NaN
    score. ``weights`` has a positive number for each seed; only their ratios matter.
    """
    if method not in RANKERS:
        raise not_found("ranker", method, RANKERS)
    if size is not None and size < 1:
        raise InputError(f"The size is {size}. Ask for at least 1 gene.")
    ranker = RANKERS[method].load()
    most = network.n_genes if size is None else min(size, network.n_genes)
    seeds = [as_seeds(network, genes, None if weights is None else weights[i]) for i, genes in enumerate(seed_sets)]

    def work(part: slice) -> list[Ranking]:
        rankings = ranker(network, seeds[part], most, options or Options())
        return [_finished(network, *pair, size) for pair in zip(rankings, seeds[part], strict=True)]

    label = f"Ranking with {method}" if len(seeds) > CHUNK else None
    return list(chain.from_iterable(map_chunks(work, len(seeds), CHUNK, label)))


def as_seeds(network: Network, genes: np.ndarray, weight: np.ndarray | None = None) -> Seeds:
    """Check a seed set and put it in order. A repeated seed counts once, at its highest weight."""
    genes = np.asarray(genes, dtype=np.int64)
    if not len(genes):
        raise InputError("There are no seeds. Give at least one gene of the network.")
    if genes.min() < 0 or genes.max() >= network.n_genes:
        raise InputError("A seed is not in the network. Leave out the genes whose position is -1.")
    weight = np.ones(len(genes)) if weight is None else np.asarray(weight, dtype=np.float64)
    if (bad := np.flatnonzero(~((weight > 0) & np.isfinite(weight)))).size:
        raise InputError(f"Seed {network.genes[genes[bad[0]]]} has weight {weight[bad[0]]}. Weights must be positive.")
    distinct, where = np.unique(genes, return_inverse=True)
    highest = np.zeros(len(distinct))
    np.maximum.at(highest, where, weight / weight.max())
    return Seeds(distinct, highest / highest.mean())


def seed_block(network: Network, seeds: Sequence[Seeds], dtype: type = np.float64) -> np.ndarray:
    """The seeds' weights, a row a gene and a column a seed set."""
    block: np.ndarray = np.zeros((network.n_genes, len(seeds)), dtype=dtype)
    for column, (genes, weight) in enumerate(seeds):
        block[genes, column] = weight
    return block


def highest(scores: np.ndarray, seeds: Sequence[Seeds], size: int, floor: float = 0) -> list[Ranking]:
    """The ranking for each column of scores. A gene that scores no more than ``floor`` counts as not reached."""
    rankings = []
    for column, (genes, _) in zip(scores.T, seeds, strict=True):
        # Equivalent genes can differ in the last bits, by the order of a sum; rounding makes them tie.
        mantissa, exponent = np.frexp(column.astype(np.float64))
        score = np.ldexp(np.rint(mantissa * 2.0**36), exponent - 36)
        score[genes] = floor
        kept = np.flatnonzero((score > floor) & (score >= np.partition(score, -size)[-size]))
        best = kept[np.argsort(-score[kept], kind="stable")[:size]]
        rankings.append(Ranking(best, score[best]))
    return rankings


def _finished(network: Network, ranking: Ranking, seeds: Seeds, size: int | None) -> Ranking:
    found = len(ranking.genes)
    if size is None:
        unreached = np.ones(network.n_genes, dtype=bool)
        unreached[seeds.genes] = unreached[ranking.genes] = False
        unknown = np.full(unreached.sum(), np.nan)
        return replace(
            ranking,
            genes=np.append(ranking.genes, np.flatnonzero(unreached)),
            score=np.append(ranking.score, unknown),
            pvalue=None if ranking.pvalue is None else np.append(ranking.pvalue, unknown),
        )
    if found < size and not ranking.complete:
        note = (
            f"Candidates ran out after {counted(found, 'gene')} of {size:,}: the method reaches no more from the seeds."
        )
        return replace(ranking, notes=[*ranking.notes, note])
    return ranking
