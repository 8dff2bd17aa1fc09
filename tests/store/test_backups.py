import json
import zipfile
from pathlib import Path

import pytest

from interloom.model.errors import ConflictError, InputError
from tests.conftest import cleared
from tests.faults import edges, snapshot

OWN = """
MATCH (g:Gene {id: 'G1'}) SET g:Validated, g.note = 'ü'
CREATE (g)-[:`CITED ``BY` {on: date('2020-02-29'), odd: [0.0 / 0.0, 1.0, -1.0 / 0.0]}]->(p:`My paper` {
  at: datetime('2021-06-01T12:00:00.123456789[Europe/Vienna]'), local: localdatetime('2021-06-01T12:00'),
  times: [time('12:00+02:00')], noon: localtime('12:00'), took: duration('P1M2DT3.5S'), none: [],
  place: point({longitude: 16.4, latitude: 48.2}), big: 9007199254740993, whole: 2.0})
CREATE (p)-[:SELF]->(p), ()
FOREACH (i IN range(1, 500) | CREATE (p)-[:BARE]->(g), (g)-[:`NOT` {
  `null`: i % 3 = 0, mixed: CASE i % 2 WHEN 0 THEN 9007199254740993 + i ELSE 1.0 * i END, text: ['', 'nan', 'ü'][i % 3]
}]->(p))
"""


def test_a_study_moves_between_servers_with_what_users_added(shared_database, oldest, tmp_path):
    source, target = cleared(shared_database), cleared(oldest)
    source.load_network(edges(50, 300), name="n")
    source.module(seeds=["G1", "G2"], method="degree", evidence=False, name="m")
    source.query(OWN, write=True)
    source.query("CREATE INDEX mine FOR (g:Gene) ON g.note", write=True)
    try:
        source.db_backup(file := tmp_path / "study.zip")
        assert target.db_restore(file).warnings == []
        assert snapshot(target) == snapshot(source)
        assert "mine" in target.query("SHOW INDEXES").table["name"].tolist()
        assert target.result("m").table.equals(source.result("m").table)
        assert set(target.ls().table["status"]) == {"fresh"}
        with pytest.raises(ConflictError, match="empty database"):
            target.db_restore(file)
    finally:
        for each in source, target:
            each.query("DROP INDEX mine IF EXISTS", write=True)


def test_a_damaged_or_newer_backup_changes_nothing(shared_database, tmp_path):
    db = cleared(shared_database)
    db.load_network(edges(20, 50), name="n")
    db.db_backup(whole := tmp_path / "whole.zip")
    empty = snapshot(cleared(db))
    with zipfile.ZipFile(whole) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    newer = json.dumps(json.loads(parts["manifest.json"]) | {"format": 99})
    for change, message in [
        ({"manifest.json": newer}, "newer Interloom"),
        ({"relationships.jsonl": parts["relationships.jsonl"].partition(b"\n")[2]}, "less than its manifest"),
        ({"nodes.jsonl": parts["nodes.jsonl"][:-20]}, "not a whole"),
    ]:
        with zipfile.ZipFile(bad := tmp_path / "bad.zip", "w") as archive:
            for name, content in (parts | change).items():
                archive.writestr(name, content)
        with pytest.raises(InputError, match=message):
            db.db_restore(bad)
    assert snapshot(db) == empty


def test_a_backup_of_format_1_opens_whole(db):
    """The file holds a simulated study. Never write it again: it stands for what users have stored."""
    db.db_restore(Path(__file__).with_name("format1.zip"))
    assert db.store.rows("RETURN COUNT { (n) WHERE NOT n:Store }, COUNT { ()-->() }") == [[108, 474]]
    runs = db.ls().table
    assert len(runs) == 10 and set(runs["status"]) == {"fresh"}
    assert all(len(db.result(name).table) for name in runs["name"])
    added = db.result("module").table.query("not seed")["gene"].tolist()
    assert added == ["108", "133", "142", "G52", "137"]
    again = db.module(disease="gout", network="net", method="diamond", size=5, evidence=False, save=False)
    assert again.table.query("not seed")["gene"].tolist() == added
    own = db.query("MATCH (g:Gene {note: 'mine'})-[r:CITED_BY]->(p:Paper) RETURN g.symbol, r.on, p.title")
    assert own.table.to_numpy().tolist() == [["G1", "2020-02-29", "ü"]]


def test_a_strict_reading_is_refused_while_another_client_keeps_writing(db):
    db.store.prepare()
    with pytest.raises(ConflictError, match="keeps changing"):
        db.store.read(lambda: db.store.rows("CREATE (:Note)"), strict=True)
