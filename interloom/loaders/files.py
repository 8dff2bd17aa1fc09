"""A file, however it is compressed, encoded or saved, as UTF-8 text with plain line ends."""

from __future__ import annotations

import codecs
import csv
import io
import lzma
import os
import re
import shutil
import unicodedata
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias

import numpy as np
from isal.igzip_lib import IsalError
from xopen import xopen

from interloom.loaders.limits import MAX_LINES, MAX_MARKUP_BYTES, MAX_WORKBOOK_CELLS
from interloom.model import limits
from interloom.model.errors import InputError, sample

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "str | os.PathLike[str] | pd.DataFrame | File"

_BLOCK, _UNCHECKED_BYTES = 2**22, 2**27
_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_DAMAGED: Any = (
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    ImportError,
    IsalError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
)

csv.field_size_limit(limits.MAX_LINE_BYTES)


@dataclass(frozen=True, eq=False)
class File:
    """What a source holds. It is read once, so it may be a pipe, and it serves as a source itself.

    A workbook becomes tab-separated text. A data frame stays in ``frame`` and has no ``data``.
    """

    name: str
    data: bytes = b""
    frame: pd.DataFrame | None = None
    notes: tuple[str, ...] = ()

    @property
    def stem(self) -> str:
        """The name without its extensions."""
        return Path(Path(self.name).stem if self.name.endswith((".gz", ".bz2", ".xz", ".zip")) else self.name).stem

    def lines(self) -> Iterator[str]:
        """Each line, with its line end."""
        return io.TextIOWrapper(io.BytesIO(self.data), encoding="utf-8", newline="\n")

    def error(self, line: int | None, message: str) -> InputError:
        place = "" if line is None else f", {'line' if self.frame is None else 'row'} {line}"
        return InputError(f"{self.name}{place}: {message}")


def shown(value: object) -> str:
    """A value as a message quotes it."""
    text = " ".join(str(value).split())
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


def open_source(source: Source) -> File:
    """Read a path (plain, gz, bz2, xz, a zip of one file, or a workbook), or wrap a data frame."""
    if isinstance(source, File):
        return source
    if not isinstance(source, str | os.PathLike):
        if not hasattr(source, "columns"):
            raise InputError(f"Give a file's path or a pandas data frame, not a {type(source).__name__}.")
        return File("The data frame", frame=source)
    path = Path(source).expanduser()
    try:
        with path.open("rb") as raw:
            _check_size(os.fstat(raw.fileno()).st_size, path.name)
            data = _read(lambda: _decompressed(raw), path.name, again=raw.seekable())
        if data.startswith(_ZIP):
            data = _unzip(data, path.name)
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file.") from None
    except IsADirectoryError:
        raise InputError(f"{path} is a folder. Name a file in it.") from None
    except PermissionError:
        raise InputError(f"{path}: you have no permission to read it.") from None
    except _DAMAGED as error:
        raise InputError(f"{path.name} is damaged or incomplete ({error}). Download or save it again.") from None
    if data.startswith((_ZIP, _XLS)):
        return _workbook(data, path.name)
    data = _utf8(data, path.name)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return File(path.name, data)


def _check_size(size: int, name: str, limit: int | None = None) -> None:
    if size > (limit := limit or limits.MAX_FILE_BYTES):
        raise InputError(f"{name} holds over {limit:,} bytes, the limit. Filter or split it first.")


def _read(opened: Callable[[], AbstractContextManager[IO[bytes]]], name: str, again: bool = True) -> bytes:
    """All of a stream. A large one that can be opened ``again`` is checked to its end before it takes up memory."""
    whole = io.BytesIO()
    with opened() as stream:
        blocks = _checked_blocks(stream, name)
        for block in blocks:
            whole.write(block)
            if again and whole.tell() > _UNCHECKED_BYTES:
                deque(blocks, maxlen=0)
                break
        else:
            return whole.getvalue()
    with opened() as stream:
        whole.seek(0)
        shutil.copyfileobj(stream, whole, _BLOCK)
    return whole.getvalue()


def _checked_blocks(stream: IO[bytes], name: str) -> Iterator[bytes]:
    size = lines = unbroken = 0
    while block := stream.read(_BLOCK):
        if not size:
            # JSON and XML may be one long line.
            markup = block.removeprefix(codecs.BOM_UTF8).lstrip().startswith((b"[", b"{", b"<"))
        size += len(block)
        _check_size(size, name, MAX_MARKUP_BYTES if markup else None)
        lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n" if b"\n" in block else "\r")))
        if lines > MAX_LINES:
            raise InputError(f"{name} has over {MAX_LINES:,} lines, the limit. Filter or split it first.")
        end = max(block.rfind(b"\n"), block.rfind(b"\r"))
        unbroken = unbroken + len(block) if end < 0 else len(block) - end - 1
        if unbroken > limits.MAX_LINE_BYTES and not markup:
            raise InputError(f"{name} has a line of over {limits.MAX_LINE_BYTES:,} bytes, the limit. Is it a table?")
        yield block


@contextmanager
def _decompressed(raw: IO[bytes]) -> Iterator[IO[bytes]]:
    if raw.seekable():
        os.lseek(raw.fileno(), 0, os.SEEK_SET)
    # Without a name to go by, xopen tells the compression from the content.
    with open(raw.fileno(), "rb", closefd=False) as unnamed, xopen(unnamed, "rb", threads=0) as stream:
        yield stream


def _unzip(data: bytes, name: str) -> bytes:
    """The one file of an archive; a workbook is left as it is."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        _check_size(sum(member.file_size for member in archive.infolist()), name)
        names = [member for member in archive.namelist() if not member.endswith("/") and "__MACOSX" not in member]
        if "[Content_Types].xml" in names or "mimetype" in names:
            _check_size(sum(member.file_size for member in archive.infolist()), name, MAX_MARKUP_BYTES)
            for sheet in (member for member in names if member.startswith("xl/worksheets/")):
                _check_cells(archive.read(sheet), name)
            return data
        if len(names) != 1:
            raise InputError(f"{name} holds {len(names)} files ({sample(names)}). Unpack it and name one.")
        return _read(lambda: archive.open(names[0]), name)


def _check_cells(sheet: bytes, name: str) -> None:
    """One stray cell in a sheet's far corner makes a rectangle of billions."""
    rows = max(map(int, re.findall(rb'row r="([0-9]{1,12})"', sheet)), default=0)
    letters = max(set(re.findall(rb' r="([A-Z]{1,6})[0-9]+"[^>/]*>', sheet)), key=lambda x: (len(x), x), default=b"")
    if rows * sum((letter - 64) * 26**at for at, letter in enumerate(letters[::-1])) > MAX_WORKBOOK_CELLS:
        raise InputError(
            f"{name} has a sheet that reaches {letters.decode()}{rows}; the limit is {MAX_WORKBOOK_CELLS:,} cells. "
            "Delete stray cells, or save it as text."
        )


def _utf8(data: bytes, name: str) -> bytes:
    if data.isascii() and b"\0" not in data:
        return data  # which spares a large file two copies
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)["encoding"]
    if encoding is None or "\0" in (text := data.decode(encoding, "replace")):
        raise InputError(f"{name} is not text or a workbook. Export it as tab-separated text.")
    return unicodedata.normalize("NFC", text).encode()


def _workbook(data: bytes, name: str) -> File:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [book.get_sheet_by_name(title, load_merged_cells=False) for title in book.sheet_names]
        sheets = [sheet for sheet in sheets if sheet.height]
    except CalamineError as error:
        raise InputError(f"{name} cannot be read as a workbook ({error}). Save it again as xlsx or text.") from None
    if not sheets:
        return File(name)
    # Papers put a legend before the table. An export starts with its main sheet, under one of these names.
    sheet = sheets[0] if sheets[0].name in ("edges", "members", "table") else max(sheets, key=lambda each: each.height)
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]
        for row in sheet.to_python(skip_empty_area=False)
    )
    notes = (f'Read "{sheet.name}", one of {len(sheets)} sheets.',) if len(sheets) > 1 else ()
    return File(name, text.getvalue().replace("\r", "").encode(), notes=notes)
