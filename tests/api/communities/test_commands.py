import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from interloom.analytics.communities import COMMUNITY_METHODS
from interloom.model.errors import ConflictError, InputError, NotFoundError

KARATE = nx.to_pandas_edgelist(nx.relabel_nodes(nx.karate_club_graph(), lambda node: f"K{node}"))
DISEASE = "simulated disease 1"


@pytest.fixture
def karate(db):
    db.load_network(KARATE, name="karate")
    return db


def groups_of(result):
    return [set(genes) for _, genes in result.table.groupby("community")["gene"]]


def rows(db, cypher):
    return db.query(cypher).table


@pytest.mark.parametrize("method", COMMUNITY_METHODS)
def test_communities_are_written_as_modules_and_a_gene_property(karate, method, tmp_path):
    result = karate.communities(method, plot=tmp_path / "figure.svg")
    graph = nx.from_pandas_edgelist(KARATE, edge_attr="weight")
    assert list(result.table) == ["gene", "symbol", "community"]
    assert result.stats["modularity"] == pytest.approx(nx.community.modularity(graph, groups_of(result)))
    stored = rows(
        karate,
        f"MATCH (g:Gene)-[:IN_MODULE]->(m:Module {{run: '{method}'}}) WHERE g.{method} = m.community "
        "RETURN m.community AS n, m.size AS size, m.density AS density, m.conductance AS conductance, "
        "m.modularity AS share, collect(g.id) AS genes ORDER BY n",
    )
    assert list(map(set, stored["genes"])) == groups_of(result)
    assert stored["share"].sum() == pytest.approx(result.stats["modularity"])
    first = stored.iloc[0]
    expected = (
        len(first.genes),
        nx.density(graph.subgraph(first.genes)),
        nx.conductance(graph, first.genes, weight="weight"),
    )
    assert (first["size"], first.density, first.conductance) == pytest.approx(expected)
    assert "Community sizes" in (tmp_path / "figure.svg").read_text()


def test_a_stored_dendrogram_is_cut_again_without_the_method(karate, monkeypatch):
    fresh = karate.communities("divisive", unweighted=True, communities=3, save=False)
    assert karate.communities("divisive", unweighted=True).stats["modularity"] == pytest.approx(0.4013, abs=1e-4)
    monkeypatch.delattr("interloom.analytics.communities.divisive.divisive")
    again = karate.cut("divisive", communities=3)
    assert (again.run, groups_of(again)) == ("divisive_3", groups_of(fresh))
    assert karate.cut("divisive_3", max_size=4, save=False).stats["largest"] <= 4
    assert karate.cut("divisive", cut="branch", save=False).stats["modularity"] >= 0.4012
    assert "nearest has 34" in karate.cut("divisive", communities=99, save=False).warnings[0]
    karate.query("MATCH (:Gene {id: 'K0'})-[r:INTERACTS]-(:Gene {id: 'K1'}) DELETE r", write=True)
    with pytest.raises(InputError, match="has changed"):
        karate.cut("divisive", communities=2)


def test_inside_a_module_and_on_graphs_without_edges(karate, tmp_path):
    outer = karate.communities("leiden")
    inner = karate.communities("greedy", module="leiden:1")
    assert set(inner.table["gene"]) == groups_of(outer)[0]
    assert karate.modularity(inner.run).stats["modularity"] == pytest.approx(inner.stats["modularity"])
    karate.load_network(pd.DataFrame({"a": ["X", "Y"], "b": ["X", "Y"]}), name="loops")
    for module, genes in (None, 2), ("leiden:1", 0):
        alone = karate.communities("divisive", network="loops", module=module, plot=tmp_path / "none.png")
        assert (alone.stats["communities"], alone.stats["modularity"]) == (genes, None)
        assert karate.cut(alone.run, communities=1, save=False).stats["communities"] == genes
        assert karate.compare([alone.run, "leiden"]).table["genes"].tolist() == [genes, 34]


def test_options_that_do_nothing_are_refused(karate, cli):
    assert "It is for mcl" in cli(karate, "communities", "leiden", "--inflation", "3", code=1).stderr
    assert "--inflation" in cli(karate, "communities", "mcl", "--communities", "3", code=1).stderr
    assert "no dendrogram" in cli(karate, "cut", "karate", code=1).stderr
    assert "--approximate" in cli(karate, "communities", "divisive", "--max-minutes", "0", code=1).stderr
    with pytest.raises(ConflictError):
        karate.communities(name="symbol")
    assert karate.communities("divisive", approximate=True).stats["approximate"]


def test_overlaps_are_memberships_but_not_a_second_property(db):
    db.load_network(pd.DataFrame({"source": list("ABCDEF"), "target": list("BCDEFG")}), name="path")
    result = db.communities("mcl", overlap=True)
    found = rows(db, "MATCH (g:Gene {id: 'D'})-[r:IN_MODULE]->(m) RETURN g.mcl, r.overlap, m.size ORDER BY m.id")
    assert found.to_numpy().tolist() == [[1, False, 4], [1, True, 4]]
    assert db.modularity("mcl").stats["modularity"] == pytest.approx(result.stats["modularity"])


def test_modularity_of_a_users_own_property(karate):
    karate.query("MATCH (g:Gene) WHERE g.id <> 'K0' SET g.digits = size(g.id)", write=True)
    graph = nx.from_pandas_edgelist(KARATE)
    groups = [{"K0"}, *({gene for gene in graph if len(gene) == size} - {"K0"} for size in (2, 3))]
    result = karate.modularity("digits", unweighted=True, resolution=[0.5, 2])
    expected = [nx.community.modularity(graph, groups, resolution=each) for each in (0.5, 2)]
    assert result.table["modularity"].tolist() == pytest.approx(expected)
    assert "1 gene" in result.warnings[0]
    with pytest.raises(NotFoundError):
        karate.modularity("nothing")


def test_partitions_are_compared_with_each_other_and_a_reference(karate, tmp_path):
    found = [karate.communities(method).table.sort_values("gene") for method in ("leiden", "mcl")]
    karate.load_diseases(
        pd.DataFrame({"disease": "c" + found[0]["community"].astype(str), "gene": found[0]["gene"]}), name="known"
    )
    table = karate.compare(["leiden", "mcl"], reference="known", plot=tmp_path / "both.png").table
    assert table["ari"].tolist() == pytest.approx([1, adjusted_rand_score(*(each["community"] for each in found))])
    assert table.loc[0, ["recall", "accuracy", "mmr"]].tolist() == [1, 1, 1]
    assert table["mmr"][1] < 1
    assert karate.modularity("known").stats["modularity"] == pytest.approx(table["modularity"][0])
    with pytest.raises(InputError, match="load network"):
        karate.compare(["leiden", "karate"])


def test_disease_modules_are_compared_by_overlap_rank_and_verdict(loaded, tmp_path):
    a, b = (
        loaded.module(all=True, method=method, size=20, evidence=False, name=method).table
        for method in ("diamond", "rwr")
    )
    loaded.query(
        "MATCH (m:Module) "
        "SET m.verdict = CASE WHEN m.run = 'rwr' AND m.name ENDS WITH '1' THEN 'weak' ELSE 'module' END",
        write=True,
    )
    result = loaded.compare(["diamond", "rwr"], plot=tmp_path / "modules.png")
    one, other = (each[(each["module"] == DISEASE) & ~each["seed"]].set_index("gene")["rank"] for each in (a, b))
    assert result.table["changed"].tolist() == [True, False, False]
    assert result.table["shared"][0] == len(one.index.intersection(other.index))
    assert f"{DISEASE} (module to weak)" in result.summary[1]
    genes = loaded.compare([f"diamond:{DISEASE}", f"rwr:{DISEASE}"], genes=True).table
    assert genes.set_index("gene")["change"].dropna().to_dict() == (one - other).dropna().to_dict()
    assert loaded.compare(["diamond", "rwr"], top=5, save=False).table["added_b"].tolist() == [5] * 3


def test_coexpression_is_written_to_edges_and_finds_the_functional_community(loaded, simulated, tmp_path):
    rng = np.random.default_rng(0)
    second = sorted(groups_of(loaded.communities("leiden"))[1])
    frame = pd.DataFrame(rng.normal(size=(600, 12)), pd.Index(simulated.network.genes, name="gene")).add_prefix("s")
    frame.loc[second] += rng.normal(size=12)
    frame.iloc[1:].sample(frac=1, random_state=0).to_csv(tmp_path / "values.csv")
    result = loaded.coexpress(tmp_path / "values.csv", modules="leiden", name="r", plot=tmp_path / "r.png")
    edges = rows(loaded, "MATCH (a)-[e:INTERACTS]->(b) RETURN a.id AS a, b.id AS b, e.r AS r")
    pearson = frame.iloc[1:].T.corr().reindex(index=frame.index, columns=frame.index)
    assert edges["r"].tolist() == pytest.approx([pearson.at[a, b] for a, b, _ in edges.to_numpy()], nan_ok=True)
    assert result.table.loc[result.table["functional"], "module"].tolist() == ["2"]
    linked = rows(loaded, "MATCH (m:Module)-[:COEXPRESSED_IN {run: 'r', functional: true}]->(:Network) RETURN m.id")
    assert linked.iloc[:, 0].tolist() == ["2"]
    inside = loaded.coexpress(tmp_path / "values.csv", module="leiden:2", method="spearman").tables["edges"]
    assert set(inside["source"]) | set(inside["target"]) <= set(second)
    ends = frame.loc[inside.loc[0, ["source", "target"]]]
    assert inside["correlation"][0] == pytest.approx(ends.T.corr("spearman").iat[0, 1])
    loaded.drop("r")
    assert rows(loaded, "MATCH ()-[e]->() WHERE e.r IS NOT NULL OR e.run = 'r' RETURN count(e)").iat[0, 0] == 0
    with pytest.raises(InputError, match="load genes"):
        loaded.coexpress(frame.rename(index="other{}".format))
