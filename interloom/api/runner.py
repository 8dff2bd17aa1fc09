"""Running a command: check its options, compute, and save the result against the inputs it was computed from."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import pandas as pd

from interloom.api import sources
from interloom.api.command import Command
from interloom.api.parameters import RUN_OPTIONS
from interloom.api.stored import RESOLVED_IDS, changed, resolve_alike, stored_result
from interloom.api.study import AlreadyStored, Study
from interloom.exporters.files import check_output, writing
from interloom.model.errors import ConflictError
from interloom.model.progress import say
from interloom.model.result import Result
from interloom.model.run import Run
from interloom.model.version import __version__
from interloom.plots import FIGURE_FORMATS
from interloom.store.adding import ownership
from interloom.store.changes import saving
from interloom.store.journal import Change
from interloom.store.mappings import mapping_runs
from interloom.store.runs import MAIN_TABLE, all_runs
from interloom.store.state import State, read_state

if TYPE_CHECKING:
    from interloom.api.database import Database

_ATTEMPTS = 3


class _Overtaken(Exception):
    """What the command read was changed before its result could be committed."""


def run_command(database: Database, command: Command[Any], given: Mapping[str, Any]) -> Result:
    values = command.check(given)
    plot = values.get("plot") if command.stores else None
    kind = check_output(plot, FIGURE_FORMATS) if plot else ""
    with sources.opened(command, values) as values:
        if not command.stores:
            return command.function(Study(database, command.name, {}, {}), **values)
        result = _compute_and_save(database, command, values)
    if plot and command.figure:
        from interloom.plots.canvas import render

        with writing(plot) as path:
            path.write_bytes(render(command.figure, result, kind))
    return result


def _compute_and_save(database: Database, command: Command[Any], values: dict[str, Any]) -> Result:
    options = {key: values.pop(key, None) for key in RUN_OPTIONS}
    parameters = sources.recorded(command, values)
    for _ in range(_ATTEMPTS):
        study = Study(database, command.name, dict(parameters), options)
        started, clock, before = datetime.now(UTC), time.perf_counter(), read_state(study.store.connection)
        mappings = mapping_runs(study.store)
        try:
            result = command.function(study, **values)
            if options["save"]:
                _save(study, result, before, mappings, started, time.perf_counter() - clock)
            return result
        except AlreadyStored:
            result = stored_result(study.store, study.name)
            result.summary.append(f'"{study.name}" was already stored and is up to date.')
            result.reused = True
            return result
        except _Overtaken as overtaken:
            say(f"Starting again: {overtaken}.")
    raise ConflictError("What this command reads keeps changing. Nothing was stored; try again when others are done.")


def _save(study: Study, result: Result, before: State, mappings: list[Run], started: datetime, seconds: float) -> None:
    if not study.fingerprint:
        raise ValueError(f"{study.command} claimed no name.")
    tables = {MAIN_TABLE: result.table, **result.tables}
    if study.resolved:
        tables[RESOLVED_IDS] = _pairs(study.resolved)
    run = Run(
        name=study.name,
        command=study.command,
        parameters=study.parameters,
        inputs=list(study.inputs),
        fingerprint=study.fingerprint,
        version=__version__,
        started=started.isoformat(),
        seconds=round(seconds, 3),
        summary=result.summary,
        warnings=result.warnings,
        stats=result.stats,
        owned=ownership(study.name, result.graph, list(tables)),
    )
    # A run that replaces its own input, such as a network filtered in place, would be stale for ever.
    run = replace(run, inputs=[each for each in run.inputs if each.kind == "Property" or each.name != run.name])

    def plan(state: State) -> Change:
        if state.bookmark != before.bookmark:
            if reasons := changed(study.store, study.inputs):
                raise _Overtaken(reasons[0])
            remapped = study.loaded and mapping_runs(study.store) != mappings
            if remapped or not resolve_alike(study.store, _pairs(study.resolved | study.loaded)):
                raise _Overtaken("genes were mapped meanwhile")
            if study.more and state.epoch != before.epoch:
                raise _Overtaken("the database has changed")
        if old := all_runs(study.store).get(run.name):
            if study.options["name"] is None and old.fingerprint != run.fingerprint and not study.options["replace"]:
                raise _Overtaken(f'another command took the name "{run.name}"')
            study.check_replaces(old)
        return saving(study.store, run, result.graph, tables, study.options["force"], study.more and study.more())

    study.store.write(plan)
    result.run = run.name
    result.summary = [*result.summary, f'Stored as "{run.name}".']


def _pairs(gene_of: dict[str, str]) -> pd.DataFrame:
    return pd.DataFrame({"id": list(gene_of), "gene": list(gene_of.values())}, dtype=str)
