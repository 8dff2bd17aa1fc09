"""Train on the seeds, then score every other gene."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from interloom.analytics.disease.classifier.features import Features, features
from interloom.analytics.disease.ranking import Options, Ranking, Seeds, highest
from interloom.analytics.disease.recovery import split
from interloom.analytics.nulls import generator
from interloom.model.network import Network

LEAST_SEEDS = 3
UNLABELLED = 300
"""Genes drawn as negatives in each inner fold, or as many as it has positives if that is more."""
LEAST_LENDERS = 100
"""Genes besides the seeds that must have a sequence, or half of them if that is fewer."""


def classifier(network: Network, seeds: Sequence[Seeds], size: int, options: Options) -> list[Ranking]:
    """Learn what tells the seeds from a random sample of the other genes.

    Each fifth of the seeds is described by features computed from the other four, beside unlabelled genes described
    in the same way, so that no seed is recognised by its own signal. The score is the model's log-odds or margin with
    both classes weighted alike; it is not a probability of disease.

    Sequences are often loaded for the genes of interest, so having one must tell the model nothing. In training, a gene
    without one borrows that of a random gene that is no seed; in scoring, the sequence whose score is the median.
    """
    return [_ranking(network, own, size, options) for own in seeds]


def _ranking(network: Network, seeds: Seeds, size: int, options: Options) -> Ranking:
    others = np.setdiff1d(np.arange(network.n_genes), seeds.genes)
    if len(seeds.genes) < LEAST_SEEDS or not len(others):
        note = f"The classifier needs at least {LEAST_SEEDS} seeds and one other gene to learn from."
        return Ranking(others[:0], np.empty(0), notes=[note], complete=True)
    folds = split(network, seeds.genes, rng_seed=options.rng_seed, weight=seeds.weight)
    whole, *parts = features(network, [seeds, *(Seeds(fold.seeds, fold.weight) for fold in folds)], options)
    lacking = np.isnan(whole.get(("sequence", "length"), np.zeros(network.n_genes)))
    lenders, notes = others[~lacking[others]], []
    if len(lenders) < min(LEAST_LENDERS, len(others) / 2):
        notes.append(f"Sequences were not used: too few genes besides the seeds have one ({len(lenders)}).")
        whole, *parts = ({key: own[key] for key in own if key[0] != "sequence"} for own in (whole, *parts))
        lacking[:] = False
    rng, rows, labels, weights = generator(options.rng_seed, seeds.genes), [], [], []
    for fold, part in zip(folds, parts, strict=True):
        drawn = rng.choice(others, min(len(others), max(UNLABELLED, len(fold.held_out))), replace=False)
        genes = np.append(fold.held_out, drawn)
        described = genes.copy()
        described[lacking[genes]] = rng.choice(lenders, lacking[genes].sum())
        rows.append(_matrix(part, genes, described))
        labels += [True] * len(fold.held_out) + [False] * len(drawn)
        weights += [*seeds.weight[np.searchsorted(seeds.genes, fold.held_out)], *np.ones(len(drawn))]
    x, y, weight = np.vstack(rows), np.array(labels), np.array(weights)
    weight[~y] = y.sum() / (~y).sum()
    mean, spread = x.mean(axis=0), x.std(axis=0)
    spread[spread < 1e-6] = np.inf
    x = (x - mean) / spread
    model = _model(options).fit(x, y, sample_weight=weight)

    def score(genes: np.ndarray, described: np.ndarray) -> np.ndarray:
        return _log_odds(model, (_matrix(whole, genes, described) - mean) / spread)

    genes = described = np.arange(network.n_genes)
    if lacking.any():
        worth = sum(score(np.full(len(lenders), host), lenders) for host in rng.choice(others, 5))
        described = np.where(lacking, lenders[np.argsort(worth, kind="stable")[len(lenders) // 2]], genes)
    [ranking] = highest(score(genes, described)[:, None], [seeds], size, -np.inf)
    ranking = replace(ranking, notes=[*ranking.notes, *notes])
    return replace(ranking, importances=_importances(model, x, y, whole, options)) if options.importances else ranking


def _matrix(found: Features, genes: np.ndarray, described: np.ndarray) -> np.ndarray:
    """A row for each of ``genes``, with the sequence of its counterpart in ``described``."""
    columns = [values[described if group == "sequence" else genes] for (group, _), values in found.items()]
    return np.column_stack(columns).astype(np.float64)


def _model(options: Options) -> Any:
    seed = options.rng_seed
    return {
        "logistic": LogisticRegression(C=0.1, solver="newton-cholesky"),
        "forest": RandomForestClassifier(100, min_samples_leaf=5, max_samples=0.5, random_state=seed),
        "svm": SVC(C=0.5),
        "neural": MLPClassifier(
            (16,), alpha=1, learning_rate_init=0.01, tol=1e-3, n_iter_no_change=5, max_iter=1000, random_state=seed
        ),
    }[options.model]


def _log_odds(model: Any, x: np.ndarray) -> np.ndarray:
    if hasattr(model, "decision_function"):
        return model.decision_function(x)
    no, yes = model.predict_proba(x).T
    return np.log((yes + 1e-12) / (no + 1e-12))


def _importances(model: Any, x: np.ndarray, y: np.ndarray, found: Features, options: Options) -> pd.DataFrame:
    """How far the area under the ROC curve falls on the training genes when a feature is shuffled."""
    falls = permutation_importance(model, x, y, scoring="roc_auc", n_repeats=3, random_state=options.rng_seed)
    table = pd.DataFrame(list(found), columns=["group", "feature"]).assign(importance=falls.importances_mean)
    table = table.sort_values("importance", ascending=False, kind="stable", ignore_index=True)
    return table[["feature", "group", "importance"]]
