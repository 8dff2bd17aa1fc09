import igraph
import numpy as np
import pytest

from interloom.analytics.topology.betweenness import brandes, edge_betweenness, gene_betweenness
from interloom.analytics.topology.distances import reach
from interloom.analytics.topology.sweeps import sample_sources
from interloom.model.errors import InputError
from interloom.model.network import Network


def test_equals_igraph(network, graph, lengths):
    np.testing.assert_allclose(gene_betweenness(network), graph.betweenness(weights=lengths), rtol=1e-9)
    np.testing.assert_allclose(edge_betweenness(network), graph.edge_betweenness(weights=lengths), rtol=1e-9)


def test_a_ramp_from_every_source_is_exact(network, lengths):
    steps = lengths and np.array(lengths)
    for ramped, plain in zip(
        brandes(network.adjacency, steps, ramp=True), brandes(network.adjacency, steps), strict=True
    ):
        np.testing.assert_allclose(ramped, plain, rtol=1e-9)


def test_chosen_sources_equal_igraph_scaled(large):
    graph = igraph.Graph(large.n_genes, np.column_stack([large.source, large.target]).tolist())
    sources = sample_sources(large.n_genes, 37, 0)
    expected = np.array(graph.edge_betweenness(weights=list(1 / large.weights), sources=sources.tolist()))
    np.testing.assert_allclose(edge_betweenness(large, sources), expected * large.n_genes / 37, rtol=1e-9)


def test_edges_add_up_to_all_distances_on_any_number_of_threads(large, monkeypatch):
    monkeypatch.setenv("INTERLOOM_THREADS", "3")
    found = edge_betweenness(large)
    assert (found / large.weights).sum() == pytest.approx(reach(large).distance.sum() / 2)
    monkeypatch.setenv("INTERLOOM_THREADS", "1")
    assert (edge_betweenness(large) == found).all()


def test_renaming_genes_changes_nothing(large):
    names = np.random.default_rng(0).permutation(large.n_genes)
    pairs = zip(names[large.source], names[large.target], strict=True)
    renamed = Network.from_pairs(pairs, large.weight, genes=names)
    np.testing.assert_allclose(gene_betweenness(renamed)[renamed.positions(map(str, names))], gene_betweenness(large))


def test_no_path_uses_a_weight_of_zero():
    assert list(edge_betweenness(Network.from_pairs(["ab", "bc", "cd"], [1, 1, 0]))) == [2, 2, 0]


def test_refuses_weights_that_cannot_be_added():
    with pytest.raises(InputError, match="--unweighted"):
        gene_betweenness(Network.from_pairs(["ab", "bc"], [1, 1e-20]))
