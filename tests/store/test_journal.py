import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import interloom
from interloom.model.errors import DatabaseError
from interloom.store import journal
from interloom.store.networks import read_network
from tests.faults import edges, interrupt, snapshot

CREATE = journal.Step("CREATE (:Mark)", {})


def marks(db):
    return db.query("MATCH (m:Mark) RETURN count(m) AS n").table["n"][0]


def test_a_committed_journal_is_finished_once_by_whoever_comes_next(db):
    state = db.store.prepare()
    assert journal.commit(db.store.connection, journal.Change("x", [CREATE] * 20), state.epoch)
    assert not journal.commit(db.store.connection, journal.Change("late", [CREATE]), state.epoch)
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(marks, [db] * 3)) == [20] * 3
    assert db.store.rows("MATCH (j:Journal) RETURN count(j)") == [[0]]


def test_a_journal_that_cannot_be_applied_is_named_and_can_be_dropped(db):
    db.load_network(edges(9, 20), name="n")
    before = snapshot(db)
    with pytest.raises(DatabaseError, match=r'Cannot finish writing "broken".*zero'):
        db.store.write(lambda state: journal.Change("broken", [journal.Step("RETURN 1 / $n", {"n": 0})], ["broken"]))
    assert read_network(db.store, "n").n_genes == 9
    db.drop("broken")
    assert snapshot(db) == before


def test_a_reader_beside_a_writer_never_sees_half_a_network(db, monkeypatch):
    monkeypatch.setattr("interloom.store.adding.BATCH", 150)
    monkeypatch.setattr("interloom.store.removing.BATCH", 150)
    tables = [edges(100, 1200, 1), edges(100, 900, 2)]
    whole = {db.load_network(table, name="n", replace=True).stats["edges"] for table in tables}
    done, seen = threading.Event(), set()

    def read():
        with interloom.connect(db.target) as other:
            while not done.is_set():
                seen.add(read_network(other.store, "n").n_edges)
                seen.add(other.query("MATCH ()-[r:INTERACTS]->() RETURN count(r) AS n").table["n"][0])

    with ThreadPoolExecutor(1) as pool:
        reader = pool.submit(read)
        try:
            for table in tables * 2:
                db.load_network(table, name="n", replace=True)
        finally:
            done.set()
        reader.result()
    assert seen == whole


def test_two_writers_at_once_both_succeed(db):
    def load(number):
        with interloom.connect(db.target) as other:
            return other.load_network(edges(60, 400, number), name=f"n{number}").stats["edges"]

    with ThreadPoolExecutor(3) as pool:
        counts = list(pool.map(load, range(3)))
    assert [read_network(db.store, f"n{number}").n_edges for number in range(3)] == counts
    assert db.store.rows("MATCH (g:Gene) RETURN count(g)") == [[60]]


def test_a_killed_load_ends_in_the_after_state(db, tmp_path):
    edges(200, 4000, 1).to_csv(file := tmp_path / "new.csv", index=False)
    db.load_network(file, name="n")
    after = snapshot(db)
    db.drop("n")
    assert interrupt(db, ["load", "network", file, "--name", "n"], "kill", transactions=4)[0] == -9
    assert db.store.rows("MATCH (j:Journal) RETURN count(j) > 0") == [[True]]
    assert snapshot(db) == after
