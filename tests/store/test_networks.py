import numpy as np
import pytest

from interloom.model.errors import InputError
from interloom.store import networks
from tests.faults import edges, snapshot


def read(db, name):
    db.store._cache.clear()
    return networks.read_network(db.store, name)


@pytest.mark.parametrize("directed", [False, True])
def test_a_network_read_in_parts_is_the_same(db, monkeypatch, directed):
    rows = edges(80, 900)
    rows = rows.assign(weight=np.random.default_rng(0).random(len(rows)).round(1))
    db.load_network(rows.assign(sign=np.resize([1, -1], len(rows))) if directed else rows, name="n", directed=directed)
    db.load_network(edges(90, 400), name="other", directed=directed)
    kind = "REGULATES" if directed else "INTERACTS"
    add = f"MATCH (g:Gene {{id: 'G1'}}) CREATE (%s)-[:{kind} {{network: 'n'}}]->(g)"
    db.query(add % ":Gene {id: 'mine'}", write=True)
    whole = read(db, "n")
    assert "mine" in whole.genes and (whole.sign is not None) == directed
    monkeypatch.setattr(networks, "_PART", 100)
    assert read(db, "n").digest == whole.digest
    db.query(add % ":Note", write=True)
    with pytest.raises(InputError, match="not a Gene"):
        read(db, "n")
    db.query(f"MATCH ()-[r:{kind}]->() DELETE r", write=True)
    assert read(db, "n").n_edges == 0


def test_edge_scores_go_whole_by_groups_of_genes(db, monkeypatch):
    for name in "n", "other":
        db.load_network(edges(80, 900), name=name)
    db.centrality(["edge-betweenness"], network="other", name="kept")
    before = snapshot(db)
    db.centrality(["edge-betweenness"], network="n", name="scores")
    monkeypatch.setattr("interloom.store.removing._SCORES", 100)
    db.drop(["scores"])
    assert snapshot(db) == before
