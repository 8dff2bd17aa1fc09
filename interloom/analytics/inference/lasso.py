"""The exact LASSO, RSS/2n + λ‖w‖₁ with an intercept, at the λ where a response's own history drops out."""

import numpy as np

from interloom.analytics.compiled import kernel


@kernel
def solve(cube: np.ndarray, times: np.ndarray, probes: np.ndarray) -> np.ndarray:
    """For each response ``cube[time, probe]``, the weights of all other probes, by time and probe."""
    n_times, n_probes, n = cube.shape
    count = n_times * n_probes
    x = np.zeros((count, n))
    for j in range(count):
        row = cube[j // n_probes, j % n_probes]
        if row.max() > row.min():
            mean = row.mean()
            for i in range(n):
                x[j, i] = row[i] - mean
    weights = np.zeros((len(times), count))
    for at in range(len(times)):
        _follow(x, times[at] * n_probes + probes[at], n_probes, weights[at])
    return weights.reshape(len(times), n_times, n_probes)


@kernel
def _follow(x: np.ndarray, response: int, n_probes: int, weights: np.ndarray) -> None:
    # Solutions are piecewise linear in λ, so walk down from λmax until the response's own probe is about to enter.
    # With n samples at most n − 1 features are active, and the whole path takes a few passes over the features.
    count, n = x.shape
    pull, slope = np.zeros(count), np.zeros(count)
    level, entering = 0.0, -1
    for j in range(count):
        pull[j] = _dot(x[j], x[response]) if j != response else 0.0
        if abs(pull[j]) > level:
            level, entering = abs(pull[j]), j
    floor = 1e-10 * level
    active, step, move = np.zeros(n, np.int64), np.zeros(n), np.zeros(n)
    basis, triangle = np.zeros((n, n)), np.zeros((n, n))
    size, left = 0, -1
    for _ in range(50 * n):
        if level <= floor or (entering >= 0 and entering % n_probes == response % n_probes):
            return
        if entering >= 0:
            active[size] = entering
            size += 1
        # Gram–Schmidt gives X = QR; the weights move along (RᵀR)⁻¹·signs and the fit along Q·R⁻ᵀ·signs.
        move[:] = 0.0
        for a in range(size):
            for i in range(n):
                basis[a, i] = x[active[a], i]
            step[a] = np.sign(pull[active[a]])
            for b in range(a):
                triangle[b, a] = _dot(basis[b], basis[a])
                step[a] -= triangle[b, a] * step[b]
                for i in range(n):
                    basis[a, i] -= triangle[b, a] * basis[b, i]
            triangle[a, a] = np.sqrt(_dot(basis[a], basis[a]))
            step[a] /= triangle[a, a]
            for i in range(n):
                basis[a, i] /= triangle[a, a]
                move[i] += step[a] * basis[a, i]
        for a in range(size - 1, -1, -1):
            for b in range(a + 1, size):
                step[a] -= triangle[a, b] * step[b]
            step[a] /= triangle[a, a]

        length, entering, leaving = level, -1, -1
        for j in range(count):
            slope[j] = _dot(x[j], move)
            if size == n - 1 or j == response:
                continue
            for side in (-1.0, 1.0):
                # An active feature, or a copy of one, closes in at the rate 0 and is passed over.
                rate = 1 - side * slope[j]
                gap = max(level - side * pull[j], 0.0)
                if rate > 1e-9 and gap < length * rate and (j != left or gap > floor):
                    length, entering = gap / rate, j
        for a in range(size):
            if weights[active[a]] * step[a] < 0 and -weights[active[a]] / step[a] < length:
                length, entering, leaving = -weights[active[a]] / step[a], -1, a
        for a in range(size):
            weights[active[a]] += length * step[a]
        for j in range(count):
            pull[j] -= length * slope[j]
        level -= length
        left = -1
        if leaving >= 0:
            left = active[leaving]
            weights[left] = 0.0
            size -= 1
            active[leaving] = active[size]


@kernel
def _dot(first: np.ndarray, second: np.ndarray) -> float:
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total
