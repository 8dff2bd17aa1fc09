"""Combining score matrices, and judging them against a gold standard as the HPN-DREAM challenge did."""

import numpy as np
import pandas as pd


def scaled(scores: np.ndarray) -> np.ndarray:
    """The scores over the largest absolute one."""
    return scores / (np.abs(scores).max(initial=0) or 1)


def ensemble(*parts: np.ndarray) -> np.ndarray:
    """The mean of the absolute scores, each matrix scaled to a maximum of 1."""
    return np.mean([np.abs(scaled(part)) for part in parts], axis=0)


def closure(scores: np.ndarray) -> np.ndarray:
    """For each pair, the highest threshold at which a path of edges still leads from one to the other."""
    reach = scores.copy()
    for via in range(len(reach)):
        np.maximum(reach, np.minimum(reach[:, via, None], reach[via]), out=reach)
    return reach


def auroc(scores: np.ndarray, true: np.ndarray) -> float:
    """The chance that a true case outscores a false one, ties counting half. NaN without both kinds."""
    if true.all() or not true.any():
        return np.nan
    false = np.sort(scores[~true])
    below = np.searchsorted(false, scores[true], "left") + np.searchsorted(false, scores[true], "right")
    return float(below.mean() / (2 * len(false)))


def score_descendants(scores: pd.DataFrame, true: pd.Series, source: str) -> float:
    """The AUROC of the source's row of the closure, among the probes that ``true`` knows, the source included."""
    kept = scores.index[scores.index.isin(true.index) | (scores.index == source)]
    if source not in kept:
        return np.nan
    reach = pd.Series(closure(scores.loc[kept, kept].to_numpy())[kept.get_loc(source)], kept)
    judged = kept.intersection(true.index)
    return auroc(reach[judged].to_numpy(), true[judged].to_numpy() > 0)


def score_edges(scores: pd.DataFrame, true: pd.DataFrame) -> float:
    """The AUROC over the ordered pairs of different probes that ``true`` knows."""
    flags = true.reindex(index=scores.index, columns=scores.columns).to_numpy()
    judged = ~np.isnan(flags) & ~np.eye(len(scores), dtype=bool)
    return auroc(scores.to_numpy()[judged], flags[judged] > 0)
