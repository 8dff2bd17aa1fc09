"""The outcome of one comparison of expression, as a results table gives it."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class Measurements:
    """``rows`` has a distinct ``gene`` and those of ``log2fc``, ``stat``, ``pvalue``, ``padj`` and ``mean`` it knows.

    ``method`` is the program that wrote the table, if its columns tell. ``cut`` says that it holds only top rows, so
    that its genes are no background. ``dropped`` counts, by reason, the rows left out; ``notes`` are choices made.
    """

    rows: pd.DataFrame
    method: str | None = None
    cut: bool = False
    dropped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def one_row_a_gene(rows: pd.DataFrame, middle: bool = False) -> pd.DataFrame:
    """For each gene its strongest row, whole, or its ``middle`` one; sorted by gene.

    Strongest is the lowest p-value, then the lowest adjusted one, then the largest change. Further columns break the
    remaining ties, so that the order of rows never matters.
    """
    numbers = rows.reindex(columns=["pvalue", "padj", "log2fc", "stat", "mean"]).astype(float)
    pvalue, padj, change, stat, mean = numbers.to_numpy().T
    ranked = rows.iloc[np.lexsort((-mean, -stat, -change, -np.abs(change), padj, pvalue))]
    genes = ranked.groupby("gene", sort=False)["gene"]
    place = genes.transform("size") // 2 if middle else 0
    return ranked[genes.cumcount() == place].sort_values("gene", ignore_index=True)
