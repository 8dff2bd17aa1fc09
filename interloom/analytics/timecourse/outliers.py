"""Trajectories that depart from the wild types of their plate, judged against wild types that were left out."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from interloom.model.errors import InputError

_FOLDS = 25


@dataclass(frozen=True, eq=False)
class Reference:
    """What some wild types say: each plate's mean trajectory and its number of wells, and Σ^(−1/2)."""

    means: np.ndarray
    wells: np.ndarray
    root: np.ndarray
    shrinkage: float

    def whitened(self, values: np.ndarray, plate: np.ndarray) -> np.ndarray:
        """Of other wells, allowing for the error of their plate's mean. NaN on a plate without wild types."""
        return (values - self.means[plate]) @ self.root / np.sqrt(1 + 1 / np.maximum(self.wells[plate], 1))[:, None]


def plate_means(values: np.ndarray, plate: np.ndarray, plates: int) -> np.ndarray:
    return pd.DataFrame(values).groupby(plate).mean().reindex(range(plates)).to_numpy()


def estimate(values: np.ndarray, plate: np.ndarray, plates: int, shrinkage: float | None = None) -> Reference:
    """Σ of the residuals, drawn towards a multiple of the identity: by default by Ledoit and Wolf's rule."""
    wells = np.bincount(plate, minlength=plates)
    with np.errstate(invalid="ignore"):
        means = (plate == np.arange(plates)[:, None]) @ values / wells[:, None]
    residuals = values - means[plate]
    n, free = len(values), max(len(values) - np.count_nonzero(wells), 1)
    sizes, axes = np.linalg.eigh(residuals.T @ residuals / n)
    if shrinkage is None:
        noise = (((residuals**2).sum(axis=1) ** 2).mean() - (sizes**2).sum()) / free
        shrinkage = float(np.clip(noise / (((sizes - sizes.mean()) ** 2).sum() or 1), 1e-6, 1))
    sizes = ((1 - shrinkage) * sizes + shrinkage * sizes.mean()) * n / free
    if not sizes[0] > 1e-14 * max(sizes[-1], 1e-12 * (values**2).mean()):
        raise InputError(
            "The wild types vary too little to give a covariance over time. "
            + ("Raise --shrinkage." if shrinkage < 1e-6 else "Each plate needs several that are not copies.")
        )
    return Reference(means, wells, axes / np.sqrt(sizes) @ axes.T, shrinkage)


@dataclass(frozen=True, eq=False)
class Judge:
    """A reference, and how the two statistics spread among wild types that a reference has not seen.

    In theory √times · mean is standard normal and the squared distance is χ². Neither holds with an estimated Σ and
    related wells, so the mean's spread and the log distance's centre and spread are measured, with ``df`` degrees of
    freedom from the number of independent wild types.
    """

    reference: Reference
    mean_spread: float
    log_centre: float
    log_spread: float
    df: int

    def test(self, whitened: np.ndarray) -> pd.DataFrame:
        mean, distance = whitened.mean(axis=1), np.linalg.norm(whitened, axis=1)
        margin = stdtrit(self.df, 0.975) * self.mean_spread
        with np.errstate(divide="ignore"):
            excess = (np.log(distance) - self.log_centre) / self.log_spread
        return pd.DataFrame(
            {
                "whitened_mean": mean,
                "mean_low": mean - margin,
                "mean_high": mean + margin,
                "p_mean": 2 * stdtr(self.df, -np.abs(mean) / self.mean_spread),
                "mahalanobis": distance,
                "p_mahalanobis": stdtr(self.df, -excess),
            }
        )


def calibrate(
    values: np.ndarray, plate: np.ndarray, group: np.ndarray, plates: int, shrinkage: float | None = None
) -> Judge:
    """From wild types alone. The wells of a ``group`` are left out together."""
    unseen = np.empty_like(values)
    for out in _folds(group):
        unseen[out] = estimate(values[~out], plate[~out], plates, shrinkage).whitened(values[out], plate[out])
    usable = np.linalg.norm(unseen, axis=1) > 0
    unseen, groups = unseen[usable], len(np.unique(group[usable]))
    if groups < 3:
        raise InputError("Too few wild types share a plate with others. Each plate needs several.")
    logs = np.log(np.linalg.norm(unseen, axis=1))
    spreads = np.sqrt((unseen.mean(axis=1) ** 2).mean()), logs.std() * np.sqrt((groups + 1) / (groups - 1))
    return Judge(estimate(values, plate, plates, shrinkage), spreads[0], logs.mean(), spreads[1], groups - 1)


def left_out(
    values: np.ndarray, plate: np.ndarray, group: np.ndarray, plates: int, shrinkage: float | None = None
) -> pd.DataFrame:
    """Each wild type tested as a mutant would be: its group has no part in the means, Σ or the calibration."""
    parts = []
    for out in _folds(group):
        judge = calibrate(values[~out], plate[~out], group[~out], plates, shrinkage)
        parts.append(judge.test(judge.reference.whitened(values[out], plate[out])).set_axis(np.flatnonzero(out)))
    return pd.concat(parts).sort_index()


def filled(values: np.ndarray, plate: np.ndarray, wild: np.ndarray, plates: int) -> np.ndarray:
    """With each gap at its expectation given the well's other times, so that it adds nothing to the distance."""
    gaps = np.isnan(values)
    if not gaps.any():
        return values
    means = pd.DataFrame(plate_means(values[wild], plate[wild], plates).T).interpolate(limit_direction="both")
    expected = means.to_numpy().T[plate]
    residuals = pd.DataFrame((values - expected).T).interpolate(limit_direction="both").to_numpy(copy=True).T
    root = estimate(residuals[wild], plate[wild], plates).root
    precision = root @ root
    for row in np.flatnonzero(gaps.any(axis=1)):
        gap = gaps[row]
        known = precision[np.ix_(gap, ~gap)] @ residuals[row, ~gap]
        residuals[row, gap] = -np.linalg.solve(precision[np.ix_(gap, gap)], known)
    return np.where(gaps, expected + residuals, values)


def _folds(group: np.ndarray) -> list[np.ndarray]:
    fold = np.unique(group, return_inverse=True)[1] % _FOLDS
    return [fold == number for number in range(fold.max() + 1)]
