"""A database folder: what lies where in it, and what it says about its server."""

import json
import socket
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import psutil

from interloom.model.errors import DatabaseError
from interloom.server.launch import write_private
from interloom.server.settings import VERSION

ABANDONED_SECONDS = 120
"""A server on another host counts as dead when its supervisor has been silent for this long."""

_LITTER = {".DS_Store", "lost+found"}


@dataclass(frozen=True)
class State:
    """The server last started on a folder."""

    host: str
    inode: int
    pid: int
    flag: str
    """A unique word of the server's command line, since process ids are reused."""
    port: int
    ready: bool = False

    def process(self) -> psutil.Process | None:
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            if self.flag in process.cmdline():
                return process
        return None


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.marker = self.path / "interloom-database.json"
        self.password = self.path / "password"
        self.overrides = self.path / "neo4j.conf"
        self.data = self.path / "data"
        self.run = self.path / "run"
        self.gate = self.run / "gate.lock"
        """Held to start, join or stop the server, and to look at any other lock."""
        self.supervisor = self.run / "supervisor.lock"
        self.leases = self.run / "leases"
        self.pin = self.run / "pinned"
        self.unfinished = self.run / "unfinished"
        """Present until a new database's first start succeeds."""
        self.state_file = self.run / "server.json"

    def check(self) -> None:
        """Refuse a folder that is not ours to use, without touching it."""
        if not self.path.exists():
            return
        if not self.path.is_dir():
            raise DatabaseError(f"{self.path} is a file, not a database folder. Choose another with --db.")
        if any(entry.name not in _LITTER for entry in self.path.iterdir()) and not self.marker.is_file():
            raise DatabaseError(
                f"{self.path} holds other files and is not an Interloom database. "
                "Choose a new or empty folder with --db."
            )
        made_by = self.record().get("neo4j", VERSION)
        if _numbers(made_by) > _numbers(VERSION):
            raise DatabaseError(
                f"{self.path} was last opened by Neo4j {made_by}, and this Interloom runs {VERSION}. Upgrade Interloom."
            )

    def create(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self.marker.exists():
            self.marker.touch()  # first, so that a command beside this one does not take the folder for a stranger's
        self.leases.mkdir(parents=True, exist_ok=True)

    def record(self) -> dict[str, Any]:
        """The Neo4j version and the port of the last start; empty before the first."""
        try:
            if not (text := self.marker.read_text("utf-8")):
                return {}
            record = json.loads(text)
            _numbers(record["neo4j"])
            return {"neo4j": record["neo4j"], "port": int(record.get("port", 0)) % 2**16}
        except FileNotFoundError:
            return {}
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise DatabaseError(f"{self.marker} is damaged. Restore it from a copy, or empty it.") from error

    def write_record(self, port: int) -> None:
        write_private(self.marker, json.dumps({"neo4j": VERSION, "port": port}) + "\n")

    def write_state(self, state: State) -> None:
        write_private(self.state_file, json.dumps(asdict(state)))

    def server(self) -> tuple[State, psutil.Process] | None:
        """The live server of this folder. One on another host is an error."""
        try:
            state = State(**json.loads(self.state_file.read_bytes()))
            silent = time.time() - self.state_file.stat().st_mtime
        except (FileNotFoundError, NotADirectoryError, ValueError, TypeError):
            return None
        if state.inode != self.path.stat().st_ino:
            return None  # a copy, which still names the original's server
        if process := state.process():
            return state, process
        if state.host != socket.gethostname() and silent < ABANDONED_SECONDS:
            raise DatabaseError(
                f'{self.path} is in use on the host {state.host}. Run "interloom db stop" there, '
                "or share one server by URI."
            )
        return None


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]
