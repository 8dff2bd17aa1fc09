"""New servers default to Cypher 25, where a folder's has Cypher 5."""

from pathlib import Path

from interloom.queries import named_queries
from tests.conftest import private_database


def test_a_study_is_restored_analysed_queried_and_dropped(tmp_path):
    with private_database(tmp_path / "db", "db.query.default_language=CYPHER_25") as db:
        db.db_restore(Path(__file__).with_name("format1.zip"))
        assert db.query("LET one = 1 RETURN one").table["one"].tolist() == [1]
        db.centrality(["edge-betweenness"], network="net", name="between")
        assert len(db.query(named="top_edges", parameters={"score": "between", "network": "net"}).table)
        for query in named_queries().values():
            db.store.rows(f"EXPLAIN {query.cypher}", **dict.fromkeys(each.name for each in query.parameters))
        runs = db.ls().table
        assert set(runs["status"]) == {"fresh"}
        db.db_backup(tmp_path / "again.zip")
        db.drop(runs["name"].tolist(), force=True)
        assert db.ls().table.empty
