import pytest

from interloom.loaders.genesets import read_gene_sets
from interloom.model.errors import InputError

OBO = """format-version: 1.2

[Term]
id: GO:0000001
name: top

[Term]
id: GO:0000002
name: middle
alt_id: GO:0000009
is_a: GO:0000001 ! top

[Term]
id: GO:0000003
name: bottom
relationship: part_of GO:0000002

[Term]
id: GO:0000004
name: regulation
relationship: regulates GO:0000001
"""
GWAS = (
    "DISEASE/TRAIT\tCHR_ID\tCHR_POS\tMAPPED_GENE\tUPSTREAM_GENE_DISTANCE\tDOWNSTREAM_GENE_DISTANCE\tP-VALUE\n"
    "gout\t4\t88000000\tABCG2, PKD2\t\t\t1E-30\n"
    "gout\t1\t1000\tFAR1 - NEAR1\t9000\t20\t2E-9\n"
    "gout\t6\t31000000\tHLA-B\t\t\t1E-12\n"
    "gout\t2\t5000\tWEAK1\t\t\t3E-6\n"
)


def genes(path, **options):
    return {key: list(found) for key, found in read_gene_sets(path, **options).genes_of.items()}


def gaf(*rows):
    lines = (
        f"DB\tP1\t{gene}\t{verb}\tGO:000000{term}\tref\t{code}\t\tP\t\t\tprotein\ttaxon:9606\t2024\tDB\n"
        for gene, verb, term, code in rows
    )
    return "!gaf-version: 2.2\n" + "".join(lines)


@pytest.mark.parametrize(
    ("line", "key", "name"),
    [
        ("Apoptosis\tR-HSA-109581\tBAX\tTP53", "R-HSA-109581", "Apoptosis"),
        ("Apoptosis%WikiPathways_2020%WP254%Homo sapiens\thttp://x\tBAX\tTP53", "WP254", "Apoptosis"),
        ("HALLMARK_APOPTOSIS\thttp://x\tBAX\tTP53\t\t", "HALLMARK_APOPTOSIS", "HALLMARK_APOPTOSIS"),
        ("GO:0006915\tapoptotic process\tBAX\tTP53", "GO:0006915", "apoptotic process"),
        ("Apoptosis\t\tBAX,1.0\tTP53,0.5", "Apoptosis", "Apoptosis"),
        ("http://x/1\tname: Apoptosis; datasource: pid; organism: 9606\tBAX\tTP53", "http://x/1", "Apoptosis"),
    ],
)
def test_gmt_dialects(write, line, key, name):
    found = read_gene_sets(write(line + "\n", "sets.gmt"))
    assert (found.sets[["id", "name"]].to_numpy().tolist(), list(found.genes_of[key])) == (
        [[key, name]],
        ["BAX", "TP53"],
    )


def test_annotations_rise_by_is_a_and_part_of_only(write):
    path = write(gaf(("A1", "", 3, "IDA"), ("B1", "", 9, "IEA"), ("C1", "", 4, "IDA")))
    expected = {"GO:0000001": ["A1", "B1"], "GO:0000002": ["A1", "B1"], "GO:0000003": ["A1"], "GO:0000004": ["C1"]}
    assert genes(path, ontology=write(OBO, "go.obo")) == expected
    assert genes(path, evidence="experimental") == {"GO:0000003": ["A1"], "GO:0000004": ["C1"]}


def test_not_denies_the_term_and_those_below(write):
    path = write(gaf(("A1", "involved_in", 3, "IEA"), ("A1", "NOT|involved_in", 2, "IDA"), ("B1", "NOT", 4, "IDA")))
    assert genes(path, ontology=write(OBO, "go.obo")) == {"GO:0000001": ["A1"]}


def test_reactome_rises_through_its_hierarchy(write):
    path = write(
        "7157\tR-HSA-2\thttps://x\tChild\tTAS\tHomo sapiens\n581\tR-HSA-3\thttps://x\tOther\tTAS\tHomo sapiens\n"
    )
    relations = write("R-HSA-1\tR-HSA-2\nR-HSA-1\tR-HSA-3\nR-MMU-1\tR-MMU-2\n", "relations.txt")
    found = read_gene_sets(path, hierarchy=relations, set_names=write("R-HSA-1\tParent\tHomo sapiens\n", "names.txt"))
    assert list(found.sets["name"]) == ["Parent", "Child", "Other"]
    assert list(found.genes_of["R-HSA-1"]) == ["581", "7157"]
    assert found.hierarchy.to_numpy().tolist() == [["R-HSA-2", "R-HSA-1"], ["R-HSA-3", "R-HSA-1"]]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "ABCG2 HLA-B NEAR1 PKD2"),
        ({"intergenic": "both"}, "ABCG2 FAR1 HLA-B NEAR1 PKD2"),
        ({"intergenic": "none"}, "ABCG2 HLA-B PKD2"),
        ({"exclude_mhc": True}, "ABCG2 NEAR1 PKD2"),
        ({"max_pvalue": 1e-5}, "ABCG2 HLA-B NEAR1 PKD2 WEAK1"),
        ({"min_score": 20}, "ABCG2 PKD2"),
    ],
)
def test_gwas_rules(write, options, expected):
    assert genes(write(GWAS), **options) == {"gout": expected.split()}


def test_the_kind_of_set_chooses_among_columns(write):
    path = write("drug\tdisease\tgene\nimatinib\tleukaemia\tABL1\n")
    assert (genes(path, kind="drug"), genes(path, kind="disease")) == ({"imatinib": ["ABL1"]}, {"leukaemia": ["ABL1"]})


def test_a_topology_keeps_loops_and_other_nodes(write):
    found = read_gene_sets(
        write("protein\tAKT1\ncomplex\tmTOR/Rictor\nAKT1\tAKT1\t-a>\nmTOR/Rictor\tAKT1\t-a>\n", "p.pid")
    )
    assert found.topology.edges[["source", "target"]].to_numpy().tolist() == [["AKT1", "AKT1"], ["mTOR/Rictor", "AKT1"]]
    assert (list(found.members["gene"]), list(found.sets["source"])) == (["AKT1"], ["p.pid"])


def test_kgml_families_have_their_members(write):
    text = (
        '<pathway name="path:hsa1" org="hsa" title="T"><entry id="1" name="hsa:1 hsa:2" type="gene"/>'
        '<entry id="2" name="cpd:C1" type="compound"/><relation entry1="1" entry2="2" type="PCrel"/>'
        '<relation entry1="1" entry2="9" type="PPrel"/></pathway>'
    )
    found = read_gene_sets(write(text))
    assert (list(found.members["gene"]), found.taxon, found.dropped) == (
        ["1", "2"],
        9606,
        {"edges with a loose end": 1},
    )
    assert sorted(found.topology.edges["relation"]) == ["PCrel", "member", "member"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("disease\tgene\n", {}, "no genes"),
        ("disease\tgene\ngout\t1.2E+08\n", {}, "formatted number"),
        ("disease\tgene\ngout\tABCG2\n", {"min_score": 0.5}, "no scores"),
        (GWAS, {"max_pvalue": 1e-99}, "rows with p of 1e-99 or more: 4"),
        (gaf(("A1", "", 1, "IDA")), {"evidence": "good"}, "no evidence code"),
        ("<graphml/>", {}, "load network"),
        ("disease\tgene\ngout\t9,429\ngout\t672\n", {}, "line 2: .* formatted number"),
        ("\tgout\t9 429\t56 606\n\tlupus\t3663\t6 775\n", {}, '"9 429" is a formatted number'),
        ('one\t"open\tBAX\tTP53\ntwo\tna\tBAX\n', {"input_format": "gmt"}, "line 1: a quote is opened"),
        ("!gpad-version: 2.0\nUniProtKB:P1\t\tRO:0002327\tGO:0000001\n", {}, "GPAD"),
    ],
)
def test_errors_name_the_cause(write, text, options, message):
    with pytest.raises(InputError, match=message):
        read_gene_sets(write(text), **options)


@pytest.mark.filterwarnings("error")
def test_an_ontology_without_alternative_ids(write):
    ontology = write(OBO.replace("alt_id: GO:0000009\n", ""), "go.obo")
    assert genes(write(gaf(("A1", "", 1, "IDA"))), ontology=ontology) == {"GO:0000001": ["A1"]}


def test_obo_comments_modifiers_and_default_namespace(write):
    text = "default-namespace: all\n" + OBO.replace(
        "name: top", 'name: top\\! {source="x"} ! note\nnamespace: all ! note'
    )
    text += 'is_a: GO:0000002 {gci_relation="part_of", gci_filler="NCBITaxon:7227"}\n'
    found = read_gene_sets(write(gaf(("A1", "", 2, "IDA"), ("B1", "", 4, "IDA"))), ontology=write(text, "go.obo"))
    assert list(found.sets["name"]) == ["top!", "middle", "regulation"]
    assert list(found.genes_of["GO:0000001"]) == ["A1"]


def test_gwas_haplotypes(write):
    cells = ["No mapped genes; ABO; A1 - B1", "No mapped genes x No mapped genes"]
    found = read_gene_sets(write(GWAS + "".join(f"clots\t9\t1\t{cell}\t\t\t1E-9\n" for cell in cells)))
    assert list(found.genes_of["clots"]) == ["ABO"]
    assert found.dropped["rows with no mapped gene"] == found.dropped["intergenic variants in rows of several"] == 1


def test_gmt_under_another_name_with_a_row_of_totals(write):
    lines = ["one\tR-HSA-1\tgag\tvpr", *(f"set {n}\tR-HSA-{n}\tA{n}\tB{n}" for n in range(2, 6))]
    assert genes(write("\n".join(lines)))["R-HSA-1"] == ["gag", "vpr"]
    assert list(genes(write("one\tna\t581\ntwo\tna\t672\nTotal\t\t1253\n", "sets.gmt"))) == ["one", "two"]


def test_gmt_without_descriptions_is_pointed_out(write):
    assert "looks like a gene" in read_gene_sets(write("one\tBAX\tTP53\ntwo\tTP53\tMDM2\n", "sets.gmt")).notes[0]


def test_gpml_numbers_of_other_databases_are_not_entrez_ids(write):
    nodes = "".join(
        f'<DataNode TextLabel="Braf" Type="GeneProduct"><Xref Database="{database}" ID="{number}"/></DataNode>'
        for database, number in (("Entrez Gene", 673), ("HGNC Accession number", 1097), ("RGD", 619908))
    )
    assert genes(write(f"<Pathway>{nodes}</Pathway>")) == {"input": ["673", "Braf", "HGNC:1097"]}


def test_biopax_has_unlisted_enzymes_families_and_directions(write):
    text = """<RDF xmlns="biopax-level3"><Pathway ID="p"><pathwayComponent resource="#r"/></Pathway>
    <BiochemicalReaction ID="r"><left resource="#made"/><conversionDirection>RIGHT-TO-LEFT</conversionDirection>
    </BiochemicalReaction><Catalysis ID="c"><controlled resource="#r"/><controller resource="#e"/></Catalysis>
    <Protein ID="e"><entityReference resource="#family"/></Protein>
    <ProteinReference ID="family"><memberEntityReference resource="#m"/></ProteinReference>
    <ProteinReference ID="m"><xref><UnificationXref ID="x"><db>UniProt</db><id>P04637</id></UnificationXref></xref>
    </ProteinReference></RDF>"""
    found = read_gene_sets(write(text))
    assert list(found.members["gene"]) == ["P04637"]
    assert ["r", "made"] in found.topology.edges[["source", "target"]].to_numpy().tolist()
