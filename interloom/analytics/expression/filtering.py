"""Independent filtering: genes with too few reads to reach significance do not count as tests."""

import numpy as np

from interloom.analytics.expression.smooth import lowess
from interloom.analytics.nulls import benjamini_hochberg


def filtered_padj(pvalues: np.ndarray, level: np.ndarray, alpha: float) -> tuple[np.ndarray, float]:
    """Adjusted p-values, NaN under a cut-off of the mean count, and that cut-off (Bourgon et al. 2010).

    It is the lowest of 50 quantiles whose discoveries at ``alpha`` come within the noise of the most.
    """
    silent = np.mean(level == 0)
    shares = np.linspace(silent, 0.95 if silent < 0.95 else 1, 50)
    cutoffs = np.quantile(level, shares)
    order = np.argsort(pvalues)[: np.count_nonzero(~np.isnan(pvalues))]
    rising, levels = pvalues[order], level[order]
    found = np.array([np.sum(benjamini_hochberg(rising[levels >= cutoff]) < alpha) for cutoff in cutoffs], float)
    choice = 0
    if found.max() > 10:
        curve = lowess(shares, found, 0.2)[1]
        choice = int(np.argmax(found > curve.max() - np.sqrt(np.mean((found - curve)[found > 0] ** 2))))
    return benjamini_hochberg(np.where(level >= cutoffs[choice], pvalues, np.nan)), float(cutoffs[choice])
