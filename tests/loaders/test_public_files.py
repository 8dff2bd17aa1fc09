"""Every public file, with no options, against counts that were measured without these readers."""

import pytest

from interloom.loaders.genesets import read_gene_sets
from interloom.loaders.networks import read_network
from interloom.loaders.results import read_results
from interloom.model.errors import InputError

# Rows in the file, genes, undirected edges.
WHOLE = {
    "interactomes/menche2015_DataS1_interactome.tsv.gz": (141_296, 13_460, 138_427),
    "interactomes/diamond_example_PPI.txt": (2_618, 456, 2_416),
    "interactomes/biosnap_pathways_network.csv.gz": (342_353, 21_557, 338_636),
    "interactomes/biogrid2024_human_symbols.tsv.gz": (916_966, 22_622, 908_467),
    "interactomes/string12_human_entrez.tsv.gz": (174_962, 17_288, 174_962),
    "interactomes/irefindex14_miscore_costs.tsv.gz": (182_002, 15_759, 181_955),
    "interactomes/huri_luck2020_table9.tsv.gz": (52_569, 8_275, 52_088),
    "interactomes/4932.protein.physical.links.detailed.v12.0.txt.gz": (352_606, 5_925, 176_303),
    "interactomes/yeast_collins2007.txt.gz": (9_074, 1_622, 9_074),
    "interactomes/yeast_krogan2006_core.txt": (7_123, 2_708, 7_123),
    "interactomes/yeast_krogan2006_extended.txt.gz": (14_317, 3_672, 14_317),
    "interactomes/yeast_gavin2006.txt": (7_669, 1_855, 7_669),
    "pathways/dorothea_hs_ABC.tsv.gz": (13_223, 5_388, 13_166),
    "pathways/trrust_rawdata.human.tsv.gz": (9_396, 2_862, 8_300),
    "pathways/omnipath_signed_network.tsv.gz": (19_807, 6_124, 19_422),
    "formats/string_web_export.tsv": (1_782, 68, 891),
    "formats/galFiltered.sif": (359, 330, 358),
}
# Rows in the file, and those left out.
OTHER, NOT_A_GENE = "rows with another species", "rows with a partner that is not a gene"
FILTERED = {
    "autism/ppi_edgelist.csv.gz": (31_089, {}),
    "formats/string_9606.protein.links.detailed.v12.0.txt": (1_999, {}),
    "formats/string_4932.protein.physical.links.v12.0.txt": (1_999, {}),
    "formats/string_9606.protein.links.full.v11.5.txt": (9, {}),
    "formats/string_web_export_2016.tsv": (19, {}),
    "formats/biogrid.tab3.txt": (50, {"genetic interactions": 26, OTHER: 7}),
    "formats/biogrid_emc2.tab2.txt": (99, {"genetic interactions": 95}),
    "formats/biogrid_rat_3.1.92.mitab": (299, {OTHER: 177}),
    "formats/intact_10075675.mitab.txt": (3, {}),
    "formats/intact_mitab27_with_header.txt": (2, {}),
    "formats/mitab28.txt": (4, {"negative results": 2}),
    "formats/irefindex_4932.mitab.txt": (100, {NOT_A_GENE: 40}),
    "formats/hippie.txt": (10, {}),
    "formats/omnipath_interactions.tsv": (100, {"rows with no direction": 21}),
    "formats/reactome_interactions.tab-delimited.txt": (498, {NOT_A_GENE: 13}),
    "formats/galFiltered.graphml.gz": (362, {"nodes with no name": 1, "rows with a missing gene": 3}),
    "formats/pathwaycommons_extended.sif": (66, {"nodes that are not genes": 7, NOT_A_GENE: 31}),
    "formats/glypican2.cx": (1, {}),
    "formats/glypican2.cx2": (1, {}),
    "formats/wntsignaling.cx": (74, {"nodes that are not genes": 7, NOT_A_GENE: 32}),
}
# Sets, memberships, genes; None where no count is published.
SETS = {
    "interactomes/yeast_CYC2008_complexes.tab": (408, 1_920, 1_627),
    "interactomes/diamond_example_seed_genes.txt": (1, 25, 25),
    "diseases/diamond2015_seeds_70.tsv": (70, 2_843, 1_536),
    "diseases/menche2015_DataS2_disease_genes.tsv": (299, None, 3_173),
    "diseases/menche2015_example_PD.txt": (1, 20, 20),
    "diseases/guney2016_disease_genes.tsv.gz": (1_489, None, None),
    "diseases/guney2016_drug_targets.tsv": (5_347, 12_421, 3_240),
    "diseases/biosnap_pathways_associations.csv": (519, 21_357, 7_294),
    "diseases/disgenet3_curated_gene_disease_associations.txt.gz": (6_761, 26_522, 7_878),
    "autism/disease_genes.txt": (1, 1_066, 1_066),
    # The 11,391st is influenza's NA, which reads as a missing value and is counted as one.
    "pathways/ReactomePathways.gmt.gz": (2_546, None, 11_390),
    "pathways/wikipathways-20201010-gmt-Homo_sapiens.gmt.gz": (634, None, 7_530),
    "pathways/GO_annotations-9606-direct-expev.tsv.gz": (11_345, None, 13_997),
    "formats/pathwaycommons12_netpath.hgnc.gmt": (27, None, None),
    "formats/kegg_hsa04012.xml": (1, None, None),
    "formats/kegg_ko00010.xml": (1, 0, 0),
    "formats/WP22_IL9.gpml": (1, None, None),
    "formats/WP2828_bladder_cancer.gpml": (1, None, None),
    "formats/biopax3-short-metabolic-pathway.owl": (1, 2, 2),
}


@pytest.mark.parametrize("name", WHOLE)
def test_whole_networks(data, name):
    edges = read_network(data / name)
    network = edges.simplified().undirected()
    assert (len(edges.source), network.n_genes, network.n_edges) == WHOLE[name]
    assert not edges.dropped
    assert edges.directed == name.startswith("pathways")


@pytest.mark.parametrize("name", FILTERED)
def test_every_row_of_a_network_is_kept_or_counted(data, name):
    edges, (rows, dropped) = read_network(data / name), FILTERED[name]
    assert edges.dropped == dropped
    assert len(edges.source) + sum(count for reason, count in dropped.items() if "nodes" not in reason) == rows


@pytest.mark.parametrize(("name", "genes", "edges"), [("biogrid.tab3.txt", 99, 50), ("biogrid_emc2.tab2.txt", 62, 61)])
def test_biogrid_unfiltered(data, name, genes, edges):
    network = read_network(data / "formats" / name, species="all", interactions="all").simplified()
    assert (network.n_genes, network.n_edges) == (genes, edges)


@pytest.mark.parametrize("pair", [("galFiltered.sif", "galFiltered.graphml.gz"), ("glypican2.cx", "glypican2.cx2")])
def test_one_network_in_two_formats(data, pair):
    first, second = (read_network(data / "formats" / name).simplified() for name in pair)
    assert first.digest == second.digest


def test_all_string_channels_recombine_to_the_published_score(data):
    path = data / "interactomes/4932.protein.physical.links.detailed.v12.0.txt.gz"
    ours, published = read_network(path, channels="experiments,database,textmining"), read_network(path)
    assert (abs(ours.weight - published.weight) < 0.0025).mean() > 0.99


@pytest.mark.parametrize("name", SETS)
def test_gene_sets(data, name):
    found = read_gene_sets(data / name)
    counts = len(found.sets), len(found.members), found.members["gene"].nunique()
    assert [count for count, known in zip(counts, SETS[name], strict=True) if known is not None] == [
        known for known in SETS[name] if known is not None
    ]


@pytest.mark.parametrize(
    ("name", "rows"), [("goa_human.gaf", 959), ("goa_yeast.gaf", 587), ("Ensembl2Reactome_All_Levels.txt", 186)]
)
def test_every_annotation_is_kept_or_counted(data, name, rows):
    found = read_gene_sets(data / "formats" / name)
    assert len(found.members) + sum(found.dropped.values()) == rows


def test_a_folder_of_pathways_is_kept_whole(data):
    found = read_gene_sets(data / "dream8/prior-pid")
    nodes, edges = found.topology.nodes, found.topology.edges
    assert (len(found.sets), len(edges)) == (263, 19_069)
    pairs = {frozenset(pair) for pair in zip(edges["source"], edges["target"], strict=True)}
    assert (len(set().union(*pairs)), sum(len(pair) == 2 for pair in pairs)) == (4_837, 12_319)
    assert set(nodes["kind"]) >= {"protein", "complex", "family", "SmallMolecule"}


def test_biopax_pathways_hold_the_genes_of_those_within(data):
    found = read_gene_sets(data / "formats/reactome_raf_map_kinase_cascade.owl.gz")
    assert len(found.hierarchy) == len(found.sets) - 1
    for child, parent in found.hierarchy[["child", "parent"]].to_numpy():
        assert set(found.genes_of[child]) <= set(found.genes_of[parent])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("diseases/diamond2015_table1.tsv", "seems to count"),
        ("diseases/menche2015_DataS3_localization.tsv", "--gene-column"),
        ("diseases/biosnap_pathways_features.csv", "--gene-column"),
        ("pathways/ReactomePathwaysRelation.txt.gz", "--hierarchy"),
        ("pathways/ReactomePathways.txt.gz", "--set-names"),
        ("formats/goslim_generic.obo.gz", "--ontology"),
    ],
)
def test_files_without_genes_say_what_to_do(data, name, message):
    with pytest.raises(InputError, match=message):
        read_gene_sets(data / name)


@pytest.mark.parametrize(
    ("name", "rows", "method", "cut"),
    [
        ("deseq2_results.csv", 999, "deseq2", True),
        ("edgeR_results.csv", 999, "edger", True),
        ("limma_voom_results.csv", 999, "limma", True),
        ("deseq2_mov10_results.csv.gz", 23_368, "deseq2", False),
        ("geo2r_GSE2034.top.table.tsv", 1_499, "limma", True),
        ("geo2r_GSE116280.top.table.tsv", 1_499, "limma", True),
    ],
)
def test_expression_results(data, name, rows, method, cut):
    found = read_results(data / "formats" / name)
    assert (len(found.rows) + sum(found.dropped.values()), found.method, found.cut) == (rows, method, cut)
    assert (found.rows["stat"] * found.rows["log2fc"] >= 0).all()
