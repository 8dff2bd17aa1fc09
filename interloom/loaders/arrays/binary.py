"""Stepping through a binary file."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from isal.igzip_lib import IsalError
from xopen import xopen

from interloom.model.errors import InputError
from interloom.model.limits import MAX_FILE_BYTES

_DAMAGED: Any = (OSError, EOFError, IsalError, zlib.error, struct.error, ValueError, LookupError, OverflowError)


class Cursor:
    """``order`` is ``struct``'s mark for the byte order."""

    def __init__(self, data: bytes, order: str, at: int = 0) -> None:
        self.data, self.order, self.at = data, order, at

    def take(self, layout: str) -> tuple[Any, ...]:
        values = struct.unpack_from(self.order + layout, self.data, self.at)
        self.at += struct.calcsize(self.order + layout)
        return values

    def text(self, width: int = 1) -> bytes:
        """A length, then that many characters of ``width`` bytes."""
        return self.take(f"{self.take('I')[0] * width}s")[0]

    def array(self, kind: Any, count: int) -> np.ndarray:
        values = np.frombuffer(self.data, kind, count, self.at)
        self.at += values.nbytes
        return values


@contextmanager
def content(path: Path) -> Iterator[bytes]:
    """A file's bytes, decompressed. Whatever fails while they are parsed is reported as damage."""
    try:
        with xopen(path, "rb", threads=0) as stream:
            data = bytearray()
            while len(data) <= MAX_FILE_BYTES and (block := stream.read(2**24)):
                data += block
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"{path.name} holds over {MAX_FILE_BYTES:,} bytes, the limit.")
        yield bytes(data)
    except _DAMAGED as error:
        raise InputError(f"{path.name} is damaged or incomplete ({str(error)[:80]}). Copy it again.") from None
