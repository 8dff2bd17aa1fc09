import networkx as nx
import pandas as pd
import pytest

from interloom.analytics.topology import CENTRALITIES
from interloom.model.errors import CancelledError, ConflictError, InputError
from interloom.model.progress import Watcher, watched_by

DISEASE = "simulated disease 1"


def length(a, b, edge):
    return 1 / edge["weight"]


def test_scores_become_properties_and_go_with_their_run(stocked, stored, graph, cli, tmp_path):
    shown = cli(stocked, "centrality", "degree", "pagerank", "--network", "sim", "--plot", tmp_path / "c.svg")
    assert shown.stdout.splitlines()[0] == "gene\tsymbol\tdegree\tpagerank"
    assert shown.stdout.splitlines()[1].startswith(max(graph, key=graph.degree))
    assert "pagerank" in (tmp_path / "c.svg").read_text()
    assert stored("g", "degree") == dict(graph.degree)
    assert stored("g", "pagerank") == pytest.approx(nx.pagerank(graph, tol=1e-13, max_iter=500))
    assert stocked.centrality("degree", network="decoy").run == "degree_decoy"
    stocked.drop("degree_pagerank")
    assert not stored("g", "degree")
    assert max(stored("g", "degree_decoy").values()) == 2


@pytest.mark.parametrize("unweighted", [False, True])
def test_inside_a_module(stocked, stored, graph, members, unweighted):
    stocked.centrality(["betweenness", "edge-betweenness"], module="one", unweighted=unweighted, name="b", replace=True)
    inside, weight = graph.subgraph(members["one"]), None if unweighted else length
    assert stored("g", "b_betweenness") == pytest.approx(
        nx.betweenness_centrality(inside, normalized=False, weight=weight)
    )
    expected = nx.edge_betweenness_centrality(inside, normalized=False, weight=weight)
    assert stored("r", "b_edge_betweenness") == pytest.approx({frozenset(pair): x for pair, x in expected.items()})


def test_random_walk_is_current_flow(stocked, stored):
    result = stocked.centrality(["current-flow", "random-walk"], module="two")
    assert len(result.tables["edges"]) == len(stored("r", "current_flow_two")) > 0
    assert stored("r", "random_walk_two") == stored("r", "current_flow_two")


def test_seeds(stocked, graph, simulated):
    table = stocked.centrality("seed-distance", network="sim", disease=DISEASE, save=False).table
    expected = nx.multi_source_dijkstra_path_length(graph, set(simulated.known.genes_of[DISEASE]), weight=length)
    assert table.set_index("gene")["seed_distance"].dropna().to_dict() == pytest.approx(expected)
    assert table["seed_distance"].dropna().is_monotonic_increasing
    with pytest.raises(InputError, match="needs seeds"):
        stocked.centrality("disjoint-paths", network="sim")
    with pytest.raises(InputError, match="Seeds play no part"):
        stocked.centrality("degree", network="sim", disease=DISEASE)


def test_a_long_job_is_refused_and_its_estimate_labelled(stocked):
    with pytest.raises(InputError, match=r"would take about .* --samples"):
        stocked.centrality("betweenness", network="sim", max_minutes=0)
    stocked.centrality("betweenness", network="sim", samples=50)
    again = stocked.centrality("betweenness", network="sim", samples=50, max_minutes=1)
    assert again.reused
    assert again.stats["approximate"]
    assert again.warnings[0].startswith("Approximate")


def test_cancelling_stores_nothing(stocked, stored):
    class Impatient(Watcher):
        def task(self, label, total):
            if label == "Distances":
                raise CancelledError("Stopped.")
            return super().task(label, total)

    with watched_by(Impatient()), pytest.raises(CancelledError):
        stocked.centrality("harmonic", network="sim")
    assert not stored("g", "harmonic")


def test_a_reserved_name_is_refused(stocked):
    with pytest.raises(ConflictError, match="reserved"):
        stocked.centrality("edge-betweenness", network="sim", name="weight")


@pytest.mark.parametrize("pairs", [["aa"], ["ab"], ["ab", "bc", "xy", "zz"]], ids=["no edge", "one edge", "pieces"])
def test_every_method_on_tiny_graphs(stocked, pairs):
    name = f"tiny{len(set(''.join(pairs)))}"
    stocked.load_network(pd.DataFrame(map(list, pairs), columns=["source", "target"]), name=name)
    result = stocked.centrality(list(CENTRALITIES), network=name, seeds=["a"], name=f"all_{name}")
    assert set(result.table["gene"]) == set("".join(pairs))
    assert result.table["pagerank"].sum() == pytest.approx(1)
    assert any("components" in warning for warning in result.warnings) == (len(pairs) > 1)
    assert stocked.topology(network=name).stats["edges"] == len(result.tables["edges"])
    assert stocked.diffuse(network=name, seeds=["a"], edges=True).table["score"].sum() == pytest.approx(1)


def test_an_empty_network(stocked, tmp_path):
    stocked.load_network(pd.DataFrame({"source": ["p"], "target": ["q"]}), name="void")
    stocked.query("MATCH (g:Gene) WHERE g.id IN ['p', 'q'] DETACH DELETE g", write=True)
    methods = [name for name, entry in CENTRALITIES.items() if entry.seeds != "needed"]
    assert stocked.centrality(methods, network="void", name="nothing").table.empty
    assert stocked.topology(network="void", plot=tmp_path / "void.svg").stats["mean_path_length"] is None
    assert stocked.diffuse(network="void", edges=True).table.empty


def test_weights_of_zero_are_counted(stocked):
    stocked.load_network(pd.DataFrame({"a": list("klm"), "b": list("lmn"), "weight": [2, 3, 1]}), name="zeros")
    stocked.query("MATCH ()-[r:INTERACTS {network: 'zeros', weight: 3.0}]->() SET r.weight = 0", write=True)
    result = stocked.centrality("current-flow", network="zeros")
    assert result.tables["edges"]["current_flow"].tolist() == pytest.approx([1, 1])
    assert "1 edge of weight 0" in result.warnings[0]


def test_topology(stocked, stored, graph, members, tmp_path):
    result, inside = stocked.topology(module="one", plot=tmp_path / "t.svg"), graph.subgraph(members["one"])
    largest = inside.subgraph(max(nx.connected_components(inside), key=len))
    assert result.stats["mean_path_length"] == pytest.approx(nx.average_shortest_path_length(largest))
    assert result.stats["weighted_mean_path_length"] == pytest.approx(nx.average_shortest_path_length(largest, length))
    assert stored("g", "topology_one_clustering") == pytest.approx(nx.clustering(inside))
    assert result.tables["hubs"]["degree"].iloc[0] == max(dict(inside.degree).values())
    assert "Degree distribution" in (tmp_path / "t.svg").read_text()
    assert stocked.topology(network="sim", samples=20, draws=0, save=False).stats["approximate"]
