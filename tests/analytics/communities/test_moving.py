import random
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from interloom.analytics.communities.moving import leiden, louvain
from interloom.analytics.communities.partition import Settings
from interloom.model.network import Network

weighted_pairs = st.dictionaries(
    st.tuples(st.integers(0, 11), st.integers(12, 23)) | st.tuples(st.integers(0, 5), st.integers(6, 11)),
    st.sampled_from([0.0, 0.1, 1.0, 1.0, 7.5]),
    min_size=1,
).filter(lambda pairs: any(pairs.values()))


def quality(graph, labels, settings):
    if settings.objective == "modularity":
        return graph.modularity(labels, "weight", settings.resolution)
    inside = sum(edge["weight"] for edge in graph.es if labels[edge.source] == labels[edge.target])
    return inside - settings.resolution * (np.bincount(labels) ** 2).sum() / 2


def best_move(graph, labels, settings):
    moves = ((gene, to) for gene in range(len(labels)) for to in {*labels, labels.max() + 1})
    moved = (np.where(np.arange(len(labels)) == gene, to, labels) for gene, to in moves)
    return max(quality(graph, each, settings) for each in moved) - quality(graph, labels, settings)


@given(weighted_pairs, st.sampled_from([0.3, 1.0, 3.0]), st.sampled_from(["modularity", "cpm"]))
def test_leiden_is_connected_and_no_move_of_a_gene_gains(as_igraph, pairs, resolution, objective):
    network, settings = Network.from_pairs(pairs, pairs.values()), Settings(resolution, objective=objective)
    graph, labels = as_igraph(network), leiden(network, settings).labels
    assert best_move(graph, labels, settings) < 1e-8
    assert all(graph.subgraph(np.flatnonzero(labels == label)).is_connected() for label in set(labels))


@given(weighted_pairs)
def test_louvain_starts_where_no_move_gains_and_rises_by_level(as_igraph, pairs):
    network = Network.from_pairs(pairs, pairs.values())
    graph, found = as_igraph(network), louvain(network, Settings())
    levels = [found.dendrogram.cut(count) for count in sorted(found.dendrogram.levels, reverse=True)]
    levels = levels[1:] if len(set(levels[0])) == network.n_genes else levels
    assert best_move(graph, levels[0], Settings()) < 1e-8
    assert (np.diff([quality(graph, labels, Settings()) for labels in levels]) > 0).all()


@pytest.mark.parametrize("method", [louvain, leiden])
def test_as_good_as_igraph(as_igraph, method):
    ours = theirs = 0
    for seed in range(8):
        network = Network.from_pairs(nx.powerlaw_cluster_graph(1500, 3, 0.3, seed).edges)
        network = replace(network, weight=np.random.default_rng(seed).uniform(0.1, 1, network.n_edges))
        graph = as_igraph(network)
        ours += graph.modularity(method(network, Settings()).labels, "weight")
        if method is louvain:
            random.seed(seed)
            theirs += graph.community_multilevel("weight").modularity
        else:
            theirs += graph.modularity(leiden(network, Settings(library="igraph")).labels, "weight")
    assert ours > 0.995 * theirs


def test_leiden_finds_the_known_optimum_of_the_karate_club(as_igraph):
    network = Network.from_pairs(nx.karate_club_graph().edges)
    assert as_igraph(network).modularity(leiden(network, Settings()).labels) == pytest.approx(0.4198, abs=1e-4)
