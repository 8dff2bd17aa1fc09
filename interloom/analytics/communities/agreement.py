"""How alike two partitions are, and how well one matches known groups such as protein complexes."""

from collections.abc import Collection

import numpy as np
import pandas as pd

MIN_SIZE = 3
MIN_OVERLAP_SCORE = 0.25
"""The customary threshold for a match, and the smallest group scored (Nepusz, Yu and Paccanaro 2012)."""


def agreement(one: np.ndarray, other: np.ndarray) -> dict[str, float]:
    """The adjusted Rand index and normalised mutual information of two labellings of the same genes.

    scikit-learn has both, but importing it takes longer than the rest of a comparison.
    """
    genes = len(one)
    if not genes:
        return {"ari": np.nan, "nmi": np.nan}
    first, second = pd.factorize(one)[0], pd.factorize(other)[0]
    counts = [np.unique(labels, return_counts=True)[1] for labels in (first, second, first * genes + second)]
    if len(counts[0]) == len(counts[1]) == len(counts[2]):
        return {"ari": 1.0, "nmi": 1.0}
    a, b, both = (float((count * (count - 1)).sum()) for count in counts)
    chance = a * b / (genes * (genes - 1))
    h_a, h_b, h_both = (float(-(count / genes * np.log(count / genes)).sum()) for count in counts)
    return {"ari": (both - chance) / ((a + b) / 2 - chance), "nmi": max(0.0, 2 - 2 * h_both / (h_a + h_b))}


def match_reference(found: pd.DataFrame, reference: pd.DataFrame, genes: Collection[str]) -> dict[str, float]:
    """Score communities against known groups; both frames have ``set`` and ``gene``.

    Known groups are cut to ``genes``, and groups of under three genes are left out on both sides. Two groups match
    when |A ∩ B|² / (|A||B|) is at least 0.25. ``accuracy`` is the geometric mean of sensitivity and positive
    predictive value (Brohée and van Helden 2006); ``mmr`` is the mean score of the known groups under the best
    one-to-one pairing.
    """
    from scipy.optimize import linear_sum_assignment

    known, found = (
        rows.assign(size=rows.groupby("set")["gene"].transform("size")).query(f"size >= {MIN_SIZE}")
        for rows in (reference.loc[reference["gene"].isin(genes), ["set", "gene"]], found[["set", "gene"]])
    )
    n_known, n_found = known["set"].nunique(), found["set"].nunique()
    pairs = known.merge(found, on="gene").value_counts(["set_x", "set_y", "size_x", "size_y"]).reset_index()
    if pairs.empty:
        scores = dict.fromkeys(["recall", "precision", "f1", "accuracy", "mmr"], 0.0 if n_known else np.nan)
        return {"references": n_known, "matched": 0, **scores}
    pairs["score"] = pairs["count"] ** 2 / (pairs["size_x"] * pairs["size_y"])
    matches = pairs[pairs["score"] >= MIN_OVERLAP_SCORE]
    matched = matches["set_x"].nunique()
    recall, precision = matched / n_known, matches["set_y"].nunique() / n_found
    sensitivity = pairs.groupby("set_x")["count"].max().sum() / len(known)
    predictive = pairs.groupby("set_y")["count"].max().sum() / pairs["count"].sum()
    grid = pairs.pivot(index="set_x", columns="set_y", values="score").fillna(0).to_numpy()
    return {
        "references": n_known,
        "matched": matched,
        "recall": recall,
        "precision": precision,
        "f1": 2 * recall * precision / (recall + precision) if matched else 0.0,
        "accuracy": float(np.sqrt(sensitivity * predictive)),
        "mmr": float(grid[linear_sum_assignment(grid, maximize=True)].sum() / n_known),
    }
