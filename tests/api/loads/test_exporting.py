"""Exports are read back by other people's readers."""

import igraph
import networkx as nx
import openpyxl
import pandas as pd
import pytest
from ndex2.cx2 import RawCX2NetworkFactory

from interloom.loaders.genesets import read_gene_sets
from interloom.loaders.networks import read_network
from interloom.model.errors import InputError, NotFoundError
from interloom.store.networks import read_network as stored_network

ODD = ["=1+1", "<script>&'\"`", "0123", "MARCH1"]


@pytest.fixture
def study(loaded):
    """A module "m", with a gene score, an edge score and a contrast to attach."""
    genes = loaded.module(disease="simulated disease 1", method="diamond", size=20, name="m").table["gene"]
    loaded.query(
        "MATCH (g:Gene {id: $id}) SET g.mine = 7, g.tags = ['a', 'b']", parameters={"id": genes[0]}, write=True
    )
    loaded.query("MATCH ()-[r:INTERACTS]->() SET r.pair = startNode(r).id + endNode(r).id", write=True)
    loaded.load_expression(pd.DataFrame({"gene": genes[:3], "logFC": [0.5, -1.5, 2.5]}), name="dex")
    return loaded, genes.tolist()


def test_a_module_in_every_format(study, simulated, tmp_path, cli):
    db, genes = study
    network = simulated.network
    inside = network.subgraph(network.positions(genes))
    pairs = {a + b for a, b in zip(inside.genes[inside.source], inside.genes[inside.target], strict=True)}
    for kind in ("graphml", "cx2", "tsv", "xlsx", "gmt"):
        assert "Wrote" in cli(db, "export", "m", "-o", tmp_path / f"m.{kind}").stderr

    graph = igraph.Graph.Read_GraphML(str(tmp_path / "m.graphml"))
    assert (sorted(graph.vs["name"]), graph.is_directed()) == (sorted(genes), False)
    assert {edge.source_vertex["gene"] + edge.target_vertex["gene"] for edge in graph.es} == pairs
    assert all(edge["pair"] == edge.source_vertex["gene"] + edge.target_vertex["gene"] for edge in graph.es)
    expected = {"rank": 0, "seed": True, "mine": 7, "tags": "a|b", "dex_log2fc": 0.5}
    assert expected.items() <= graph.vs.find(genes[0]).attributes().items()
    assert graph.vs.find(genes[-1])["rank"] == 20

    cx = RawCX2NetworkFactory().get_cx2network(str(tmp_path / "m.cx2"))
    nodes = {node["v"]["name"]: node["v"] for node in cx.get_nodes().values()}
    assert nodes.keys() == set(genes) and expected.items() <= nodes[genes[0]].items()
    assert "mine" not in nodes[genes[1]]
    assert {edge["v"]["pair"] for edge in cx.get_edges().values()} == pairs

    table = pd.read_csv(tmp_path / "m.tsv", sep="\t")
    assert (table["gene"].tolist(), table["dex_log2fc"][1]) == (genes, -1.5)
    sheets = pd.read_excel(tmp_path / "m.xlsx", sheet_name=None, engine="openpyxl")
    assert (sheets["table"]["gene"].tolist(), set(sheets["edges"]["pair"])) == (genes, pairs)
    assert list(read_gene_sets(tmp_path / "m.gmt").members["gene"]) == sorted(genes)


def test_choosing_scores_tables_and_sets(study):
    db, genes = study
    assert list(db.export("sim", table="nodes", scores="mine").table) == ["gene", "symbol", "mine"]
    assert list(db.export("sim", table="nodes", scores="none").table) == ["gene", "symbol"]
    assert db.export("sim_diseases").table["disease"].nunique() == 3
    one = db.export("simulated disease 1", table="nodes").table
    assert one.set_index("gene")["mine"].dropna().to_dict() == {genes[0]: 7}
    assert db.export("dex").table["log2fc"].tolist() == [0.5, -1.5, 2.5]
    with pytest.raises(InputError, match='score "yours"'):
        db.export("m", scores="yours")
    with pytest.raises(NotFoundError, match='Did you mean "sim"'):
        db.export("simm")
    with pytest.raises(InputError, match="end the name in one of"):
        db.export("m", output="m.png")


@pytest.mark.parametrize("signs", [{}, {"sign": [1, -1, 0]}])
def test_a_network_loads_again_from_its_export(db, tmp_path, signs):
    table = pd.DataFrame({"source": ["A1", "B1", "C1"], "target": ["B1", "C1", "A1"], "weight": [0.1, 1 / 3, 2.5]})
    db.load_network(table.assign(**signs), name="n")
    for kind in ("tsv", "csv", "xlsx", "graphml", "cx2"):
        db.export("n", output=tmp_path / f"n.{kind}")
        again = read_network(tmp_path / f"n.{kind}").simplified()
        assert (again.digest, again.directed) == (stored_network(db.store, "n").digest, bool(signs)), kind


def test_names_stay_text(db, tmp_path):
    db.load_network(pd.DataFrame({"source": ODD[:2], "target": ODD[2:]}), name="<n>")
    for kind in ("graphml", "xlsx", "tsv"):
        db.export("<n>", output=tmp_path / f"n.{kind}")
    assert set(nx.get_node_attributes(nx.read_graphml(tmp_path / "n.graphml"), "name").values()) == set(ODD)
    cells = [row[0] for row in openpyxl.load_workbook(tmp_path / "n.xlsx")["nodes"].iter_rows(min_row=2)]
    assert {(cell.value, cell.data_type) for cell in cells} == {(name, "s") for name in ODD}
    assert "'=1+1" in (tmp_path / "n.tsv").read_text()


def test_a_pathway_is_exported_as_it_was_drawn(db, data, tmp_path):
    db.load_pathways(data / "formats/kegg_hsa04012.xml", name="kegg")
    db.export("ErbB signaling pathway", output=tmp_path / "erbb.graphml")
    graph = igraph.Graph.Read_GraphML(str(tmp_path / "erbb.graphml"))
    topology = read_gene_sets(data / "formats/kegg_hsa04012.xml").topology
    found = sorted((edge.source_vertex["node"], edge.target_vertex["node"], edge["relation"]) for edge in graph.es)
    assert found == [tuple(row) for row in topology.edges[["source", "target", "relation"]].to_numpy()]
    assert sorted(graph.vs["name"]) == sorted(topology.nodes["name"])


def test_py2neo_reads_the_server_and_gets_the_same_subgraph(study):
    py2neo = pytest.importorskip("py2neo")
    db, genes = study
    ours = db.subgraph("m")
    uri, user, password = db.store.connection.address()
    server = py2neo.Graph(uri, auth=(user, password))
    try:
        cypher = "MATCH (m:Module {run: 'm'})<-[:IN_MODULE]-(a)-[r:INTERACTS]->(b)-[:IN_MODULE]->(m) RETURN a, r, b"
        theirs = server.run(cypher).to_subgraph()
        found = {(r.start_node["id"], type(r).__name__, r.end_node["id"], r["pair"]) for r in theirs.relationships}
    finally:
        server.service.connector.close()
    assert isinstance(ours, py2neo.Subgraph) and {node["id"] for node in ours.nodes} == set(genes)
    assert {(r.start_node["id"], type(r).__name__, r.end_node["id"], r["pair"]) for r in ours.relationships} == found
    assert sorted(node["rank"] for node in ours.nodes if not node["seed"]) == list(range(1, 21))
