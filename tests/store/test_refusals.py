import socket

import pytest

import interloom
from interloom.model.errors import DatabaseError, QueryError
from tests.faults import edges


def test_a_newer_format_is_refused_untouched(db):
    db.load_network(edges(5, 9), name="n")
    db.store.rows("MATCH (s:Store) SET s.format = s.format + 1")
    before = db.store.rows("MATCH (n) RETURN properties(n)")
    for attempt in (db.ls, lambda: db.drop("n"), lambda: db.load_network(edges(4, 4), name="other")):
        with pytest.raises(DatabaseError, match="newer Interloom"):
            attempt()
    assert db.store.rows("MATCH (n) RETURN properties(n)") == before


def test_someone_elses_genes_are_refused_untouched(db):
    db.store.rows("OPTIONAL MATCH (s:Store) DELETE s CREATE (:Gene {id: 'theirs'})")
    with pytest.raises(DatabaseError, match="1 Gene node that Interloom did not write"):
        db.load_network(edges(5, 9), name="n")
    assert db.store.rows("MATCH (n) RETURN n.id") == [["theirs"]]


def test_a_wrong_password_gives_one_message(oldest, cli, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-password")
    assert cli(oldest, "ls", code=1).stderr.splitlines() == [
        f'Error: {oldest.target} refused the password of user "neo4j". Check NEO4J_USERNAME and NEO4J_PASSWORD.'
    ]


def test_an_unreachable_server_gives_one_message(cli):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        (line,) = cli(f"bolt://127.0.0.1:{deaf.getsockname()[1]}", "ls", code=1).stderr.splitlines()
    assert line.startswith("Error: Cannot reach Neo4j at bolt://127.0.0.1")


def test_a_password_in_the_uri_is_not_echoed():
    with pytest.raises(DatabaseError, match="without a user or password") as caught:
        interloom.connect("bolt://neo4j:hunter22@127.0.0.1:1").ls()
    assert "hunter22" not in str(caught.value)


@pytest.mark.parametrize(
    "cypher",
    [
        "CREATE (:Gene {id: 'x'})",
        "MATCH (g:Gene) CALL (g) { SET g.x = 1 } RETURN 1",
        "LOAD CSV FROM 'file:///absent.csv' AS row RETURN row",
        "TERMINATE TRANSACTIONS 'neo4j-transaction-1'",
        "DROP CONSTRAINT interloom_gene",
        "CREATE USER guest SET PASSWORD 'long-enough'",
        "CALL dbms.listConfig()",
    ],
)
def test_a_query_only_reads_unless_allowed(db, cypher):
    db.store.prepare()
    with pytest.raises(QueryError, match="--write"):
        db.query(cypher)


def test_words_in_a_string_are_not_taken_for_writes(db):
    db.store.prepare()
    assert db.query("RETURN 'CREATE (n) LOAD CSV' AS text").table["text"][0] == "CREATE (n) LOAD CSV"
    assert "interloom_gene" in db.query("SHOW CONSTRAINTS").table["name"].tolist()
