import numpy as np
import pandas as pd
import pytest

from interloom.analytics.disease import RANKERS
from interloom.model.errors import InterloomError

FIRST = "simulated disease 1"


def test_a_module_is_stored_with_its_evidence_and_reasons(annotated, simulated, tmp_path):
    result = annotated.module(disease=FIRST, with_=["Paths"], size=15, name="m", plot=tmp_path / "m.png")
    assert list(result.table) == ["module", "rank", "gene", "symbol", "seed", "score", "pvalue", "stability"]
    assert set(result.table.query("not seed")["gene"]) == set(simulated.hidden.genes_of[FIRST])
    assert any("Left out 1 set" in line for line in result.summary)
    rows = annotated.query(
        "MATCH (g:Gene)-[r:IN_MODULE {rank: 1}]->(m:Module {run: 'm'})-[:MODULE_OF]->(d:Disease) RETURN g.id AS gene, "
        "r.stability AS stability, r.via_seeds AS seeds, r.via_pathways AS paths, m.verdict AS verdict, d.name AS name"
    )
    [row] = rows.table.to_dict("records")
    assert (row["verdict"], row["name"], row["paths"][0], row["stability"]) == ("module", FIRST, "planted", 1)
    reasons = result.tables["explanations"].query("gene == @row['gene'] and kind == 'seed'")
    assert list(row["seeds"]) == reasons["source"].tolist()
    assert set(row["seeds"]) <= set(simulated.known.genes_of[FIRST])
    assert annotated.module(disease=FIRST, with_=["paths"], size=15, name="m").reused


def test_loaded_pathways_are_suggested_and_change_nothing(annotated):
    before = annotated.module(disease=FIRST, evidence=False, save=False)
    assert any("--with paths" in line for line in before.summary)
    assert before.table["stability"].isna().all()
    annotated.drop("paths")
    pd.testing.assert_frame_equal(annotated.module(disease=FIRST, evidence=False, save=False).table, before.table)


def test_a_contrast_gives_seeds_and_lifts_responding_genes(annotated, simulated):
    planted = {*simulated.hidden.genes_of[FIRST], *simulated.known.genes_of[FIRST]}
    plain, lifted = (
        annotated.module(contrast="treated", top=8, with_=named, size=37, evidence=False).table
        for named in ([], ["treated"])
    )
    assert set(plain.query("seed")["gene"]) <= planted
    assert lifted["gene"].isin(planted).sum() > plain["gene"].isin(planted).sum()


def test_all_equals_one_at_a_time_and_failures_come_first(loaded, simulated):
    scattered = np.random.default_rng(0).choice(simulated.network.genes, 30, replace=False)
    rows = [*simulated.known.members.to_numpy(), *(("noise", gene) for gene in scattered), ("one", scattered[0])]
    loaded.load_diseases(pd.DataFrame([*rows, ("absent", "NOWHERE")], columns=["disease", "gene"]), name="more")
    every = loaded.module(all=True, collection="more", size=20)
    assert "do not form a module" in every.summary[0] and '"absent"' in every.warnings[-1]
    assert every.stats["verdicts"] == {"module": 3, "no module": 1, "untested": 1}
    alone = loaded.module(disease="more:noise", size=20)
    assert "do not form a module in this network" in alone.summary[0]
    pd.testing.assert_frame_equal(every.table.query("module == 'noise'").reset_index(drop=True), alone.table)
    assert len(loaded.query(f"MATCH (:Module {{run: '{every.run}'}})-[:MODULE_OF]->(d) RETURN d.id").table) == 5


def test_every_ranker_is_stored(loaded, simulated):
    seeds = list(simulated.known.genes_of[FIRST][:10])
    results = {method: loaded.module(seeds=seeds, method=method, evidence=False, name=method) for method in RANKERS}
    stored = loaded.query("MATCH (:Gene)-[{seed: false}]->(m:Module) RETURN m.method AS method, count(*) AS n").table
    assert dict(stored.to_numpy()) == {method: (~each.table["seed"]).sum() for method, each in results.items()}
    assert set(results["classifier"].tables["importances"]["group"]) == {"topological"}
    assert any("not calibrated" in line for line in results["diamond"].summary)


def test_seeds_that_reach_nothing_give_an_empty_module(db):
    db.load_network(pd.DataFrame({"a": ["A", "C", "D"], "b": ["B", "D", "E"]}), name="tiny")
    result = db.module(seeds={"A": 2.0, "B": 1.0})
    assert result.table["seed"].all() and any("ran out" in line for line in result.warnings)


def test_options_that_cannot_apply_are_refused(annotated):
    for options, message in [
        ({"alpha": 10}, "setting of diamond"),
        ({"with_": ["sim_diseases"]}, "give the answer away"),
        ({"with_": ["path"]}, 'Did you mean "paths"'),
        ({"validate": ["paths"], "evidence": False}, "part of the evidence"),
        ({"all": True}, "Leave out the other seeds"),
        ({"with_": ["paths"], "method": "diamond"}, "Only fusion and classifier"),
    ]:
        with pytest.raises(InterloomError, match=message):
            annotated.module(disease=FIRST, **options)
