"""What every benchmark uses: data, a scratch database, timers and the table's rows.

A benchmark is a function of a ``Bench`` in any module here. It is named ``bench_…``, or ``long_…`` if it takes minutes.
"""

import os
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import psutil

import interloom
from interloom.api.database import Database
from interloom.loaders.networks import read_network
from interloom.model.network import Network

DATA = Path(os.environ.get("INTERLOOM_DATA", Path(__file__).parents[2] / "shared" / "data"))

SOURCES = {
    "menche": ("load network", "interactomes/menche2015_DataS1_interactome.tsv.gz"),
    "biogrid": ("load network", "interactomes/biogrid2024_human_symbols.tsv.gz"),
    "string": ("load network", "interactomes/string12_human_entrez.tsv.gz"),
    "diamond70": ("load diseases", "diseases/diamond2015_seeds_70.tsv"),
}


@dataclass(frozen=True)
class Timing:
    seconds: float
    value: Any = None
    """What the function returned, or the program's standard output."""
    megabytes: float | None = None


class Bench:
    data = DATA
    executable = Path(sys.executable).with_name("interloom")

    def __init__(self) -> None:
        self._scratch = TemporaryDirectory(prefix="interloom-bench-")
        self.scratch = Path(self._scratch.name)
        self.figures: list[str] = []
        self._loaded: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if "db" in vars(self):
            self.db.db_stop()
        self._scratch.cleanup()

    @cached_property
    def db(self) -> Database:
        """A running database of this area's own."""
        database = interloom.connect(self.scratch / "bench.db")
        database.store.prepare()
        return database

    def load(self, *names: str) -> None:
        """Store these ``SOURCES`` under their names, unless that was done."""
        for name in (name for name in names if name not in self._loaded):
            command, file = SOURCES[name]
            getattr(self.db, command.replace(" ", "_"))(DATA / file, name=name)
            self._loaded.add(name)

    def network(self, name: str) -> Network:
        """One of the ``SOURCES``, straight from its file."""
        return read_network(DATA / SOURCES[name][1]).simplified(name)

    def time(self, work: Callable[[], Any], repeat: int = 1, warm: bool = False) -> Timing:
        """The median wall time. ``warm`` makes an untimed call first."""
        if warm:
            work()
        times = []
        for _ in range(repeat):
            started = time.perf_counter()
            value = work()
            times.append(time.perf_counter() - started)
        return Timing(statistics.median(times), value)

    def program(self, words: Sequence[object], repeat: int = 1, warm: bool = False) -> Timing:
        """Time a program, with the peak memory of its process."""
        peak = [0]

        def run() -> str:
            with subprocess.Popen(
                list(map(str, words)), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, cwd=self.scratch
            ) as job:
                threading.Thread(target=_watch_memory, args=(job, peak), daemon=True).start()
                output, errors = job.communicate()
            if job.returncode:
                raise RuntimeError(f"{words} failed: {errors}")
            return output

        timing = self.time(run, repeat, warm)
        return Timing(timing.seconds, timing.value, peak[0] / 1e6)

    def cli(self, *words: object, repeat: int = 1, warm: bool = False) -> Timing:
        """Time a whole command on ``db``. To repeat one that stores a run, add ``--force``."""
        return self.program([self.executable, "--db", self.db.target, *words], repeat, warm)

    def row(self, job: str, ours: Timing, peer: str = "", theirs: Timing | None = None, target: str = "") -> None:
        against = f"{peer}: {duration(theirs.seconds)} | {theirs.seconds / ours.seconds:,.1f}x" if theirs else " | "
        memory = f"{ours.megabytes:,.0f} MB" if ours.megabytes else ""
        print(f"| {job} | {duration(ours.seconds)} | {against} | {target} | {memory} |", flush=True)

    def figure(self, sentence: str) -> None:
        """A measurement that is not a time, such as agreement with the peer."""
        self.figures.append(sentence)


def _watch_memory(job: subprocess.Popen[str], peak: list[int]) -> None:
    with suppress(psutil.Error):
        process = psutil.Process(job.pid)
        while job.returncode is None:
            peak[0] = max(peak[0], process.memory_info().rss)
            time.sleep(0.02)


def duration(seconds: float) -> str:
    return (
        f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s" if seconds < 999 else f"{seconds:,.0f} s"
    )
