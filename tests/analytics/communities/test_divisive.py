from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from interloom.analytics.communities import divisive
from interloom.analytics.communities.find import find_communities
from interloom.analytics.communities.partition import Settings
from interloom.analytics.communities.quality import modularity
from interloom.model.network import Network

pairs = st.lists(st.tuples(st.integers(0, 14), st.integers(0, 14)), max_size=45)


def assert_each_removal_is_highest(graph, order, every=1):
    graph.es["position"] = range(graph.ecount())
    assert sorted(order) == graph.es["position"]
    for step in range(0, len(order), every):
        left = graph.subgraph_edges(order[step:].tolist(), delete_vertices=False)
        scores = np.array(left.edge_betweenness()) / left.es["weight"]
        assert scores[left.es["position"].index(order[step])] == pytest.approx(scores.max(), rel=1e-6)


@given(pairs)
def test_every_removed_edge_had_the_highest_betweenness(as_igraph, pairs):
    network = Network.from_pairs(pairs)
    assert_each_removal_is_highest(as_igraph(network), divisive.removal_order(network, Settings()))


def test_updates_do_not_drift_on_a_real_network(public, as_igraph):
    network = public("diamond_example_PPI.txt")
    assert_each_removal_is_highest(as_igraph(network), divisive.removal_order(network, Settings()), every=25)


@pytest.mark.parametrize("seed", range(3))
def test_without_ties_the_dendrogram_is_igraphs(planted, as_igraph, seed):
    network = planted(seed, weighted=True)
    tree = find_communities(network, "divisive", Settings()).dendrogram
    theirs = as_igraph(network).community_edge_betweenness(weights="weight")
    for count in tree.levels:
        assert adjusted_rand_score(tree.cut(count), theirs.as_clustering(int(count)).membership) == 1


def test_the_karate_club_splits_as_published():
    network = Network.from_pairs((f"{a:02}", f"{b:02}") for a, b in nx.karate_club_graph().edges)
    labels = find_communities(network, "divisive", Settings()).labels
    assert (labels.max() + 1, round(modularity(network, labels), 3)) == (5, 0.401)


@pytest.mark.parametrize("spread", [0, 1, 7])
def test_current_flow_removals_are_those_of_networkx(planted, spread):
    network = planted().subgraph(np.r_[0:9, 15:24, 30:38, 60:64])
    network = replace(network, weight=10 ** np.random.default_rng(0).uniform(-spread, 0, network.n_edges))
    edges = list(zip(network.source.tolist(), network.target.tolist(), network.weight, strict=True))
    graph = nx.Graph()
    graph.add_weighted_edges_from(edges)
    order = divisive.removal_order(network, Settings(betweenness="current-flow"))
    assert order.tolist() == divisive.removal_order(network, Settings(betweenness="random-walk")).tolist()
    for edge in order:
        scores = {}
        for part in (graph.subgraph(genes) for genes in nx.connected_components(graph) if len(genes) > 1):
            flows = nx.edge_current_flow_betweenness_centrality(part, normalized=False, weight="weight")
            scores |= {tuple(sorted(pair)): flow / part.edges[pair]["weight"] for pair, flow in flows.items()}
        assert scores[edges[edge][:2]] == pytest.approx(max(scores.values()), rel=1e-5)
        graph.remove_edge(*edges[edge][:2])
    assert not graph.edges


@pytest.mark.parametrize("betweenness", ["shortest-path", "current-flow"])
def test_the_approximation_comes_close_to_the_exact_result(public, betweenness):
    network = public("yeast_collins2007.txt.gz")
    exact, rough = (
        find_communities(network, "divisive", Settings(betweenness=betweenness, approximate=approximate)).labels
        for approximate in (False, True)
    )
    assert exact.tolist() != rough.tolist()
    assert modularity(network, rough) == pytest.approx(modularity(network, exact), abs=0.02)
