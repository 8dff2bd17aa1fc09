"""The LASSO as the HPN-DREAM winner solved it: λ bisected, each time by cyclic coordinate descent from zero.

The features are not centred and the descent is cut off after 1,000 sweeps, mostly long before it converges. The
weights therefore depend on the order of the probes, and only the same iterates reproduce the published scores.
"""

import numpy as np

from interloom.analytics.compiled import kernel

LANES = 49
"""Regressions that advance in step. They share their features, so one vector instruction serves several.
The compiler runs the first lane apart, and the other 48 fill whole vectors."""

_BISECTIONS, _SWEEPS, _TOLERANCE = 20, 1000, 1e-10


def solve(cube: np.ndarray, times: np.ndarray, probes: np.ndarray) -> np.ndarray:
    """For up to ``LANES`` responses ``cube[time, probe]``, the weights of all other probes, by time and probe."""
    wanted = len(times)
    n_times, n_probes, n = cube.shape
    times, probes = np.resize(times, LANES), np.resize(probes, LANES)
    response = cube[times, probes].T
    centred = np.where(np.ptp(response, axis=0) > 0, response - response.mean(axis=0), 0)
    own = cube[:, probes].transpose(0, 2, 1) * (np.arange(n_times)[:, None, None] != times)
    pulls = np.abs(cube @ centred)
    pulls[times, probes, np.arange(LANES)] = 0
    low, high = np.zeros(LANES), pulls.max(axis=(0, 1))
    barred = np.arange(n_probes)[:, None] == probes
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        weights = np.zeros((n_times * n_probes + n_times, LANES))
        limits = np.where(barred, np.inf, middle)
        _descend(cube, np.ascontiguousarray(own), centred.flatten(), middle, limits, weights, (0,) * n)
        present = weights[-n_times:].any(axis=0)
        low, high = np.where(present, middle, low), np.where(present, high, middle)
    return weights[:-n_times, :wanted].T.reshape(wanted, n_times, n_probes)


@kernel(reorder=True)
def _descend(
    cube: np.ndarray,
    own: np.ndarray,
    residual: np.ndarray,
    penalty: np.ndarray,
    limits: np.ndarray,
    found: np.ndarray,
    samples: tuple[int, ...],
) -> None:
    # The length of a tuple is part of its type, so loops over samples unroll and loops over lanes vectorise.
    n = len(samples)
    n_times, n_probes = cube.shape[:2]
    weights, total = np.zeros(found.shape), np.zeros(LANES)
    previous, running = np.zeros(LANES), np.ones(LANES, np.bool_)
    x = np.empty(n)
    for i in range(n):
        for lane in range(LANES):
            previous[lane] += residual[i * LANES + lane] ** 2 / 2
    for sweep in range(_SWEEPS):
        total[:] = 0.0
        for time in range(n_times):
            for probe in range(n_probes):
                j, square = time * n_probes + probe, 0.0
                for i in range(n):
                    x[i] = cube[time, probe, i]
                    square += x[i] * x[i]
                inverse = 1 / square if square else 0.0
                for lane in range(LANES):
                    old, limit = weights[j, lane], limits[probe, lane]
                    pull = old * square
                    for i in range(n):
                        pull += x[i] * residual[i * LANES + lane]
                    new = (pull - min(max(pull, -limit), limit)) * inverse
                    weights[j, lane] = new
                    total[lane] += abs(new)
                    for i in range(n):
                        residual[i * LANES + lane] -= (new - old) * x[i]
        for time in range(n_times):
            j = n_times * n_probes + time
            for lane in range(LANES):
                old, square, pull = weights[j, lane], 0.0, 0.0
                for i in range(n):
                    square += own[time, i, lane] ** 2
                    pull += own[time, i, lane] * residual[i * LANES + lane]
                pull += old * square
                new = (pull - min(max(pull, -penalty[lane]), penalty[lane])) / square if square else 0.0
                weights[j, lane] = new
                total[lane] += abs(new)
                for i in range(n):
                    residual[i * LANES + lane] -= (new - old) * own[time, i, lane]
        left = 0
        for lane in range(LANES):
            mean, objective = 0.0, penalty[lane] * total[lane]
            for i in range(n):
                mean += residual[i * LANES + lane] / n
            for i in range(n):
                residual[i * LANES + lane] -= mean
                objective += residual[i * LANES + lane] ** 2 / 2
            settled = abs(objective - previous[lane]) <= _TOLERANCE * previous[lane]
            if running[lane] and (settled or sweep == _SWEEPS - 1):
                running[lane] = False
                for j in range(len(found)):
                    found[j, lane] = weights[j, lane]
            previous[lane] = objective
            left += running[lane]
        if not left:
            return
