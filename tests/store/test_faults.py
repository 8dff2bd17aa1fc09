import signal
import time

import pytest

from tests.faults import Writes, interrupt, launch, snapshot


@pytest.fixture(scope="module")
def writes(shared_database, tmp_path_factory):
    return Writes(shared_database, tmp_path_factory.mktemp("writes"))


@pytest.mark.parametrize(
    ("kind", "how", "code"),
    [("replace", "ctrl-c", 130), ("merge", "kill", -9), ("drop", "server", 0), ("restore", "connection", 0)],
)
def test_an_interrupted_write_ends_in_the_after_state(writes, kind, how, code):
    after, transactions, _ = writes.undisturbed(kind)
    assert writes.reset(kind) != after
    outcome, messages = interrupt(writes.db, writes.commands[kind], how, transactions // 3)
    assert outcome == code and "defunct" not in messages, messages
    assert how != "ctrl-c" or "next command will finish" in messages
    assert snapshot(writes.db) == after


def test_ctrl_c_stops_a_users_query_and_undoes_its_writes(db):
    cypher = "CREATE (:Mistake) WITH 1 AS one UNWIND range(1, 2000000000) AS i RETURN sum(sin(i))"
    db.store.prepare()

    def running():
        return db.store.rows("SHOW TRANSACTIONS YIELD currentQuery AS text WHERE text = $text", text=cypher)

    job = launch(db.target, ["query", "--write", cypher])
    while job.poll() is None and not running():
        time.sleep(0.05)
    job.send_signal(signal.SIGINT)
    job.communicate(timeout=60)
    while running():
        time.sleep(0.05)
    assert job.returncode == 130
    assert db.store.rows("MATCH (n:Mistake) RETURN count(n)") == [[0]]
