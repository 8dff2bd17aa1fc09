import json

import numpy as np
import pandas as pd
import pytest

from interloom.model.errors import InputError
from tests.oracles.timecourse import TIMES, fernandez_steel_sample, impulse_curve, plates


def wide(genes, values, columns):
    return pd.DataFrame(values, pd.Index(genes, name="gene"), columns)


def seeds_of(db, **options):
    table = db.module(size=5, method="diamond", evidence=False, save=False, **options).table
    return set(table["gene"][table["seed"]])


def test_timecourse_is_stored_drawn_and_seeds_a_module(loaded, simulated, cli, tmp_path):
    genes = simulated.network.genes[:200]
    values = np.random.default_rng(0).normal(8, 0.1, (200, 24))
    values[:10, :12] += TIMES / 60
    wide(genes, values, [f"{name}_{time:g}min" for name in ("ko", "wt") for time in TIMES]).to_csv(tmp_path / "t.csv")
    out = cli(loaded, "timecourse", tmp_path / "t.csv", "--name", "tc", "--plot", tmp_path / "t.svg")
    assert out.stdout.split()[:5] == ["gene", "log2fc", "stat", "pvalue", "padj"]
    assert "in ko than in wt" in out.stderr
    assert (tmp_path / "t.svg").stat().st_size > 10_000
    top = loaded.query("MATCH ()-[r:MEASURED_IN]->(:Contrast {name: 'tc'}) WHERE r.padj < 1e-6 RETURN r.log2fc AS x")
    assert top.table["x"].tolist() == pytest.approx([2] * 10, abs=0.4)
    assert seeds_of(loaded, contrast="tc", padj=1e-6) == set(genes[:10])
    assert "no column" in cli(loaded, "timecourse", tmp_path / "t.csv", "--condition", "dose", code=1).stderr


def test_a_cubic_is_too_stiff_for_the_deleted_fission_gene_and_says_so(db, data):
    folder = data / "expression"
    options = {"samples": folder / "fission_samples.tsv", "condition": "strain", "save": False}
    cubic, free = (db.timecourse(folder / "fission_counts.tsv.gz", degree=degree, **options) for degree in (3, 5))
    assert "--degree 5" in cubic.warnings[0]
    assert (free.stats["scale"], free.warnings) == ("counts", [])
    assert free.table.set_index("gene").loc["SPBC2F12.09c", "padj"] < 1e-6


def test_cypher_tells_which_of_a_modules_genes_switch_on_first(loaded, cli, tmp_path):
    genes = loaded.module(disease="simulated disease 1", size=5, method="diamond", evidence=False, name="m").table[
        "gene"
    ][:5]
    time = np.arange(0, 121, 4)
    curves = [
        impulse_curve([6, peak, 6.5, onset, 90, 0.3, 0.2], time)
        for peak, onset in ((9, 40), (9, 15), (9, 28), (3, 12), (9, 50))
    ]
    values = np.tile(curves, 2) + np.random.default_rng(0).normal(0, 0.03, (5, 62))
    frame = wide(genes, values, [f"{name}_{each}min" for name in "ab" for each in time])
    assert loaded.impulse(frame, name="i", plot=tmp_path / "i.png").table["identifiable"].all()
    out = cli(loaded, "query", "--named", "switch_on_first", "-p", "module=m", "-p", "contrast=i_b", "--format", "json")
    rows = json.loads(out.stdout)
    assert [row["gene"] for row in rows] == genes.iloc[[1, 2, 0, 4]].tolist()
    assert [row["t1"] for row in rows] == pytest.approx([15, 28, 40, 50], abs=0.5)
    assert seeds_of(loaded, contrast="i_a", direction="down") == {genes.iloc[3]}
    assert loaded.impulse(frame, name="i", plot=tmp_path / "again.png").reused


def test_basal_flags_the_tails(loaded, simulated, tmp_path):
    values = fernandez_steel_sample(np.random.default_rng(0), 600, 8, 1, 1.5, 10)
    frame = wide(simulated.network.genes, np.column_stack([values, 0 * values]), ["0h", "2h"])
    result = loaded.basal(frame, name="b", plot=tmp_path / "b.png")
    assert 18 <= result.stats["low"] + result.stats["high"] <= 42
    high = loaded.query("MATCH (g:Gene)-[:MEASURED_IN {tail: 'high'}]->(:Contrast {name: 'b'}) RETURN g.id AS gene")
    assert set(high.table["gene"]) == set(frame["0h"].nlargest(result.stats["high"]).index)
    assert seeds_of(loaded, contrast="b", padj=1, direction="up", top=5) == set(frame["0h"].nlargest(5).index)
    with pytest.raises(InputError, match="0h, 2h with --at"):
        loaded.basal(frame, at="30min")


def test_outliers_stores_the_mutants_genes(loaded, simulated, tmp_path):
    one = plates(0, count=2, shift=0.3, shape=0.2)
    frame = one.wells.assign(gene=simulated.network.genes[:180]).join(pd.DataFrame(one.values).add_suffix("h"))
    result = loaded.outliers(frame, name="o", plot=tmp_path / "o.png")
    assert "False positives among 60 wild-type wells" in result.summary[1]
    assert seeds_of(loaded, contrast="o", padj=0.002) == set(frame["gene"][frame["well"].str.startswith("sh")])


def test_infer_writes_networks_that_other_commands_use(db, tmp_path):
    (tmp_path / "p.sif").write_text("AKT1\tpp\tMTOR\nMTOR\tpp\tRPS6\nAKT2\tpp\tRPS6\n")
    db.load_pathways(tmp_path / "p.sif", name="p")
    rows = [
        (stimulus, drug, time) for stimulus in ("EGF", "a$b") for drug in "wxyz" for time in ("0", "5min", "1h", "2h")
    ]
    frame = pd.DataFrame(rows, columns=["stimulus", "inhibitor", "time"])
    frame[["pAKT", "pmTOR", "pS6", "other"]] = np.random.default_rng(0).lognormal(size=(32, 4))
    antibodies = pd.DataFrame({"gene": ["AKT1", "AKT2", "MTOR", "RPS6"], "antibody": ["pAKT", "pAKT", "pmTOR", "pS6"]})
    gold = pd.DataFrame({"source": ["pAKT", "pmTOR"], "target": ["pmTOR", "pS6"]})
    options = {"pathways": "p", "antibodies": antibodies, "gold": gold}
    result = db.infer(frame, name="n", plot=tmp_path / "n.png", **options)
    assert result.tables["contexts"]["network"].tolist() == ["n_egf", "n_a_b"]
    assert result.stats["auroc_prior"] > 0.7
    edge = db.query(
        "MATCH (:Gene {id: 'AKT2'})-[r:REGULATES {network: 'n_egf'}]->(:Gene {id: 'MTOR'}) "
        "RETURN r.prior AS prior, r.granger AS granger, r.combined AS combined, r.weight AS weight"
    ).table.iloc[0]
    prior, granger = result.table.set_index(["context", "source", "target"]).loc[("EGF", "pAKT", "pmTOR")][:2]
    assert edge.tolist() == pytest.approx([prior, granger, *[(prior + abs(granger)) / 2] * 2])
    assert len(db.centrality("pagerank", network="n_egf").table) == 5
    assert len(db.query(named="inferred_targets", parameters={"gene": "MTOR", "network": "n_egf"}).table) == 4
    shuffled = frame.sample(frac=1, random_state=0).iloc[:, ::-1]
    pd.testing.assert_frame_equal(db.infer(shuffled, save=False, **options).table, result.table, check_exact=True)
    db.drop("n")
    assert db.query("MATCH ()-[r:REGULATES]->() RETURN count(r) AS n").table["n"][0] == 0


def test_combine_last_reproduces_the_winner(db, data):
    folder = data / "dream8"
    db.load_pathways(folder / "prior-pid", name="pid")
    options = {"pathways": "pid", "antibodies": folder / "global-idmap.tab", "descendants_of": "mTOR_pS2448"}
    result = db.infer(
        folder / "MCF7_main.csv.gz", combine="last", gold=folder / "TrueDescVectors", save=False, **options
    )
    published = json.loads((folder / "SC1A_aucs.json").read_text())
    areas = result.tables["contexts"].set_index("context")["auroc"].to_dict()
    assert areas == pytest.approx(
        {name: teams["DC_TDC"] for name, teams in published.items() if "MCF7" in name}, abs=0.002
    )
