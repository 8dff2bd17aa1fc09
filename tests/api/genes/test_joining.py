import gzip

import pandas as pd
import pytest

from interloom.model.errors import InputError

HUMAN = pd.DataFrame(
    [(6647, "SOD1", "ALS"), (7157, "TP53", None), (3630, "INS", "ALS"), (1576, "CYP3A4", None), (1577, "CYP3A5", None)],
    columns=["entrez", "symbol", "alias"],
).assign(taxon=9606)
MOUSE = pd.DataFrame(
    {"a": ["Sod1", "Sod1", "Sod1", "Trp53", "Trp53"], "b": ["Trp53", "Ins1", "Ins2", "Cyp3a11", "Gm1"]}
)
ORTHOLOGS = pd.DataFrame(
    {
        "mouse": ["Sod1", "Trp53", "Ins1", "Ins2", "Cyp3a11", "Cyp3a11"],
        "human": ["SOD1", "TP53", "INS", "INS", "CYP3A4", "CYP3A5"],
    }
)


def test_mouse_genes_never_become_human_unasked(db):
    db.load_genes(HUMAN, name="ids")
    with pytest.raises(InputError, match=r"mouse or rat[\s\S]*--orthologs"):
        db.load_network(MOUSE)
    with pytest.raises(InputError, match="Mus musculus"):
        db.load_diseases(pd.DataFrame({"disease": ["x"], "gene": ["ENSMUSG00000022982"]}))
    result = db.load_network(MOUSE, orthologs=ORTHOLOGS, name="ppi")
    assert [result.stats[key] for key in ("genes", "edges", "no_ortholog", "several_orthologs")] == [3, 2, 1, 1]
    assert db.store.rows("MATCH (g:Gene {symbol: 'SOD1'}) RETURN g.ids") == [[["SOD1"]]]
    with pytest.raises(InputError, match="mouse or rat"):
        db.module(seeds=["Sod1"], method="diamond", size=1, evidence=False)


def test_nor_when_they_are_loaded_first(db):
    db.load_network(MOUSE, name="ppi")
    with pytest.raises(InputError, match='"ppi" has symbols written like mouse'):
        db.load_genes(HUMAN)
    with pytest.raises(InputError, match="written like human genes"):
        db.load_genes(HUMAN[["symbol", "entrez"]])
    db.load_network(MOUSE, name="ppi", species="human", replace=True)
    assert db.load_genes(HUMAN).stats["renamed"] == 1
    with pytest.raises(InputError, match="one species"):
        db.load_genes(HUMAN.assign(taxon=10090), name="mouse")


def test_unmapped_ids_are_kept_and_listed(db, cli):
    db.load_genes(HUMAN, name="ids")
    network = pd.DataFrame({"a": ["sod1", "ALS", "1-Mar", "7157.0", "NA"], "b": ["TP53", "TP53", "NEW", "INS", "INS"]})
    result = db.load_network(network, name="ppi")
    assert result.stats["genes"] == 6 and [result.stats[key] for key in ("unmapped", "tied", "dates")] == [3, 1, 1]
    assert cli(db, "unmapped", "ppi").stdout.splitlines() == [
        "gene\treason\tcandidates\truns",
        "1-Mar\tspreadsheet date\t\tppi",
        "ALS\ttie\tINS (3630)|SOD1 (6647)\tppi",
        "NEW\tunknown\t\tppi",
    ]
    assert db.unmapped("ids").table.empty


def test_a_set_that_misses_the_network_names_the_remedy(db):
    db.load_network(pd.DataFrame({"a": [6647], "b": [7157]}))
    sets = pd.DataFrame({"disease": "x", "gene": ["SOD1", "TP53"]})
    (warning,) = db.load_diseases(sets, name="before").warnings
    assert "load genes" in warning and "TP53" in warning and "7157" in warning
    db.load_genes(HUMAN)
    assert not db.load_diseases(sets, name="after").warnings


def test_menche_reactome_and_deseq2_join(db, data):
    db.load_network(data / "interactomes/menche2015_DataS1_interactome.tsv.gz", name="menche")
    db.load_expression(data / "formats/deseq2_results.csv", name="ensembl")
    assert db.load_genes(data / "identifiers/hgnc_complete_set.txt.gz", name="hgnc").stats["merged"] > 500
    assert len(db.unmapped("menche").table) == 124
    db.load_pathways(data / "pathways/ReactomePathways.gmt.gz", name="reactome")
    db.load_expression(data / "formats/deseq2_mov10_results.csv.gz", name="mov10")
    db.module(seeds=["p53", "MDM2", "1026"], method="diamond", size=50, evidence=False, name="m")
    asked = {"module": "m", "pathways": "reactome", "contrast": "mov10"}
    table = db.query(named="module_overview", parameters=asked).table.set_index("symbol")
    published = pd.read_csv(data / "formats/deseq2_mov10_results.csv.gz", index_col=0)["log2FoldChange"]
    assert table.loc["CDKN1A", "log2fc"] == pytest.approx(published["CDKN1A"])
    assert "Transcriptional Regulation by TP53" in table.loc["TP53", "pathways"]
    assert len(table) == 53 and table["log2fc"].count() > 45
    with gzip.open(data / "pathways/ReactomePathways.gmt.gz", "rt", encoding="utf-8") as stream:
        for name, _, *symbols in (line.rstrip("\n").split("\t") for line in stream):
            assert all(name.strip() in table.loc[symbol, "pathways"] for symbol in set(symbols) & set(table.index))
