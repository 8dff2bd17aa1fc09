"""A whole screen: which wells can be tested, their results, and those of their strains."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from interloom.analytics.nulls import benjamini_hochberg
from interloom.analytics.timecourse import outliers
from interloom.model.errors import InputError, counted
from interloom.model.timecourses import Trajectories

MAX_TIMES = 500
_FEWEST_WELLS, _FEWEST_STRAINS, _TRACES = 10, 6, 6


@dataclass(frozen=True, eq=False)
class Screen:
    wells: pd.DataFrame
    strains: pd.DataFrame
    band: pd.DataFrame
    """The middle 95% of the wild types' residuals at each time."""
    traces: pd.DataFrame
    """The mean residuals of the strains that stand out most."""
    stats: dict[str, Any]
    dropped: dict[str, int]
    notes: list[str]
    warnings: list[str]


def screen(data: Trajectories, shrinkage: float | None = None) -> Screen:
    """Test every well and every mutant strain.

    A strain's mean trajectory is tested as if it were one well. Its replicates share their strain's quirks, so their
    mean may vary as much as one of them does, and cannot vary more.
    """
    wells, values, time, dropped = _usable(data)
    wild = wells["wild_type"].to_numpy()
    plate, plates = pd.factorize(wells["plate"])
    notes, warnings = [], []
    if gaps := int(np.isnan(values).sum()):
        notes.append(f"Filled {counted(gaps, 'missing value')} with what the well's other times lead one to expect.")
    values = outliers.filled(values, plate, wild, len(plates))
    group = pd.factorize(wells["strain"].fillna(wells["plate"] + "\0" + wells["well"])[wild], sort=True)[0]
    strains = group.max() + 1
    by_strain = _FEWEST_STRAINS <= strains < wild.sum()
    if strains < _FEWEST_STRAINS:
        group = np.arange(wild.sum())
        warnings.append(
            f"With {counted(strains, 'wild-type strain')}, the tests know only how wells of a strain vary. A mutant "
            "may stand out for its genetic background alone."
        )
    known = (values[wild], plate[wild], group, len(plates), shrinkage)
    judge, unseen = outliers.calibrate(*known), outliers.left_out(*known).set_axis(np.flatnonzero(wild))
    residuals, whitened = values - judge.reference.means[plate], judge.reference.whitened(values, plate)

    tests = judge.test(whitened)
    tests.loc[wild] = unseen
    table = _corrected(wells.assign(shift=residuals.mean(axis=1)).join(tests), ~wild)
    members = wells[~wild].groupby("strain")
    means, traces = (pd.DataFrame(part).groupby(wells["strain"].mask(wild)).mean() for part in (whitened, residuals))
    mutants = pd.DataFrame({"gene": members["gene"].first(), "wells": members.size(), "shift": traces.mean(axis=1)})
    mutants = mutants.rename_axis("strain").reset_index().join(judge.test(means.to_numpy()))
    mutants = _corrected(mutants, np.ones(len(mutants), dtype=bool))

    stats: dict[str, float | str] = {"wild_types": int(unseen["p_mean"].count())}
    stats["left_out_by"] = "strain" if by_strain else "well"
    stats |= {"plates": len(plates), "times": len(time), "shrinkage": judge.reference.shrinkage}
    for test in ("mean", "mahalanobis"):
        false = unseen[f"p_{test}"].dropna() < 0.05
        stats[f"false_positives_{test}"] = float(false.mean())
        if false.mean() > 0.1 and bdtrc(int(false.sum()) - 1, len(false), 0.05) < 0.01:
            warnings.append(
                f"The {test} test calls {false.mean():.0%} of left-out wild types, not 5%. Distrust it here."
            )
    extreme = table[table["wild_type"]].iloc[0]
    if extreme["pvalue"] < 0.05 / wild.sum():
        warnings.append(
            f"The left-out wild type in well {extreme['well']} reaches p = {extreme['pvalue']:.1g}, so a single well "
            "with a very small p-value may still be an accident. Rely on strains with replicates (--by strain)."
        )
    low, high = np.quantile(residuals[wild], [0.025, 0.975], axis=0)
    shown = (
        traces.loc[mutants["strain"].head(_TRACES)].set_axis(time, axis=1).rename_axis(index="strain", columns="time")
    )
    band, lines = pd.DataFrame({"time": time, "low": low, "high": high}), shown.stack().reset_index(name="residual")
    return Screen(table.drop(columns="gene"), mutants, band, lines, stats, dropped, notes, warnings)


def _usable(data: Trajectories) -> tuple[pd.DataFrame, np.ndarray, np.ndarray, dict[str, int]]:
    known, wild = ~np.isnan(data.values), data.wells["wild_type"].to_numpy()
    empty = ~np.nan_to_num(data.values).any(axis=1)
    times = 2 * known[wild & ~empty].sum(axis=0) > (wild & ~empty).sum()
    sparse = ~empty & (4 * known[:, times].sum(axis=1) < 3 * times.sum())
    alone = ~(empty | sparse) & ~data.wells["plate"].isin(data.wells["plate"][wild & ~empty & ~sparse]).to_numpy()
    keep = ~(empty | sparse | alone)
    if (count := int((keep & wild).sum())) < _FEWEST_WELLS:
        raise InputError(f"There are {counted(count, 'usable wild-type well')}; at least {_FEWEST_WELLS} are needed.")
    if not 2 <= times.sum() <= MAX_TIMES:
        raise InputError(f"The wild types share {counted(int(times.sum()), 'time')}. Give from 2 to {MAX_TIMES}.")
    reasons = {
        "empty wells": empty,
        "wells that lack over a quarter of the times": sparse,
        "wells on plates without a wild type": alone,
        "times that most wild types lack": ~times,
    }
    dropped = {reason: int(rows.sum()) for reason, rows in reasons.items() if rows.any()}
    return data.wells[keep].reset_index(drop=True), data.values[keep][:, times], data.time[times], dropped


def _corrected(table: pd.DataFrame, tested: np.ndarray) -> pd.DataFrame:
    """With one p-value for both tests (Bonferroni), adjusted over the ``tested`` rows, and sorted by it."""
    pvalue = np.minimum(2 * np.minimum(table["p_mean"], table["p_mahalanobis"]), 1)
    table = table.assign(pvalue=pvalue, padj=benjamini_hochberg(np.where(tested, pvalue, np.nan)))
    return table.sort_values("pvalue", kind="stable", ignore_index=True)
