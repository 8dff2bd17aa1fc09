"""Local regression."""

import numpy as np


def local_quadratic(
    x: np.ndarray, y: np.ndarray, at: np.ndarray, span: float, weights: np.ndarray | float = 1.0
) -> np.ndarray:
    """The values and slopes of parabolas through the ``span`` of the data nearest each point, with tricube weights."""
    near = max(int(span * len(x)), min(len(x), 4)) - 1
    fitted = np.empty((2, len(at)))
    for place, point in enumerate(at):
        radius = np.partition(np.abs(x - point), near)[near] or 1
        offset = (x - point) / radius
        powers = np.vander(offset, 3, increasing=True)
        weighted = powers.T * (weights * np.maximum(1 - np.abs(offset) ** 3, 0) ** 3)
        fitted[:, place] = np.linalg.lstsq(weighted @ powers, weighted @ y)[0][:2] / [1, radius]
    return fitted


def loess(x: np.ndarray, y: np.ndarray, at: np.ndarray, span: float) -> np.ndarray:
    """Parabolas at the medians that cut a sorted ``x`` into cells, joined by cubics (Cleveland, Grosse 1991)."""

    def medians(low: int, high: int) -> list[int]:
        middle = (low + high) // 2
        return (
            [] if high - low < int(0.2 * span * len(x)) else [*medians(low, middle), middle, *medians(middle + 1, high)]
        )

    margin = 0.005 * np.ptp(x)
    knots = np.array([x[0] - margin, *x[medians(0, len(x) - 1)], x[-1] + margin])
    value, slope = local_quadratic(x, y, knots, span)
    left = np.searchsorted(knots, at) - 1
    width = np.diff(knots)[left]
    t = (at - knots[left]) / width
    bend = width * t * (1 - t) * ((1 - t) * slope[left] - t * slope[left + 1])
    return value[left] + np.diff(value)[left] * t * t * (3 - 2 * t) + bend


def lowess(x: np.ndarray, y: np.ndarray, span: float) -> tuple[np.ndarray, np.ndarray]:
    """Cleveland's robust local lines with R's defaults: the sorted ``x`` and the curve there."""
    from statsmodels.nonparametric.smoothers_lowess import lowess

    with np.errstate(invalid="ignore", divide="ignore"):
        curve = lowess(y, x, frac=span, it=3, delta=0.01 * np.ptp(x))
    return curve[:, 0], curve[:, 1]
