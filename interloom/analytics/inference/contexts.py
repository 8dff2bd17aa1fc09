"""From a table of samples to one block of values for each context, such as a cell line under a stimulus."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from interloom.model.timecourses import TimeCourses


@dataclass(frozen=True, eq=False)
class Context:
    """``cube`` holds the medians of replicates by time, probe and perturbation."""

    labels: tuple[str, ...]
    probes: np.ndarray
    cube: np.ndarray

    @property
    def name(self) -> str:
        return "_".join(filter(None, self.labels)) or "all"

    def by_name(self) -> Context:
        """With the probes sorted, so that nothing hangs on the order of a file's columns."""
        order = np.argsort(self.probes)
        return replace(self, probes=self.probes[order], cube=self.cube[:, order])


def split_contexts(
    courses: TimeCourses, by: Sequence[str], perturbations: Sequence[str]
) -> tuple[list[Context], list[str], Counter[str]]:
    """The contexts, the names of those with under two perturbations, shared times or probes, and what was left out."""
    dropped = Counter({"samples at time 0 or before": int((courses.time <= 0).sum())})
    courses = courses.where(courses.time > 0)

    def keys(columns: Sequence[str]) -> list[tuple[str, ...]]:
        return list(zip(*map(courses.labels, columns), strict=True)) or [()] * len(courses.time)

    labels = keys(by)
    perturbation = pd.factorize(pd.Series(keys(perturbations), dtype=object), sort=True)[0]
    contexts, unusable = [], []
    for label in sorted(set(labels)):
        mine = np.array([each == label for each in labels]) & ~np.isnan(courses.values).all(axis=0)
        time, kind = courses.time[mine], perturbation[mine]
        medians = pd.DataFrame(courses.values[:, mine].T).groupby([time, kind]).median()
        (times, seen), kinds = np.unique(medians.index.get_level_values(0), return_counts=True), len(set(kind))
        shared = times[seen == kinds]
        cube = medians.loc[shared].to_numpy().reshape(len(shared), kinds, len(courses.genes)).transpose(0, 2, 1).copy()
        measured = (~np.isnan(cube)).any(axis=0).all(axis=1)
        context = Context(label, courses.genes[measured], cube[:, measured])
        if min(context.cube.shape) < 2:
            unusable.append(context.name)
            continue
        dropped["samples at times that a context's other perturbations lack"] += int((~np.isin(time, shared)).sum())
        dropped["probes of a context that lack a whole perturbation"] += int((~measured).sum())
        dropped["missing values, each replaced by interpolation over time"] += int(np.isnan(context.cube).sum())
        for probe, at in np.argwhere(np.isnan(context.cube).any(axis=0)):
            series = context.cube[:, probe, at]
            series[:] = np.interp(shared, shared[~np.isnan(series)], series[~np.isnan(series)])
        contexts.append(context)
    return contexts, unusable, +dropped
