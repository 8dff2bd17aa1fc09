from typing import Unpack

import numpy as np
import pandas as pd
import pytest

from interloom.api.command import command
from interloom.api.parameters import RunOptions
from interloom.api.runner import run_command
from interloom.model.errors import ConflictError, InputError, ProtectedError
from interloom.model.result import EdgeScores, Graph, Result
from interloom.store.networks import read_network
from tests.faults import edges, snapshot

RING = pd.DataFrame({"a": list("ABCDEF"), "b": list("BCDEFA")})
SICK = pd.DataFrame({"disease": "Gout", "gene": ["A", "B", "Z"]})


@command("scores")
def scores(study, *, network: str | None = None, times: int = 1, **run: Unpack[RunOptions]):
    graph = study.network(network)
    name = study.claim("scores", f"scores_{graph.name}", keys=lambda name: [name])
    genes = pd.DataFrame({name: np.where(graph.genes == "A", np.nan, graph.degree * times)}, graph.genes)
    on_edges = EdgeScores(graph, pd.DataFrame({name: np.arange(graph.n_edges) * 1.0}))
    return Result(genes.reset_index(), graph=Graph(gene_scores=genes, edge_scores=[on_edges]))


def score(db, **options):
    return run_command(db, scores, options)


def rows(db, cypher):
    return db.query(cypher).table.to_numpy().tolist()


def status(db):
    return db.ls().table.set_index("name")["status"].to_dict()


def module(db, **options):
    return db.module(**{"disease": "gout", "method": "degree", "size": 2, "name": "m", "evidence": False} | options)


def test_a_network_comes_back_as_it_went_in(db, monkeypatch):
    monkeypatch.setattr("interloom.store.adding.BATCH", 700)
    table = edges(300, 3000)
    loaded = db.load_network(table, name="n")
    best = {}
    for a, b, weight in table.itertuples(index=False):
        if a != b:
            best[min(a, b), max(a, b)] = max(weight, best.get((min(a, b), max(a, b)), 0))
    network = read_network(db.store, "n")
    pairs = zip(network.genes[network.source], network.genes[network.target], strict=True)
    assert dict(zip(pairs, network.weights, strict=True)) == best
    assert loaded.stats["edges"] == len(best) == rows(db, "MATCH ()-[r:INTERACTS]->() RETURN count(r)")[0][0]


def test_a_gene_with_only_a_loop_stays(db):
    db.load_network(pd.DataFrame({"a": ["A", "C"], "b": ["B", "C"]}), name="n")
    assert list(read_network(db.store, "n").genes) == ["A", "B", "C"]


def test_repeating_is_harmless_and_reusing_a_name_needs_replace(db):
    db.load_network(RING, name="n", replace=True)
    before = snapshot(db)
    assert db.load_network(RING, name="n").reused
    with pytest.raises(ConflictError, match="--replace"):
        db.load_network(RING[:3], name="n")
    with pytest.raises(ConflictError, match='made by "load network"'):
        db.load_diseases(SICK, name="n")
    assert snapshot(db) == before
    db.load_network(RING[:2], name="n", replace=True)
    assert rows(db, "MATCH (g:Gene) RETURN g.id ORDER BY g.id") == [["A"], ["B"], ["C"]]


def test_dropping_leaves_what_was_there_before(db):
    empty = snapshot(db)
    db.load_network(RING, name="n")
    before = snapshot(db)
    db.load_diseases(SICK, name="d")
    module(db)
    score(db)
    db.drop(["d", "scores", "m"])
    assert snapshot(db) == before
    db.drop("n")
    assert snapshot(db) == empty


def test_scores_are_plain_properties_and_missing_ones_are_absent(db):
    db.load_network(RING, name="n")
    db.load_network(RING, name="other")
    score(db, network="n")
    assert rows(db, "MATCH (g:Gene) WHERE g.scores IS NULL RETURN g.id") == [["A"]]
    cypher = "MATCH ()-[r:INTERACTS]->() RETURN r.network, count(r.scores), sum(r.scores) ORDER BY r.network"
    assert rows(db, cypher) == [["n", 6, 15], ["other", 0, 0]]
    assert score(db, network="other").run == "scores_other"
    assert score(db, network="n", times=2).run == "scores_n"
    assert score(db, network="n", times=3, replace=True).run == "scores"


def test_keys_of_others_are_refused(db):
    db.load_network(RING, name="n")
    db.query("MATCH (g:Gene {id: 'B'}) SET g.mine = 1, g.scores = 7", write=True)
    for name, error in (("symbol", "reserved"), ("weight", "reserved"), ("mine", "own Cypher")):
        with pytest.raises(ConflictError, match=error):
            score(db, name=name)
    with pytest.raises(InputError, match="cannot name a property"):
        score(db, name="a`b")
    assert score(db).run == "scores_n"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ("MATCH ()-[r:INTERACTS]->() WITH r LIMIT 2 SET r.note = 'x'", '"note" on 2 edges'),
        ("MATCH (n:Network) CREATE (:Paper)-[:CITES]->(n)", "1 CITES relationship"),
        ("MATCH (a:Gene {id: 'A'}), (b:Gene {id: 'D'}) CREATE (a)-[:INTERACTS {network: 'n'}]->(b)", "edits"),
    ],
)
def test_what_users_attached_is_protected(db, edit, message):
    db.load_network(RING, name="n")
    db.query(edit, write=True)
    before = snapshot(db)
    with pytest.raises(ProtectedError, match=message):
        db.drop("n")
    with pytest.raises(ProtectedError, match=message):
        db.load_network(RING[:3], name="n", replace=True)
    assert snapshot(db) == before
    db.drop("n", force=True)
    assert db.ls().table.empty


def test_a_gene_with_a_note_outlives_its_network(db):
    db.load_network(RING, name="n")
    db.query("MATCH (g:Gene {id: 'C'}) SET g.note = 'validated'", write=True)
    db.drop("n")
    assert rows(db, "MATCH (g:Gene) RETURN g.id, g.note") == [["C", "validated"]]


def test_runs_go_stale_when_what_they_read_changes_and_only_then(db):
    db.load_network(RING, name="n")
    db.load_diseases(SICK, name="d")
    first = module(db).table
    db.load_network(edges(5, 9), name="unrelated")
    assert set(status(db).values()) == {"fresh"}
    db.query("MATCH (a:Gene {id: 'F'}), (b:Gene {id: 'C'}) CREATE (a)-[:INTERACTS {network: 'n'}]->(b)", write=True)
    assert status(db)["m"] == "stale"
    assert 'network "n" has changed' in db.info("m").warnings[-1]
    with pytest.raises(ConflictError, match="since changed"):
        module(db, network="n")
    again = module(db, network="n", replace=True).table
    assert (first["gene"].tolist()[-2:], again["gene"].tolist()[-2:]) == (["C", "D"], ["C", "F"])
    with pytest.raises(ProtectedError, match='1 MODULE_OF relationship of run "m"'):
        db.drop("d")
    db.drop("d", force=True)
    assert status(db)["m"] == "stale"


def test_a_result_is_committed_only_against_the_inputs_it_read(db):
    db.load_network(RING, name="n")
    seen = []

    @command("count")
    def count(study, **run: Unpack[RunOptions]):
        seen.append(study.network().n_edges)
        study.claim("count")
        if len(seen) == 1:
            db.load_network(RING[:4], name="n", replace=True)
        return Result(pd.DataFrame({"edges": seen[-1:]}))

    run_command(db, count, {})
    assert seen == [6, 4]
    assert db.result("count").table["edges"].tolist() == [4]


def test_names_stay_text(db):
    name = "a'`\"}) DETACH DELETE n // <b>$x"
    db.load_network(pd.DataFrame({"a": [name], "b": ["B"]}), name=name)
    assert rows(db, "MATCH (a)-[r:INTERACTS]-(:Gene {id: 'B'}) RETURN a.id, r.network") == [[name, name]]
    db.drop(name)
    assert rows(db, "MATCH (g:Gene) RETURN count(g)") == [[0]]


def test_a_load_starts_again_if_a_mapping_arrives_meanwhile(db, monkeypatch):
    from interloom.api import runner

    save, mappings = runner._save, [pd.DataFrame({"entrez": ["7157"], "symbol": ["TP53"]})]

    def overtaken(*arguments):
        if mappings:
            db.load_genes(mappings.pop(), name="names")
        save(*arguments)

    monkeypatch.setattr(runner, "_save", overtaken)
    db.load_network(pd.DataFrame({"a": ["7157"], "b": ["1956"]}), name="n")
    assert rows(db, "MATCH (g:Gene {id: '7157'}) RETURN g.symbol") == [["TP53"]]
