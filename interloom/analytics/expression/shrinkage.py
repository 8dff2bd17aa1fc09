"""Fold changes shrunk by a zero-centred normal prior, whose width the largest ordinary estimates set."""

import math
from itertools import combinations

import numpy as np
from scipy import special

from interloom.analytics.expression.deseq2 import CountModel
from interloom.analytics.expression.design import Design, contrast_first
from interloom.analytics.expression.negative_binomial import WIDE, fit_glm


def shrunken(model: CountModel, design: Design) -> tuple[np.ndarray, np.ndarray]:
    """The contrast and its standard error, in natural logarithms.

    Every level has a coefficient and a factor's levels share a prior, so no level is favoured as the reference.
    With interactions or overlapping terms, only the contrast itself has a prior.
    """
    weights = 1 / (1 / model.level + model.dispersions.trend)
    beta = np.zeros((len(weights), len(design.owners)))
    beta[:, design.kept] = model.fit.beta
    terms = [np.flatnonzero([owner == term for owner in design.owners]) for term in dict.fromkeys(design.owners[1:])]
    if max(map(len, design.owners)) > 1 or len(design.kept) < 1 + sum(max(len(term) - 1, 1) for term in terms):
        matrix, contrast = contrast_first(design), np.eye(len(design.kept))[0]
        precision = np.where(contrast, 1 / _variance(model.fit.beta @ design.contrast, weights), WIDE)
    else:
        matrix, contrast, precision = design.expanded, design.expanded_contrast, np.full(len(design.owners), WIDE)
        for term in terms:
            effects = (beta[:, a] - beta[:, b] for a, b in combinations(term, 2)) if len(term) > 1 else beta[:, term].T
            precision[term] = 1 / np.mean([_variance(effect, weights) for effect in effects])
    fit = fit_glm(model.counts, model.factors, matrix, model.dispersions.final, contrast, precision)
    return fit.beta @ contrast, fit.error


def _variance(effects: np.ndarray, weights: np.ndarray) -> float:
    """Of the normal distribution whose 95% quantile of sizes is that of the effects, weighted by their precision."""
    finite = np.abs(effects) < 10 * math.log(2)
    if not finite.any():
        return 1 / WIDE
    sizes, weights = np.abs(effects[finite]), weights[finite]
    order = np.argsort(sizes)
    reached = np.cumsum(weights[order]) / weights.mean()
    rank, between = divmod(1 + 0.95 * (len(sizes) - 1), 1)
    low, high = sizes[order[np.minimum(np.searchsorted(reached, [rank, rank + 1]), len(sizes) - 1)]]
    return max(float((low + between * (high - low)) / special.ndtri(0.975)) ** 2, 1e-12)
