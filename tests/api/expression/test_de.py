import io

import numpy as np
import pandas as pd
import pytest

from interloom.model.errors import InputError
from interloom.plots.canvas import render
from tests.oracles import expression as oracle

COUNTS, SHEET = oracle.FOLDER / "counts.tsv.gz", oracle.FOLDER / "samples.csv"
DRUG = ("group", "drug", "ctrl")


def test_the_command_prints_stores_and_draws_a_contrast(db, cli, tmp_path):
    oracle.samples(8).sample(frac=1, random_state=0).to_csv(tmp_path / "sheet.csv")
    words = ["de", COUNTS, "--samples", tmp_path / "sheet.csv", "--design", "~pair+group", "--contrast", *DRUG]
    done = cli(db, *words, "--plot", tmp_path / "qc.svg")
    table, theirs = pd.read_csv(io.StringIO(done.stdout), sep="\t"), oracle.table("deseq2_paired")
    assert list(table)[:5] == ["gene", "log2fc", "stat", "pvalue", "padj"] and "Left out 8 samples" in done.stderr
    assert set(table["gene"][table["padj"] < 0.1]) == set(theirs.index[theirs["padj"] < 0.1])
    stored = db.query(
        "MATCH (g:Gene)-[m:MEASURED_IN]->(c:Contrast {name: 'group_drug_vs_ctrl', numerator: 'drug', "
        "reference: 'ctrl', method: 'deseq2'}) RETURN g.id AS gene, m.log2fc AS log2fc ORDER BY gene"
    ).table
    np.testing.assert_allclose(stored["log2fc"], table["log2fc"].dropna(), rtol=1e-4)
    drawing = (tmp_path / "qc.svg").read_text()
    assert all(title in drawing for title in ("Volcano", "MA", "Dispersion", "Library sizes", "Sample distances"))
    assert "already stored" in cli(db, *words).stderr
    assert (
        "confounded"
        in cli(
            db, *words[:2], "--samples", SHEET, "--design", "~pair+strain", "--contrast", "strain", "a", "b", code=1
        ).stderr
    )


def test_quality_tables(db):
    found = db.de(COUNTS, samples=SHEET, contrast=DRUG, method="voom", save=False)
    samples, distances = found.tables["samples"], found.tables["distances"].set_index("sample").to_numpy()
    np.testing.assert_array_equal(samples["reads"], oracle.table("counts").sum())
    assert samples.loc[samples[["pc1", "pc2"]].abs().sum(axis=1).idxmax(), "sample"] == "s03"  # It has the outliers.
    assert np.allclose(distances, distances.T) and found.tables["pvalues"]["genes"].sum() == found.stats["tested"]


def test_probes_become_genes_and_weights_match_by_name(db):
    logs, weights = oracle.table("logs"), oracle.table("lengths")[::-1].iloc[:, ::-1] / 1000
    probes = pd.DataFrame({"ID": logs.index[:4], "Gene Symbol": ["A", "A", "B /// C", "D"]})
    options = {"samples": SHEET, "design": "~strain+group", "contrast": DRUG, "method": "limma"}
    found = db.de(logs, weights=weights, probes=probes, **options)
    np.testing.assert_allclose(found.table["stat"], oracle.table("limma_weights")["stat"], atol=1e-8)
    assert db.query("MATCH (g:Gene)-[:MEASURED_IN]->() RETURN g.id AS id ORDER BY id").table["id"].tolist() == [
        "A",
        "D",
    ]
    assert render("interloom.plots.expression:draw_contrast", found, "svg").count(b"Residual deviation")
    with pytest.raises(InputError, match="--reduced does not apply"):
        db.de(logs, reduced="~1", **options)


def test_a_contrast_is_tested_by_gsea_and_for_active_factors(db, tmp_path):
    table = db.de(COUNTS, samples=SHEET, contrast=DRUG, name="drug").table.dropna(subset="padj")
    rising = table.sort_values("stat")["gene"].tolist()
    sets = {"up": rising[-60::3], "down": rising[:60:3], "flat": rising[10::15], "small": rising[:3]}
    (tmp_path / "sets.gmt").write_text("".join("\t".join([name, "", *genes]) + "\n" for name, genes in sets.items()))
    db.load_pathways(tmp_path / "sets.gmt", name="sets")
    found = db.enrich("drug", method="gsea", draws=500, plot=tmp_path / "gsea.svg")
    links = db.query("MATCH (:Contrast)-[e:ENRICHED_FOR]->(p) RETURN p.name AS name, sign(e.nes) AS way ORDER BY name")
    assert links.table.to_numpy().tolist() == [["down", -1], ["up", 1]] and len(found.tables["all"]) == 3

    rows = [("ON", gene, 1) for gene in sets["up"]] + [("REPRESSOR", gene, -1) for gene in sets["down"]]
    rows += [("OFF", gene, 1) for gene in sets["down"]]
    db.load_network(pd.DataFrame(rows, columns=["tf", "target", "mor"]), name="factors")
    db.enrich("drug", method="activity", name="activity")
    scores = db.query("MATCH (g:Gene) WHERE abs(g.activity) > 3 RETURN g.id, sign(g.activity) ORDER BY g.id").table
    assert scores.to_numpy().tolist() == [["OFF", -1], ["ON", 1], ["REPRESSOR", 1]]


def test_arrays_give_a_matrix_for_de(db, cli, data, tmp_path):
    folder = data / "expression/affymetrix"
    files, layout = sorted(folder.glob("Test[AB]?.CEL")), folder / "Test3.xda.CDF.gz"
    cli(db, "arrays", *files, "--cdf", layout, "-o", tmp_path / "rma.tsv", "--plot", tmp_path / "qc.svg")
    sheet = pd.DataFrame({"file": [file.name for file in files[::-1]], "tissue": list("BBAA")})
    found = db.de(tmp_path / "rma.tsv", samples=sheet, contrast=("tissue", "B", "A"), method="limma")
    rma = pd.read_csv(tmp_path / "rma.tsv", sep="\t", index_col=0)
    np.testing.assert_allclose(found.table["log2fc"], rma.to_numpy() @ [-0.5, -0.5, 0.5, 0.5], atol=1e-9)
    for method, more in {"dchip": {}, "gcrma": {"sequences": folder / "Test3_probe_sequences.tsv.gz"}}.items():
        other = db.arrays(files, cdf=layout, method=method, normalise="scaling", save=False, **more).table
        assert np.corrcoef(2 ** other["TestA1"], 2 ** rma["TestA1"])[0, 1] > 0.9
