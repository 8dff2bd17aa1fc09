"""CEL files in their three encodings: text (version 3), binary (version 4) and Command Console."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from interloom.loaders.arrays.binary import Cursor, content
from interloom.model.errors import InputError


class Scan(NamedTuple):
    """``values[y, x]`` is a cell's mean intensity. Masks and outlier flags are not applied."""

    chip: str
    values: np.ndarray


def read_cel(path: Path) -> Scan:
    with content(path) as data:
        if data.startswith(b"\x40\0\0\0\x04\0\0\0"):
            return _binary(data)
        if data.startswith(b"\x3b\x01"):
            return _command_console(data)
        if b"[CEL]" in data[:20]:
            return _text(data)
    raise InputError(f"{path.name} is not a CEL file. Give the scanner's files, plain or gzipped.")


def _described(header: bytes) -> tuple[str, int, int]:
    """The chip, rows and columns of a header."""
    chip = re.search(rb"([^\s\x14]+)\.1sq", header)
    sizes = dict(re.findall(rb"\b(Rows|Cols)=(\d+)", header))
    return chip[1].decode("latin-1") if chip else "", int(sizes[b"Rows"]), int(sizes[b"Cols"])


def _text(data: bytes) -> Scan:
    start = data.index(b"\n", data.index(b"CellHeader=")) + 1
    chip, rows, columns = _described(data[:start])
    body = data[start : data.index(b"[", start)]
    cells = arrow_csv.read_csv(
        pa.BufferReader(body),
        arrow_csv.ReadOptions(autogenerate_column_names=True),
        arrow_csv.ParseOptions(delimiter="\t"),
        arrow_csv.ConvertOptions(
            column_types={"f0": pa.int32(), "f1": pa.int32(), "f2": pa.float64()}, include_columns=["f0", "f1", "f2"]
        ),
    )
    if len(cells) != rows * columns:
        raise ValueError(f"it has {len(cells):,} of {rows * columns:,} cells")
    x, y, mean = (column.to_numpy() for column in cells.columns)
    values = np.full((rows, columns), np.nan)
    values[y, x] = mean
    return Scan(chip, values)


def _binary(data: bytes) -> Scan:
    cursor = Cursor(data, "<", 20)
    chip, rows, columns = _described(cursor.text())
    (
        cursor.text(),
        cursor.text(),
        cursor.take("4i"),
    )  # the algorithm, its parameters, and counts of what follows the cells
    cells = cursor.array([("mean", "<f4"), ("deviation", "<f4"), ("pixels", "<i2")], rows * columns)
    return Scan(chip, cells["mean"].reshape(rows, columns))


def _command_console(data: bytes) -> Scan:
    cursor = Cursor(data, ">", 6)
    (group,) = cursor.take("I")
    if cursor.text() != b"affymetrix-calvin-intensity":
        raise ValueError("it is not a scan of one channel")
    cursor.text(), cursor.text(2), cursor.text(2)  # its id, date and locale
    header = {}
    for _ in range(cursor.take("I")[0]):
        name, value, _ = cursor.text(2).decode("utf-16-be"), cursor.text(), cursor.text(2)
        header[name.removeprefix("affymetrix-")] = value
    rows, columns = (int.from_bytes(header[name][:4], "big") for name in ("cel-rows", "cel-cols"))
    cursor.at = Cursor(data, ">", group).take("2I")[1]
    start, _ = cursor.take("2I")
    if cursor.text(2).decode("utf-16-be") != "Intensity":
        raise ValueError("its first data set holds no intensities")
    values = Cursor(data, ">", start).array(">f4", rows * columns).reshape(rows, columns)
    return Scan(header["array-type"].decode("utf-16-be").rstrip("\0"), values)
