"""Local regression."""

import numpy as np


def local_quadratic(
    x: np.ndarray, y: np.ndarray, at: np.ndarray, span: float, weights: np.ndarray | float = 1.0
) -> np.ndarray:
    """At each point, a parabola through the nearest ``span`` of the data, with tricube weights."""
    near = max(int(span * len(x)), min(len(x), 4)) - 1
    fitted = np.empty(len(at))
    for place, point in enumerate(at):
        offset = (x - point) / (np.partition(np.abs(x - point), near)[near] or 1)
        powers = np.vander(offset, 3, increasing=True)
        weighted = powers.T * (weights * np.maximum(1 - np.abs(offset) ** 3, 0) ** 3)
        fitted[place] = np.linalg.lstsq(weighted @ powers, weighted @ y)[0][0]
    return fitted


def lowess(x: np.ndarray, y: np.ndarray, span: float) -> tuple[np.ndarray, np.ndarray]:
    """Cleveland's robust local lines with R's defaults: the sorted ``x`` and the curve there."""
    from statsmodels.nonparametric.smoothers_lowess import lowess

    with np.errstate(invalid="ignore", divide="ignore"):
        curve = lowess(y, x, frac=span, it=3, delta=0.01 * np.ptp(x))
    return curve[:, 0], curve[:, 1]
