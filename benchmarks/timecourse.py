"""Time courses and network inference, against statsmodels, SciPy, R and the HPN-DREAM leaderboard."""

import json
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import leastsq

from benchmarks.harness import Bench, Timing
from interloom.analytics.timecourse.curves import Design, compare_curves
from interloom.analytics.timecourse.impulse import fit_impulses, starting_points
from interloom.analytics.timecourse.screen import screen
from interloom.analytics.timecourse.skewt import fit_skew_t
from interloom.loaders.timecourses.tables import read_time_courses
from tests.oracles import timecourse as oracle

UNSCORED = ["BT20_Insulin", "BT549_NRG1"]
"""The contexts that the challenge left out of its mean."""


def bench_timecourse(bench: Bench) -> None:
    folder = bench.data / "expression"
    real = read_time_courses(folder / "endotoxin_expression.tsv.gz", folder / "endotoxin_samples.tsv")
    group = (real.labels("class") == "endotoxin").astype(int)
    design, null = Design(real.time, group), np.random.default_rng(1).normal(8, 1, (20_000, len(group)))
    ours = bench.time(lambda: compare_curves(null, design).table, repeat=5, warm=True)
    oracle.statsmodels_tests(null[:2], real.time, group)
    theirs = bench.time(lambda: oracle.statsmodels_tests(null, real.time, group))
    bench.row("Cubic test, 20,000 genes by 46 samples", ours, "statsmodels", theirs, "100x")
    pairs = [(ours.value, theirs.value)]
    pairs.append((compare_curves(real.values, design).table, oracle.statsmodels_tests(real.values, real.time, group)))
    null_gap, real_gap = (np.abs(a[["stat", "pvalue"]].to_numpy() / b[:, :2] - 1).max() for a, b in pairs)
    bench.figure(
        f"timecourse: F and p differ from statsmodels by at most {null_gap:.0e} (simulated) and {real_gap:.0e} "
        f"(endotoxin), relatively. Under the null {(ours.value['pvalue'] < 0.05).mean():.2%} have p < 0.05 "
        f"(χ²: {(theirs.value[:, 3] < 0.05).mean():.2%})."
    )
    rng = np.random.default_rng(1)
    time, strain = np.tile([0, 15, 30, 60, 120, 180.0], 6), np.repeat([0, 1], 18)
    mean = np.exp(rng.normal(5, 1.5, (10_000, 1)) + rng.normal(0, 0.5, (10_000, 1)) * time / 180)
    counts = rng.negative_binomial(20, 20 / (20 + mean)).astype(float)
    rate = (compare_curves(counts, Design(time, strain), counts=True).table["pvalue"].dropna() < 0.05).mean()
    bench.figure(f"timecourse: of 10,000 null genes with counts, {rate:.2%} have p < 0.05.")
    words = [folder / "fission_counts.tsv.gz", "--samples", folder / "fission_samples.tsv", "--condition", "strain"]
    bench.row("`timecourse` on fission, whole command", bench.cli("timecourse", *words, "--force", warm=True))


def bench_impulse(bench: Bench) -> None:
    values, time = oracle.impulse_curves(200)[0], oracle.TIMES

    def scipy_loop() -> None:
        with np.errstate(all="ignore"):
            for y, starts in zip(values, starting_points(values, time), strict=True):
                for start in starts:
                    leastsq(lambda p, y=y: oracle.impulse_curve(p, time) - y, start, full_output=True)

    ours = bench.time(lambda: fit_impulses(values, time), repeat=3, warm=True)
    bench.row("Impulse fits, 200 curves from 7 starts", ours, "SciPy leastsq", bench.time(scipy_loop), "10x")
    rss, seconds = oracle.minpack_rss(values, time)
    bench.row("The same", ours, "R minpack.lm", Timing(seconds), "2x")
    _against_minpack(bench, "simulated curves", ours.value["rmse"] ** 2 * len(time), rss)


def long_impulse_on_harder_curves(bench: Bench) -> None:
    folder = bench.data / "expression"
    real = read_time_courses(folder / "endotoxin_expression.tsv.gz", folder / "endotoxin_samples.tsv")
    real = real.where(real.labels("class") == "endotoxin")
    cases = {
        "very noisy curves": (oracle.impulse_curves(300, 0.8, rng_seed=8)[0], oracle.TIMES),
        "curves around zero": (oracle.impulse_curves(300, 0.3, rng_seed=9)[0] - 8, oracle.TIMES),
        "endotoxin genes": (real.values[:200], real.time),
    }
    for name, (values, time) in cases.items():
        ours = fit_impulses(values, time)["rmse"] ** 2 * len(time)
        _against_minpack(bench, name, ours, oracle.minpack_rss(values, time)[0])


def _against_minpack(bench: Bench, name: str, ours: pd.Series, theirs: np.ndarray) -> None:
    bench.figure(
        f"impulse: on {len(ours)} {name}, the sum of squares is at most minpack.lm's (to 1e-6) for "
        f"{(ours <= theirs * (1 + 1e-6)).mean():.1%}, and over 0.1% lower for {(ours < 0.999 * theirs).mean():.1%}."
    )


def bench_basal(bench: Bench) -> None:
    folder = bench.data / "expression"
    counts = read_time_courses(folder / "fission_counts.tsv.gz", folder / "fission_samples.tsv")
    start = counts.values[:, counts.time == 0].mean(axis=1)
    start = np.log2(start[start > 0])
    samples = np.column_stack([start, oracle.azzalini_samples(len(start))])
    ours = bench.time(lambda: [fit_skew_t(values, "azzalini") for values in samples.T])
    answers, seconds = oracle.ask_r("skewt", samples)
    bench.row(f"Azzalini's skew-t, 7 samples of {len(start):,} genes", ours, "R sn", Timing(seconds), "2x")
    gain = [fit.log_density(values).sum() for fit, values in zip(ours.value, samples.T, strict=True)] - answers[:, 4]
    bench.figure(f"basal: log-likelihood minus sn's is {gain[0]:.1e} on fission, and {gain.min():.1e} at worst.")
    fit = fit_skew_t(oracle.fernandez_steel_sample(np.random.default_rng(1), 20_000, 7, 1.5, 1.6, 5), "fernandez-steel")
    bench.figure(
        f"basal: planted 7, 1.5, 1.6, 5 come back as {fit.xi:.3f}, {fit.omega:.3f}, {fit.skew:.3f}, {fit.nu:.2f}."
    )


def bench_outliers(bench: Bench) -> None:
    plate = bench.data / "expression/chlamy_plate_YII.tsv"
    ours = bench.time(lambda: bench.db.outliers(plate, save=False), warm=True)
    bench.row("`outliers` on the Chlamydomonas plate", ours)
    bench.figure(f"outliers: {ours.value.summary[1]}")
    wells = pd.concat([screen(oracle.plates(rng_seed)).wells for rng_seed in range(100, 120)], ignore_index=True)
    rates = (wells[["p_mean", "p_mahalanobis"]] < 0.05).groupby(wells["well"].str.split("_").str[0]).mean()
    called = "; ".join(f"{kind} {mean:.1%} and {far:.1%}" for kind, mean, far in rates.itertuples())
    bench.figure(f"outliers: on 20 simulated screens of 4 plates, the mean and Mahalanobis tests call {called}.")


def _dream(bench: Bench, **options: Any) -> pd.DataFrame:
    folder = bench.data / "dream8"
    bench.db.load_pathways(folder / "prior-pid", name="pid")
    given = {"pathways": "pid", "antibodies": folder / "global-idmap.tab", "gold": folder / "TrueDescVectors"}
    given |= {"descendants-of": "mTOR_pS2448", "name": "dream", **options}
    words = [word for key, value in given.items() for word in (f"--{key}", value)]
    timing = bench.cli("infer", *sorted(folder.glob("*_main.csv.gz")), *words, "--replace")
    flags = "".join(f" --{key} {value}" for key, value in options.items())
    bench.row(f"`infer{flags}`, 32 contexts, whole command", timing, target="60 s")
    areas = bench.db.export("dream", table="contexts").table.set_index("context").filter(like="auroc")
    scored = areas.drop(UNSCORED)
    held_out = scored.index.str.match("MCF7|UACC812")
    means = [part["auroc"].mean() for part in (scored, scored[~held_out], scored[held_out])]
    bench.figure(
        f"infer{flags}: mean AUROC {means[0]:.4f} (published 0.7820); BT20 and BT549 {means[1]:.4f}; MCF7 and UACC812 "
        f"{means[2]:.4f}; prior alone {scored['auroc_prior'].mean():.4f}; Granger {scored['auroc_granger'].mean():.4f}."
    )
    return areas


def bench_infer(bench: Bench) -> None:
    folder = bench.data / "dream8"
    bench.db.infer(folder / "MCF7_main.csv.gz", where="stimulus=EGF", save=False)  # This compiles the descent.
    areas = _dream(bench, combine="last")["auroc"]
    published = json.loads((folder / "SC1A_aucs.json").read_text())
    gap = max(abs(area - published[name]["DC_TDC"]) for name, area in areas.items())
    bench.figure(f"infer --combine last: the 32 AUROCs differ from the published ones by at most {gap:.1e}.")
    for solver in ("descent", "exact"):
        stats = bench.db.infer(
            folder / "MD_insilico.csv", gold=folder / "TrueGraph.csv", solver=solver, save=False
        ).stats
        bench.figure(f"infer, in silico, {solver}: AUROC {stats['auroc_consensus']:.4f} (winner 0.5567, best 0.7642).")


def long_infer_by_default(bench: Bench) -> None:
    _dream(bench)
