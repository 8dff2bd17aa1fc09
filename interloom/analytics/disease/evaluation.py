"""Cross-validate rankers on diseases, and sum up how they did."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from interloom.analytics.disease.ranking import Options, rank
from interloom.analytics.disease.recovery import Fold, ranks_in, split
from interloom.analytics.nulls import rewired
from interloom.analytics.remembered import remembered
from interloom.model.network import Network

DEPTH = 500
"""Genes ranked in each fold, unless a larger k is asked for. The rest count as being in random order."""
BANDS = ("low", "middle", "high")


@dataclass(frozen=True, eq=False)
class Trial:
    """The rankers to compare, each a method with its options under a label, and the protocol."""

    network: Network
    rankers: Mapping[str, tuple[str, Options]]
    ks: Sequence[int] = (100,)
    """The first serves for degree bands, the control and comparisons."""
    folds: int = 5
    repeats: int = 5
    rewired: int = 3
    loci: np.ndarray | None = None
    rng_seed: int = 0

    @property
    def depth(self) -> int:
        return min(max(DEPTH, *self.ks), self.network.n_genes)


class Outcome(NamedTuple):
    """How the rankers did on one disease."""

    genes: pd.DataFrame
    """A row a ``method`` and ``gene`` (a position), with each measure averaged over the gene's folds. A mean over
    genes by ``weight`` is the mean over folds."""
    curves: pd.DataFrame
    """``recall`` by ``method`` and ``k``."""


def cross_validate(trial: Trial, genes: np.ndarray) -> Outcome:
    """Run the recovery protocol on one disease. Every ranker gets the same folds."""
    folds = split(trial.network, genes, trial.folds, trial.repeats, trial.rng_seed, loci=trial.loci)
    each, depths = len(folds) // trial.repeats, np.arange(1, trial.depth + 1)
    order = np.argsort(np.concatenate([fold.held_out for fold in folds]), kind="stable")

    def by_gene(values: Sequence[np.ndarray]) -> np.ndarray:
        return np.concatenate(values)[order].reshape(-1, trial.repeats)

    # A gene in a small fold makes up more of that fold's recall.
    share = by_gene([np.full(len(fold.held_out), 1 / len(fold.held_out) / len(folds)) for fold in folds])
    rows, curves = [], []
    for label, (method, options) in trial.rankers.items():
        ranks, precisions = _held_out(trial.network, folds, method, trial.depth, options)
        measures = {f"recall@{k}": by_gene(ranks) <= k for k in trial.ks} | {"auprc": by_gene(precisions)}
        row: dict[str, object] = {name: np.average(values, axis=1, weights=share) for name, values in measures.items()}
        row |= {"method": label, "gene": np.unique(genes), "weight": share.sum(axis=1)}
        controls = []
        for number, network in enumerate(_rewirings(trial)):
            part = folds[number % trial.repeats * each :][:each]
            found = np.concatenate(_held_out(network, part, method, trial.ks[0], options)[0]) <= trial.ks[0]
            controls.append(found[np.argsort(np.concatenate([fold.held_out for fold in part]))])
        rows.append(pd.DataFrame(row | ({"recall_rewired": np.mean(controls, axis=0)} if controls else {})))
        placed = np.minimum(by_gene(ranks), trial.depth + 1).astype(int).ravel()
        recall = np.cumsum(np.bincount(placed, share.ravel(), trial.depth + 2))[1:-1]
        curves.append(pd.DataFrame({"method": label, "k": depths, "recall": recall}))
    return Outcome(pd.concat(rows, ignore_index=True), pd.concat(curves, ignore_index=True))


@remembered
def _rewirings(trial: Trial) -> list[Network]:
    return [rewired(trial.network, trial.rng_seed, number) for number in range(trial.rewired)]


def _held_out(
    network: Network, folds: Sequence[Fold], method: str, depth: int, options: Options
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    rankings = rank(network, [fold.seeds for fold in folds], method, depth, options)
    ranks = [ranks_in(network, ranking, fold.held_out) for ranking, fold in zip(rankings, folds, strict=True)]
    return ranks, [
        precisions(own, len(ranking.genes), network.n_genes - len(fold.seeds))
        for own, ranking, fold in zip(ranks, rankings, folds, strict=True)
    ]


def precisions(ranks: np.ndarray, ranked: int, candidates: int) -> np.ndarray:
    """The precision at each held-out gene, whose mean is the area under the precision–recall curve.

    Those of infinite rank are spread evenly among the candidates that were not ranked.
    """
    order = np.argsort(ranks, kind="stable")
    places, lost = ranks[order], int(np.isinf(ranks).sum())
    places[len(ranks) - lost :] = ranked + np.arange(1, lost + 1) * (candidates - ranked + 1) / (lost + 1)
    return (np.arange(1, len(ranks) + 1) / places)[np.argsort(order)]


def summarise(trial: Trial, names: Sequence[str], outcomes: Sequence[Outcome]) -> dict[str, pd.DataFrame]:
    """The tables ``methods``, ``diseases``, ``bands`` and ``curves``. Every disease counts alike.

    Intervals are 95% t intervals over diseases, or over the genes of a single disease. ``difference`` is a method's
    recall less the first method's, in pairs.
    """
    genes = pd.concat([each.genes.assign(number=at) for at, each in enumerate(outcomes)], ignore_index=True)
    recalls = [f"recall@{k}" for k in trial.ks]
    measures = [*recalls, "auprc", *(["recall_rewired"] if trial.rewired else [])]
    weighted = genes[measures].mul(genes["weight"], axis=0).assign(genes=1)
    diseases = weighted.groupby([genes["method"], genes["number"]], sort=False).sum().reset_index()
    diseases.insert(0, "disease", np.array(names, dtype=object)[diseases.pop("number")])
    units = diseases.assign(weight=1.0) if len(outcomes) > 1 else genes
    bands = _bands(trial.network.degree[genes["gene"]], genes, recalls[0])
    first = units[units["method"] == next(iter(trial.rankers))][recalls[0]].to_numpy()
    rows: list[dict[str, object]] = []
    for label, own in units.groupby("method", sort=False):
        row = {"method": label, "diseases": len(outcomes)}
        for name in (*recalls, "auprc"):
            row |= _interval(name, own[name].to_numpy(), own["weight"].to_numpy(), 0)
        if rows:
            row |= _interval("difference", own[recalls[0]].to_numpy() - first, own["weight"].to_numpy(), -1)
        row |= {f"recall_{band.band}_degree": band.recall for band in bands[bands["method"] == label].itertuples()}
        if trial.rewired:
            row["recall_rewired"] = np.average(own["recall_rewired"], weights=own["weight"])
        rows.append(row)
    curves = outcomes[0].curves.assign(recall=np.mean([each.curves["recall"] for each in outcomes], axis=0))
    methods = pd.DataFrame(rows, columns=list(rows[-1]))
    return {"methods": methods, "diseases": diseases, "bands": bands, "curves": curves}


def _interval(name: str, values: np.ndarray, weight: np.ndarray, least: float) -> dict[str, float]:
    mean = np.average(values, weights=weight)
    margin = stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / np.sqrt(len(values))
    return {name: mean, f"{name}_low": max(mean - margin, least), f"{name}_high": min(mean + margin, 1)}


def _bands(degree: np.ndarray, genes: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Recall for the thirds of the held-out genes by degree. Ties can leave a band empty, and it is then left out."""
    band = np.searchsorted(np.quantile(degree, [1 / 3, 2 / 3]), degree)
    rows = genes.assign(band=band, degree=degree, found=genes[measure] * genes["weight"]).sort_values(
        "band", kind="stable"
    )
    table = rows.groupby(["method", "band"], sort=False).agg(
        least_degree=("degree", "min"),
        most_degree=("degree", "max"),
        genes=("gene", "size"),
        recall=("found", "sum"),
        weight=("weight", "sum"),
    )
    table["recall"] /= table.pop("weight")
    return table.reset_index().assign(band=lambda rows: np.array(BANDS)[rows["band"]])
