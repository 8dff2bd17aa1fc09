"""Simulated time courses, and other programs' answers for them.

``python -m tests.oracles.timecourse`` asks R again and rewrites the answers that the tests compare with.
"""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.special import expit

from interloom.analytics.timecourse.impulse import starting_points
from interloom.model.timecourses import Trajectories

ANSWERS = Path(__file__).with_name("timecourse.json")
TIMES = np.array([0, 5, 10, 15, 20, 30, 40, 50, 60, 75, 90, 120.0])


def impulse_curve(p, x):
    return (p[0] + (p[1] - p[0]) * expit(p[5] * (x - p[3]))) * (p[2] + (p[1] - p[2]) * expit(p[6] * (p[4] - x))) / p[1]


def impulse_curves(count, noise=0.2, time=TIMES, rng_seed=0):
    """Values and their true parameters, for peaks and dips alike."""
    rng = np.random.default_rng(rng_seed)
    h0 = rng.uniform(6, 10, count)
    change = rng.choice([-1, 1], count) * rng.uniform(1.5, 4, count)
    levels = [h0, h0 + change, h0 + change * rng.uniform(-0.2, 0.6, count)]
    rest = [rng.uniform(*bounds, count) for bounds in ((10, 25), (55, 80), (0.2, 0.5), (0.1, 0.25))]
    true = np.column_stack([*levels, *rest])
    return impulse_curve(true.T[..., None], time) + rng.normal(0, noise, (count, len(time))), true


def azzalini_sample(rng, size, xi, omega, alpha, nu):
    delta = alpha / np.hypot(1, alpha)
    normal = delta * np.abs(rng.normal(size=size)) + np.sqrt(1 - delta**2) * rng.normal(size=size)
    return xi + omega * normal / np.sqrt(rng.chisquare(nu, size) / nu)


def fernandez_steel_sample(rng, size, xi, omega, gamma, nu):
    right = rng.random(size) < gamma**2 / (1 + gamma**2)
    return xi + omega * np.abs(rng.standard_t(nu, size)) * np.where(right, gamma, -1 / gamma)


def azzalini_samples(size):
    rng = np.random.default_rng(0)
    shapes = [(3, 5), (-2, 8), (0, 3), (8, 30), (-0.5, 200), (1, 1.5)]
    return np.column_stack([azzalini_sample(rng, size, 7, 2, alpha, nu) for alpha, nu in shapes])


def plates(rng_seed, count=4, wild=30, mutants=60, times=24, shift=0.15, shape=0.1):
    """Plates with offsets of their own and noise of deviation 0.05 that lingers over time.

    On each, five mutants are shifted and five get a zigzag that sums to zero. A strain has one well.
    """
    rng = np.random.default_rng(rng_seed)
    kinds = np.tile(["wt"] * wild + ["shift"] * 5 + ["shape"] * 5 + ["null"] * (mutants - 10), count)
    plate, time = np.arange(count).repeat(wild + mutants), np.arange(times)
    noise = rng.multivariate_normal(np.zeros(times), 0.05**2 * 0.7 ** np.abs(time - time[:, None]), len(kinds))
    values = 0.5 + 0.2 * np.sin(time / 3) + rng.normal(0, 0.2, (count, times))[plate] + noise
    values += shift * (kinds == "shift")[:, None] + shape * (kinds == "shape")[:, None] * (time // 3 % 2 - 0.5)
    names = [f"{kind}_{number}" for number, kind in enumerate(kinds)]
    wells = pd.DataFrame({"plate": plate.astype(str), "well": names, "strain": names, "gene": names})
    return Trajectories(wells.assign(wild_type=kinds == "wt"), values, time.astype(float))


def statsmodels_tests(values, time, condition):
    """F, its p-value, the likelihood ratio and its p-value, from two fits of raw powers for each gene."""
    from statsmodels.regression.linear_model import OLS

    reduced = np.vander((time - time.mean()) / time.std(), 4)
    full = np.hstack([reduced * (condition == level)[:, None] for level in np.unique(condition)])
    rows = []
    for y in values:
        large, small = (OLS(y, design, missing="drop").fit() for design in (full, reduced))
        rows.append([*large.compare_f_test(small)[:2], *large.compare_lr_test(small)[:2]])
    return np.array(rows)


def ask_r(job, table):
    """The answer and the seconds that R spent on it."""
    with TemporaryDirectory() as folder:
        given, answer = Path(folder, "given"), Path(folder, "answer")
        pd.DataFrame(table).to_csv(given, sep=" ", header=False, index=False, na_rep="NA")
        words = ["Rscript", Path(__file__).with_suffix(".R"), job, given, answer]
        seconds = float(subprocess.run(words, check=True, capture_output=True, text=True).stdout.split()[-1])
        return np.loadtxt(answer), seconds


def minpack_rss(values, time):
    rows = np.hstack([values, starting_points(values, time).reshape(len(values), -1)])
    return ask_r("impulse", np.vstack([np.pad(time, (0, rows.shape[1] - len(time)), constant_values=np.nan), rows]))


if __name__ == "__main__":
    answers = {"impulse": minpack_rss(impulse_curves(200)[0], TIMES), "skewt": ask_r("skewt", azzalini_samples(1000))}
    ANSWERS.write_text(json.dumps({job: answer.tolist() for job, (answer, _) in answers.items()}) + "\n")
