"""Measurements over time."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class TimeCourses:
    """Genes (or antibodies) by samples, each sample taken at one ``time``. A missing value is NaN.

    ``samples`` has a row a sample and a text column for each thing that is known about it, "" where nothing is.
    Samples may come in any order and share a time. ``unit`` is that of ``time``, or "" for bare numbers.
    ``targets`` has an ``antibody`` and a ``gene`` a row, where the file itself tells them.
    """

    genes: np.ndarray
    values: np.ndarray
    time: np.ndarray
    samples: pd.DataFrame
    unit: str = ""
    targets: pd.DataFrame | None = None
    dropped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def where(self, keep: np.ndarray) -> TimeCourses:
        """The samples that a mask or positions select."""
        samples = self.samples.iloc[np.arange(len(self.time))[keep]].reset_index(drop=True)
        return replace(self, values=self.values[:, keep], time=self.time[keep], samples=samples)


@dataclass(frozen=True, eq=False)
class Trajectories:
    """Wells by sorted, distinct times. ``wells`` has ``well``, ``strain``, ``plate`` and the flag ``wild_type``."""

    wells: pd.DataFrame
    values: np.ndarray
    time: np.ndarray
    unit: str = ""
    dropped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
