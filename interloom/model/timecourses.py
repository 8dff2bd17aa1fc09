"""Measurements over time."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from interloom.model.errors import InputError, sample
from interloom.model.matrix import Matrix, Scale


@dataclass(frozen=True, eq=False)
class TimeCourses:
    """Genes (or antibodies) by samples, each sample taken at one ``time``. A missing value is NaN.

    ``samples`` has a row a sample and a text column for each thing that is known about it, "" where nothing is.
    Samples may come in any order and share a time. ``unit`` is that of ``time``, or "" for bare numbers.
    ``targets`` has an ``antibody`` and a ``gene`` a row, where the file itself tells them. ``scale`` and ``lengths``
    are those of a ``Matrix``.
    """

    genes: np.ndarray
    values: np.ndarray
    time: np.ndarray
    samples: pd.DataFrame
    unit: str = ""
    targets: pd.DataFrame | None = None
    dropped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    scale: Scale = "unknown"
    lengths: np.ndarray | None = None

    @property
    def is_counts(self) -> bool:
        return Matrix(self.genes, self.time, self.values, self.scale).is_counts

    def find(self, name: str) -> str | None:
        """A column of ``samples`` in any letter case and punctuation."""
        return next(
            (column for column in (name, *self.samples) if column in self.samples and _key(column) == _key(name)), None
        )

    def labels(self, name: str) -> np.ndarray:
        if (column := self.find(name)) is None:
            there = f"They have {sample(self.samples, 12)}." if self.samples.shape[1] else "They have only times."
            raise InputError(f'The samples have no column "{name}". {there}')
        return self.samples[column].to_numpy(dtype=object)

    def where(self, keep: np.ndarray) -> TimeCourses:
        """The samples that a mask or positions select."""
        samples = self.samples.iloc[np.arange(len(self.time))[keep]].reset_index(drop=True)
        lengths = None if self.lengths is None else self.lengths[:, keep]
        return replace(self, values=self.values[:, keep], time=self.time[keep], samples=samples, lengths=lengths)


def _key(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


@dataclass(frozen=True, eq=False)
class Trajectories:
    """Wells by sorted, distinct times.

    ``wells`` has ``plate``, ``well``, the flag ``wild_type``, and ``strain`` and ``gene`` where they are known.
    """

    wells: pd.DataFrame
    values: np.ndarray
    time: np.ndarray
    unit: str = ""
    notes: list[str] = field(default_factory=list)
