"""Commands that run in the background, with progress, and can be cancelled."""

import logging
import secrets
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from interloom.api.views.runs import table_view
from interloom.exporters.tables import plain
from interloom.model.errors import CancelledError, ConflictError, InterloomError, NotFoundError
from interloom.model.progress import Advance, Watcher, watched_by
from interloom.model.result import Result

_AT_ONCE, _WAITING, _KEPT = 2, 100, 30


class Job(Watcher):
    def __init__(self, command: str) -> None:
        self.id = secrets.token_hex(8)
        self.command = command
        self.status = "waiting"
        self.messages: list[str] = []
        self.result: Result | None = None
        self.error: Exception | None = None
        self.finished: Future[None] = Future()
        self._tasks: dict[object, dict[str, Any]] = {}
        self._cancelled = False

    @contextmanager
    def task(self, label: str, total: int | None) -> Iterator[Advance]:
        task: dict[str, Any] = {"label": label, "done": 0, "total": total}

        def advance(steps: int) -> None:
            task["done"] += steps
            self._stop_if_cancelled()

        self._stop_if_cancelled()
        self._tasks[advance] = task
        try:
            yield advance
        finally:
            del self._tasks[advance]

    def say(self, message: str) -> None:
        self.messages.append(message)

    def _stop_if_cancelled(self) -> None:
        if self._cancelled:
            raise CancelledError("Cancelled. Nothing was stored.")

    def cancel(self) -> None:
        self._cancelled = True

    def run(self, work: Callable[[], Result]) -> None:
        try:
            self._stop_if_cancelled()
            self.status = "running"
            with watched_by(self):
                self.result = work()
            self.status = "done"
        except Exception as error:
            if not isinstance(error, InterloomError):
                logging.getLogger(__name__).exception("%s failed", self.command)
            self.error, self.status = error, "cancelled" if isinstance(error, CancelledError) else "failed"

    def view(self) -> dict[str, Any]:
        view: dict[str, Any] = {"id": self.id, "command": self.command, "status": self.status}
        view |= {"progress": plain(list(self._tasks.values())), "messages": self.messages}
        if self.error:
            view["error"] = str(self.error) or type(self.error).__name__
        if view["status"] == "done" and (result := self.result):
            words = {"run": result.run, "summary": result.summary, "warnings": result.warnings}
            view["result"] = {**words, "stats": plain(result.stats), "table": table_view(result.table, None)}
        return view


class Jobs:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(_AT_ONCE, "job")
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()

    def start(self, command: str, work: Callable[[], Result]) -> Job:
        with self._lock:
            ended = [job for job in self._jobs.values() if job.finished.done()]
            if len(self._jobs) - len(ended) >= _WAITING:
                raise ConflictError(f"{_WAITING} jobs are waiting already. Try again when some have finished.")
            for job in ended[:-_KEPT]:
                del self._jobs[job.id]
            job = Job(command)
            job.finished = self._pool.submit(job.run, work)
            self._jobs[job.id] = job
            return job

    def get(self, key: str) -> Job:
        if (job := self._jobs.get(key)) is None:
            raise NotFoundError(f"There is no such job. Only the last {_KEPT} finished ones are kept.")
        return job

    def discard(self, key: str) -> Job:
        """Cancel a job, or forget one that has ended."""
        job = self.get(key)
        job.cancel()
        if job.finished.done():
            with self._lock:
                self._jobs.pop(key, None)
        return job

    def close(self) -> None:
        for job in list(self._jobs.values()):
            job.cancel()
        self._pool.shutdown(wait=False, cancel_futures=True)
