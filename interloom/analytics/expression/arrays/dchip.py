"""The model-based expression index of dChip (Li and Wong 2001): PM − MM = θᵢφⱼ + e, with Σφ² the number of probes."""

from collections.abc import Callable

import numpy as np

from interloom.analytics.expression.arrays.sets import summarise
from interloom.model.arrays import Probes

_TIMES_USUAL, _DOMINANT, _SINGLE_SHARE, _ROUNDS = 3, 0.8, 0.14, 17


def dchip(probes: Probes, normalise: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """log2 θ, after normalising PM and MM apart. An index under 1, which may be negative, counts as 1."""
    assert probes.mm is not None
    paired = ~np.isnan(probes.mm[:, 0])
    differences = normalise(probes.pm).copy()
    differences[paired] -= normalise(probes.mm[paired])
    return np.log2(np.maximum(summarise(differences, probes.starts, expression_index), 1))


def expression_index(values: np.ndarray) -> np.ndarray:
    """θ for ``[set, probe, sample]`` differences.

    In turn, until nothing changes: single outliers take their fitted values, outlying arrays stop informing φ, and
    outlying or negative probes stop informing θ. A set stops early rather than keep under three of either.
    """
    sets, width, samples = values.shape
    probes, arrays = np.ones((sets, width), dtype=bool), np.ones((sets, samples), dtype=bool)
    singles = np.zeros(values.shape, dtype=bool)
    theta, phi = _fit(values, probes, arrays)
    active = np.arange(sets if min(width, samples) >= 3 else 0)
    for _ in range(_ROUNDS):
        if not len(active):
            break
        raw, t, f, p, a = (each[active] for each in (values, theta, phi, probes, arrays))
        fitted = f[:, :, None] * t[:, None, :]
        size = np.abs(raw - fitted)
        odd = size > _TIMES_USUAL * np.quantile(size, 0.9, axis=(1, 2), keepdims=True)
        odd &= odd.sum(axis=1, keepdims=True) <= _SINGLE_SHARE * p.sum(axis=1)[:, None, None]
        odd &= odd.sum(axis=2, keepdims=True) <= _SINGLE_SHARE * a.sum(axis=1)[:, None, None]
        y = np.where(odd, fitted, raw)

        new_a = _sound(((y - fitted) ** 2 * p[:, :, None]).sum(axis=1), t)
        enough = new_a.sum(axis=1) >= 3
        a = np.where(enough[:, None], new_a, a)
        t, f = _fit(y, p, a)
        new_p = _sound(((y - f[:, :, None] * t[:, None, :]) ** 2 * a[:, None, :]).sum(axis=2), f) & (f >= 0)
        enough &= new_p.sum(axis=1) >= 3
        p = np.where(enough[:, None], new_p, p)
        theta[active], phi[active] = _fit(y, p, a)

        changed = (p != probes[active]).any(axis=1) | (a != arrays[active]).any(axis=1)
        changed |= (odd != singles[active]).any(axis=(1, 2))
        probes[active], arrays[active], singles[active] = p, a, odd
        active = active[changed & enough]
    return theta


def _sound(squares: np.ndarray, effects: np.ndarray) -> np.ndarray:
    """Those whose error is within three times the median, and whose effect does not dominate all others."""
    usual = squares <= _TIMES_USUAL**2 * np.median(squares, axis=1, keepdims=True) + 1e-12
    return usual & (effects**2 <= _DOMINANT * (effects**2).sum(axis=1, keepdims=True))


def _fit(values: np.ndarray, probes: np.ndarray, arrays: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """θ and φ from the marked probes and arrays. Alternating least squares ends at the first singular vector."""
    core = values * probes[:, :, None] * arrays[:, None, :]
    if values.shape[2] < values.shape[1]:
        along = np.linalg.eigh(core.transpose(0, 2, 1) @ core)[1][:, :, -1]
    else:
        along = np.einsum("sp,spa->sa", np.linalg.eigh(core @ core.transpose(0, 2, 1))[1][:, :, -1], core)
    phi, count = np.einsum("spa,sa->sp", values, along * arrays), probes.sum(axis=1, keepdims=True)
    phi *= np.sqrt(count / np.maximum((phi**2 * probes).sum(axis=1, keepdims=True), 1e-300))
    # The sign is free: most probes respond positively, or on a tie the expression is positive.
    votes = (np.sign(phi) * probes).sum(axis=1) + np.sign(np.einsum("spa,sp->s", core, phi)) / 2
    phi *= np.where(votes < 0, -1, 1)[:, None]
    return np.einsum("spa,sp->sa", values, phi * probes) / count, phi
