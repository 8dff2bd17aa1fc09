import pytest

from tests.faults import Writes, interrupt, snapshot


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
    assert outcome == code, messages
    assert how != "ctrl-c" or "next command will finish" in messages
    assert snapshot(writes.db) == after
