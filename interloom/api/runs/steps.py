"""A study file's steps: all are checked before any runs, and one whose run is stored and fresh is skipped."""

import glob
import time
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from interloom.api.command import Command
from interloom.api.database import COMMANDS, Database
from interloom.api.parameters import Parameter
from interloom.exporters.files import check_output, table_format, writing
from interloom.exporters.tables import table_bytes
from interloom.loaders.files import open_source
from interloom.model.errors import InputError, InterloomError, ProtectedError, counted, not_found
from interloom.model.progress import say
from interloom.model.result import Result

_NOT_STEPS = {"batch"}


@dataclass(frozen=True)
class Step:
    place: str
    command: Command[Any]
    options: dict[str, Any]
    output: Path | None
    """For the table of a command that writes no file of its own."""


def read_steps(source: Any) -> list[Step]:
    file = open_source(source)
    try:
        content = tomllib.loads(file.data.decode())
    except tomllib.TOMLDecodeError as error:
        raise file.error(None, f"this is not TOML. {error}.") from None
    entries = content.pop("step", None)
    if content or not entries or not isinstance(entries, list) or not all(isinstance(each, dict) for each in entries):
        stray = f'"{next(iter(content))}" stands outside any step. ' if content else ""
        raise file.error(None, f'{stray}Begin each step with [[step]] and command = "…".')
    steps: list[Step] = []
    written: set[Path] = set()
    problems = []
    for number, entry in enumerate(entries, 1):
        place = f"{file.name}, step {number}"
        try:
            step = _step(place, dict(entry), source.parent, written)
            name = step.options.get("name") if step.command.stores else None
            if name and any(each.command.stores and each.options.get("name") == name for each in steps):
                raise InputError(f'An earlier step is also named "{name}". Choose another name.')
            steps.append(step)
        except InterloomError as error:
            problems.append(f"{place}: {error}")
    if problems:
        raise InputError("\n".join([*problems, "Nothing was run."]))
    return steps


def _step(place: str, entry: dict[str, Any], folder: Path, written: set[Path]) -> Step:
    name = " ".join(str(entry.pop("command", "")).lower().replace("_", " ").split())
    if name not in COMMANDS or name in _NOT_STEPS:
        raise not_found("command of a step", name, COMMANDS.keys() - _NOT_STEPS)
    command = COMMANDS[name]
    own = {each.name for each in command.parameters}
    output = folder / Path(str(entry.pop("output"))).expanduser() if "output" in entry.keys() - own else None
    for singular, plural in (("file", "files"), ("files", "file")):
        if singular in entry.keys() - own and plural in own:
            entry[plural] = entry.pop(singular)
    options = command.check(entry)
    if command.stores and options["save"] and options["name"] is None:
        raise InputError('Give the step a name = "…", so that a change to it replaces its own run and no other.')
    outputs = [output] if output else []
    for each in command.parameters:
        if each.option.role == "output" and options[each.name]:
            options[each.name] = folder / Path(options[each.name]).expanduser()
            outputs.append(options[each.name])
        elif each.option.role and options[each.name] is not None:
            options[each.name] = _sources(each, options[each.name], folder, written)
    for path in outputs:
        check_output(path)
    written.update(outputs)
    return Step(place, command, options, output)


def _sources(parameter: Parameter, value: Any, folder: Path, written: Collection[Path]) -> Any:
    """Paths count from the study file's folder. Where several are allowed, ``*`` matches as in a shell."""
    if not parameter.many and not isinstance(value, str):
        return value
    paths = []
    for text in value if parameter.many else [value]:
        path = folder / Path(text).expanduser()
        found = [path] if path.exists() or path in written else []
        if not found and parameter.many:
            found = [folder / each for each in sorted(glob.glob(text, root_dir=folder))]  # noqa: PTH207
        if not found:
            raise InputError(f"{path}: there is no such file.")
        paths += found
    return paths if parameter.many else paths[0]


def run_steps(database: Database, steps: list[Step], check: bool, force: bool) -> Result:
    rows, warnings = [], []
    for number, step in enumerate(steps, 1):
        if check:
            rows.append((number, step.command.name, step.options.get("name"), "checked", 0.0))
            continue
        say(f"Step {number} of {len(steps)}: {step.command.name}")
        clock = time.perf_counter()
        try:
            result = _run(database, step, steps[number:], force)
            if step.output:
                with writing(step.output) as path:
                    path.write_bytes(table_bytes(result.table, table_format(step.output)))
        except InterloomError as error:
            error.args = (f"{step.place}: {error}\nThe steps before it are stored; run the file again to go on.",)
            raise
        for line in result.summary[-1:] if result.reused else result.summary:
            say(f"  {line}")
        warnings += [f"Step {number}: {warning}" for warning in result.warnings]
        status = "unchanged" if result.reused else "done"
        rows.append((number, step.command.name, result.run, status, round(time.perf_counter() - clock, 2)))
    table = pd.DataFrame(rows, columns=["step", "command", "run", "status", "seconds"])
    counts = table["status"].value_counts().to_dict()
    summary = ", ".join(f"{counted(count, 'step')} {status}" for status, count in counts.items())
    return Result(table, [f"{summary}."], warnings, counts)


def _run(database: Database, step: Step, later: list[Step], force: bool) -> Result:
    if not step.command.stores:
        return database.run(step.command.name, step.options)
    options = step.options | {"replace": True}
    try:
        return database.run(step.command.name, options)
    except ProtectedError as error:
        # What later steps attached is theirs to write again.
        named = {each.options.get("name") for each in later} - {None}
        if not force and not error.owners <= named:
            raise
        return database.run(step.command.name, options | {"force": True})
