"""A real scheduler on loopback, with workers in processes of their own."""

import os
import socket
import time
from contextlib import nullcontext

import pandas as pd
import psutil
import pytest

from interloom.analytics.cluster import map_jobs
from interloom.model.errors import InputError
from interloom.model.progress import Watcher, watched_by

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster():
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as local:
        yield local


class Killer(Watcher):
    """Kills these processes when the first job is done."""

    def __init__(self, pids):
        self.pids, self.idle = pids, 0

    def task(self, label, total):
        return nullcontext(self.advance)

    def advance(self, steps):
        self.idle = 0 if steps else self.idle + 1
        assert self.idle < 120, "no worker came back"
        while steps and self.pids:
            psutil.Process(self.pids.pop()).kill()


def test_each_worker_gets_what_is_shared_once(cluster):
    def identity(shared, item):
        return item, os.getpid(), shared.setdefault("first job", item)

    found = map_jobs(identity, {}, range(20), "Jobs", cluster.scheduler_address)
    assert [item for item, _, _ in found] == list(range(20))
    assert len({pair[1:] for pair in found}) == len({pid for _, pid, _ in found} - {os.getpid()}) == 2
    assert not any(name.startswith("interloom") for name in cluster.scheduler.worker_plugins)


def test_jobs_outlive_every_worker(cluster):
    pids = [worker.pid for worker in cluster.workers.values()]
    with watched_by(Killer(pids[:])):
        found = map_jobs(
            lambda pause, _: time.sleep(pause) or os.getpid(), 0.1, range(8), "Jobs", cluster.scheduler_address
        )
    assert set(found) & set(pids) and set(found) - set(pids)


def test_an_error_in_a_job_reaches_the_caller(cluster):
    with pytest.raises(ZeroDivisionError):
        map_jobs(lambda shared, item: shared / item, 1, [1, 0], "Jobs", cluster.scheduler_address)


def test_results_are_identical_even_when_a_worker_dies(annotated, cluster):
    options = {"all": True, "with_": ["paths", "treated"], "size": 20, "name": "modules"}
    local, pids = annotated.module(**options), [cluster.workers[0].pid]
    with watched_by(Killer(pids)):
        remote = annotated.module(**options, force=True, scheduler=cluster.scheduler_address)
    assert not pids and not remote.reused
    options = {"method": ["fusion", "diamond"], "repeats": 1, "save": False}
    here, there = (annotated.evaluate(**options, scheduler=at) for at in (None, cluster.scheduler_address))
    for ours, theirs in (local, remote), (here, there):
        assert ours.summary == theirs.summary
        for a, b in zip((ours.table, *ours.tables.values()), (theirs.table, *theirs.tables.values()), strict=True):
            pd.testing.assert_frame_equal(a, b, check_exact=True)


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr("interloom.analytics.workers.CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            map_jobs(max, 0, [1], "Jobs", f"tcp://127.0.0.1:{closed.getsockname()[1]}")
