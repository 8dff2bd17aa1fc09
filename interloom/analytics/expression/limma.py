"""Linear models with moderated variances (Smyth 2004), and voom's weights for counts (Law et al. 2014).

The ordinary fit is done here for all genes at once. Blocks, robust fits, trends and quality weights are pylimma's.
"""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from interloom.analytics.expression.smooth import lowess
from interloom.analytics.nulls import benjamini_hochberg
from interloom.analytics.parallel import map_chunks
from interloom.model.errors import InputError
from interloom.model.progress import progress


@dataclass(frozen=True, eq=False)
class LimmaOptions:
    weights: np.ndarray | None = None
    """Of each value."""
    block: np.ndarray | None = None
    """A label for each sample; those that share one are correlated."""
    quality_weights: bool = False
    trend: bool = False
    robust: bool = False
    robust_fit: bool = False


class LinearFit(NamedTuple):
    """``scale`` is the first coefficient's standard error at unit variance; NaN if too many values are missing."""

    beta: np.ndarray
    scale: np.ndarray
    variance: np.ndarray
    freedom: np.ndarray


class Moderated(NamedTuple):
    table: pd.DataFrame
    """``log2fc``, ``stat``, ``pvalue``, ``padj``, ``mean``, ``se``, and the SDs ``own``, ``trend``, ``final``."""
    values: np.ndarray
    prior_freedom: float
    correlation: float | None
    sample_weights: np.ndarray | None


def least_squares(values: np.ndarray, design: np.ndarray, weights: np.ndarray | None = None) -> LinearFit:
    """Weighted fits of all genes, each without its missing values."""
    samples, width = design.shape
    basis, triangle = np.linalg.qr(design)  # In this basis the normal equations lose no accuracy.
    back = np.linalg.inv(triangle)
    pairs = (basis[:, :, None] * basis[:, None, :]).reshape(samples, -1)

    def work(part: slice) -> LinearFit:
        y = np.nan_to_num(values[part])
        w = ~np.isnan(values[part]) * (1.0 if weights is None else weights[part])
        rank, estimable = np.full(len(y), width), np.ones(len(y), dtype=bool)
        if (w == 1).all():
            coefficients, spread = y @ basis, np.full(len(y), back[0] @ back[0])
        else:
            information, gaps = (w @ pairs).reshape(-1, width, width), (w == 0).any(axis=1)
            inverse = np.empty_like(information)
            inverse[~gaps] = np.linalg.inv(information[~gaps])
            inverse[gaps] = np.linalg.pinv(information[gaps], 1e-10, hermitian=True)
            seen = inverse[gaps] @ information[gaps]
            rank[gaps] = np.rint(np.trace(seen, axis1=1, axis2=2))
            estimable[gaps] = np.abs(seen @ back[0] - back[0]).max(axis=1) < 1e-6 * np.abs(back[0]).max()
            coefficients, spread = np.einsum("gij,gj->gi", inverse, (w * y) @ basis), inverse @ back[0] @ back[0]
        freedom = np.count_nonzero(w, axis=1) - rank
        variance = (w * (y - coefficients @ basis.T) ** 2).sum(axis=1) / np.where(freedom > 0, freedom, np.nan)
        return LinearFit(coefficients @ back.T, np.sqrt(np.where(estimable, spread, np.nan)), variance, freedom)

    parts = map_chunks(work, len(values), max(1, 500_000 // (samples + width**2)))
    return LinearFit(*map(np.concatenate, zip(*parts, strict=True)))


def variance_prior(variance: np.ndarray, freedom: np.ndarray) -> tuple[float, float]:
    """The s₀² and f₀ of the scaled F distribution whose logarithm has the mean and variance of the genes'."""
    half, variance = freedom[freedom > 0] / 2, variance[freedom > 0]
    variance = np.maximum(variance, 1e-5 * (np.median(variance) or 1))
    logs = np.log(variance) - special.digamma(half) + np.log(half)
    excess = logs.var(ddof=1) - special.polygamma(1, half).mean()
    if excess <= 0:
        return float(variance.mean()), np.inf
    prior_half = 0.5 + 1 / excess
    for _ in range(50):  # Newton's method on 1 / trigamma, which is nearly straight.
        trigamma = special.polygamma(1, prior_half)
        prior_half += trigamma * (1 - trigamma / excess) / special.polygamma(2, prior_half)
    return float(np.exp(logs.mean() + special.digamma(prior_half)) / prior_half), float(2 * prior_half)


def limma(values: np.ndarray, design: np.ndarray, options: LimmaOptions) -> Moderated:
    """Test the design's first coefficient in log2 values."""
    weights, quality = options.weights, None
    if options.quality_weights:
        quality = _library("array_weights", values, design, weights=weights)
        weights = quality * (np.ones(values.shape) if weights is None else weights)
    return _moderate(values, design, weights, _correlation(values, design, weights, options), quality, options)


def voom(counts: np.ndarray, libraries: np.ndarray, design: np.ndarray, options: LimmaOptions) -> Moderated:
    """The same for log2 counts per million, each weighted by the precision that its fitted count predicts.

    Quality weights and the correlation depend on those weights and change them, so they are estimated twice.
    """
    per_million = np.log2((libraries + 1) / 1e6)
    values = np.log2(counts + 0.5) - per_million
    quality, correlation, read = None, None, counts.any(axis=1)
    for _ in range(2 if options.quality_weights or options.block is not None else 1):
        fit = _fit(
            values, design, None if quality is None else np.tile(quality, (len(values), 1)), options.block, correlation
        )
        curve = lowess(values[read].mean(axis=1) + per_million.mean(), fit.variance[read] ** 0.25, 0.5)
        weights = np.interp(fit.beta @ design.T + per_million, *curve) ** -4.0
        if options.quality_weights:
            quality = _library("array_weights", values, design, weights=weights)
            weights = weights * quality
        correlation = _correlation(values, design, weights, options)
    return _moderate(values, design, weights, correlation, quality, options)


def _library(function: str, *arguments: Any, **options: Any) -> Any:
    import pylimma

    with progress(f"limma: {function.replace('_', ' ')}"), warnings.catch_warnings(action="ignore"):
        return getattr(pylimma, function)(*arguments, **options)


def _correlation(
    values: np.ndarray, design: np.ndarray, weights: np.ndarray | None, options: LimmaOptions
) -> float | None:
    if options.block is None:
        return None
    members = options.block[:, None] == np.unique(options.block)
    if members.shape[1] in (1, len(design)) or np.linalg.matrix_rank(np.hstack([design, members])) == design.shape[1]:
        raise InputError("--block needs groups of several samples that the design does not already have as a term.")
    found = _library("duplicate_correlation", values, design, block=options.block, weights=weights)
    if not np.isfinite(correlation := float(found["consensus_correlation"])):
        raise InputError("There are too few samples to estimate the correlation within --block. Put it in --design.")
    return correlation


def _fit(
    values: np.ndarray,
    design: np.ndarray,
    weights: np.ndarray | None,
    block: np.ndarray | None,
    correlation: float | None,
    robust: bool = False,
) -> LinearFit:
    fit = least_squares(values, design, weights)
    if correlation is None and not robust:
        return fit
    known = ~np.isnan(values) & (True if weights is None else weights > 0)
    rows = (known.sum(axis=1) - fit.freedom == design.shape[1]) & (fit.freedom > 0)  # The others keep the plain fit.
    how = {"method": "robust"} if robust else {"block": block, "correlation": correlation}
    found = _library("lm_fit", values[rows], design, weights=None if weights is None else weights[rows], **how)
    fit.beta[rows], fit.scale[rows] = found["coefficients"], found["stdev_unscaled"][:, 0]
    fit.variance[rows] = found["sigma"] ** 2
    return fit


def _moderate(
    values: np.ndarray,
    design: np.ndarray,
    weights: np.ndarray | None,
    correlation: float | None,
    quality: np.ndarray | None,
    options: LimmaOptions,
) -> Moderated:
    beta, scale, variance, freedom = _fit(values, design, weights, options.block, correlation, options.robust_fit)
    if np.count_nonzero(variance > 1e-20) < 3:
        raise InputError("Too few genes vary between replicates. Check that no sample is a copy of another.")
    mean = np.nanmean(values, axis=1)
    if options.trend or options.robust:
        covariate = mean if options.trend else None
        found = _library("squeeze_var", variance, freedom, covariate, robust=options.robust, legacy=True)
        prior, prior_freedom = found["var_prior"], found["df_prior"]
    else:
        prior, prior_freedom = variance_prior(variance, freedom)
    own_share = freedom / (freedom + prior_freedom)
    final = np.sqrt(own_share * np.nan_to_num(variance) + (1 - own_share) * prior)
    error = scale * final
    change = np.where(np.isnan(scale), np.nan, beta[:, 0])
    pvalue = 2 * special.stdtr(np.minimum(freedom + prior_freedom, freedom.sum()), -np.abs(change / error))
    table = pd.DataFrame(
        {"log2fc": change, "stat": change / error, "pvalue": pvalue, "padj": benjamini_hochberg(pvalue)}
    )
    table = table.assign(mean=mean, se=error, own=np.sqrt(variance), trend=np.sqrt(prior), final=final)
    return Moderated(table, values, float(np.median(prior_freedom)), correlation, quality)
