"""GCRMA (Wu et al. 2004), with affinities fitted to the arrays' own mismatch probes."""

import math
from collections.abc import Callable

import numpy as np
from scipy import ndimage, special

from interloom.analytics.expression.arrays.rma import median_polish
from interloom.analytics.expression.arrays.sets import summarise
from interloom.analytics.parallel import map_chunks
from interloom.model.arrays import Probes

CORRELATION = 0.7
"""Between the log backgrounds of a perfect match and its mismatch, beyond their affinities."""
LEAST_SIGNAL = 0.5
_STEP = 0.4


def gcrma(probes: Probes, normalise: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    assert probes.mm is not None and probes.sequences is not None
    optical = np.minimum(probes.pm.min(axis=0), np.nanmin(probes.mm, axis=0)) - 1
    mismatch = np.log(probes.mm - optical)
    usable = ~np.isnan(mismatch[:, 0]) & (probes.sequences[:, 0] >= 0)
    of_pm, of_mm = affinities(probes.sequences, mismatch.mean(axis=1), usable)
    bins = np.array_split(np.flatnonzero(usable)[np.argsort(of_mm[usable], kind="stable")], 20)
    centres = np.array([np.median(of_mm[rows]) for rows in bins])
    signal = np.empty(probes.pm.shape, order="F")

    def correct(part: slice) -> None:
        logs = mismatch[:, part.start]
        # Medians and the lower residuals, because the mismatches of abundant genes also carry signal.
        curve = np.polynomial.Polynomial.fit(centres, [np.median(logs[rows]) for rows in bins], 2)
        residual = np.nan_to_num(logs - curve(of_mm))
        spread = 1.4826 * np.median(-residual[residual < 0]) * math.sqrt(1 - CORRELATION**2)
        background = curve(of_pm) + CORRELATION * residual
        signal[:, part.start] = _signal(probes.pm[:, part.start] - optical[part.start], background, spread)

    list(map_chunks(correct, len(probes.samples), 1, "Correcting background"))
    return summarise(np.log2(normalise(signal)), probes.starts, median_polish)


def affinities(sequences: np.ndarray, mismatch: np.ndarray, usable: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of perfect matches and mismatches: the sum of an effect for each base, a quartic in its position."""
    positions = np.polynomial.legendre.legvander(np.linspace(-1, 1, sequences.shape[1]), 4)
    flipped = sequences.copy()
    flipped[:, sequences.shape[1] // 2] = 3 - flipped[:, sequences.shape[1] // 2]
    of_pm, of_mm = (
        np.hstack([np.ones((len(bases), 1)), *((bases == base) @ positions for base in range(3))])
        for bases in (sequences, flipped)
    )
    effects = np.linalg.lstsq(of_mm[usable], mismatch[usable])[0]
    known, usual = sequences[:, 0] >= 0, np.median(of_mm[usable] @ effects)
    return np.where(known, of_pm @ effects, usual), np.where(known, of_mm @ effects, usual)


def _signal(intensity: np.ndarray, background: np.ndarray, spread: float) -> np.ndarray:
    """exp E[ln S], where intensity = S + N and ln N is normal around ``background``.

    The prior of ln S is fitted to the array, starting from the paper's uniform one, which alone would push weak
    signals under high backgrounds too far down. The expectation is integrated on a grid and interpolated.
    """
    low, high = -8 * spread, 4 * spread + 1.5
    height, span = np.maximum(np.log(intensity) - background, low), np.log(intensity / LEAST_SIGNAL)
    some = slice(None, None, 1 + len(span) // 4000)
    levels, mass = _likelihood(height[some], span[some], spread)
    bins = int(span.max() / _STEP) + 1
    cells = (levels / _STEP).astype(int) + bins * np.arange(len(levels))[:, None]
    by_bin = np.bincount(cells.ravel(), mass.ravel(), bins * len(levels)).reshape(-1, bins)
    prior = np.ones(bins)
    for _ in range(50):  # Expectation–maximisation, smoothed.
        prior = ndimage.gaussian_filter1d(prior * (1 / (by_bin @ prior) @ by_bin), 0.5) + 1e-6

    heights, spans = np.linspace(low, high, 80), np.linspace(span.min(), span.max() + 1e-9, 48)
    levels, mass = _likelihood(heights[:, None], spans, spread)
    mass *= np.interp(levels / _STEP - 0.5, np.arange(bins), prior)
    table = (mass * levels).sum(axis=2) / mass.sum(axis=2)
    place = [np.interp(height, heights, np.arange(len(heights))), np.interp(span, spans, np.arange(len(spans)))]
    integrated = LEAST_SIGNAL * np.exp(ndimage.map_coordinates(table, place, order=1, mode="nearest"))
    return np.where(height < high, integrated, np.maximum(intensity - np.exp(background + spread**2 / 2), LEAST_SIGNAL))


def _likelihood(height: np.ndarray, span: np.ndarray, spread: float) -> tuple[np.ndarray, np.ndarray]:
    """Steps of ln S above its floor, and how well each explains an intensity ``height`` above the log background."""
    edges = -span[..., None] * np.linspace(1, 1e-3, 80) ** 2  # ln(S / intensity)
    middles = (edges[..., 1:] + edges[..., :-1]) / 2
    mass = -np.diff(special.ndtr((height[..., None] + np.log(-np.expm1(edges))) / spread)) * np.exp(-middles)
    return span[..., None] + middles, mass + 1e-100
