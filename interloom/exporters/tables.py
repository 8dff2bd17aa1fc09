"""Tables as TSV, CSV, JSON and workbooks."""

import io
import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from interloom.model.errors import InputError

_SHEET_ROWS = 1_048_575
_FORMULA = r"^(?=[=@\t\r]|[+-](?![\d.]*(?:[eE][+-]?\d+)?$))"


def table_bytes(table: pd.DataFrame, kind: str, for_spreadsheets: bool = True) -> bytes:
    """``for_spreadsheets`` puts a ``'`` before text that a spreadsheet would run as a formula."""
    if kind == "json":
        return json.dumps(records(table), ensure_ascii=False).encode() + b"\n"
    if kind == "xlsx":
        return workbook_bytes({"table": table})
    if not table.shape[1]:
        return b""
    table = flat(table)
    if for_spreadsheets:
        table = table.apply(_defused).set_axis(_defused(pd.Series(table.columns, dtype=str)), axis=1)
    return table.to_csv(sep="," if kind == "csv" else "\t", index=False, lineterminator="\n").encode()


def workbook_bytes(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """A sheet a table. Text stays text: no cell becomes a formula, a link or a date."""
    options = {"strings_to_formulas": False, "strings_to_urls": False}
    with pd.ExcelWriter(data := io.BytesIO(), engine="xlsxwriter", engine_kwargs={"options": options}) as book:
        for name, table in sheets.items():
            if len(table) > _SHEET_ROWS:
                raise InputError(f"{len(table):,} rows do not fit on a sheet, which holds {_SHEET_ROWS:,}. Write TSV.")
            sheet = book.book.add_worksheet(name[:31])
            # Without this, text such as {=A1} still becomes an array formula.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell) if cell[2] else None)
            flat(table).to_excel(book, sheet_name=name[:31], index=False, freeze_panes=(1, 0))
    return data.getvalue()


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """The rows as values that JSON holds, at full precision."""
    columns = [[plain(value) for value in column.tolist()] for _, column in table.items()]
    keys = [str(key) for key in table]
    return [dict(zip(keys, row, strict=True)) for row in zip(*columns, strict=True)]


def plain(value: Any) -> Any:
    """A value that JSON holds. What is missing or not a number is None; infinities become text."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return None if value != value else str(value) if abs(value) == np.inf else value
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if pd.isna(value) else str(value)


def flat(table: pd.DataFrame) -> pd.DataFrame:
    """The table with lists and maps as JSON text."""

    def cell(value: Any) -> Any:
        nested = isinstance(value, list | tuple | dict | np.ndarray)
        return json.dumps(plain(value), ensure_ascii=False) if nested else value

    table = table.copy(deep=False)
    for at in np.flatnonzero(table.dtypes == "O"):
        table.isetitem(at, pd.Series([cell(value) for value in table.iloc[:, at]], table.index, dtype=object))
    return table


def _defused(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return column
    text = column.astype(str)
    risky = text.str.match(r"[=@+\-\t\r]")
    return text.mask(risky, text[risky].astype(object).str.replace(_FORMULA, "'", regex=True))
