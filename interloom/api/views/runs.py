"""A run as a page shows it: its words, its figure and its tables."""

from dataclasses import replace
from importlib.metadata import version
from typing import Any

import pandas as pd

from interloom.api.database import COMMANDS
from interloom.api.runs.listing import holdings
from interloom.api.stored import stored_result
from interloom.exporters.tables import plain, records
from interloom.model.errors import NotFoundError, counted
from interloom.model.method import Method
from interloom.model.result import Result
from interloom.model.run import Run
from interloom.schema import MEMBERSHIPS
from interloom.store.browsing import nodes_of
from interloom.store.networks import list_networks
from interloom.store.runs import MAIN_TABLE, all_runs, get_run
from interloom.store.store import Store

MAX_ROWS = 25_000
"""Rows of a table that a page holds."""
_MAX_EXTRA_ROWS = 2_000


def table_view(table: pd.DataFrame, most: int | None = MAX_ROWS) -> dict[str, Any]:
    """A table too long for the page keeps its most significant rows."""
    shown = table
    if most is not None and len(table) > most:
        shown = (table.sort_values("pvalue", kind="stable") if "pvalue" in table else table).head(most)
    return {"columns": [str(key) for key in table], "rows": records(shown), "total": len(table)}


def run_summary(run: Run) -> dict[str, Any]:
    return {
        **{"name": run.name, "command": run.command, "started": run.started, "holds": holdings(run)},
        "counts": {each["label"]: each["count"] for each in run.owned.nodes},
    }


def run_view(store: Store, name: str) -> dict[str, Any]:
    def read() -> dict[str, Any]:
        run, result = get_run(store, name), stored_result(store, name)
        tables = {key: table_view(table, _MAX_EXTRA_ROWS) for key, table in result.tables.items()}
        return {
            **run_summary(run),
            **{"summary": run.summary, "warnings": run.warnings, "methods": methods(store, run)},
            "has_figure": run.command in COMMANDS and COMMANDS[run.command].figure is not None,
            "tables": {MAIN_TABLE: table_view(result.table), **tables},
            "sets": {
                label: table_view(pd.DataFrame(plain(nodes_of(store, label, name))))
                for label in run.owned.labels
                if label in MEMBERSHIPS and label != "Contrast"
            },
        }

    return store.read(read, [name])


def one_module(result: Result, module: str) -> Result:
    """The part of a run's result that is about one of its modules, given by id."""

    def own(table: pd.DataFrame) -> pd.DataFrame:
        return table[table["module"] == module] if "module" in table else table

    return replace(result, tables={key: own(table) for key, table in result.tables.items()})


def draw(command: str, result: Result, kind: str) -> bytes | None:
    """The result's figure, if its command draws one."""
    from interloom.plots.canvas import render

    drawing = COMMANDS[command].figure if command in COMMANDS else None
    return render(drawing, result, kind) if drawing else None


def figure(store: Store, name: str, module: str | None, kind: str) -> bytes:
    def read() -> bytes | None:
        result = stored_result(store, name)
        return draw(get_run(store, name).command, result if module is None else one_module(result, module), kind)

    if (data := store.read(read, [name], ("figure", name, module, kind))) is None:
        raise NotFoundError(f'"{name}" has no figure.')
    return data


def methods(store: Store, run: Run) -> str:
    """A paragraph for a paper: what was done, to which data, with which parameters, versions and citations."""
    runs, networks = all_runs(store, [run.name]), list_networks(store, [run.name])
    sentences = [f'The analysis used the command "{run.command}" of Interloom {run.version}.']
    declared = COMMANDS[run.command].parameters if run.command in COMMANDS else []
    for each in declared:
        value = run.parameters.get(each.key)
        for choice in value if isinstance(value, list) else [value]:
            method = each.option.choices.get(choice) if isinstance(each.option.choices, dict) else None
            if isinstance(method, Method):
                cited = f" ({method.citation})" if method.citation else ""
                sentences.append(f'The {each.key.removesuffix("s")} was "{choice}": {method.about.rstrip(".")}{cited}.')
    for kind, name, part, _ in (each for each in run.inputs if each.kind != "Property"):
        about = _files(runs[name].parameters) if name in runs else []
        if kind == "Network" and (node := networks.get(name)):
            about.insert(0, f"{counted(node['genes'], 'gene')} and {counted(node['edges'], 'edge')}")
        what = f'"{part}" of "{name}"' if part and part != name else f'"{name}"'
        sentences.append(f"It read the {kind.lower()} data {what}" + (f" ({'; '.join(about)})." if about else "."))
    if files := _files(run.parameters):
        sentences.append(f"Its input was {'; '.join(files)}.")
    settings = [
        f"{key} = {_worded(value)}"
        for key, value in run.parameters.items()
        if value not in (None, [], {}) and value is not False and not _files({key: value})
    ]
    if settings:
        sentences.append(f"Parameters: {'; '.join(settings)}.")
    libraries = ", ".join(f"{name} {version(name)}" for name in ("NumPy", "SciPy", "numba", "igraph"))
    return " ".join([*sentences, f"The libraries installed when this was written were {libraries}."])


def _files(parameters: dict[str, Any]) -> list[str]:
    values = [each for value in parameters.values() for each in (value if isinstance(value, list) else [value])]
    described = [each for each in values if isinstance(each, dict) and each.keys() == {"file", "sha256"}]
    return [f"{each['file'] or 'a data frame'}, SHA-256 {each['sha256'][:12]}…" for each in described[:6]] + (
        [f"{len(described) - 6:,} more files"] if len(described) > 6 else []
    )


def _worded(value: Any) -> str:
    if isinstance(value, list | dict):
        return ", ".join(map(str, value)) if len(value) <= 8 else f"{len(value):,} values"
    return str(value).lower() if isinstance(value, bool) else str(value)
