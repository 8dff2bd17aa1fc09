"""Writing a file so that a failure leaves any older one as it was."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from interloom.model.errors import InputError

TABLE_FORMATS = ("tsv", "csv", "json", "xlsx")


def table_format(output: str | os.PathLike[str]) -> str:
    """The format that a file's extension asks for; TSV for any other."""
    extension = check_output(output)
    return extension if extension in TABLE_FORMATS else "tsv"


def check_output(output: str | os.PathLike[str], extensions: Collection[str] | None = None) -> str:
    """Refuse, before any work, a file that cannot be written. Returns its extension."""
    path = Path(output).expanduser()
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    if not path.parent.is_dir():
        raise InputError(f"{path} cannot be written: there is no folder {path.parent}.")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"{path}: you have no permission to write it.")
    extension = path.suffix.lower().removeprefix(".")
    if extensions is not None and extension not in extensions:
        raise InputError(f"{path}: end the name in one of {', '.join(f'.{each}' for each in extensions)}.")
    return extension


@contextmanager
def writing(output: str | os.PathLike[str]) -> Iterator[Path]:
    """A path to write to, which takes the output's place once it is complete."""
    check_output(output)
    path = Path(output).expanduser()
    try:
        if path.exists() and not path.is_file():
            yield path  # a pipe or a device
            return
        path = path.resolve()
        with TemporaryDirectory(prefix=".interloom-", dir=path.parent) as scratch:
            yield (partial := Path(scratch, path.name))
            partial.replace(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from error
