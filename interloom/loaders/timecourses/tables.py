"""A time course from one table, whichever way it runs, or from a matrix and its sample sheet."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from interloom.loaders.files import File, Source, open_source, shown
from interloom.loaders.layout import find_separator, first_lines, key, split
from interloom.loaders.table import Table, read_table
from interloom.loaders.timecourses import dream
from interloom.loaders.timecourses.times import TIME_NAMES, parse_heading, parse_time, read_times
from interloom.model.errors import InputError, counted, sample
from interloom.model.identifiers import MISSING
from interloom.model.timecourses import TimeCourses

GENE_NAMES = ("gene", "gene_id", "probe", "probe_id", "antibody", "protein", "feature", "symbol", "gene_symbol")
VALUE_NAMES = ("value", "expression", "intensity", "count", "counts", "signal", "abundance", "level", "log2", "y")
MAX_CELLS = 200_000_000
_DESCRIPTIONS = re.compile(
    "(?:sample|replicate|rep|batch|plate|well|dose|individual|subject|patient|donor|condition|group|treatment|strain"
    "|stimulus|inhibitor|cellline|genotype|class|id|)(?:id|name)?"
)


def read_time_courses(
    source: Source,
    samples: Source | None = None,
    *,
    time: str | None = None,
    gene_column: str | None = None,
    value_column: str | None = None,
    sample_column: str | None = None,
    described: Iterable[str] = (),
) -> TimeCourses:
    """Read a matrix with ``samples``, or else a MIDAS, long, wide or row-a-sample table, as its header shows.

    ``described`` names columns that describe samples even if they hold numbers.
    """
    if samples is not None:
        return _from_sheet(source, samples, time, sample_column)
    file = open_source(source)
    if b"!series_matrix_table_begin" in file.data:
        return _from_sheet(file, None, time, sample_column)
    table, targets = dream.with_one_header(file) or (open_table(file), None)
    if not len(table):
        raise file.error(None, "there are no rows in it.")
    if dream.is_midas(table):
        found = dream.read_midas(table)
    elif (clock := time_column(table, time)) is None:
        found = _wide(table, gene_column)
    elif gene_column or value_column or table.find(*GENE_NAMES) is not None:
        found = _long(table, clock, gene_column, value_column)
    else:
        found = _by_sample(table, clock, {key(name) for name in described})
    if (twice := pd.Index(found.genes).duplicated()).any():
        raise file.error(None, f"several columns are named {shown(found.genes[twice][0])}. Rename them.")
    if np.isnan(found.values).all():
        raise file.error(None, "there are no values in it.")
    return _respelled(replace(found, targets=targets, notes=[*table.notes, *found.notes]))


def _respelled(found: TimeCourses) -> TimeCourses:
    """A stray "Control" becomes the usual "control". Spellings that each span three times, like AA and Aa, stay."""
    samples, notes = found.samples.copy(), list(found.notes)
    for name in samples:
        spans = pd.Series(found.time).groupby(samples[name]).nunique().sort_values(ascending=False, kind="stable")
        plain = spans.index.astype(str).str.normalize("NFKC").str.casefold().str.rstrip(".")
        usual = spans.index.to_series().groupby(plain).transform("first")
        strays = usual[(usual != usual.index) & (spans < 3) & (spans[usual].to_numpy() >= 3)]
        samples[name] = samples[name].replace(strays.to_dict())
        notes += [f"Took {shown(stray)} in column {shown(name)} for {shown(meant)}." for stray, meant in strays.items()]
    return replace(found, samples=samples, notes=notes)


def open_table(file: File) -> Table:
    """With a header, though that may consist of numbers."""
    if file.frame is None and (lines := first_lines(file)):
        separator = find_separator([line for _, line in lines])
        widths = [sum(map(bool, split(line, separator))) for _, line in lines[:13]]
        top = next((at for at, width in enumerate(widths) if 2 * width > max(widths)), 0)
        if sum(parse_time(cell) is not None for cell in split(lines[top][1], separator)) > 1:
            # Cut down to its first row, a table can have no other header.
            start = lines[top][0] - 1
            titles = (f"Passed over {counted(top, 'line')} above the table.",) if top else ()
            file = replace(file, data=b"\n" * start + file.data.split(b"\n", start)[-1], notes=file.notes + titles)
            return read_table(file, header=True, separator=separator)
    return read_table(file, header=True, known=[*TIME_NAMES, *GENE_NAMES, *VALUE_NAMES, "well", "strain"])


def time_column(table: Table, choice: str | None) -> int | None:
    if choice is not None:
        return table.column(choice, option="--time")
    name = _time_name(table.columns)
    return None if name is None else table.columns.index(name)


def _time_name(columns: Sequence[str]) -> str | None:
    usual = {key(name) for name in TIME_NAMES}
    found = [name for name in columns if key(name) in usual or re.fullmatch(r"(?i)time[\W_]+[a-z]+\W*", name)]
    if len(found) > 1:
        raise InputError(f"The times may be in column {' or '.join(map(shown, found))}. Choose one with --time.")
    return next(iter(found), None)


def _from_sheet(source: Source, samples: Source | None, time: str | None, sample_column: str | None) -> TimeCourses:
    from interloom.loaders.matrices import read_experiment

    matrix, sheet = read_experiment(source, samples, sample_column=sample_column)
    if (name := time or _time_name(list(sheet.text))) is None:
        raise InputError(f"Name the column of times with --time. {sheet.name} has {sample(sheet.text, 12)}.")
    name = sheet.column(name)

    def error(row: int, message: str) -> InputError:
        return InputError(f"{sheet.name}, sample {shown(matrix.samples[row])}: {message}")

    times, unit = read_times(sheet.labels(name), error, name)
    described = sheet.text.drop(columns=name).fillna("").reset_index(drop=True)
    found = TimeCourses(matrix.genes, matrix.values, times, described, unit, notes=matrix.remarks)
    return _respelled(replace(found, scale=matrix.scale, lengths=matrix.lengths))


def _wide(table: Table, gene_column: str | None) -> TimeCourses:
    ids = table.column(gene_column, *GENE_NAMES, default=0, option="--gene-column")
    headings = {at: parse_heading(name) for at, name in enumerate(table.columns) if at != ids}
    timed = {at: heading for at, heading in headings.items() if heading}
    others = [table.columns[at] for at in headings if at not in timed]
    if len(timed) < max(len(others), 1):
        raise table.file.error(
            None,
            f"columns such as {sample(map(shown, others), 3)} name no time. Give --samples, a table with each "
            "sample's time; or name columns like 5min or wt_4hr_r1; or name a column of times with --time.",
        )
    time, unit = read_times([one.time for one in timed.values()], lambda _, message: table.file.error(None, message))
    conditions = [one.condition for one in timed.values()]
    samples = pd.DataFrame({"condition": conditions} if any(conditions) else {}, range(len(timed)), dtype=str)
    table, genes, dropped = with_ids(table, ids)
    if (again := pd.Index(genes).duplicated()).any():
        # Rows that repeat a gene are told apart by the other columns, such as a condition or a replicate.
        described = {table.columns[at]: table.text(at) for at in headings if at not in timed}
        if not described:
            raise table.error(again.argmax(), f"{shown(genes[again][0])} has a second row. Give a gene one row.")
        rows = pd.DataFrame(described).loc[np.arange(len(genes)).repeat(len(timed))].reset_index(drop=True)
        rows = rows.assign(**{name: np.tile(samples[name], len(genes)) for name in samples if name not in rows})
        found = _gathered(table, genes.repeat(len(timed)), np.tile(time, len(genes)), table.matrix(timed).ravel(), rows)
        return replace(found, unit=unit, dropped=dropped)
    notes = [f"Passed over {counted(len(others), 'column')} without a time: {sample(others)}."] if others else []
    order = np.argsort(genes)
    return TimeCourses(genes[order], table.matrix(timed)[order], time, samples, unit, dropped=dropped, notes=notes)


def with_ids(table: Table, column: int) -> tuple[Table, np.ndarray, dict[str, int]]:
    """The rows that have an id, their ids, and a count of the others."""
    ids = table.ids(column)
    nameless = pd.isna(ids)
    if nameless.all():
        raise table.file.error(None, f"{table.label(column)} holds no ids.")
    return table.where(~nameless), ids[~nameless], {"rows without an id": int(nameless.sum())} if nameless.any() else {}


def _long(table: Table, clock: int, gene_column: str | None, value_column: str | None) -> TimeCourses:
    ids = table.column(gene_column, *GENE_NAMES, option="--gene-column")
    spare = [at for at in range(table.width) if at not in (ids, clock)]
    measured = table.column(
        value_column, *VALUE_NAMES, default=spare[0] if len(spare) == 1 else None, option="--value-column"
    )
    table, genes, dropped = with_ids(table, ids)
    time, unit = read_times(table.text(clock), table.error, table.columns[clock])
    rows = pd.DataFrame({table.columns[at]: table.text(at) for at in spare if at != measured}, range(len(table)))
    return replace(_gathered(table, genes, time, table.numbers(measured), rows), unit=unit, dropped=dropped)


def _gathered(table: Table, genes: np.ndarray, time: np.ndarray, values: np.ndarray, rows: pd.DataFrame) -> TimeCourses:
    """From a value a row. Columns that follow the gene, or vary too much to describe a sample, are passed over."""
    gene, names = pd.factorize(genes, sort=True)
    most = np.bincount(gene).max()
    unused: list[str] = []

    def kinds(columns: pd.DataFrame) -> np.ndarray:
        return columns.groupby([time, *(columns[name] for name in columns)]).ngroup().to_numpy()

    for name in reversed(list(rows)):
        if (distinct := rows[name].nunique()) < 2:
            continue
        kind, without = kinds(rows), kinds(rows.drop(columns=name))
        # A remark on some rows would split their samples, though it tells no two rows of a gene apart.
        idle = without.max() < kind.max() and len(pd.unique(without * len(names) + gene)) == len(gene)
        of_gene = len(names) > 1 and (rows[name].groupby(gene).nunique() == 1).all()
        if of_gene or ((idle or distinct > most) and not _DESCRIPTIONS.fullmatch(key(name) or "?")):
            rows, unused = rows.drop(columns=name), [name, *unused]
    kind = kinds(rows)
    repeat = pd.Series(gene).groupby([gene, kind]).cumcount().to_numpy()
    _, first, column = np.unique(kind * (repeat.max() + 1) + repeat, return_index=True, return_inverse=True)
    if len(names) * len(first) > MAX_CELLS:
        size = f"{len(names):,} genes by {len(first):,} samples"
        raise table.file.error(None, f"it makes {size}; the limit is {MAX_CELLS:,} values. Filter it first.")
    matrix = np.full((len(names), len(first)), np.nan)
    matrix[gene, column] = values
    notes = [f"Passed over columns that describe no sample: {sample(map(shown, unused))}."] if unused else []
    if repeat.any():
        notes.append(f"Took {counted(int((repeat > 0).sum()), 'repeated row')} as replicates, in the file's order.")
    samples = rows.iloc[first].reset_index(drop=True).astype(str)
    return TimeCourses(np.asarray(names, dtype=object), matrix, time[first], samples, notes=notes)


def _by_sample(table: Table, clock: int, described: set[str]) -> TimeCourses:
    words, measured = {}, []
    for at, name in enumerate(table.columns):
        if at == clock:
            continue
        cells = [row[at] for row in table.head if row[at] not in MISSING]
        numeric = 2 * sum(bool(re.fullmatch(r"[-+−]?[\d.,]+(?:[eE][-+]?\d+)?", cell)) for cell in cells) >= len(cells)
        if numeric and key(name) not in described and not _DESCRIPTIONS.fullmatch(key(name)):
            measured.append(at)
        elif name:
            words[name] = table.text(at)
    if not measured:
        raise table.file.error(None, "no column holds measurements. For a long table, give --gene-column.")
    genes = np.array([table.columns[at] for at in measured], dtype=object)
    if len(genes) == 1 and key(genes[0]) in VALUE_NAMES:
        raise table.file.error(None, "this is a long table. Name its column of genes with --gene-column.")
    time, unit = read_times(table.text(clock), table.error, table.columns[clock])
    return TimeCourses(genes, table.matrix(measured).T, time, pd.DataFrame(words, range(len(table)), dtype=str), unit)
