"""Combining score matrices, and judging them against a gold standard as the HPN-DREAM challenge did."""

import numpy as np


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
