import numpy as np
import pandas as pd
import pytest

from interloom.model.errors import CancelledError, ConflictError, ProtectedError
from interloom.store import journal
from tests.conftest import cleared

MAPPING = pd.DataFrame(
    [(n, f"SYM{n}", f"OLD{n}", f"ENSG{n:011}", f"{n}p1", "BOTH" if n < 3 else None) for n in range(1, 13)],
    columns=["entrez", "symbol", "prev_symbol", "ensembl", "location", "alias"],
)


def edges(*rows, columns=("a", "b", "weight")):
    return pd.DataFrame(rows, columns=list(columns[: len(rows[0])]))


def snapshot(db):
    """Every gene with its properties, and every relationship at a gene."""
    genes = db.store.rows("MATCH (g:Gene) RETURN properties(g) ORDER BY g.id")
    networks = db.store.rows("MATCH (n:Network) RETURN n.id, n.genes, n.edges ORDER BY n.id")
    links = db.store.rows(
        "MATCH (g:Gene)-[r]-(n) RETURN g.id, type(r), type(r) = 'REGULATES' AND startNode(r) = g, n.id, properties(r)"
    )
    records = db.store.rows("MATCH (r:Run) RETURN r.name, r.owned ORDER BY r.name")
    return genes, networks, sorted((*row[:4], sorted(row[4].items())) for row in links), records


def test_the_order_of_loading_does_not_matter(db):
    rng = np.random.default_rng(0)
    spellings = [form for n in range(1, 13) for form in (f"{n}", f"SYM{n}", f"sym{n}", f"OLD{n}", f"ENSG{n:011}.2")]

    def ids(count):
        return rng.choice([*spellings, "BOTH", "STRAY"], count)

    weighted = pd.DataFrame({"a": ids(150), "b": ids(150), "weight": rng.random(150)})
    signed = pd.DataFrame({"tf": ids(150), "target": ids(150), "mor": rng.choice([-1, 1], 150)})
    signed = signed.drop_duplicates(["tf", "target"])
    diseases = pd.DataFrame({"disease": rng.choice(["x", "y"], 60), "gene": ids(60), "score": rng.random(60)})
    contrast = pd.DataFrame({"gene": ids(50), "log2FoldChange": rng.normal(size=50), "pvalue": rng.random(50).round(1)})

    def load():
        db.load_network(weighted, name="ppi")
        db.load_network(signed, name="tfs")
        db.load_diseases(diseases, name="ill")
        db.load_expression(contrast, name="de")

    db.load_genes(MAPPING, name="ids")
    load()
    first = snapshot(db)
    cleared(db)
    load()
    result = db.load_genes(MAPPING, name="ids")
    assert snapshot(db) == first
    assert len(first[0]) == 14 and min(result.stats[key] for key in ("self_loops", "repeated_edges", "merged")) > 0
    assert set(db.ls().table["status"]) == {"fresh"}
    assert db.load_network(weighted, name="ppi", replace=True).reused
    db.drop(["ppi", "tfs", "ill", "de", "ids"])
    assert db.store.rows("MATCH (n) WHERE NOT n:Store RETURN count(n)") == [[0]]


def test_a_merge_carries_what_users_attached(db):
    db.load_network(edges(("SYM1", "SYM2", 0.2), ("1", "SYM2", 0.9), ("1", "OLD1", 0.5), ("1", "3", 1)), name="ppi")
    db.query(
        "MATCH (a:Gene {id: 'SYM1'}), (b:Gene {id: '1'}), (c:Gene {id: 'OLD1'}) "
        "SET a:Favourite, a.note = 'mine', b.note = 'yours', c.note = 'mine', a.seen = date('2020-01-02'), "
        "a.location = 'checked' CREATE (:Paper {doi: 'x'})-[:`IS ABOUT` {page: 3}]->(a), (a)-[:LIKE]->(c) "
        "WITH a, b, c MATCH (a)-[r:INTERACTS]-(), (b)-[loop:INTERACTS]-(c) SET r.seen = true, loop.why = 'dimer'",
        write=True,
    )
    db.load_genes(MAPPING, name="ids")
    ((gene, labels),) = db.store.rows("MATCH (g:Gene {id: '1'}) RETURN properties(g), labels(g)")
    assert {gene["note"], gene["note__2"]} == {"mine", "yours"} and "note__3" not in gene
    assert (str(gene["seen"]), gene["location"], gene["symbol"]) == ("2020-01-02", "checked", "SYM1")
    assert gene["ids"] == ["1", "OLD1", "SYM1"] and "Favourite" in labels
    assert db.store.rows("MATCH (:Paper)-[r:`IS ABOUT`]->(g)-[:LIKE]->(g) RETURN r.page, g.id") == [[3, "1"]]
    assert db.store.rows("MATCH ({id: '1'})-[r:INTERACTS]-({id: '2'}) RETURN r.weight, r.seen") == [[0.9, True]]
    assert db.store.rows("MATCH (g)-[r:INTERACTS]->(g) RETURN r.why") == [["dimer"]]
    with pytest.raises(ProtectedError):
        db.drop("ppi")


def test_an_edited_network_stays_protected(db):
    db.load_network(edges(("SYM1", "SYM2"), ("SYM2", "SYM3")), name="ppi")
    db.query("MATCH ({id: 'SYM1'})-[r:INTERACTS]-() SET r.weight = 0.5", write=True)
    db.load_genes(MAPPING)
    with pytest.raises(ProtectedError, match="edits"):
        db.drop("ppi")


def test_analyses_go_stale_and_keep_their_results(db):
    ring = [(f"SYM{n}", f"SYM{n % 8 + 1}") for n in range(1, 9)]
    db.load_network(edges(*ring, ("OLD1", "SYM2"), ("OLD1", "SYM8")), name="ppi")
    db.load_network(edges(("9", "10"), ("10", "11")), name="same")
    db.module(network="ppi", seeds=["SYM1", "SYM2"], method="diamond", size=7, evidence=False, name="m")
    db.module(network="same", seeds=["9"], method="diamond", size=1, evidence=False, name="kept")
    db.load_genes(MAPPING, name="ids")
    status = db.ls().table.set_index("name")["status"]
    assert status[status != "fresh"].index.tolist() == ["m"]
    assert db.store.rows("MATCH ({id: '1'})-[r:IN_MODULE]->({run: 'm'}) RETURN r.seed") == [[True]]
    again = db.module(network="ppi", seeds=["old1", "2"], method="diamond", size=2, evidence=False, save=False)
    assert again.table.query("seed")["symbol"].tolist() == ["SYM1", "SYM2"]


def test_an_interrupted_merge_is_finished_by_the_next_command(db, monkeypatch):
    db.load_network(edges(("SYM1", "SYM2"), ("1", "2"), ("1", "SYM3")), name="ppi")
    apply, calls = journal._apply_next, iter(range(1000))

    def interrupted(tx, epoch):
        if next(calls) == 3:
            raise KeyboardInterrupt
        return apply(tx, epoch)

    monkeypatch.setattr(journal, "_apply_next", interrupted)
    with pytest.raises(CancelledError):
        db.load_genes(MAPPING, name="ids")
    assert db.store.rows("MATCH (j:Journal) RETURN count(j) > 0") == [[True]]
    pairs = db.query("MATCH (a)-[:INTERACTS]-(b) WHERE a.id < b.id RETURN a.symbol, b.symbol ORDER BY b.id").table
    assert pairs.values.tolist() == [["SYM1", "SYM2"], ["SYM1", "SYM3"]]


def test_dropping_a_mapping_takes_its_descriptions_and_leaves_the_merge(db, tmp_path):
    (fasta := tmp_path / "p.fa").write_text(">SYM1\nMEEP\n")
    db.load_genes(fasta, name="proteins")
    db.load_network(edges(("SYM1", "SYM2")), name="ppi")
    db.load_genes(MAPPING, name="ids")
    read = "MATCH (g:Gene) RETURN g.id, g.symbol, g.sequence ORDER BY g.id"
    assert db.store.rows(read) == [["1", "SYM1", "MEEP"], ["2", "SYM2", None]]
    db.drop("proteins")
    assert db.store.rows(read) == [["1", "SYM1", None], ["2", "SYM2", None]]
    with pytest.raises(ConflictError, match="is a mapping"):
        db.load_network(edges(("A", "B")), name="ids", replace=True)
    db.drop("ids")
    db.load_network(edges(("SYM1", "SYM3")), name="more")
    assert db.store.rows(read) == [["1", None, None], ["2", None, None], ["SYM3", None, None]]
    assert db.resolve("SYM1").table.loc[0, ["gene", "how"]].tolist() == ["1", "earlier merge"]


def test_a_replaced_mapping_keeps_its_place_and_renews_the_symbols(db):
    db.load_genes(MAPPING, name="first")
    second = db.load_genes(edges(("OLD1", 2), columns=["symbol", "entrez"]), name="second")
    assert "disagree on 1 id" in second.warnings[0]
    db.load_network(edges(("SYM1", "SYM2")), name="ppi")
    db.load_genes(MAPPING.replace("SYM1", "NEW1"), name="first", replace=True)
    assert db.store.rows("MATCH (g:Gene {id: '1'}) RETURN g.symbol") == [["NEW1"]]
    listed = db.disagreements().table
    assert listed[["id", "symbol", "other_symbol"]].values.tolist() == [["OLD1", "NEW1", "SYM2"]]
