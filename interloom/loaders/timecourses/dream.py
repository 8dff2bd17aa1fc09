"""MIDAS tables, and the protein arrays of the HPN-DREAM challenge with their several header rows."""

import csv
import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from interloom.loaders.files import File, shown
from interloom.loaders.layout import find_separator, first_lines, key, split, trimmed
from interloom.loaders.table import Table, read_table
from interloom.loaders.timecourses.times import read_times
from interloom.model.timecourses import TimeCourses

_KINDS = {"cellline": "cell_line", "stimuli": "stimulus", "inhibitors": "inhibitor"}


def is_midas(table: Table) -> bool:
    return {"DA:", "DV:"} <= {name[:3].upper() for name in table.columns}


def read_midas(table: Table) -> TimeCourses:
    """``TR:`` treatments become ``cell_line``, ``stimulus`` and ``inhibitor``; an untyped one ending in i inhibits."""
    fields = [[part.strip() for part in name.split(":")] for name in table.columns]
    by_kind = {
        kind: {at: field[1] for at, field in enumerate(fields) if len(field) > 1 and field[0].upper() == kind}
        for kind in ("TR", "DA", "DV", "ID")
    }
    given: dict[str, list[list[str]]] = {kind: [] for kind in _KINDS.values()}
    for at, name in sorted(by_kind["TR"].items(), key=lambda item: item[1]):
        kind = _KINDS.get(key(fields[at][-1]), "")
        if not kind:
            kind, name = ("inhibitor", name[:-1]) if name[-1:] in "iI" else ("stimulus", name)
        if key(name) not in ("nolig", "nocyto", "noinhib"):
            doses = np.nan_to_num(table.numbers(at))
            given[kind].append(["" if not dose else name if dose == 1 else f"{name}={dose:g}" for dose in doses])
    described = {
        kind: ["+".join(filter(None, row)) for row in zip(*columns, strict=True)]
        for kind, columns in given.items()
        if columns
    }
    samples = pd.DataFrame(described | {name: table.text(at) for at, name in by_kind["ID"].items()}, range(len(table)))
    clocks = {name.casefold(): at for at, name in by_kind["DA"].items()}
    clock_of = np.array([clocks.get(name.casefold(), clocks.get("all", -1)) for name in by_kind["DV"].values()])
    genes, values = np.array(list(by_kind["DV"].values()), dtype=object), table.matrix(by_kind["DV"]).T
    if (clock_of < 0).any():
        raise table.file.error(None, f"{shown(genes[clock_of.argmin()])} has no time. Add a column DA:ALL.")
    # Readouts may each have a time of their own: a row then makes a sample for each of its distinct times.
    times = [read_times(table.text(at), table.error) for at in np.unique(clock_of)]
    if len({unit for _, unit in times}) > 1:
        raise table.file.error(None, "its DA: columns differ in their units. Write all times in one.")
    when = np.stack([time for time, _ in times])[np.unique(clock_of, return_inverse=True)[1]]
    rows, time = np.unique(np.stack(np.broadcast_arrays(np.arange(len(table)), when)).reshape(2, -1), axis=1)
    rows = rows.astype(int)
    values = np.where(when[:, rows] == time, values[:, rows], np.nan)
    return TimeCourses(genes, values, time, samples.iloc[rows].reset_index(drop=True).astype(str), times[0][1])


def with_one_header(file: File) -> tuple[Table, pd.DataFrame | None] | None:
    """The challenge's table under a single header, and the genes of its antibodies. None for any other file."""
    if file.frame is not None or not re.search(rb"(?i)antibody[\W_]{0,3}name", file.data[:200_000]):
        return None
    lines = first_lines(file)
    separator = find_separator([line for _, line in lines])
    rows = [(number, trimmed(split(line, separator))) for number, line in lines[:15]]
    labelled = {key(next(filter(None, row))): row for _, row in rows if row and not row[0]}
    number, heads = next(((n, row) for n, row in rows if row and row[0] and key(row[-1]).startswith("time")), (0, []))
    if "antibodyname" not in labelled or not heads:
        return None
    antibodies, header = labelled["antibodyname"][len(heads) :], io.StringIO()
    csv.writer(header, delimiter=separator, lineterminator="\n").writerow([*heads, *antibodies])
    data = b"\n" * (number - 1) + header.getvalue().encode() + file.data.split(b"\n", number)[-1]
    sites = zip(antibodies, labelled.get("hugoid", [])[len(heads) :], strict=False)
    pairs = [(antibody, site.split("_")[0]) for antibody, joined in sites for site in joined.split(".") if site]
    targets = pd.DataFrame(pairs, columns=["antibody", "gene"]) if pairs else None
    return read_table(replace(file, data=data), header=True, separator=separator), targets
