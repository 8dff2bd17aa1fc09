"""The impulse model: from an initial level to a peak, and on to a steady level (Chechik and Koller 2009)."""

import numpy as np
import pandas as pd
from scipy.special import expit, fdtrc

from interloom.analytics.nulls import benjamini_hochberg
from interloom.analytics.parallel import map_chunks
from interloom.analytics.timecourse.marquardt import SIZE, fit_from

PARAMETERS = ["h0", "h1", "h2", "t1", "t2", "beta1", "beta2"]
FEWEST_TIMES = 4


def impulse(parameters: np.ndarray, time: np.ndarray) -> np.ndarray:
    """(h₀ + (h₁−h₀)σ(β₁(x−t₁)))·(h₂ + (h₁−h₂)σ(−β₂(x−t₂)))/h₁, for each row of parameters at each time."""
    h0, h1, h2, t1, t2, beta1, beta2 = parameters.T[..., None]
    rise, fall = beta1 * (time - t1), beta2 * (t2 - time)
    return (h0 * expit(-rise) + h1 * expit(rise)) * (h2 * expit(-fall) + h1 * expit(fall)) / h1


def starting_points(values: np.ndarray, time: np.ndarray) -> np.ndarray:
    """By curve and start: peaks at the highest and the lowest inner time, and at three fixed ones; sharp and gentle."""
    times, means, _ = _by_time(values, time)
    means = pd.DataFrame(means.T, times).interpolate("index", limit_direction="both").fillna(0).to_numpy().T
    genes, last = np.arange(len(means)), len(times) - 1
    fixed = [np.full(len(means), min(max(round(last * share), 1), last - 1)) for share in (0.2, 0.5, 0.8)]
    size = np.abs(means).max(axis=1, initial=0)
    starts = []
    for number, peak in enumerate([1 + means[:, 1:-1].argmax(axis=1), 1 + means[:, 1:-1].argmin(axis=1), *fixed]):
        h1 = means[genes, peak]
        h1 = np.where(np.abs(h1) > 1e-3 * size, h1, 1e-3 * size + (size == 0))
        spans = [(0 * peak, 0 * peak + last), (peak - 1, peak + 1)]
        for before, after in spans if number < 2 else spans[:1]:
            t1, t2 = (np.interp((peak + end) / 2, np.arange(len(times)), times) for end in (before, after))
            slopes = 2 / (times[peak] - t1), 2 / (t2 - times[peak])
            starts.append(np.column_stack([means[:, 0], h1, means[:, -1], t1, t2, *slopes]))
    return np.stack(starts, axis=1)


def fit_impulses(values: np.ndarray, time: np.ndarray) -> pd.DataFrame:
    """A row for each row of ``values``: the parameters, the quality of the fit and whether it determines them.

    ``log2fc`` is the largest fitted change from the first time to another measured one, and ``half_time`` is when the
    curve first gets halfway there. Unlike t₁ it always lies within the data. ``stat`` is F against a flat line.
    """
    times, means, weights = _by_time(values, time)
    distinct, n = (weights > 0).sum(axis=1), weights.sum(axis=1)

    def fit(part: slice) -> np.ndarray:
        starts = starting_points(values[part], time)
        return fit_from(times, np.nan_to_num(means[part]), weights[part], starts)

    found = np.concatenate([np.empty((0, SIZE)), *map_chunks(fit, len(values), 75, "Fitting impulses")])
    with np.errstate(all="ignore"):
        parameters = _in_order(found)
        parameters[distinct < FEWEST_TIMES] = np.nan
        mean = np.nansum(values, axis=1) / n
        rss = np.where(np.isnan(values), 0, values - impulse(parameters, time)) ** 2 @ np.ones(len(time))
        total = np.nansum((values - mean[:, None]) ** 2, axis=1)
        total[~(total > 1e-24 * n * mean**2)] = np.nan
        used = np.minimum(distinct, SIZE)
        spare = np.where(n > used, n - used, np.nan)
        stat = np.maximum(total - rss, 0) / (used - 1) / (rss / spare)
        pvalue = fdtrc(used - 1, spare, stat)
        errors = _standard_errors(parameters, times, weights, np.maximum(rss / spare, 1e-12 * total))
        change, half_time = _response(parameters, times, weights > 0)
        table = pd.DataFrame(parameters, columns=PARAMETERS).assign(
            t1_se=errors[:, 3],
            t2_se=errors[:, 4],
            half_time=np.where(np.isnan(total), np.nan, half_time),
            log2fc=np.where(distinct < FEWEST_TIMES, np.nan, change),
            r2=1 - rss / total,
            rmse=np.sqrt(rss / n),
            stat=stat,
            pvalue=pvalue,
            padj=benjamini_hochberg(pvalue),
        )
        spread = np.fmax.reduce(means, axis=1) - np.fmin.reduce(means, axis=1)
        apart = np.minimum(parameters[:, 4] - parameters[:, 3], np.ptp(times) / 4)
        problems = {
            "too few times": (distinct < SIZE) | (n <= SIZE),
            "no clear change": ~(pvalue < 0.05),
            "h1 near zero": np.abs(parameters[:, 1]) < np.minimum(2 * errors[:, 1], spread / 10),
            "transition outside the times": (parameters[:, 3] < times[0]) | (parameters[:, 4] > times[-1]),
            "levels not determined": ~(errors[:, :3].max(axis=1) < spread / 2),
            "times not determined": ~(errors[:, 3:5].max(axis=1) < apart / 2),
            "slopes not determined": ~(errors[:, 5:] < parameters[:, 5:]).all(axis=1),
        }
    problem = np.select(list(problems.values()), list(problems), "")
    return table.assign(identifiable=problem == "", problem=pd.Series(problem, dtype=str).mask(problem == ""))


def _by_time(values: np.ndarray, time: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct times, and each curve's means and numbers of values there."""
    order = np.argsort(time)
    times, first = np.unique(time[order], return_index=True)
    # Replicates are added in order of size, so that the fit does not hang on the last digit of a sum.
    groups = [np.sort(group, axis=1) for group in np.split(values[:, order], first[1:], axis=1)]
    weights = np.column_stack([(~np.isnan(group)).sum(axis=1) for group in groups]).astype(float)
    sums = np.column_stack([np.nan_to_num(group).cumsum(axis=1)[:, -1] for group in groups])
    return times.astype(float), sums / np.where(weights > 0, weights, np.nan), weights


def _in_order(parameters: np.ndarray) -> np.ndarray:
    """The same curves, written with positive slopes and t₁ ≤ t₂."""
    h0, h1, h2, t1, t2, beta1, beta2 = parameters.T
    # The curve is a product of two sigmoids, each with a level on its left and one on its right.
    first = np.where(beta1 >= 0, [h0, h1, t1, beta1], [h1, h0, t1, -beta1])
    second = np.where(beta2 >= 0, [h1, h2, t2, beta2], [h2, h1, t2, -beta2])
    early, late = np.where(t1 <= t2, [first, second], [second, first])
    levels = early[0] * late[0] / h1, early[1] * late[0] / h1, early[1] * late[1] / h1
    return np.column_stack([*levels, early[2], late[2], early[3], late[3]])


def _standard_errors(parameters: np.ndarray, times: np.ndarray, weights: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """From the Jacobian at the fit; NaN where that is singular."""
    level = np.abs(parameters[:, :3]).max(axis=1, keepdims=True)
    width = np.minimum(1 / parameters[:, 5:], np.ptp(times))
    steps = 1e-5 * np.column_stack([level, level, level, width, 1 / width])
    slopes = [
        impulse(parameters + steps * one, times) - impulse(parameters - steps * one, times) for one in np.eye(SIZE)
    ]
    jacobian = np.nan_to_num(np.stack(slopes, axis=2) * np.sqrt(weights)[..., None] / 2, posinf=0, neginf=0)
    sizes, axes = np.linalg.eigh(np.nan_to_num(jacobian.transpose(0, 2, 1) @ jacobian, posinf=0, neginf=0))
    sizes[sizes[:, 0] <= 1e-14 * sizes[:, -1]] = np.nan
    return steps * np.sqrt((axes**2 / sizes[:, None]).sum(axis=2) * noise[:, None])


def _response(parameters: np.ndarray, times: np.ndarray, measured: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    genes, first = np.arange(len(parameters)), measured.argmax(axis=1)
    fitted = impulse(parameters, times)
    start = fitted[genes, first]
    changes = np.where(measured, fitted - start[:, None], 0)
    change = changes[genes, np.abs(changes).argmax(axis=1)]
    after = (changes / change[:, None] >= 0.5).argmax(axis=1)
    low = np.where(measured & (np.arange(len(times)) < after[:, None]), times, times[0]).max(axis=1)
    high = times[after]
    for _ in range(30):
        middle = (low + high) / 2
        there = (impulse(parameters, middle[:, None])[:, 0] - start) / change >= 0.5
        low, high = np.where(there, low, middle), np.where(there, middle, high)
    return change, np.where(np.isnan(change), np.nan, high)
