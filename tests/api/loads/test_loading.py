import pandas as pd
import pytest

from interloom.loaders.genesets import read_gene_sets
from interloom.model.errors import InputError
from interloom.store.topologies import read_topology


def rows(db, cypher):
    return db.query(cypher).table.to_numpy().tolist()


def frame(**columns):
    return pd.DataFrame(
        {name: values.split() if isinstance(values, str) else values for name, values in columns.items()}
    )


def test_the_summary_accounts_for_every_row(db, cli, data):
    said = cli(db, "load", "network", data / "pathways/trrust_rawdata.human.tsv.gz", "--name", "trrust").stderr
    assert "2,862 genes and 8,403 directed edges; 27 self-loops dropped, 966 repeated edges merged" in said
    assert "Without directions there are 8,300 edges" in said
    sign = "MATCH (:Gene {id: 'AATF'})-[r:REGULATES {network: 'trrust'}]->(:Gene {id: 'BAX'}) RETURN r.sign"
    assert rows(db, sign) == [[-1]]


def test_several_files_make_one_network(db):
    first, second = frame(a="A1 B1", b="B1 C1", weight=[0.5, 0.1]), frame(a="C1", b="B1", weight=[0.9])
    assert db.load_network([first, second], name="both").stats["repeats"] == 1
    assert rows(db, "MATCH ()-[r:INTERACTS]->() RETURN r.weight ORDER BY r.weight") == [[0.5], [0.9]]
    with pytest.raises(InputError, match="--weight none"):
        db.load_network([first, second[["a", "b"]]], name="mixed")


def test_reactome_with_its_hierarchy(db, tmp_path):
    texts = {
        "sets.gmt": "Parent\tR-HSA-1\tBAX\tTP53\nChild\tR-HSA-2\tBAX\n",
        "relations.txt": "R-HSA-1\tR-HSA-2\nR-MMU-1\tR-MMU-2\n",
        "names.txt": "R-HSA-1\tParent\tHomo sapiens\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    db.load_pathways([tmp_path / name for name in texts], name="reactome")
    found = rows(db, "MATCH (g)-[:IN_PATHWAY]->(c:Pathway)-[:CHILD_OF]->(p) RETURN g.id, c.name, p.name, p.collection")
    assert found == [["BAX", "Child", "Parent", "reactome"]]


def test_topologies_come_back_whole_and_go_with_their_run(db, data):
    files = [*sorted((data / "dream8/prior-pid").iterdir())[:5], data / "formats/kegg_ko00010.xml"]
    db.load_pathways(files, name="drawn")
    stored = read_topology(db.store, "drawn")
    for part in ("nodes", "edges"):
        expected = pd.concat(getattr(read_gene_sets(file).topology, part) for file in files)
        expected = expected.sort_values(list(expected), ignore_index=True)
        pd.testing.assert_frame_equal(getattr(stored, part)[list(expected)], expected)
    assert rows(db, "MATCH (p:Pathway {id: 'ko00010'}) RETURN p.source") == [["kegg_ko00010.xml"]]
    db.drop("drawn")
    assert rows(db, "MATCH (n:Entity|Pathway|Gene) RETURN count(n)") == [[0]]


def test_gene_lists_are_named_after_their_files(db, data):
    db.load_diseases([data / f"diseases/menche2015_example_{each}.txt" for each in ("MS", "PD")], name="two")
    found = rows(db, "MATCH (:Gene)-[:ASSOCIATED_WITH]->(d:Disease) RETURN d.name, count(*) ORDER BY d.name")
    assert found == [["menche2015_example_MS", 108], ["menche2015_example_PD", 20]]


def test_scores_and_thresholds(db):
    result = db.load_diseases(frame(disease="gout gout", gene="ABCG2 IL1B", score=[0.9, 0.1]), min_score=0.5, name="d")
    assert result.stats["left_out"] == {"memberships with a score below 0.5": 1}
    assert rows(db, "MATCH (g)-[r:ASSOCIATED_WITH]->() RETURN g.id, r.score") == [["ABCG2", 0.9]]


def test_drugs_point_at_their_targets(db):
    db.load_drugs(frame(drug_id="DB00619", drug_name="imatinib", disease="leukaemia", gene="ABL1"), name="drugs")
    assert rows(db, "MATCH (d:Drug)-[:TARGETS]->(g) RETURN d.id, d.name, g.id") == [["DB00619", "imatinib", "ABL1"]]


def test_the_numerator_is_unknown_unless_declared(db, data, tmp_path):
    path = data / "formats/limma_voom_results.csv"
    about = "MATCH (c:Contrast) RETURN c.numerator IS NULL, c.method, c.cut"
    assert "numerator is unknown" in " ".join(db.load_expression(path, name="c").summary)
    assert rows(db, about) == [[True, "limma", True]]
    db.load_expression(
        path, name="c", numerator="treated", reference="control", cut=False, replace=True, plot=tmp_path / "c.svg"
    )
    assert "treated" in (tmp_path / "c.svg").read_text()
    assert rows(db, about) == [[False, "limma", False]]
    assert rows(db, "MATCH (:Gene {id: 'ENSG00000120129'})-[m:MEASURED_IN]->() RETURN m.log2fc") == [
        [-3.51169341301245]
    ]


def test_orthologs_count_their_losses(db):
    db.load_network(frame(a="SOD1 TP53 BRCA1", b="CCS MDM2 BARD1"), species="human", name="human")
    orthologs = frame(mouse="Sod1 Ccs Trp53", human="SOD1 CCS TP53")
    options = {"species": "mouse", "orthologs": orthologs}
    network = db.load_network(frame(a="Sod1 Sod1", b="Ccs Gm123"), name="n", **options)
    assert (network.stats["edges"], sum(network.stats["left_out"].values())) == (1, 1)
    db.load_pathways(frame(pathway="p p", gene="Trp53 Gm123"), name="p", **options)
    db.load_expression(frame(gene="Trp53 Gm123", logFC=[1.5, 2.5]), name="e", **options)
    assert rows(db, "MATCH (g)-[:IN_PATHWAY|MEASURED_IN]->() RETURN g.id") == [["TP53"], ["TP53"]]
