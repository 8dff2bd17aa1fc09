"""Showing a command's progress and result: tables on standard output, all else on standard error."""

import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from interloom.api.command import Command
from interloom.api.database import Database
from interloom.exporters.files import table_format, writing
from interloom.model.errors import InputError
from interloom.model.progress import Advance, Watcher, watched_by

if TYPE_CHECKING:
    import pandas as pd

_SHOWN_ROWS = 500


def _printable(text: str) -> str:
    """Stored names must not steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


class _Lines(Watcher):
    def say(self, message: str) -> None:
        click.echo(_printable(message), err=True)


class _Bars(_Lines):
    def __init__(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

        columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
        self._bars = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)

    @contextmanager
    def task(self, label: str, total: int | None) -> Iterator[Advance]:
        task = self._bars.add_task(_printable(label), total=total)
        self._bars.start()
        try:
            yield lambda steps: self._bars.advance(task, steps)
        finally:
            self._bars.remove_task(task)
            if not self._bars.tasks:
                self._bars.stop()

    def say(self, message: str) -> None:
        self._bars.console.out(_printable(message), highlight=False)


def run_and_show(
    database: Database, command: Command[Any], values: Mapping[str, Any], kind: str | None, output: str | None
) -> None:
    from interloom.server import wake

    if output is not None:
        by_extension = table_format(output)
        kind = kind or by_extension
    elif kind == "xlsx":
        raise InputError("A workbook needs a file. Add -o FILE.xlsx.")
    watcher = _Bars() if sys.stderr.isatty() else _Lines()
    with watched_by(watcher):
        if isinstance(database.target, Path) and not command.name.startswith(("db ", "demo")):
            wake(database.target)  # Java starts while Python imports
        from interloom.api.runner import run_command

        result = run_command(database, command, values)

    from interloom.exporters.tables import table_bytes

    try:
        if output is not None:
            with writing(output) as path:
                path.write_bytes(table_bytes(result.table, kind or "tsv"))
        elif kind is None and sys.stdout.isatty():
            _show(result.table)
        else:
            # Programs read piped TSV, so there every value stays exactly as it is.
            click.echo(table_bytes(result.table, kind or "tsv", for_spreadsheets=kind == "csv"), nl=False)
    finally:
        for line in (*result.summary, *(f"Warning: {warning}" for warning in result.warnings)):
            watcher.say(line)


def _show(table: "pd.DataFrame") -> None:
    import pandas as pd
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from interloom.exporters.tables import flat

    def cell(value: Any) -> Text:
        return Text("" if pd.isna(value) else f"{value:.4g}" if isinstance(value, float) else _printable(str(value)))

    if table.empty:
        return
    shown = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, column in table.items():
        numeric = pd.api.types.is_numeric_dtype(column)
        shown.add_column(cell(name), justify="right" if numeric else "left", overflow="fold")
    for row in flat(table.head(_SHOWN_ROWS)).itertuples(index=False):
        shown.add_row(*map(cell, row))
    Console().print(shown)
    if len(table) > _SHOWN_ROWS:
        click.echo(f"These are {_SHOWN_ROWS} of {len(table):,} rows. -o FILE or --format tsv gives all.", err=True)
