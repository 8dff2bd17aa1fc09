import threading
import time
from contextlib import contextmanager

import pytest

from interloom.analytics.parallel import map_chunks, thread_count
from interloom.model.errors import CancelledError, InputError
from interloom.model.progress import Watcher, say, watched_by


class Recorder(Watcher):
    def __init__(self, raises=None):
        self.seen, self.raises = [], raises

    @contextmanager
    def task(self, label, total):
        self.seen.append((label, total))
        yield self.advance

    def advance(self, steps):
        self.seen.append(steps)
        if self.raises:
            raise self.raises

    def say(self, message):
        self.seen.append(message)


@pytest.fixture(autouse=True)
def three_threads(monkeypatch):
    monkeypatch.setenv("INTERLOOM_THREADS", "3")


def test_chunks_run_at_once_and_come_back_in_order():
    together = threading.Barrier(3, timeout=10)

    def work(part):
        together.wait()
        time.sleep(0.01 * (part.start == 0))
        return list(range(8)[part])

    assert list(map_chunks(work, 8, 3)) == [[0, 1, 2], [3, 4, 5], [6, 7]]
    assert list(map_chunks(work, 0, 3)) == []


def test_the_watcher_hears_chunks_but_not_nested_progress():
    with watched_by(recorder := Recorder()):
        list(map_chunks(lambda part: list(map_chunks(lambda _: say("inside"), 1, 1, "inner")), 5, 3, "outer"))
    assert [seen for seen in recorder.seen if seen != "inside"] == [("outer", 5), 3, 2]
    assert recorder.seen.count("inside") == 2


@pytest.mark.parametrize("reason", [CancelledError, KeyboardInterrupt])
def test_stopping_ends_queued_and_nested_work(reason):
    done = []

    def work(part):
        if part.start:
            list(map_chunks(lambda _: done.append(time.sleep(0.005)), 1000, 1))

    with watched_by(Recorder(reason)), pytest.raises(reason):
        list(map_chunks(work, 100, 1, "work"))
    assert len(done) < 1000
    assert not any(thread.name.startswith("interloom_") for thread in threading.enumerate())


def test_an_error_in_a_chunk_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(map_chunks(lambda part: 1 / (part.start - 4), 20, 1))


@pytest.mark.parametrize("setting", ["0", "-1", "many"])
def test_a_bad_thread_count_is_named(monkeypatch, setting):
    monkeypatch.setenv("INTERLOOM_THREADS", setting)
    with pytest.raises(InputError, match=f'"{setting}"'):
        thread_count()
