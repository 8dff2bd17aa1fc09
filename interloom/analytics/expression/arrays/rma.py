"""Robust multi-array average (Irizarry et al. 2003)."""

import math
from collections.abc import Callable

import numpy as np
from scipy import fft, special

from interloom.analytics.expression.arrays.sets import median, summarise
from interloom.analytics.expression.normalise import run_edges
from interloom.analytics.parallel import map_chunks
from interloom.model.arrays import Probes
from interloom.model.errors import InputError

_POINTS = 2**14


def rma(probes: Probes, normalise: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    # The correction keeps the order of an array's probes, so one sort serves it and the normalisation.
    signal, orders = np.empty(probes.pm.shape, order="F"), np.empty(probes.pm.T.shape, dtype=np.int32)

    def correct(part: slice) -> None:
        column = probes.pm[:, part.start]
        orders[part.start] = order = np.argsort(column)
        signal[:, part.start] = without_background(column[order])

    def restore(part: slice) -> None:
        signal[orders[part.start], part.start] = np.log2(normalised[:, part.start])

    list(map_chunks(correct, len(orders), 1, "Correcting background"))
    normalised = normalise(signal)
    list(map_chunks(restore, len(orders), 1))
    return summarise(signal, probes.starts, median_polish)


def without_background(ordered: np.ndarray) -> np.ndarray:
    """The expected signal of sorted intensities: normal noise plus an exponential signal, fitted at their modes."""
    centre = _mode(ordered[ordered < _mode(ordered)])
    below = ordered[ordered < centre] - centre
    rate = 1 / _mode(ordered[ordered > centre] - centre)
    noise = math.sqrt(2 * np.sum(below**2) / max(len(below) - 1, 1))
    if not noise > 0:
        raise InputError("An array has no spread of low intensities to estimate its background from. Leave it out.")
    edges = run_edges(ordered)
    z = (ordered[edges[:-1]] - centre) / noise - rate * noise
    near = z < 9  # Above this the truncation of the normal changes nothing.
    z[near] += math.sqrt(2 / math.pi) / special.erfcx(z[near] / -math.sqrt(2))
    return np.repeat(noise * z, np.diff(edges))


def _mode(ordered: np.ndarray) -> float:
    """The peak of an Epanechnikov density estimate with Silverman's bandwidth, binned on the grid that affy uses."""
    count = len(ordered)
    if count < 2 or ordered[0] == ordered[-1]:
        return float(ordered[0]) if count else math.nan
    places = np.array([0.25, 0.75]) * (count - 1)
    lower, upper = ordered[places.astype(int)] * (1 - places % 1) + ordered[places.astype(int) + 1] * (places % 1)
    bandwidth = 0.9 * min(ordered.std(ddof=1), (upper - lower) / 1.34 or math.inf) * count**-0.2
    low, high = ordered[0] - 7 * bandwidth, ordered[-1] + 7 * bandwidth
    edges = run_edges(ordered)
    place = (ordered[edges[:-1]] - low) * ((_POINTS - 1) / (high - low))
    left, repeats = place.astype(int), np.diff(edges)
    right = (place - left) * repeats
    mass = np.bincount(left, repeats - right, 2 * _POINTS) + np.bincount(left + 1, right, 2 * _POINTS)
    lag = np.minimum(np.arange(2 * _POINTS), np.arange(2 * _POINTS, 0, -1)) * (2 * (high - low) / (2 * _POINTS - 1))
    density = fft.irfft(fft.rfft(mass) * fft.rfft(np.maximum(1 - (lag / bandwidth) ** 2 / 5, 0)))[:_POINTS]
    grid = np.linspace(low + 4 * bandwidth, high - 4 * bandwidth, _POINTS)
    return float(grid[np.interp(grid, np.linspace(low, high, _POINTS), density).argmax()])


def median_polish(residuals: np.ndarray) -> np.ndarray:
    """Each sample's level in each set, by Tukey's sweeps of medians: ten, or until they gain under 1%."""
    sets, probes, samples = residuals.shape
    by_probe, by_sample = np.zeros((sets, probes)), np.zeros((sets, samples))
    active, before = np.arange(sets), np.zeros(sets)
    for _ in range(10):
        by_probe[active] += (step := median(residuals))
        residuals -= step[:, :, None]
        by_sample[active] += (step := median(residuals.transpose(0, 2, 1)))
        residuals -= step[:, None, :]
        total = np.abs(residuals).sum(axis=(1, 2))
        going = (total > 0) & (np.abs(total - before) >= 0.01 * total)
        before = total[going]
        if not going.all():
            active, residuals = active[going], residuals[going]
        if not len(active):
            break
    return by_sample + median(by_probe)[:, None]
