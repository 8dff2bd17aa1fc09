"""What every matrix reader ends with: checked names, each gene once, in order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from interloom.loaders.files import shown
from interloom.loaders.table import Table
from interloom.loaders.tally import Tally
from interloom.model.errors import counted, sample
from interloom.model.matrix import Matrix, Scale

_SUMMARY_ROWS = (
    r"__(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)|N_(unmapped|multimapping|noFeature"
    r"|ambiguous)|no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique|(grand )?totals?|sum"
)


def build(
    table: Table,
    genes: int,
    columns: Sequence[int],
    samples: Sequence[str],
    scale: Scale = "unknown",
    notes: Sequence[str] = (),
) -> Matrix:
    """The matrix in some columns of a table.

    Rows that share an id are summed if they are counts or abundances; otherwise the one of highest mean is kept.
    """
    if not samples:
        raise table.file.error(None, "there are no samples in it. Give a row a gene and a column a sample.")
    if twice := [name for name, count in Counter(samples).items() if count > 1]:
        raise table.file.error(None, f"several columns are named {sample(map(shown, twice))}. Rename them.")
    ids = table.ids(genes)
    tally = Tally(len(ids))
    tally.drop(pd.isna(ids), "no gene id")
    tally.drop(table.matches(genes, _SUMMARY_ROWS), "totals and unassigned reads")
    tally.require(table.file, "genes")
    table, ids = table.where(tally.keep), ids[tally.keep]
    values = table.matrix(columns, advice="Every column of a sample must hold numbers.")
    _refuse_thousands_points(table, columns, values)
    if scale != "unknown" and (bad := ~(values >= 0)).any():
        row, column = np.argwhere(bad)[0]
        raise table.error(row, f"{table.label(columns[column])} is empty or negative. Is the file complete?")

    matrix = Matrix(ids, np.array(samples, dtype=object), values, scale, name=table.name, dropped=tally.dropped)
    matrix.notes.extend([*table.notes, *notes])
    codes, distinct = pd.factorize(pd.array(ids, dtype=str), sort=True)
    if repeats := len(ids) - len(distinct):
        examples = sample(distinct[np.bincount(codes) > 1], 3)
        if matrix.is_counts or scale == "abundance":
            matrix.notes.append(f"Added {counted(repeats, 'row')} to another of the same id ({examples}).")
            values = pd.DataFrame(values).groupby(codes).sum(skipna=False).to_numpy(copy=True)
            return replace(matrix, genes=distinct.to_numpy(dtype=object), values=values)
        matrix.dropped[f"an id that a row of higher mean has too, such as {examples}"] = repeats
        order = np.lexsort((*values.T, -pd.DataFrame(values).mean(axis=1).to_numpy(), codes))
        return matrix.take_genes(order[np.flatnonzero(np.diff(codes[order], prepend=-1))])
    return matrix.take_genes(np.argsort(codes))


def _refuse_thousands_points(table: Table, columns: Sequence[int], values: np.ndarray) -> None:
    """Counts such as 679 and 1.138: whole up to 999, and otherwise with three digits after a point."""
    if not values.size or table.file.frame is not None or not 100 <= np.fmax.reduce(values, axis=None) < 1000:
        return
    broken = values % 1 > 0
    if not broken.any() or not (values[~broken] >= 100).any():
        return
    for at, rows in zip(columns, broken.T, strict=True):
        if not table.matches(at, r"[1-9][0-9]{0,2}\.[0-9]{3}")[rows].all():
            return
    if any(table.matches(at, "[1-9][0-9]{2}").any() for at in columns):
        row, column = np.argwhere(broken)[0]
        cell = f"{shown(table.text(columns[column])[row])} in {table.label(columns[column])}"
        raise table.error(row, f"{cell} seems to have a thousands mark. Save the numbers without it.")
