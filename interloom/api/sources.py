"""The files and values that a command is given, as a run records them."""

import hashlib
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from interloom.api.command import Command
from interloom.api.parameters import RUN_OPTIONS
from interloom.model.errors import InputError


@contextmanager
def opened(command: Command[Any], values: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """The values with each source as a path that exists and can be read twice: a pipe is copied to a file."""
    with ExitStack() as copies:

        def path_of(source: Any) -> Any:
            if not isinstance(source, str | os.PathLike):
                return source
            path = Path(source).expanduser()
            if source != "-" and not path.exists():
                raise InputError(f"{path}: there is no such file.")
            if source != "-" and (path.is_file() or path.is_dir()):
                return path
            copy = Path(copies.enter_context(TemporaryDirectory(prefix="interloom-")), "input")
            with copy.open("wb") as target, sys.stdin.buffer if source == "-" else path.open("rb") as stream:
                shutil.copyfileobj(stream, target)
            return copy

        ready = dict(values)
        for each in command.parameters:
            if each.option.role in ("source", "seeds") and (value := values[each.name]) is not None:
                ready[each.name] = list(map(path_of, value)) if each.many else path_of(value)
        yield ready


def recorded(command: Command[Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters that decide the result, as plain values. Files are known by name and hash, not by folder."""
    parameters = {}
    for each in command.parameters:
        if each.name in RUN_OPTIONS or each.option.role == "output":
            continue
        value = values[each.name]
        if each.option.role and value is not None:
            value = list(map(_described, value)) if each.many else _described(value)
        parameters[each.key] = value
    return parameters


def _described(source: Any) -> Any:
    if isinstance(source, Path):
        return {"file": source.resolve().name if source.is_dir() else source.name, "sha256": sha256(source)}
    if isinstance(source, pd.DataFrame):
        rows = pd.util.hash_pandas_object(
            source.astype({key: str for key, kind in source.dtypes.items() if kind == "O"})
        )
        content = repr(list(source)).encode() + rows.to_numpy().tobytes()
        return {"file": None, "sha256": hashlib.sha256(content).hexdigest()}
    if isinstance(source, dict):
        return {str(gene): str(weight) for gene, weight in source.items()}
    return sorted(map(str, source))


def sha256(path: Path) -> str:
    """Of a file's bytes, or of the names and hashes of what a folder holds."""
    try:
        if path.is_dir():
            files = sorted(each for each in path.rglob("*") if each.is_file())
            listing = "".join(f"{sha256(each)} {each.relative_to(path).as_posix()}\n" for each in files)
            return hashlib.sha256(os.fsencode(listing)).hexdigest()
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
