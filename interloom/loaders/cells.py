"""The rows of a delimited file as Arrow columns of text, each row with its line number."""

import csv
import io
import re
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from interloom.loaders.files import File, shown
from interloom.loaders.layout import Layout, is_comment, key, split, trimmed
from interloom.loaders.limits import MAX_COLUMNS
from interloom.model.identifiers import PADDING
from interloom.model.limits import MAX_LINE_BYTES

_MANY_ROWS = 500_000


class Cells(NamedTuple):
    columns: list[pa.ChunkedArray]
    lines: np.ndarray
    """The line of each entry of the columns."""
    rows: np.ndarray | None
    """The entries that are data, in order; None if all are."""


def encoded(column: pa.ChunkedArray) -> tuple[np.ndarray, pa.Array]:
    """A code for each cell and the values that the codes stand for, trimmed, so that a value may occur twice."""
    if not pa.types.is_dictionary(column.type):
        column = column.dictionary_encode()
    whole = column.combine_chunks()
    return whole.indices.to_numpy(), pc.utf8_trim(whole.dictionary, PADDING)


def parse(file: File, layout: Layout, width: int, comment: str) -> Cells:
    """Short rows are padded; empty rows, comments and repeats of the header are passed over."""
    if max([width, *map(len, layout.head)]) > MAX_COLUMNS:
        raise file.error(None, f"it has over {MAX_COLUMNS:,} columns, the limit. Is it a table?")
    data, start = file.data, 0
    for _ in range(layout.first_line - 1):
        start = data.find(b"\n", start) + 1 or len(data)
    if layout.separator == " " and any(data.find(odd, max(start - 1, 0)) >= 0 for odd in (b"  ", b"\t", b"\n ")):
        data, start = re.sub(rb"(?m)^ ", b"", re.sub(rb"[ \t]{2,}|\t", b" ", data[start:])), 0
    if layout.separator in ",;" and data.find(spaced := layout.separator.encode() + b' "', start) >= 0:
        data, start = data[start:].replace(spaced, spaced.replace(b" ", b"")), 0
    count = data.count(b"\n", start) + (not data.endswith(b"\n"))
    if start >= len(data):
        return Cells([pa.chunked_array([], pa.string())] * width, np.arange(0), None)

    body = pa.py_buffer(data)[start:]
    quoted = data.find(b'"', start) >= 0
    table, odd = _read(file, body, layout, count, quoted)
    lines = np.arange(layout.first_line, layout.first_line + count, dtype=np.int32)
    if len(table) + len(odd) < count:
        # Either a quoted cell holds a line break, or a stray quote has swallowed the rows after it.
        starts = _record_lines(file, data[start:], layout)
        if starts is None:
            table, odd = _read(file, body, layout, count, quoted=False)
        else:
            lines = np.array(starts, dtype=np.int32)
    places = np.fromiter(odd, dtype=int, count=len(odd))
    lines = np.concatenate([np.delete(lines, places), lines[places]]) if odd else lines

    extra = [[] if is_comment(text, comment) else split(text, layout.separator) for text in odd.values()]
    columns = table.columns
    if width > len(columns):
        columns += [pa.chunked_array([pa.repeat("", len(table))])] * (width - len(columns))
    for at, column in enumerate(columns if extra else []):
        more = pa.array([row[at] if at < len(row) else "" for row in extra]).cast(column.type)
        columns[at] = pa.chunked_array([*column.chunks, more])

    keep = _data_rows(columns, layout, comment)
    surplus = [(len(table) + at, row[-1]) for at, row in enumerate(map(trimmed, extra)) if len(row) > width]
    for column in columns[width:]:
        codes, values = encoded(column)
        filled = np.flatnonzero(pc.not_equal(values, "").to_numpy(zero_copy_only=False)[codes] & keep)
        surplus += [(at, values[codes[at]].as_py()) for at in filled[:1]]
    # Wide formats that go by position, such as GAF, end in optional columns that the first rows may lack.
    if surplus and (layout.columns or width < 10):
        at, value = min(surplus, key=lambda found: lines[found[0]])
        advice = "Put quotes around a value that holds the separator, or name every column."
        raise file.error(lines[at], f"{shown(value)} lies beyond the table's {width} columns. {advice}")
    rows = None if keep.all() and not odd else np.flatnonzero(keep)
    if odd and rows is not None:
        rows = rows[np.argsort(lines[rows], kind="stable")]
    return Cells(columns[:width], lines, rows)


def _read(file: File, body: pa.Buffer, layout: Layout, count: int, quoted: bool) -> tuple[pa.Table, dict[int, str]]:
    """The rows of the usual length, and the text of the others by their position."""
    odd: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    names = [str(at) for at in range(np.bincount([len(row) for row in layout.head] or [1]).argmax())]
    # Long tables repeat their ids, so a dictionary keeps them in a fraction of the memory.
    kind = pa.dictionary(pa.int32(), pa.string()) if count > _MANY_ROWS else pa.string()
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(body),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=MAX_LINE_BYTES),
            arrow_csv.ParseOptions(
                delimiter=layout.separator,
                quote_char='"' if quoted else False,
                newlines_in_values=quoted,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, kind), check_utf8=False),
        )
    except pa.ArrowInvalid as error:
        raise file.error(None, f"it cannot be read as a table ({error}). Look for an unclosed quote.") from None
    return table, odd


def _record_lines(file: File, body: bytes, layout: Layout) -> list[int] | None:
    """The line on which each row starts, or None if quotes are plain characters in this file."""
    reader = csv.reader(io.StringIO(body.decode(), newline="\n"), delimiter=layout.separator, strict=True)
    starts = [layout.first_line]
    try:
        starts.extend(layout.first_line + reader.line_num for _ in reader)
    except csv.Error:
        if layout.separator == "\t":
            return None
        raise file.error(starts[-1], "a quote is opened and not closed. Close or remove it.") from None
    return starts[:-1]


def _data_rows(columns: list[pa.ChunkedArray], layout: Layout, comment: str) -> np.ndarray:
    codes, values = encoded(columns[0])
    first = values.to_pylist()
    keep = ~np.array([bool(comment) and comment in value and is_comment(value, comment) for value in first], bool)[
        codes
    ]
    for names in ([""] * len(columns), layout.columns):
        if not names:
            continue
        rows = np.flatnonzero(np.array([value == names[0] for value in first], bool)[codes])
        for name, column in zip(names[1:], columns[1:], strict=False):
            if len(rows):
                rows = rows[[key(cell) == key(name) for cell in column.take(rows).to_pylist()]]
        keep[rows] = False
    return keep
