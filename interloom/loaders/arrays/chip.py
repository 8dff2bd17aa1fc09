"""A chip's layout, from a CDF (text or binary) or from a table of probes, and its probes' sequences."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from interloom.loaders.arrays.binary import Cursor, content
from interloom.loaders.files import Source
from interloom.loaders.table import Table, read_table
from interloom.model.errors import InputError

_SET, _X, _Y = ("Probe Set Name", "probe_set", "Probe Set ID"), ("Probe X", "x"), ("Probe Y", "y")
_SEQUENCE = ("Probe Sequence", "sequence")
_CELL = np.dtype([("atom", "<i4"), ("x", "<u2"), ("y", "<u2"), ("position", "<i4"), ("probe", "S1"), ("target", "S1")])


class Chip(NamedTuple):
    """Perfect matches by set, at ``x`` and ``y``; ``mismatch`` has their partners' x and y, or -1."""

    name: str
    shape: tuple[int, int] | None
    sets: np.ndarray
    starts: np.ndarray
    x: np.ndarray
    y: np.ndarray
    mismatch: np.ndarray


def read_chip(path: Path) -> Chip:
    with content(path) as data:
        if data.startswith(b"\x43\0\0\0"):
            return _binary(data, path)
        if b"[CDF]" in data[:20]:
            return _text(data.decode("latin-1"))
    table, x, y = _probe_table(path)
    sets = table.text(table.column(None, *_SET))
    # The mismatch lies right below its perfect match, unless another perfect match does.
    below = np.where(np.isin(x << 16 | y + 1, x << 16 | y), -1, y + 1)
    return _grouped("", None, pd.DataFrame({"set": sets, "x": x, "y": y, "x_mm": x, "y_mm": below}))


def _grouped(name: str, shape: tuple[int, int] | None, pairs: pd.DataFrame) -> Chip:
    if pairs.empty:
        raise ValueError("it lists no probes")
    pairs = pairs.drop_duplicates(["set", "x", "y"]).sort_values(["set", "y", "x"])
    codes, sets = pd.factorize(pairs["set"])
    places = pairs[["x", "y", "x_mm", "y_mm"]].fillna(-1).to_numpy(dtype=np.int64)
    starts = np.searchsorted(codes, np.arange(len(sets) + 1))
    return Chip(name, shape, sets.to_numpy(dtype=object), starts, places[:, 0], places[:, 1], places[:, 2:])


def _paired(name: str, shape: tuple[int, int], cells: pd.DataFrame) -> Chip:
    """A perfect match has the complement of its target's middle base."""
    perfect = (cells["probe"] + cells["target"]).str.upper().isin(["AT", "TA", "CG", "GC"])
    pairs = cells[perfect].merge(cells[~perfect], "left", ["set", "atom"], suffixes=("", "_mm"))
    return _grouped(name, shape, pairs)


def _text(text: str) -> Chip:
    header = dict(
        re.findall(r"(?m)^(Name|Rows|Cols|NumberOfUnits)=([^\r\n]*)", text[: text.index("[", text.index("[Chip]") + 1)])
    )
    _, *blocks = re.split(r"\[Unit\d+_Block\d+\]", text)
    if len(blocks) < int(header["NumberOfUnits"]):
        raise ValueError(f"it has {len(blocks):,} of its probe sets")
    cell = re.compile(r"\nCell\d+=(\d+)\t(\d+)\t(?:[^\t\n]*\t){6}(.)\t(.)\t(\d+)")
    rows = []
    for block in blocks:
        fields, found = dict(re.findall(r"\n(Name|NumCells)=([^\r\n]*)", block[:300])[::-1]), cell.findall(block)
        if len(found) != int(fields["NumCells"]):
            raise ValueError(f"{fields['Name']} lacks cells")
        rows += [(fields["Name"], *each) for each in found]
    cells = pd.DataFrame(rows, columns=["set", "x", "y", "probe", "target", "atom"]).astype({"x": int, "y": int})
    return _paired(header["Name"], (int(header["Rows"]), int(header["Cols"])), cells)


def _binary(data: bytes, path: Path) -> Chip:
    cursor = Cursor(data, "<", 4)
    version, columns, rows, units, controls = cursor.take("iHHII")
    if version != 1:
        raise InputError(
            f"{path.name} is a binary CDF of version {version}. Give version 1, a text CDF or a probe table."
        )
    cursor.text()
    cursor.at += 64 * units + 4 * controls
    names, blocks = [], []
    for start in cursor.array("<u4", units).tolist():
        cursor.at = start
        for _ in range(cursor.take("7xI9x")[0]):
            count, name = cursor.take("4xI10x64s")
            names.append(name.partition(b"\0")[0].decode("latin-1"))
            blocks.append(cursor.array(_CELL, count))
    cells = np.concatenate(blocks)
    frame = pd.DataFrame({field: cells[field].astype(int) for field in ("atom", "x", "y")})
    frame = frame.assign(probe=cells["probe"].astype("U1"), target=cells["target"].astype("U1"))
    return _paired("", (rows, columns), frame.assign(set=np.repeat(names, [len(block) for block in blocks])))


def _probe_table(source: Source) -> tuple[Table, np.ndarray, np.ndarray]:
    table = read_table(source, header=True, known=_SET + _X + _Y + _SEQUENCE)
    places = table.matrix([table.column(None, *_X), table.column(None, *_Y)])
    if not len(table):
        raise table.file.error(None, "there are no probes in it.")
    if (bad := ~((places >= 0) & (places < 2**15) & (places % 1 == 0)).all(axis=1)).any():
        raise table.error(bad.argmax(), "x and y must be whole numbers from 0.")
    x, y = places.astype(np.int64).T
    return table, x, y


def read_sequences(source: Source, chip: Chip) -> np.ndarray:
    """The bases of the chip's perfect matches as 0 to 3, matched by position on the chip; -1 where unknown."""
    table, x, y = _probe_table(source)
    column = table.column(None, *_SEQUENCE)
    usable = table.matches(column, "[ACGT]{25}") & ~pd.Index(x << 16 | y).duplicated()
    rows = pd.Index((x << 16 | y)[usable]).get_indexer(chip.x << 16 | chip.y)
    if np.mean(rows >= 0) < 0.8:
        found = f"{np.sum(rows >= 0):,} of the chip's {len(rows):,} probes"
        raise table.file.error(None, f"it has 25 bases for only {found}. Give this chip's probe_tab file.")
    letters = np.frombuffer("".join(table.text(column)[usable]).upper().encode(), "S1").reshape(-1, 25)
    return np.where(rows[:, None] >= 0, np.searchsorted(np.array(list("ACGT"), "S1"), letters)[rows], -1)
