"""Gold standards for inferred networks: true edges, or the true descendants of one probe in each context."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from interloom.loaders.files import File, Source, open_source, shown
from interloom.loaders.layout import is_number, key
from interloom.loaders.table import Table, read_table
from interloom.model.errors import InputError, sample
from interloom.model.identifiers import MISSING

_PROBE = ("probe", "antibody", "gene", "protein", "target")


def read_true_edges(source: Source, probes: np.ndarray) -> tuple[pd.DataFrame, list[str]]:
    """1, 0 or NaN (unknown) by source and target, from a square matrix or a list of edges; and notes."""
    if isinstance(source, Path) and source.is_dir():
        raise InputError(f"{source.name} is a folder, as of descendants. Say whose with --descendants-of.")
    file = open_source(source)
    table = read_table(file, header=False)
    cells = [cell for row in table.head for cell in row]
    if all(is_number(cell) or cell in MISSING for cell in cells) and table.width > 3:
        if (len(table), table.width) != (len(probes), len(probes)):
            shape = f"{len(table)} by {table.width}"
            raise file.error(None, f"it is {shape} without names, but there are {len(probes)} probes. Name its rows.")
        note = f"{file.name} has no names, so its rows (sources) and columns are taken in the order of the data."
        return pd.DataFrame(_flags(table, range(table.width)), probes, probes), [note]
    table = read_table(file, known=("source", "target"))
    known = set(probes)
    if table.width > 3 and len(set(read_table(file, header=True).columns) & known) > 2:
        table = read_table(file, header=True)
        true = pd.DataFrame(_flags(table, range(1, table.width)), table.text(0), table.columns[1:])
    else:
        ends = table.text(table.column(None, "source", default=0)), table.text(table.column(None, "target", default=1))
        if not known & set(ends[0]):
            advice = "For a table of descendants, give --descendants-of."
            raise file.error(None, f"no edge starts at a measured probe, such as {sample(probes, 3)}. {advice}")
        flag = table.find("true", "edge", "value") if table.has_header else 2 if table.width == 3 else None
        listed = pd.Series(1.0 if flag is None else _flags(table, [flag])[:, 0], pd.MultiIndex.from_arrays(ends))
        names = sorted(known | set(ends[0]) | set(ends[1]))
        true = listed.groupby(level=[0, 1]).max().unstack().reindex(index=names, columns=names).fillna(0)
    if true.index.has_duplicates or true.columns.has_duplicates:
        raise file.error(None, "it names a probe twice. Give each one row and one column.")
    return true, _unmeasured(file, {*true.index, *true.columns} - known)


def read_descendants(
    source: Source, contexts: Mapping[str, tuple[Sequence[str], np.ndarray]], ordered: bool
) -> tuple[dict[str, pd.Series], list[str]]:
    """1 or 0 by probe for each context, which is given by its labels and its probes; and notes.

    A table has a probe and a flag a row, and columns that name the context. The challenge's own files, a line of flags
    each, name no probes, and so can be matched only to data that is ``ordered`` as the challenge's.
    """
    if isinstance(source, Path) and source.is_dir():
        if not ordered:
            raise InputError(
                f"The files of {source.name} name no probes, and follow the order of the challenge's _main.csv files. "
                "Use those as the data, or give a table with the context, the probe and 1 or 0 in each row."
            )
        found = {}
        for name, (_, probes) in contexts.items():
            for path in sorted(source.glob("*")):
                if re.search(rf"(?i)(?:^|_){re.escape(name)}\.", path.name):
                    table = read_table(path, header=False)
                    flags = _flags(table, range(table.width)).ravel()
                    if len(flags) != len(probes):
                        raise table.file.error(
                            None, f"it has {len(flags)} values, but {name} has {len(probes)} probes."
                        )
                    found[name] = pd.Series(flags, probes).dropna()
        return found, []
    table = read_table(source, header=True, known=_PROBE)
    at = table.column(None, *_PROBE)
    if not len(table):
        raise table.file.error(None, "there are no rows in it.")
    flagged = [each for each in range(table.width) if table.matches(each, r"[01](?:[.,]0+)?").mean() > 0.5]
    last = flagged[-1] if flagged else table.width - 1 - (at == table.width - 1)
    flags, probe = _flags(table, [last])[:, 0], table.text(at)
    labels = [
        np.array([key(cell) for cell in table.text(each)]) for each in range(table.width) if each not in (at, last)
    ]
    labels = [column for column in labels if all(column)]  # One with gaps holds remarks.
    found, unknown = {}, set()
    for name, (parts, probes) in contexts.items():
        mine = np.ones(len(table), dtype=bool)
        for column in labels:
            mine &= np.isin(column, [key(part) for part in (name, *parts)])
        if mine.any():
            found[name] = pd.Series(flags[mine], probe[mine]).groupby(level=0).max().dropna()
            unknown |= set(found[name].index) - set(probes)
    return found, _unmeasured(table.file, unknown)


def _flags(table: Table, columns: Sequence[int]) -> np.ndarray:
    values = table.matrix(columns, advice="Write 1 for true and 0 for false.")
    if len(odd := np.argwhere(~np.isin(np.nan_to_num(values), (-1, 0, 1)))):
        raise table.error(odd[0, 0], f"{shown(values[tuple(odd[0])])} is neither 1 nor 0.")
    return np.abs(values)


def _unmeasured(file: File, names: set[str]) -> list[str]:
    return (
        [f"Not scored, since {file.name} names them but the data does not: {sample(sorted(names))}."] if names else []
    )
