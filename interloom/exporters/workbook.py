"""Excel workbooks in which text stays text: ``MARCH1`` is no date, ``0123`` no number and ``=A1`` no formula."""

import io
import math
import re
from collections.abc import Mapping

import pandas as pd
import xlsxwriter

from interloom.exporters.content import plain
from interloom.model.errors import InputError

_ROWS, _COLUMNS, _CHARACTERS = 1_048_575, 16_384, 32_767


def workbook(tables: Mapping[str, pd.DataFrame]) -> bytes:
    """A sheet for each table."""
    for name, table in tables.items():
        if len(table) > _ROWS or table.shape[1] > _COLUMNS:
            size = f"{len(table):,} rows and {table.shape[1]:,} columns"
            raise InputError(f'Table "{name}" has {size}; Excel holds {_ROWS:,} and {_COLUMNS:,}. Export it as TSV.')
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"constant_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for at, (name, table) in enumerate(tables.items(), 1):
            title = re.sub(r"[^\w -]", "_", name)[:27]
            taken = title.casefold() in ("", "history", *(sheet.name.casefold() for sheet in book.worksheets()))
            sheet = book.add_worksheet(f"{title} {at}" if taken else title)
            sheet.freeze_panes(1, 0)
            table = plain(table)
            for column, heading in enumerate(table):
                sheet.set_column(column, column, min(max(12, len(heading) + 2), 40))
                sheet.write_string(0, column, heading, bold)
            for row, values in enumerate(table.astype(object).where(table.notna(), None).to_numpy().tolist(), 1):
                for column, value in enumerate(values):
                    if isinstance(value, bool):
                        sheet.write_boolean(row, column, value)
                    elif isinstance(value, int | float) and math.isfinite(value):
                        sheet.write_number(row, column, value)
                    elif value is not None and sheet.write_string(row, column, str(value)):
                        problem = f"row {row} has a text of over {_CHARACTERS:,} characters, which Excel would cut"
                        raise InputError(f'Table "{name}", {problem}. Export it as TSV.')
    return data.getvalue()
