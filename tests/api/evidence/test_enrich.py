import numpy as np
import pandas as pd
import pytest
from scipy import stats

from interloom.model.errors import InputError

FIRST = "simulated disease 1"


@pytest.fixture(scope="module")
def pathways(simulated):
    genes, rng = simulated.network.genes, np.random.default_rng(0)
    sets = {f"random {at}": rng.choice(genes, 30, replace=False) for at in range(20)}
    for at, (name, own) in enumerate(simulated.known.genes_of.items(), 1):
        sets[f"process {at}"] = [*own, *simulated.hidden.genes_of[name]]
    sets["expressed"] = genes[:150]
    return pd.DataFrame([(name, gene) for name, own in sets.items() for gene in own], columns=["pathway", "gene"])


@pytest.fixture
def annotated(loaded, pathways):
    loaded.load_pathways(pathways, name="paths")
    return loaded


@pytest.fixture(scope="module")
def contrast(simulated):
    """Only the first half of the genes is tested. The first disease's genes go up, and some others down."""
    genes, rng = simulated.network.genes, np.random.default_rng(1)
    up = np.isin(genes, [*simulated.known.genes_of[FIRST], *simulated.hidden.genes_of[FIRST]])
    change = np.where(up, 3, np.where(rng.random(600) < 0.15, -3, 0)) + rng.normal(0, 0.3, 600)
    pvalue = np.where(np.arange(600) < 300, np.where(np.abs(change) > 2, 1e-5, rng.uniform(0.2, 1, 600)), np.nan)
    return pd.DataFrame({"gene": genes, "log2fc": change, "stat": change, "pvalue": pvalue, "padj": pvalue})


def test_a_module_is_tested_apart_from_its_seeds(annotated, simulated, cli, tmp_path):
    module = annotated.module(disease=FIRST, method="rwr", size=30, name="first").table
    result = annotated.enrich("first", name="why", plot=tmp_path / "why.png")
    row = result.table.iloc[0]
    found = sorted(set(module["gene"]) & set(simulated.hidden.genes_of[FIRST]))
    assert row[["name", "part", "size", "circular"]].tolist() == ["process 1", "added", 15, False]
    assert row["genes"] == ", ".join(found) and "apart from the seeds, matched by degree" in result.summary[1]
    plain = annotated.enrich("first", match_degree=False, save=False).table
    assert plain["pvalue"][0] == pytest.approx(stats.hypergeom.sf(len(found) - 1, 570, 15, 30))
    assert annotated.enrich("first", part="seeds", save=False).table["overlap"][0] == 30
    stored = cli(annotated, "query", "--named", "enriched_pathways", "-p", "run=why").stdout.splitlines()
    assert len(stored) == len(result.table) + 1
    assert stored[1].split("\t")[1:4] == ["process 1", "paths", str(len(found))]
    assert annotated.enrich("first", pathways="PATHS", name="why").reused


def test_sets_that_the_ranker_used_are_circular_under_any_name(annotated, pathways):
    annotated.module(disease=FIRST, with_="paths", size=20, name="informed")
    annotated.load_pathways(pathways, name="copy")
    annotated.load_pathways(pathways[pathways["pathway"] != "expressed"], name="other")
    result = annotated.enrich("informed", pathways=["paths", "copy", "other"])
    assert dict(result.table[["collection", "circular"]].to_numpy()) == {"paths": True, "copy": True, "other": False}
    assert len(result.warnings) == 2
    assert not annotated.enrich("informed", pathways="paths", part="seeds").table["circular"].any()
    assert annotated.enrich(seed_set="paths:process 1", pathways="paths").table["circular"].all()


def test_communities_are_corrected_together(annotated, tmp_path):
    annotated.communities("leiden", name="parts")
    result = annotated.enrich("parts", fdr=1, plot=tmp_path / "parts.png")
    table = result.table
    assert result.stats["tests"] == 24 * table["subject"].nunique()
    everything = np.pad(table["pvalue"], (0, result.stats["tests"] - len(table)), constant_values=1)
    np.testing.assert_allclose(table["padj"], stats.false_discovery_control(everything)[: len(table)])
    found = set(table["name"][table["padj"] < 0.05])
    assert len(found) > 1 and found <= {"process 1", "process 2", "process 3"}
    with pytest.raises(InputError, match="has no seeds"):
        annotated.enrich("parts", part="seeds")


def test_a_contrast_is_tested_against_its_tested_genes(annotated, contrast, tmp_path):
    annotated.load_expression(contrast, name="treated")
    result = annotated.enrich("treated", name="both")
    assert result.stats["background"] == 300 and result.table["name"].tolist() == ["process 1"]
    size, picked = result.table["size"][0], (contrast["padj"] < 0.05).sum()
    assert result.table["pvalue"][0] == pytest.approx(stats.hypergeom.sf(size - 1, 300, size, picked))
    count = "MATCH (:Contrast)-[r:ENRICHED_FOR {run: 'both'}]->(:Pathway) RETURN count(r) AS n"
    assert annotated.query(count).table["n"][0] == 1
    down = annotated.enrich(contrast="treated", direction="down", plot=tmp_path / "none.png")
    assert down.table.empty and "--fdr 1" in down.summary[2]
    annotated.module(contrast="treated", size=30, name="responding")
    assert annotated.enrich("responding", part="all").stats["background"] == 300
    assert annotated.enrich("treated", method="gsea", plot=tmp_path / "gsea.png").table["name"][0] == "process 1"


def test_lists_and_cut_tables_need_a_background(annotated, contrast, simulated):
    hits = contrast[contrast["padj"] < 0.05]
    annotated.load_expression(hits, name="top_rows")
    for subject in {"run": "top_rows"}, {"seeds": hits["gene"].tolist()}:
        with pytest.raises(InputError, match="--background FILE"):
            annotated.enrich(**subject)
        found = annotated.enrich(**subject, background=simulated.network.genes[:300])
        assert found.table["name"].tolist() == ["process 1"]


def test_refusals(annotated):
    for options, message in [
        ({}, "exactly one of"),
        ({"disease": FIRST, "part": "added"}, "--part picks genes of a module"),
        ({"disease": FIRST, "draws": 10}, "does not take --draws"),
        ({"method": "gsea"}, "needs a contrast"),
        ({"disease": FIRST, "min_size": 400}, "No set has 400 to 500 genes"),
        ({"seeds": ["a"], "background": ["a", "b"]}, "share no gene with the background"),
    ]:
        with pytest.raises(InputError, match=message):
            annotated.enrich(**options)
