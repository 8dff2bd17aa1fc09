"""Single counts that would decide a gene's result, found by Cook's distance."""

from __future__ import annotations

import numpy as np
from scipy import special

from interloom.analytics.expression.negative_binomial import Fit, cells_of
from interloom.analytics.expression.normalise import trimmed_mean

TO_JUDGE, TO_REPLACE = 3, 7
"""Replicates needed to call a count an outlier, and to put a typical one in its place."""


def replicates(design: np.ndarray) -> np.ndarray:
    """For each sample, how many share its row of the design."""
    cell = cells_of(design)[1]
    return np.bincount(cell)[cell]


def cooks_ratio(counts: np.ndarray, factors: np.ndarray, design: np.ndarray, fit: Fit) -> np.ndarray:
    """Each count's Cook's distance over the 99% quantile of F(p, m − p), with a robust dispersion."""
    samples, width = design.shape
    normalised, cell = counts / factors, cells_of(design)[1]
    groups = [normalised[:, cell == at] for at in np.flatnonzero(np.bincount(cell) >= TO_JUDGE)]
    if not groups:
        return np.zeros(counts.shape)
    variance, level = np.max([_trimmed_variance(group) for group in groups], axis=0), normalised.mean(axis=1)
    dispersion = np.maximum((variance - level) / level**2, 0.04)[:, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        pearson = (counts - fit.mean) ** 2 / (fit.mean + dispersion * fit.mean**2)
        distance = pearson / width * fit.leverage / (1 - fit.leverage) ** 2
    return np.nan_to_num(distance) / special.fdtri(width, samples - width, 0.99)


def _trimmed_variance(values: np.ndarray) -> np.ndarray:
    count = values.shape[1]
    share, consistency = (1 / 3, 2.04) if count < 4 else (1 / 4, 1.86) if count < 24 else (1 / 8, 1.51)
    return consistency * trimmed_mean((values - trimmed_mean(values, share)[:, None]) ** 2, share)


def replaced(counts: np.ndarray, factors: np.ndarray, outlying: np.ndarray) -> np.ndarray:
    """The counts, with the gene's trimmed mean where they are outlying."""
    return np.where(outlying, np.floor(trimmed_mean(counts / factors, 0.2)[:, None] * factors), counts)


def untestable(counts: np.ndarray, design: np.ndarray, ratio: np.ndarray) -> np.ndarray:
    """Genes with an outlier that could not be replaced. Between two groups, a low count does not count as one."""
    sizes = replicates(design)
    flagged = np.asarray((ratio[:, (sizes >= TO_JUDGE) & (sizes < TO_REPLACE)] > 1).any(axis=1))
    if len(cells_of(design)[0]) == 2:
        worst = np.take_along_axis(counts, ratio.argmax(axis=1)[:, None], axis=1)
        flagged &= (counts > worst).sum(axis=1) < 3
    return flagged
