"""The DESeq2 method (Love, Huber and Anders 2014), on arrays of counts and design matrices."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from interloom.analytics.expression import outliers
from interloom.analytics.expression.dispersion import Dispersions, estimate_dispersions
from interloom.analytics.expression.filtering import filtered_padj
from interloom.analytics.expression.negative_binomial import Fit, fit_glm
from interloom.analytics.expression.normalise import count_factors
from interloom.model.errors import InputError


@dataclass(frozen=True, eq=False)
class CountModel:
    """A fitted study. All but ``sizes`` and ``seen`` have a row for each gene that ``seen`` marks as having reads."""

    design: np.ndarray
    sizes: np.ndarray
    seen: np.ndarray
    counts: np.ndarray
    """With outliers replaced, in the genes that ``refitted`` marks."""
    factors: np.ndarray
    dispersions: Dispersions
    fit: Fit
    refitted: np.ndarray
    untestable: np.ndarray

    @property
    def level(self) -> np.ndarray:
        return (self.counts / self.factors).mean(axis=1)

    def spread(self, values: np.ndarray, fill: float = np.nan) -> np.ndarray:
        """Values of the genes with reads, as rows for all genes."""
        whole = np.full((len(self.seen), *values.shape[1:]), fill, dtype=float)
        whole[self.seen] = values
        return whole


def fit_counts(
    counts: np.ndarray, design: np.ndarray, contrast: np.ndarray | None = None, lengths: np.ndarray | None = None
) -> CountModel:
    """Size factors, dispersions and coefficients. ``design`` has full rank; fractional counts are rounded."""
    counts, design = np.ascontiguousarray(np.rint(counts), dtype=float), np.asarray(design, dtype=float)
    if len(design) <= design.shape[1]:
        raise InputError(f"{len(design)} samples leave no replicates for a model of {design.shape[1]} coefficients.")
    if not len(counts) or not (counts >= 0).all() or not counts.any(axis=0).all():
        raise InputError("Counts cannot be missing or negative, and every sample needs reads.")
    seen = counts.sum(axis=1) > 0
    counts = counts[seen]
    sizes, factors = count_factors(counts, None if lengths is None else lengths[seen])
    dispersions = estimate_dispersions(counts, factors, design)
    fit = fit_glm(counts, factors, design, dispersions.final, contrast)

    ratio = outliers.cooks_ratio(counts, factors, design, fit)
    untestable = outliers.untestable(counts, design, ratio)
    outlying = (ratio > 1) & (outliers.replicates(design) >= outliers.TO_REPLACE)
    refitted = np.asarray(outlying.any(axis=1))
    counts[refitted] = outliers.replaced(counts[refitted], factors[refitted], outlying[refitted])
    if (again := refitted & counts.any(axis=1)).any():
        redone = estimate_dispersions(counts[again], factors[again], design, dispersions.prior)
        refit = fit_glm(counts[again], factors[again], design, redone.final, contrast)
        for whole, part in zip((*dispersions[:3], *fit), (*redone[:3], *refit), strict=True):
            whole[again] = part
    # A gene whose only reads were outliers now has none.
    keep = counts.sum(axis=1) > 0
    seen[seen] = keep
    own, trend, final, prior = dispersions
    dispersions = Dispersions(own[keep], trend[keep], final[keep], prior)
    fit = Fit(*(values[keep] for values in fit))
    return CountModel(
        design, sizes, seen, counts[keep], factors[keep], dispersions, fit, refitted[keep], untestable[keep]
    )


def deviance_test(model: CountModel, reduced: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Twice the log likelihood that a nested design loses at the same dispersions, and its χ² p-value."""
    reduced = np.asarray(reduced, dtype=float)
    dispersion = model.dispersions.final
    if reduced.shape[1] == 1 and np.ptp(reduced) == 0:  # As in DESeq2, a lone intercept is the mean normalised count.
        y, mean, size = model.counts, model.level[:, None] * model.factors, 1 / dispersion[:, None]
        terms = special.xlogy(y, mean / (size + mean)) - size * np.log1p(mean / size)
        likelihood = (terms - special.betaln(y + 1, size) - np.log(y + size)).sum(axis=1)
    else:
        likelihood = fit_glm(model.counts, model.factors, reduced, dispersion).likelihood
    stat = np.maximum(2 * (model.fit.likelihood - likelihood), 0)
    return stat, special.chdtrc(model.design.shape[1] - reduced.shape[1], stat)


def results(model: CountModel, stat: np.ndarray, pvalue: np.ndarray, alpha: float) -> pd.DataFrame:
    """A row for every gene. ``pvalue`` is missing without reads or with an outlier, ``padj`` also with few reads."""
    level, pvalue = model.spread(model.level, 0), model.spread(np.where(model.untestable, np.nan, pvalue))
    padj, _ = filtered_padj(pvalue, level, alpha)
    return pd.DataFrame({"stat": model.spread(stat), "pvalue": pvalue, "padj": padj, "mean": level})


def likelihood_ratio(
    counts: np.ndarray, full: np.ndarray, reduced: np.ndarray, lengths: np.ndarray | None = None, alpha: float = 0.1
) -> tuple[pd.DataFrame, np.ndarray]:
    """``DESeq(test="LRT")`` for two nested design matrices of full rank, a row a sample.

    Returns ``stat``, ``pvalue``, ``padj``, ``mean`` and ``dispersion`` for each row of ``counts``, and the full
    model's coefficients, which give log2 normalised counts.
    """
    model = fit_counts(counts, full, lengths=lengths)
    table = results(model, *deviance_test(model, reduced), alpha)
    return table.assign(dispersion=model.spread(model.dispersions.final)), model.spread(model.fit.beta / math.log(2))
