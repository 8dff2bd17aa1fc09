"""Levenberg–Marquardt for the impulse model, whose parameters are h₀, h₁, h₂, t₁, t₂, β₁ and β₂."""

import numpy as np

from interloom.analytics.compiled import kernel

SIZE = 7
_STEPS, _TOLERANCE = 150, 1e-9


@kernel
def fit_from(x: np.ndarray, means: np.ndarray, weights: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """For each curve, the best parameters reached from any of its ``starts``.

    A curve is its ``means`` at the distinct times ``x``, weighted by their numbers of replicates: that has the same
    minimum as all the observations, at a fraction of the cost.
    """
    best = starts[:, 0].copy()
    work = np.empty((2 * SIZE + 8, SIZE))
    for curve in range(len(means)):
        y, w = means[curve], weights[curve]
        tie = 1e-11 * (w * (y - (w * y).sum() / w.sum()) ** 2).sum()
        lowest, calmest = np.inf, np.inf
        for start in starts[curve]:
            # A bold first step and a timid one often end in different valleys.
            for damping in (1e-7, 1e-4, 1e-2, 1.0):
                point = start.copy()
                rss = _minimise(x, y, w, point, damping, _STEPS, work)
                if rss <= lowest + tie:
                    # Few times let many curves through every mean. Of those, take the one that swings least.
                    swing = _swing(x, point)
                    if rss < lowest - tie or swing < calmest:
                        lowest, calmest, best[curve] = min(rss, lowest), swing, point
        # The best valley may be long and nearly level.
        for _ in range(3):
            _minimise(x, y, w, best[curve], 1e-3, 4 * _STEPS, work)
    return best


@kernel
def _swing(x: np.ndarray, p: np.ndarray) -> float:
    """How far the curve travels up and down, seen at twelve points between each two times."""
    total, before = 0.0, 0.0
    for i in range(len(x) - 1):
        for step in range(13):
            at = x[i] + (x[i + 1] - x[i]) * step / 12
            rise, fall = _sigmoids(p, at)
            value = _level(p, rise, fall)
            total, before = total + (abs(value - before) if step else 0.0), value
    return total


@kernel(inline=True)
def _sigmoids(p: np.ndarray, at: float) -> tuple[float, float]:
    rise, fall = min(max(p[5] * (p[3] - at), -100.0), 100.0), min(max(p[6] * (at - p[4]), -100.0), 100.0)
    return 1 / (1 + np.exp(rise)), 1 / (1 + np.exp(fall))


@kernel(inline=True)
def _level(p: np.ndarray, rise: float, fall: float) -> float:
    return (p[0] + (p[1] - p[0]) * rise) * (p[2] + (p[1] - p[2]) * fall) / p[1]


@kernel
def _minimise(
    x: np.ndarray, y: np.ndarray, w: np.ndarray, point: np.ndarray, damping: float, steps: int, work: np.ndarray
) -> float:
    normal, factor = work[:SIZE], work[SIZE : 2 * SIZE]
    gradient, scale, step, trial, row = work[-1], work[-2], work[-3], work[-4], work[-5]
    rise, fall = np.empty(len(x)), np.empty(len(x))
    scale[:] = 1e-30
    rss, growth, moved = _evaluate(x, y, w, point, rise, fall), 2.0, True
    for _ in range(steps):
        if moved:
            _linearise(x, y, w, point, rise, fall, normal, gradient, row)
            for a in range(SIZE):
                scale[a] = max(scale[a], normal[a, a])
        _solve(normal, scale, damping, gradient, factor, step)
        expected = 0.0
        for a in range(SIZE):
            trial[a] = point[a] + step[a]
            expected += step[a] * (gradient[a] + damping * scale[a] * step[a])
        gain = rss - _evaluate(x, y, w, trial, rise, fall)
        moved = gain > 0
        if moved:
            # Nielsen's rule: trust the linear model more, the better it foretold the gain.
            damping = max(damping * max(1 / 3, 1 - (2 * gain / expected - 1) ** 3), 1e-15)
            rss, growth = rss - gain, 2.0
            for a in range(SIZE):
                point[a] = trial[a]
        else:
            damping, growth = damping * growth, 2 * growth
        if (moved and gain < _TOLERANCE * rss and damping < 1e-3) or damping > 1e12 or rss < 1e-26:
            break
    return rss


@kernel(inline=True)
def _evaluate(x: np.ndarray, y: np.ndarray, w: np.ndarray, p: np.ndarray, rise: np.ndarray, fall: np.ndarray) -> float:
    rss = 0.0
    for i in range(len(x)):
        rise[i], fall[i] = _sigmoids(p, x[i])
        rss += w[i] * (y[i] - _level(p, rise[i], fall[i])) ** 2
    return rss


@kernel(inline=True, reorder=True)
def _linearise(
    x: np.ndarray,
    y: np.ndarray,
    w: np.ndarray,
    p: np.ndarray,
    rise: np.ndarray,
    fall: np.ndarray,
    normal: np.ndarray,
    gradient: np.ndarray,
    row: np.ndarray,
) -> None:
    normal[:] = 0.0
    gradient[:] = 0.0
    for i in range(len(x)):
        first, second = (p[0] + (p[1] - p[0]) * rise[i]) / p[1], (p[2] + (p[1] - p[2]) * fall[i]) / p[1]
        up = second * (p[1] - p[0]) * rise[i] * (1 - rise[i])
        down = first * (p[1] - p[2]) * fall[i] * (1 - fall[i])
        row[0], row[2] = second * (1 - rise[i]), first * (1 - fall[i])
        row[1] = second * rise[i] + first * fall[i] - first * second
        row[3], row[4] = -up * p[5], down * p[6]
        row[5], row[6] = up * (x[i] - p[3]), -down * (x[i] - p[4])
        residual = y[i] - first * second * p[1]
        for a in range(SIZE):
            weighted = w[i] * row[a]
            gradient[a] += weighted * residual
            for b in range(a + 1):
                normal[a, b] += weighted * row[b]


@kernel(inline=True)
def _solve(
    normal: np.ndarray, scale: np.ndarray, damping: float, gradient: np.ndarray, factor: np.ndarray, step: np.ndarray
) -> None:
    """Cholesky, with reciprocals on the diagonal. A matrix that is not positive gives NaN, and so a refused step."""
    for a in range(SIZE):
        pivot, rest = normal[a, a] + damping * scale[a], gradient[a]
        for b in range(a):
            value = normal[a, b]
            for c in range(b):
                value -= factor[a, c] * factor[b, c]
            factor[a, b] = value * factor[b, b]
            pivot -= factor[a, b] ** 2
            rest -= factor[a, b] * step[b]
        factor[a, a] = 1 / np.sqrt(pivot)
        step[a] = rest * factor[a, a]
    for a in range(SIZE - 1, -1, -1):
        for b in range(a + 1, SIZE):
            step[a] -= factor[b, a] * step[b]
        step[a] *= factor[a, a]
