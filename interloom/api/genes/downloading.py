"""Downloading into a cache. A file is there whole or not at all."""

import re
import shutil
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

import requests
from xopen import xopen

from interloom.api.genes.publishers import DownloadError
from interloom.exporters.files import writing
from interloom.model import limits
from interloom.model.errors import InputError, sample
from interloom.model.progress import progress, say
from interloom.model.version import __version__
from interloom.server.settings import cache_folder

T = TypeVar("T")

PAUSES = (1.0, 4.0, 15.0)
_TIMEOUTS = (15, 120)
_BLOCK = 2**20


def cache() -> Path:
    return cache_folder() / "downloads"


class _BrokenOff(Exception):
    """The errors of requests are ``OSError``s, which would pass for a failure to write."""


class Downloader:
    """With a ``mirror``, ``https://host/path`` is asked for as ``mirror/host/path``."""

    def __init__(self, mirror: str | None, refresh: bool) -> None:
        if mirror and not re.match(r"https?://[^/\s]", mirror):
            raise InputError(f'The mirror "{mirror}" is not an address such as https://mirror.example.org/data.')
        self._mirror, self._refresh = mirror, refresh

    def page(self, address: str) -> str:
        """The start of a page, or nothing if there is no such page."""
        return self._get(address, lambda reply: _start(reply).decode(errors="replace")) or ""

    def file(self, addresses: list[str], folder: Path) -> tuple[Path, str] | None:
        """The cached file of the first address that has one, and that address."""
        places = [(folder / urlsplit(address).path.rpartition("/")[2], address) for address in addresses]
        if not self._refresh and (cached := next((place for place in places if place[0].is_file()), None)):
            return cached
        for path, address in places:
            if self._get(address, lambda reply, path=path: _save(reply, path)):  # type: ignore[misc]
                return path, address
        return None

    def _get(self, address: str, take: Callable[[requests.Response], T]) -> T | None:
        if self._mirror:
            address = f"{self._mirror.rstrip('/')}/{address.partition('://')[2]}"
        shown = re.sub(r"://[^/]*@", "://", address)
        headers = {"User-Agent": f"interloom/{__version__}"}
        for pause in (*PAUSES, None):
            try:
                with requests.get(address, stream=True, timeout=_TIMEOUTS, headers=headers) as reply:
                    # Buckets answer 403 for a file that they do not have.
                    if reply.status_code in (403, 404, 410):
                        return None
                    if reply.ok:
                        return take(reply)
                    problem = f"the server answered {reply.status_code} {reply.reason}"
                    if reply.status_code < 500 and reply.status_code not in (408, 429):
                        break
            except requests.exceptions.SSLError:
                problem = "its certificate is not trusted; behind a proxy, set REQUESTS_CA_BUNDLE"
                break
            except _BrokenOff:
                problem = "the transfer broke off"
            except requests.RequestException:
                problem = "the server does not answer"
            if pause is not None:
                say(f"{shown}: {problem}. Trying again in {pause:g} s.")
                time.sleep(pause)
        raise DownloadError(f"Cannot download {shown}: {problem}.")


def _blocks(reply: requests.Response) -> Iterator[bytes]:
    try:
        yield from reply.iter_content(_BLOCK)
    except requests.RequestException as error:
        raise _BrokenOff from error


def _start(reply: requests.Response) -> bytes:
    data = b""
    for block in _blocks(reply):
        if len(data := data + block) > limits.MAX_LINE_BYTES:
            break
    return data


def _save(reply: requests.Response, path: Path) -> bool:
    """False for a web page, which is how some publishers and all sign-in portals say that they lack the file."""
    blocks = _blocks(reply)
    block = next(blocks, b"")
    if not block or re.match(rb"\s*<(!doctype html|html)", block, re.IGNORECASE):
        return False
    length = reply.headers.get("Content-Length", "")
    size = int(length) if length.isdigit() and "Content-Encoding" not in reply.headers else None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DownloadError(f"Cannot write to {path.parent}: {error.strerror}. Set INTERLOOM_CACHE.") from error
    with writing(path) as scratch, scratch.open("wb") as target, progress(f"Downloading {path.name}", size) as advance:
        while block:
            if max(size or 0, target.tell()) > limits.MAX_FILE_BYTES:
                raise DownloadError(f"{path.name} holds over {limits.MAX_FILE_BYTES:,} bytes, the limit.")
            target.write(block)
            advance(len(block))
            block = next(blocks, b"")
    return True


def member(archive: Path, pattern: str) -> Path:
    """The largest file of a zip archive whose name fits, kept compressed beside it."""
    try:
        with zipfile.ZipFile(archive) as opened:
            fitting = [each for each in opened.infolist() if re.fullmatch(pattern, Path(each.filename).name)]
            if not fitting:
                raise InputError(f"{archive.name} has no file for that species. It has {sample(opened.namelist(), 3)}.")
            chosen = max(fitting, key=lambda each: each.file_size)
            if chosen.file_size > limits.MAX_FILE_BYTES:
                raise DownloadError(f"{chosen.filename} holds over {limits.MAX_FILE_BYTES:,} bytes, the limit.")
            path = archive.with_name(f"{Path(chosen.filename).name}.gz")
            if not path.is_file() or path.stat().st_mtime < archive.stat().st_mtime:
                with (
                    writing(path) as scratch,
                    opened.open(chosen) as source,
                    xopen(scratch, "wb", compresslevel=1, threads=0, format="gz") as target,
                ):
                    shutil.copyfileobj(source, target, _BLOCK)
            return path
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise DownloadError(f"{archive} is damaged ({error}). Add --refresh to download it again.") from error
