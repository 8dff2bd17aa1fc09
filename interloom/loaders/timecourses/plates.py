"""Trajectories of wells on plates: a row a well with a column a time, or a row a reading."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from interloom.loaders.files import Source, open_source, shown
from interloom.loaders.table import Table
from interloom.loaders.timecourses.tables import MAX_CELLS, VALUE_NAMES, open_table, time_column
from interloom.loaders.timecourses.times import parse_heading, read_times
from interloom.model.errors import counted, sample
from interloom.model.identifiers import clean_ids
from interloom.model.timecourses import Trajectories

_YES, _NO = r"1(?:[.,]0+)?(?:e\+0+)?|t|true|y|yes|wt|wild[ _-]?type", r"0(?:[.,]0+)?(?:e\+0+)?|f|false|n|no|mutant|"
_WILD_TYPE = r"wt|wild[ _-]?type"
_NO_STRAIN = "unknown|blank|empty|none|na|n/a|-|"


def read_trajectories(
    source: Source,
    *,
    time: str | None = None,
    value_column: str | None = None,
    well_column: str | None = None,
    strain_column: str | None = None,
    plate_column: str | None = None,
    gene_column: str | None = None,
    wild_type: Sequence[str] = (),
) -> Trajectories:
    """``wild_type`` names a column of yes and no, or else the strains; by default ``wild_type``, or the strain WT."""
    table = open_table(open_source(source))
    if not len(table):
        raise table.file.error(None, "there are no rows in it.")

    def labels(choice: str | None, *names: str) -> np.ndarray | None:
        at = table.find(*names) if choice is None else table.column(choice)
        return None if at is None else table.text(at)

    strain = labels(strain_column, "strain", "strain_id", "genotype", "mutant", "mutant_id", "line", "gene")
    well = labels(well_column, "well", "well_id", "id", "sample")
    clock = time_column(table, time)
    if well is None and (clock is not None or strain is None):
        well = table.text(table.column(None, "well", default=0 if clock is None else None, option="--well-column"))
    strain = well if strain is None else strain
    plate, gene = labels(plate_column, "plate", "plate_id"), labels(gene_column, "gene", "gene_id")
    wells = pd.DataFrame(
        {"plate": "" if plate is None else plate, "well": "" if well is None else well, "strain": strain}
    )
    nameless = wells["strain"].str.fullmatch(_NO_STRAIN, case=False)
    wells["gene"] = pd.Series(clean_ids(wells["strain"] if gene is None else gene), dtype=str).mask(nameless)
    wells["wild_type"] = _wild_types(table, wells["strain"], wild_type)
    wells["strain"] = wells["strain"].mask(nameless)
    notes = list(table.notes)
    if clock is None:
        columns, times, unit = _readings(table, value_column, notes)
        values = table.matrix(columns)
        if well is None:
            wells["well"] = wells["strain"].fillna("") + " " + (wells.groupby(strain).cumcount() + 1).astype(str)
        if (again := wells.duplicated(["plate", "well"]).to_numpy()).any():
            name = shown(wells["well"][again.argmax()])
            raise table.error(again.argmax(), f"well {name} has a second row. Name the plates with --plate-column.")
    else:
        when, unit = read_times(table.text(clock), table.error, table.columns[clock])
        numbers = table.numbers(table.column(value_column, *VALUE_NAMES, option="--value-column"))
        row, (times, column) = (
            wells.groupby(["plate", "well"]).ngroup().to_numpy(),
            np.unique(when, return_inverse=True),
        )
        clash = wells.duplicated(["plate", "well"]) & ~wells.duplicated()
        if (again := (pd.Series(row * len(times) + column).duplicated() | clash).to_numpy()).any():
            message = f"well {shown(wells['well'][again.argmax()])} has a second strain, or a second value at this time"
            raise table.error(again.argmax(), f"{message}. Name the plates with --plate-column.")
        if (row.max() + 1) * len(times) > MAX_CELLS:
            raise table.file.error(None, f"it has {len(times):,} distinct times. Round them to those that wells share.")
        values = np.full((row.max() + 1, len(times)), np.nan)
        values[row, column] = numbers
        wells = wells.iloc[np.unique(row, return_index=True)[1]].reset_index(drop=True)
    order = wells.sort_values(["plate", "well"]).index
    return Trajectories(wells.loc[order].reset_index(drop=True), values[order], times, unit, notes=notes)


def _wild_types(table: Table, strain: pd.Series, given: Sequence[str]) -> np.ndarray:
    at = table.find(*(given or ("wild_type", "is_wild_type", "is_wt", "wt"))) if len(given) < 2 else None
    if at is not None:
        wild = table.matches(at, _YES)
        if (odd := ~wild & ~table.matches(at, _NO)).any():
            value = shown(table.text(at)[odd.argmax()])
            raise table.error(odd.argmax(), f"{value} in {table.label(at)} is neither yes nor no. Write 1 or 0.")
        return wild
    folded = strain.str.casefold()
    if absent := [name for name in given if not (folded == name.casefold()).any()]:
        raise table.file.error(None, f"no column or strain is named {shown(absent[0])}. Correct --wild-type.")
    wild = folded.isin([name.casefold() for name in given]) if given else folded.str.fullmatch(_WILD_TYPE)
    if not wild.any():
        raise table.file.error(None, "nothing marks the wild types. Give --wild-type a column of 1 and 0, or a strain.")
    return wild.to_numpy()


def _readings(table: Table, measure: str | None, notes: list[str]) -> tuple[list[int], np.ndarray, str]:
    """The columns of one measure, named by times or numbered as ``YII_1``, in order of time."""
    series: dict[str, dict[int, str]] = defaultdict(dict)
    for at, name in enumerate(table.columns):
        if heading := parse_heading(name):
            series[heading.condition.casefold()][at] = heading.time
        elif numbered := re.fullmatch(r"(.*?)[ _.]?(\d+)", name):
            series[numbered[1].casefold()][at] = numbered[2]
    found = [name for name in series if len(series[name]) > 1]
    if not found:
        raise table.file.error(None, "no columns are named like 5min or YII_1. For a long table, give --time.")
    chosen = found[0] if measure is None else measure.casefold()
    if chosen not in found or (measure is None and len(found) > 1):
        raise table.file.error(None, f"it measures {sample(map(shown, found))}. Choose one with --value-column.")
    columns = np.array(list(series[chosen]))
    times, unit = read_times(list(series[chosen].values()), lambda _, message: table.file.error(None, message))
    if (again := pd.Index(times).duplicated()).any():
        raise table.file.error(None, f"{table.label(columns[again][0])} repeats a time. Give a replicate its own row.")
    notes.append(f"Read {counted(len(times), 'time')}, from {table.label(columns[times.argmin()])} on.")
    return columns[np.argsort(times)].tolist(), np.sort(times), unit
