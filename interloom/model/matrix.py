"""Expression values, a row a gene and a column a sample, and what is known about the samples."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from interloom.model.digest import digest
from interloom.model.errors import InputError, sample

Scale = Literal["counts", "abundance", "unknown"]


@dataclass(frozen=True, eq=False)
class Sheet:
    """A sample sheet, indexed by sample. ``text`` holds every column as written and ``numeric`` those of numbers."""

    text: pd.DataFrame
    numeric: pd.DataFrame
    name: str = "The sample sheet"

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> Sheet:
        return cls(frame.astype(str), frame.select_dtypes("number").astype(float))

    def __len__(self) -> int:
        return len(self.text)

    def column(self, name: str) -> str:
        """A column's name as the sheet spells it."""
        found = [name] if name in self.text else [c for c in self.text if c.casefold() == name.strip().casefold()]
        if len(found) != 1:
            raise InputError(f'{self.name} has no column "{name}". Its columns are {sample(self.text, 12)}.')
        return found[0]

    def labels(self, name: str) -> np.ndarray:
        """A column as an object array of text. An empty cell is an error."""
        values = self.text[self.column(name)]
        self._require(values, name)
        return values.to_numpy(dtype=object)

    def numbers(self, name: str) -> np.ndarray:
        """A column as floats. Text or an empty cell is an error."""
        column = self.column(name)
        if column not in self.numeric:
            labels = pd.Series(self.labels(name))
            words = labels[pd.to_numeric(labels, errors="coerce").isna()].unique()
            raise InputError(f'{self.name}: column "{column}" must hold plain numbers, not {sample(words, 3)}.')
        self._require(self.numeric[column], name)
        return self.numeric[column].to_numpy(dtype=float)

    def take(self, rows: np.ndarray) -> Sheet:
        """The samples that a mask or positions select."""
        return replace(self, text=self.text.iloc[rows], numeric=self.numeric.iloc[rows])

    def _require(self, values: pd.Series, name: str) -> None:
        if values.isna().any():
            empty = sample(values.index[values.isna()])
            raise InputError(f'{self.name}: column "{name}" is empty for {empty}. Fill it in, or delete those rows.')


@dataclass(frozen=True, eq=False)
class Matrix:
    """``values[gene, sample]`` as floats, NaN where missing. Gene ids are unique, sorted and not yet resolved.

    ``scale`` is what the format tells: read counts (fractional where a quantifier estimates them), a linear
    abundance such as TPM, or nothing. ``lengths`` holds each gene's effective length in each sample. ``paths`` has
    the file behind each sample, where samples are named after files. ``sheet`` is the annotation that the file
    itself carries. ``dropped`` counts, by reason, the rows a loader left out; ``notes`` are choices it made.
    """

    genes: np.ndarray
    samples: np.ndarray
    values: np.ndarray
    scale: Scale = "unknown"
    lengths: np.ndarray | None = None
    paths: np.ndarray | None = None
    sheet: Sheet | None = None
    name: str = "The matrix"
    dropped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> Matrix:
        """From a frame of numbers indexed by unique gene ids."""
        frame = frame.rename(index=str, columns=str).sort_index()
        return cls(frame.index.to_numpy(dtype=object), frame.columns.to_numpy(dtype=object), frame.to_numpy(float))

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.values, index=pd.Index(self.genes, name="gene"), columns=self.samples)

    def take_samples(self, columns: np.ndarray) -> Matrix:
        """The samples that a mask or positions select."""
        return replace(
            self,
            samples=self.samples[columns],
            values=np.ascontiguousarray(self.values[:, columns]),
            lengths=None if self.lengths is None else self.lengths[:, columns],
            paths=None if self.paths is None else self.paths[columns],
            sheet=None if self.sheet is None else self.sheet.take(columns),
        )

    def take_genes(self, rows: np.ndarray) -> Matrix:
        """The genes that a mask or positions select."""
        lengths = None if self.lengths is None else self.lengths[rows]
        return replace(self, genes=self.genes[rows], values=self.values[rows], lengths=lengths)

    @cached_property
    def is_counts(self) -> bool:
        """Whether the values are read counts: the format says so, or all are whole numbers from 0."""
        if self.scale != "unknown":
            return self.scale == "counts"
        known = self.values[~np.isnan(self.values)]
        return bool((known >= 0).all() and (known == np.rint(known)).all())

    @property
    def remarks(self) -> list[str]:
        """``notes`` and ``dropped`` as sentences for a summary."""
        left_out = "; ".join(f"{reason}: {count:,}" for reason, count in self.dropped.items())
        return [*self.notes, *([f"Rows of the matrix left out ({left_out})."] if left_out else [])]

    @cached_property
    def digest(self) -> str:
        return digest(self.genes, self.samples, self.values, self.lengths)
