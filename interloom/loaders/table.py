"""The one reader of tables, from delimited text, a workbook or a data frame.

    table = read_table(path, known=["gene", "log2FoldChange"])
    genes = table.ids(table.column(gene_column, "gene", "symbol", option="--gene-column"))
    change = table.numbers("log2FoldChange")
    if (change > 100).any():
        raise table.error((change > 100).argmax(), "this is not a logarithm.")

Names match in any letter case and without punctuation. ``column`` takes what a user gave, whose numbers count
from 1, and returns a position, which counts from 0; the other methods take a position or a name.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from interloom.loaders.cells import Cells, encoded, parse
from interloom.loaders.files import File, Source, open_source, shown
from interloom.loaders.layout import Layout, find_layout, is_total, key, total_row, trimmed
from interloom.loaders.numbers import NotANumberError, formatted_numbers, to_numbers
from interloom.model.errors import InputError, counted, sample
from interloom.model.identifiers import clean_ids
from interloom.model.limits import MAX_KEY_LENGTH


def read_table(
    source: Source,
    *,
    header: bool | None = None,
    known: Iterable[str] = (),
    separator: str | None = None,
    comment: str = "#",
) -> Table:
    """Open a table. Only its first lines are looked at until a column is asked for.

    ``header`` says whether a row names the columns; None decides from the content, helped by ``known``, the names
    that the caller expects. Pass True where a header is a must. ``comment`` starts the lines to pass over, of which
    the last one above the rows may be the header.
    """
    file = open_source(source)
    if file.frame is None:
        return Table(file, find_layout(file, header, known, separator, comment), comment)
    frame = file.frame
    if frame.index.names != [None] or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(names=[name or "" for name in frame.index.names], allow_duplicates=True)
    file = replace(file, frame=frame)
    if not len(frame.columns):
        raise file.error(None, "there is no data in it.")
    named = header or list(frame.columns) != list(range(frame.shape[1]))
    head = [list(row) for row in zip(*(column.to_pylist() for column in _as_text(frame.iloc[:100])), strict=True)]
    return Table(file, Layout("\t", [str(name).strip() for name in frame.columns] if named else [], 1, head, [], []))


def _as_text(frame: pd.DataFrame) -> list[pa.ChunkedArray]:
    return [pa.chunked_array([_frame_text(frame.iloc[:, at])]) for at in range(frame.shape[1])]


def _frame_text(values: pd.Series) -> pa.Array:
    if values.dtype.kind in "iu":
        return pa.array(values).cast(pa.string()).fill_null("")
    return pa.array(values.astype(str), pa.string(), from_pandas=True).fill_null("")


class Table:
    """Columns of text that are read as text, ids or numbers on demand. Empty rows and comments are not among its rows.

    ``columns`` has a name for each column: "" where there is none, as for R's row names. ``head`` holds the first
    rows and ``preamble`` the lines above them. ``notes`` tell the user what was passed over.
    """

    def __init__(self, file: File, layout: Layout, comment: str = "#") -> None:
        self.file, self._layout, self._comment = file, layout, comment
        self.name, self.preamble, self.has_header = file.name, layout.preamble, bool(layout.columns)
        self.width = len(layout.columns) or max((len(trimmed(row)) for row in layout.head), default=1)
        if file.frame is not None and layout.head:
            self.width = len(layout.head[0])
        self.head = [row[: self.width] + [""] * (self.width - len(row)) for row in layout.head]
        self.notes = list(file.notes)
        if layout.titles:
            titles = sample((shown(title.strip("\t,; ")) for title in layout.titles), 2)
            self.notes.append(f"Passed over {counted(len(layout.titles), 'line')} above the table: {titles}.")
        if layout.shifted:
            self.notes.append(
                "The header is one name short, so the first column was taken for row names. "
                "If it is the last column that lacks a name, give it one."
            )
        self._end = total_row(file, layout)
        if self._end is not None:
            self.notes.append("Passed over the last line, which holds totals.")
            if is_total(self.head[-1]):
                self.head.pop()

    @cached_property
    def columns(self) -> list[str]:
        return self._layout.columns or [""] * self.width

    @cached_property
    def _cells(self) -> Cells:
        if (frame := self.file.frame) is not None:
            return Cells(_as_text(frame), np.arange(1, len(frame) + 1), None)
        file = self.file if self._end is None else replace(self.file, data=self.file.data[: self._end])
        return parse(file, self._layout, self.width, self._comment)

    @cached_property
    def _keys(self) -> list[str]:
        return [key(name) for name in self.columns]

    def __len__(self) -> int:
        return len(self._cells.lines if self._cells.rows is None else self._cells.rows)

    def find(self, *names: str) -> int | None:
        """The position of the first of these names that the table has."""
        for name in names:
            if self.has_header and name in self.columns:
                return self.columns.index(name)
            if key(name) and key(name) in self._keys:
                return self._keys.index(key(name))
        return None

    def has(self, *names: str) -> bool:
        """Whether the table has all of these columns."""
        return all(self.find(name) is not None for name in names)

    def column(self, choice: str | int | None, *names: str, default: int | None = None, option: str = "") -> int:
        """The position of the user's ``choice``; without one, of the first of ``names``, or else ``default``.

        ``option`` is the flag that an error recommends.
        """
        found = self.find(*names) if choice is None else self.find(choice) if isinstance(choice, str) else None
        if found is None:
            number = str(choice).strip()
            found = default if choice is None else int(number) - 1 if re.fullmatch("[0-9]{1,9}", number) else None
        if found is not None and 0 <= found < self.width:
            return found
        wanted = " or ".join(map(shown, names[:3] if choice is None else [choice])) or str((default or 0) + 1)
        there = (
            f"Its columns are {sample(map(shown, self.columns), 12)}."
            if self.has_header
            else f"It has {counted(self.width, 'column')} and no header."
        )
        raise self.file.error(
            None, f"there is no column {wanted}. {there}" + (option and f" Choose one with {option}.")
        )

    def label(self, column: int | str) -> str:
        """A column as a message names it."""
        at = self._position(column)
        return f"column {shown(self.columns[at]) if self.columns[at] else at + 1}"

    def codes(self, column: int | str) -> tuple[np.ndarray, np.ndarray]:
        """``codes, values``, where ``values[codes]`` is the column's text: the way to work on millions of rows."""
        codes, values = self._encoded(column)
        return codes, values.to_numpy(zero_copy_only=False)

    def text(self, column: int | str) -> np.ndarray:
        """An object array of trimmed text. An empty cell is "", and ``NA`` stays as written."""
        codes, values = self.codes(column)
        return values[codes]

    def matches(self, column: int | str, pattern: str) -> np.ndarray:
        """Whether each cell is, in any letter case, what a regular expression describes."""
        codes, values = self.codes(column)
        fits = re.compile(pattern, re.IGNORECASE).fullmatch
        return np.array([fits(value) is not None for value in values], dtype=bool)[codes]

    def id_codes(self, column: int | str) -> tuple[np.ndarray, np.ndarray]:
        """Like ``codes``, with values as ``clean_ids`` leaves them."""
        codes, values = self.codes(column)
        long = np.array([len(value) > MAX_KEY_LENGTH for value in values], dtype=bool)
        if long.any() and long[codes].any():
            row = long[codes].argmax()
            raise self.error(row, f"{shown(values[codes[row]])} has over {MAX_KEY_LENGTH:,} characters, the limit.")
        self.refuse_formatted(column, codes, values, "Save the column as text, or choose another.")
        return codes, clean_ids(values)

    def refuse_formatted(self, column: int | str, codes: np.ndarray, values: np.ndarray, advice: str) -> None:
        """An id such as ``9,429`` in a column's ``codes, values`` is an error that ends in ``advice``."""
        formatted = formatted_numbers(values, lists=True)
        if formatted.any() and formatted[codes].any():
            row = formatted[codes].argmax()
            problem = f"{shown(values[codes[row]])} in {self.label(column)} is a formatted number, not an id."
            raise self.error(row, f"{problem} {advice}")

    def ids(self, column: int | str) -> np.ndarray:
        """An object array of ids, None where one is missing."""
        codes, values = self.id_codes(column)
        return values[codes]

    def numbers(self, column: int | str, *, advice: str = "", infinite: bool = False) -> np.ndarray:
        """Floats, NaN where one is missing. Other text is an error that ends in ``advice``; so is Inf by default."""
        cells = self._cells.columns[self._position(column)]
        if cells.type == pa.string():
            try:
                plain = self._selected(pc.cast(cells, pa.float64()).to_numpy())
                if infinite or not np.isinf(plain).any():
                    return plain.copy()
            except pa.ArrowInvalid:
                pass
        codes, values = self._encoded(column)
        used = np.zeros(len(values), dtype=bool)
        used[codes] = True
        try:
            return to_numbers(pc.if_else(used, values, ""), self._layout.separator, infinite)[codes]
        except NotANumberError as error:
            row = error.bad[codes].argmax()
            message = f"{shown(values[codes[row]].as_py())} in {self.label(column)} {error}. {advice}"
            raise self.error(row, message.strip()) from None

    def matrix(self, columns: Iterable[int | str], *, advice: str = "") -> np.ndarray:
        """``numbers`` of several columns, a row of the table a row."""
        found = [self.numbers(column, advice=advice) for column in columns]
        return np.array(found).reshape(len(found), len(self)).T

    def where(self, keep: np.ndarray) -> Table:
        """The rows that a mask or positions select. Errors still name the lines of the file."""
        part, cells = copy(self), self._cells
        part._cells = cells._replace(rows=(np.arange(len(self)) if cells.rows is None else cells.rows)[keep])
        return part

    def line(self, row: int | np.integer) -> int:
        """The line of the file that holds a row."""
        return int(self._selected(self._cells.lines)[row])

    def error(self, row: int | np.integer, message: str) -> InputError:
        """An error that names the file and the row's line."""
        return self.file.error(self.line(row), message)

    def _position(self, column: int | str) -> int:
        return self.column(None, column) if isinstance(column, str) else self.column(None, default=column)

    def _selected(self, values: np.ndarray) -> np.ndarray:
        return values if self._cells.rows is None else values[self._cells.rows]

    def _encoded(self, column: int | str) -> tuple[np.ndarray, pa.Array]:
        codes, values = encoded(self._cells.columns[self._position(column)])
        return self._selected(codes), values
