"""Prophetic Granger causality: what explains a probe better than its own past and future."""

from collections.abc import Sequence

import numpy as np

from interloom.analytics.inference import descent, lasso
from interloom.analytics.parallel import map_chunks
from interloom.model.errors import InputError

SOLVERS = {"exact": (lasso.solve, 512), "descent": (descent.solve, descent.LANES)}
"""Each with the number of regressions that it takes at once."""

MAX_PROBES, MAX_FEATURES = 2_000, 50_000
_MOST_SAMPLES = 32
# The descent takes about five microseconds for each sample and pair of features.
_USUAL_WORK, _MOST_WORK = 2e7, 1e9


def choose_solver(shapes: Sequence[tuple[int, ...]], asked: str | None) -> str:
    """For contexts of these shapes: the descent, unless one of them would take it minutes."""
    for times, probes, _ in shapes:
        if probes > MAX_PROBES or times * probes > MAX_FEATURES:
            raise InputError(
                f"A context has {probes:,} probes at {times:,} times; the limits are {MAX_PROBES:,} probes and "
                f"{MAX_FEATURES:,} for their product. Keep those of interest, such as a module's."
            )
    work = max(np.inf if n > _MOST_SAMPLES else (times * probes) ** 2 * n for times, probes, n in shapes)
    if asked == "descent" and work > _MOST_WORK:
        raise InputError("There are too many probes, times or perturbations for the descent. Give --solver exact.")
    return asked or ("descent" if work <= _USUAL_WORK else "exact")


def prophetic_granger(cube: np.ndarray, solver: str = "exact") -> np.ndarray:
    """Signed scores, a row a source and a column a target, from values by time, probe and perturbation.

    Each probe at each time is regressed on all other probes at all times and on itself at other times, with the
    perturbations as samples. The weights are scaled to an absolute sum of 1. One from the past or present scores
    feature → response, one from the future response → feature.
    """
    cube = np.ascontiguousarray(cube, dtype=float)
    n_times, n_probes, _ = cube.shape
    solve, batch = SOLVERS[solver]
    # Row t averages over the lags up to t, or after t, and then over the times that have such lags.
    earlier = np.tri(n_times)
    later = 1 - earlier
    earlier /= n_times * earlier.sum(axis=1, keepdims=True)
    later[:-1] /= (n_times - 1) * later[:-1].sum(axis=1, keepdims=True)
    probes, times = np.divmod(np.arange(n_probes * n_times), n_times)

    def explain(part: slice) -> np.ndarray:
        weights = solve(cube, times[part], probes[part])
        total = np.abs(weights).sum(axis=(1, 2), keepdims=True)
        shares = weights / np.where(total > 0, total, 1)
        return np.einsum("drl,rlp->rdp", np.stack([earlier, later])[:, times[part]], shares)

    found = np.concatenate(list(map_chunks(explain, len(times), batch)))
    past, future = found.reshape(n_probes, n_times, 2, n_probes).sum(axis=1).transpose(1, 0, 2)
    return (past.T + future) / 2
