"""Dispersions of counts, each gene's shrunk towards a trend over all genes (Love, Huber and Anders 2014)."""

from __future__ import annotations

from collections.abc import Callable
from importlib.resources import as_file, files
from typing import NamedTuple

import numpy as np
from scipy import special

from interloom.analytics.expression.negative_binomial import (
    MIN_DISPERSION,
    MIN_MEAN,
    cells_of,
    fit_dispersion,
    fit_glm,
)
from interloom.analytics.expression.smooth import local_quadratic, loess
from interloom.model.errors import InputError


class Prior(NamedTuple):
    """What all genes together say: the trend over mean counts, how far estimates lie from it, and true values."""

    trend: Callable[[np.ndarray], np.ndarray]
    kind: str
    observed_variance: float
    variance: float


class Dispersions(NamedTuple):
    own: np.ndarray
    trend: np.ndarray
    final: np.ndarray
    prior: Prior


def estimate_dispersions(
    counts: np.ndarray, factors: np.ndarray, design: np.ndarray, prior: Prior | None = None
) -> Dispersions:
    """Every gene must have reads. An estimate over two standard deviations above the trend is not shrunk."""
    samples, width = design.shape
    normalised = counts / factors
    level = normalised.mean(axis=1)
    linear = normalised @ np.linalg.pinv(design).T @ design.T
    floored = np.maximum(linear, 1)
    within = (((normalised - floored) ** 2 - floored) / floored**2).sum(axis=1) / (samples - width)
    overall = (normalised.var(axis=1, ddof=1) - np.mean(1 / factors.mean(axis=0)) * level) / level**2
    start = np.clip(np.minimum(within, overall), MIN_DISPERSION, max(10, samples))
    mean = linear * factors if len(cells_of(design)[0]) == width else fit_glm(counts, factors, design, start).mean
    mean = np.maximum(mean, MIN_MEAN)
    own = fit_dispersion(counts, mean, design, start)

    prior = prior or _fit_prior(level, own, samples - width)
    trend = prior.trend(level)
    shrunk = fit_dispersion(counts, mean, design, np.where(own > 0.1 * trend, own, trend), trend, prior.variance)
    outlying = np.log(own / trend) > 2 * np.sqrt(prior.observed_variance)
    return Dispersions(own, trend, np.where(outlying, own, shrunk), prior)


def _fit_prior(level: np.ndarray, own: np.ndarray, freedom: int) -> Prior:
    usable = own > 100 * MIN_DISPERSION
    if usable.sum() < 3:
        raise InputError(
            "Too few genes vary between replicates to estimate dispersions. "
            "Give the whole table of counts, and check that no sample is a copy of another."
        )
    level, own = level[usable], own[usable]
    trend = _hyperbola(level, own)
    kind = "parametric" if trend else "local"
    trend = trend or _local(level, own)
    residuals = np.log(own / trend(level))
    observed = (1.4826 * np.median(np.abs(residuals - np.median(residuals)))) ** 2
    variance = observed - special.polygamma(1, freedom / 2) if freedom > 3 else _matching_variance(residuals, freedom)
    return Prior(trend, kind, float(observed), max(float(variance), 0.25))


def _hyperbola(level: np.ndarray, own: np.ndarray) -> Callable[[np.ndarray], np.ndarray] | None:
    """a + b / mean by gamma regression, refitted without the genes far from it. None unless both are positive."""
    terms = np.column_stack([np.ones(len(level)), 1 / level])
    weights = np.array([0.1, 1.0])
    for _ in range(11):
        ratio, before = own / (terms @ weights), weights
        near = (ratio > 1e-4) & (ratio < 15)
        x, y, deviance = terms[near], own[near], np.inf
        if len(y) < 3:
            return None
        for _ in range(26):
            fitted = x @ weights
            previous, deviance = deviance, 2 * np.sum(y / fitted - 1 - np.log(y / fitted))
            if abs(deviance - previous) < 1e-8 * (deviance + 0.1):
                break
            step = np.linalg.lstsq(x / fitted[:, None], y / fitted)[0] - weights
            while (x @ (weights + step) <= 0).any():
                step /= 2
            weights = weights + step
        if (weights <= 0).any():
            return None
        if np.sum(np.log(weights / before) ** 2) < 1e-6:
            break
    else:
        return None
    return lambda mean: weights[0] + weights[1] / mean


def _local(level: np.ndarray, own: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    x = np.log(level)
    knots = np.linspace(x.min(), x.max(), 60)
    curve = local_quadratic(x, np.log(own), knots, 0.7, level)[0]
    return lambda mean: np.exp(np.interp(np.log(mean), knots, curve))


def _matching_variance(residuals: np.ndarray, freedom: int) -> float:
    """With few degrees of freedom, the v for which ln(χ²/df) + N(0, v) is nearest to the residuals' histogram.

    The histograms to compare with are tabulated by scripts/dispersion_null.R.
    """
    with as_file(files(__package__) / "dispersion_null.tsv.gz") as path:
        drawn = np.loadtxt(path).reshape(3, 200, 40)[freedom - 1]
    expected = drawn / drawn.sum(axis=1, keepdims=True)
    observed = np.histogram(residuals, 40, (-10, 10))[0]
    observed = observed / observed.sum()
    least = np.minimum(observed[observed > 0].min(), np.where(drawn > 0, expected, 1).min(axis=1, keepdims=True))
    divergence = (observed * np.log((observed + least) / (expected + least))).sum(axis=1)
    fine = np.linspace(0, 8, 1000)
    return float(fine[loess(np.linspace(0, 8, 200), divergence, fine, 0.2).argmin()])
