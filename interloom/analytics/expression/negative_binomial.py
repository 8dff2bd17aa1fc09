"""Per-gene fits of the negative-binomial model with a log link: variance μ + αμ², μ = factor · exp(xβ).

Samples with the same row of the design form a cell, and X'WX is summed over cells, not samples. Likelihood and
gradient share their two logarithms a sample, through Stirling's series.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from interloom.analytics.compiled import kernel
from interloom.analytics.parallel import map_chunks

MIN_MEAN = 0.5
"""Fitted counts are held above this, which keeps a fold change finite when one group has no reads."""
MIN_DISPERSION = 1e-8
WIDE = 1e-6 / math.log(2) ** 2
"""The precision of a prior that says nothing: a variance of 10⁶ on the log2 scale."""
_STEPS = 100


class Fit(NamedTuple):
    """Coefficients in natural logarithms. ``error`` is the standard error of the contrast that was asked for."""

    beta: np.ndarray
    error: np.ndarray
    mean: np.ndarray
    leverage: np.ndarray
    likelihood: np.ndarray


def cells_of(design: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows of a design, and each sample's among them."""
    rows, cell = np.unique(np.asarray(design, dtype=float), axis=0, return_inverse=True)
    return np.ascontiguousarray(rows), cell.ravel()


def fit_glm(
    counts: np.ndarray,
    factors: np.ndarray,
    design: np.ndarray,
    dispersion: np.ndarray,
    contrast: np.ndarray | None = None,
    precision: np.ndarray | None = None,
) -> Fit:
    """Reweighted least squares, with a zero-centred normal prior of the given ``precision`` on each coefficient."""
    (genes, samples), width = counts.shape, design.shape[1]
    rows, cell = cells_of(design)
    contrast = np.zeros(width) if contrast is None else np.array(contrast, dtype=float)
    ridge = np.full(width, WIDE) if precision is None else precision
    if np.linalg.matrix_rank(design) == width:
        beta = np.log(counts / factors + 0.1) @ np.linalg.pinv(design).T
    else:  # A column for every level, after the intercept.
        beta = np.zeros((genes, width))
        beta[:, 0] = np.log((counts / factors).mean(axis=1))
    fit = Fit(beta, np.empty(genes), np.empty((genes, samples)), np.empty((genes, samples)), np.empty(genes))

    def work(part: slice) -> None:
        _fit_genes(counts[part], factors[part], dispersion[part], rows, cell, contrast, ridge, *(a[part] for a in fit))

    list(map_chunks(work, genes, _chunk(design), "Fitting genes"))
    return fit


def fit_dispersion(
    counts: np.ndarray,
    mean: np.ndarray,
    design: np.ndarray,
    start: np.ndarray,
    trend: np.ndarray | None = None,
    variance: float = math.inf,
) -> np.ndarray:
    """The dispersions of highest Cox–Reid adjusted likelihood, times a log-normal prior if a ``trend`` centres one."""
    rows, cell = cells_of(design)
    centre = np.log(start if trend is None else trend)

    def work(part: slice) -> np.ndarray:
        return _dispersions(counts[part], mean[part], rows, cell, np.log(start[part]), centre[part], 1 / variance)

    found = np.concatenate([np.empty(0), *map_chunks(work, len(counts), _chunk(design), "Estimating dispersions")])
    return np.clip(np.exp(found), MIN_DISPERSION, max(10, len(design)))


def _chunk(design: np.ndarray) -> int:
    return max(8, 40_000 // (len(design) + design.shape[1] ** 3 // 50))


@kernel
def _information(rows: np.ndarray, weight: np.ndarray, ridge: np.ndarray, lower: np.ndarray) -> float:
    """Put the Cholesky factor of X'WX + ridge into ``lower``, its diagonal inverted. Returns ½ ln det."""
    width = rows.shape[1]
    for i in range(width):
        for j in range(i):
            lower[i, j] = 0.0
        lower[i, i] = ridge[i]
    for c in range(len(rows)):
        for i in range(width):
            if rows[c, i] != 0:
                for j in range(i + 1):
                    lower[i, j] += weight[c] * rows[c, i] * rows[c, j]
    logarithm, product = 0.0, 1.0
    for i in range(width):
        for j in range(i + 1):
            rest = lower[i, j]
            for k in range(j):
                rest -= lower[i, k] * lower[j, k]
            lower[i, j] = rest * lower[j, j] if j < i else 1 / np.sqrt(rest)
        product *= lower[i, i]
        if not 1e-100 < product < 1e100:
            logarithm, product = logarithm - np.log(product), 1.0
    return logarithm - np.log(product)


@kernel(inline=True)
def _forward(lower: np.ndarray, vector: np.ndarray, out: np.ndarray) -> float:
    """``out`` = L⁻¹v. Returns its squared length, v'(LL')⁻¹v."""
    total = 0.0
    for i in range(len(vector)):
        rest = vector[i]
        for k in range(i):
            rest -= lower[i, k] * out[k]
        out[i] = rest * lower[i, i]
        total += out[i] * out[i]
    return total


@kernel
def _solve(lower: np.ndarray, vector: np.ndarray, out: np.ndarray) -> None:
    _forward(lower, vector, out)
    for i in range(len(vector) - 1, -1, -1):
        for k in range(i + 1, len(vector)):
            out[i] -= lower[k, i] * out[k]
        out[i] *= lower[i, i]


@kernel(inline=True)
def _gammas(z: float) -> tuple[float, float]:
    """ln Γ(z), less a constant, and its derivative."""
    product, slope = 1.0, 0.0
    while z < 10:
        product, slope, z = product * z, slope * z + product, z + 1
    log, t = np.log(z), 1 / z
    u = t * t
    value = (z - 0.5) * log - z + t * (1 / 12 - u * (1 / 360 - u * (1 / 1260 - u * (1 / 1680 - u / 1188))))
    digamma = log - 0.5 * t - u * (1 / 12 - u * (1 / 120 - u * (1 / 252 - u * (1 / 240 - u / 132))))
    if slope:
        return value - np.log(product), digamma - slope / product
    return value, digamma


@kernel
def _posterior(
    at: float,
    counts: np.ndarray,
    mean: np.ndarray,
    rows: np.ndarray,
    cell: np.ndarray,
    centre: float,
    precision: float,
    floor: float,
    room: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray],
) -> tuple[float, float]:
    """The objective at a log dispersion, and its slope there unless the value is under ``floor``."""
    weight, change, no_ridge, spare, lower = room
    alpha = np.exp(at)
    size = 1 / alpha
    gamma, digamma = _gammas(size)
    for c in range(len(rows)):
        weight[c] = change[c] = 0.0
    value = slope = 0.0
    for j in range(len(counts)):
        y, spread = counts[j], 1 + alpha * mean[j]
        log, w = np.log(spread), mean[j] / spread
        weight[cell[j]] += w
        change[cell[j]] += w * w
        value += y * at - (y + size) * log
        slope += size * log + y / spread - w
        if y > 0:
            upper, upper_slope = _gammas(y + size)
            value += upper - gamma
            slope -= size * (upper_slope - digamma)
    value -= _information(rows, weight, no_ridge, lower) + 0.5 * precision * (at - centre) ** 2
    if value >= floor:
        for c in range(len(rows)):
            slope += 0.5 * alpha * change[c] * _forward(lower, rows[c], spare)
    return value, slope - precision * (at - centre)


@kernel
def _dispersions(
    counts: np.ndarray,
    means: np.ndarray,
    rows: np.ndarray,
    cell: np.ndarray,
    starts: np.ndarray,
    centres: np.ndarray,
    precision: float,
) -> np.ndarray:
    # A backtracking ascent with DESeq2's step and tolerance. A search for the global maximum would lift genes off
    # the flat floor at 1e-8 and into the fit of the trend, and so move every result away from DESeq2's.
    cells, width = rows.shape
    room = (np.empty(cells), np.empty(cells), np.zeros(width), np.empty(width), np.empty((width, width)))
    found = np.empty(len(counts))
    for gene in range(len(counts)):
        y, mean, centre, at = counts[gene], means[gene], centres[gene], starts[gene]
        value, slope = _posterior(at, y, mean, rows, cell, centre, precision, -np.inf, room)
        first, step, moves, tries = value, 1.0, 0, 0
        while tries < _STEPS:
            tries += 1
            if not -30 <= at + step * slope <= 10:
                step = ((10 if slope > 0 else -30) - at) / slope
            enough = value + 1e-4 * step * slope * slope
            there, onward = _posterior(at + step * slope, y, mean, rows, cell, centre, precision, enough, room)
            if not there >= enough:
                step /= 2
                continue
            at, gain, moves = at + step * slope, there - value, moves + 1
            if gain >= 1e-6 and at < math.log(MIN_DISPERSION / 10):
                break
            value, slope = there, onward
            if gain < 1e-6:
                break
            step = min(1.1 * step, 1.0) / (1 if moves % 5 else 2)
        unsettled = tries == _STEPS
        if precision == 0:
            if value < first + abs(first) / 1e6:
                at = starts[gene]
            unsettled = (unsettled or tries == 1) and at > math.log(10 * MIN_DISPERSION)
        if unsettled:  # A coarse grid, then a fine one around its best point.
            low, high = math.log(MIN_DISPERSION), math.log(max(10.0, len(y)))
            for _ in range(2):
                best, gap = -np.inf, (high - low) / 19
                for point in range(20):
                    there, _ = _posterior(low + point * gap, y, mean, rows, cell, centre, precision, np.inf, room)
                    if there > best:
                        best, at = there, low + point * gap
                low, high = at - gap, at + gap
        found[gene] = at
    return found


@kernel
def _evaluate(
    y: np.ndarray,
    factor: np.ndarray,
    log_factor: np.ndarray,
    alpha: float,
    rows: np.ndarray,
    cell: np.ndarray,
    beta: np.ndarray,
    floor: float,
    mean: np.ndarray,
    room: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray],
) -> float:
    """Fill in the means, each cell's weight and X'Wz. Returns the part of the log likelihood that depends on β."""
    linear, rate, weight, working, target = room
    for c in range(len(rows)):
        linear[c] = weight[c] = working[c] = 0.0
        for i in range(len(beta)):
            linear[c] += rows[c, i] * beta[i]
        rate[c] = np.exp(linear[c])
    total = 0.0
    for j in range(len(y)):
        mu, eta = factor[j] * rate[cell[j]], linear[cell[j]]
        if mu < floor:
            mu, eta = floor, np.log(floor) - log_factor[j]
        mean[j], share = mu, 1 / (1 + alpha * mu)
        weight[cell[j]] += mu * share
        working[cell[j]] += (mu * eta + y[j] - mu) * share
        total += y[j] * (eta + log_factor[j]) - (y[j] + 1 / alpha) * np.log1p(alpha * mu)
    for i in range(len(beta)):
        target[i] = 0.0
        for c in range(len(rows)):
            target[i] += rows[c, i] * working[c]
    return total


@kernel
def _fit_genes(
    counts: np.ndarray,
    factors: np.ndarray,
    dispersions: np.ndarray,
    rows: np.ndarray,
    cell: np.ndarray,
    contrast: np.ndarray,
    ridge: np.ndarray,
    betas: np.ndarray,
    errors: np.ndarray,
    means: np.ndarray,
    leverages: np.ndarray,
    likelihoods: np.ndarray,
) -> None:
    (cells, width), samples = rows.shape, len(cell)
    weight, target, spare, start = np.empty(cells), np.empty(width), np.empty(width), np.empty(width)
    room = (np.empty(cells), np.empty(cells), weight, np.empty(cells), target)
    lower, logs, reach = np.empty((width, width)), np.empty(samples), np.empty(cells)
    for gene in range(len(counts)):
        y, factor, alpha, beta, mean = counts[gene], factors[gene], dispersions[gene], betas[gene], means[gene]
        constant, gamma = 0.0, _gammas(1 / alpha)[0] - _gammas(1.0)[0]
        for j in range(samples):
            logs[j] = np.log(factor[j])
            if y[j] > 0:
                constant += _gammas(y[j] + 1 / alpha)[0] - gamma - _gammas(y[j] + 1)[0] + y[j] * np.log(alpha)
        for i in range(width):
            start[i] = beta[i]

        value, settled = _evaluate(y, factor, logs, alpha, rows, cell, beta, MIN_MEAN, mean, room), False
        for step in range(_STEPS - 1):
            _information(rows, weight, ridge, lower)
            _solve(lower, target, beta)
            wild = False
            for i in range(width):
                wild |= not abs(beta[i]) <= 30
            if wild:
                break
            before, value = value, _evaluate(y, factor, logs, alpha, rows, cell, beta, MIN_MEAN, mean, room)
            if step and abs(value - before) < 1e-8 * (abs(value + constant) + 0.05):
                settled = True
                break

        if not settled:  # Full steps overshoot, so start again and halve them until the posterior rises.
            best = -np.inf
            for i in range(width):
                beta[i] = start[i]
            for _ in range(5 * _STEPS):
                value = _evaluate(y, factor, logs, alpha, rows, cell, beta, 0.0, mean, room)
                for i in range(width):
                    value -= 0.5 * ridge[i] * beta[i] ** 2
                if abs(value - best) < 1e-9:
                    break
                if value > best:
                    best = value
                    for i in range(width):
                        start[i] = beta[i]
                    _information(rows, weight, ridge, lower)
                    _solve(lower, target, beta)
                else:
                    for i in range(width):
                        beta[i] = (beta[i] + start[i]) / 2
            for i in range(width):
                beta[i] = start[i]
            # No floor here either. With one, a single huge count would give a fold change of 2²⁵ a small error.
            _evaluate(y, factor, logs, alpha, rows, cell, beta, 0.0, mean, room)

        _information(rows, weight, ridge, lower)
        _solve(lower, contrast, start)
        variance = 0.0
        for c in range(cells):
            reach[c], along = _forward(lower, rows[c], spare), 0.0
            for i in range(width):
                along += rows[c, i] * start[i]
            variance += weight[c] * along * along
        for j in range(samples):
            leverages[gene, j] = reach[cell[j]] * mean[j] / (1 + alpha * mean[j])
        errors[gene] = np.sqrt(variance)
        likelihoods[gene] = constant + _evaluate(y, factor, logs, alpha, rows, cell, beta, 0.0, mean, room)
