"""The columns of a format that is published in a fixed order, and often without a header."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from interloom.loaders.files import shown
from interloom.loaders.table import Table
from interloom.model.identifiers import MISSING


class Column(NamedTuple):
    position: int
    form: str
    """A regular expression for its cells, in any letter case."""
    names: tuple[str, ...] = ()
    optional: bool = False


def names_of(columns: Mapping[str, Column]) -> list[str]:
    return [name for column in columns.values() for name in column.names]


def locate(table: Table, title: str, columns: Mapping[str, Column]) -> dict[str, int]:
    """Where each column is: under one of its names, or else in its published place, if the cells there fit it.

    The keys of ``columns`` say what each holds, as a message would. An optional column that the table lacks is absent.
    """
    found: dict[str, int] = {}
    for holds, column in columns.items():
        named = (at for at in map(table.find, column.names) if at is not None and at not in found.values())
        if (at := next((at for at in named if _misfit(table, at, column) is None), None)) is not None:
            found[holds] = at
    headed = bool(found)
    advice = "Restore the published order of the columns, or name them in a header."
    for holds, column in columns.items():
        if holds in found:
            continue
        there = column.position < table.width and column.position not in found.values()
        cell = _misfit(table, column.position, column) if there else None
        if there and cell is None:
            found[holds] = column.position
        elif not column.optional or (there and not headed):
            instead = f"it has {shown(cell)} there" if there else "it has no such column"
            problem = f"{title} has {holds} in column {column.position + 1}, but {instead}."
            raise table.file.error(None, f'{problem} {advice} This one is "{column.names[0]}".')
    return found


def _misfit(table: Table, at: int, column: Column) -> str | None:
    """A cell that is out of place, if most of the first are."""
    cells = [row[at] for row in table.head if row[at] not in MISSING]
    odd = [cell for cell in cells if not re.fullmatch(column.form, cell[:1000], re.IGNORECASE)]
    return odd[0] if 2 * len(odd) > len(cells) else None
