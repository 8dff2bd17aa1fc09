import networkx as nx
import numpy as np

from interloom.analytics.topology import resistance
from interloom.analytics.topology.betweenness import edge_betweenness
from interloom.analytics.topology.components import components
from interloom.analytics.topology.current import edge_current_flow, gene_current_flow
from interloom.model.network import Network


def test_equals_networkx(network):
    graph = nx.Graph()
    graph.add_weighted_edges_from(zip(network.source.tolist(), network.target.tolist(), network.weights, strict=True))
    flow = edge_current_flow(network)
    edges, genes = {}, {}
    for part in map(graph.subgraph, nx.connected_components(graph)):
        found = nx.edge_current_flow_betweenness_centrality(part, normalized=False, weight="weight")
        edges |= {tuple(sorted(pair)): 2 * value for pair, value in found.items()}  # networkx halves it.
        genes |= nx.current_flow_betweenness_centrality(part, normalized=False, weight="weight")
    np.testing.assert_allclose(flow, [edges[pair] for pair in sorted(edges)], rtol=1e-9)
    expected = [genes.get(gene, 0) for gene in range(network.n_genes)]
    np.testing.assert_allclose(gene_current_flow(network, flow), expected, rtol=1e-9, atol=1e-8)


def test_on_a_tree_it_is_shortest_path_betweenness():
    rng = np.random.default_rng(0)
    tree = Network.from_pairs([(gene, rng.integers(gene)) for gene in range(1, 900)], rng.uniform(0.1, 1, 899))
    np.testing.assert_allclose(edge_current_flow(tree), edge_betweenness(tree), rtol=1e-8)


def test_elimination_gives_potentials_that_obey_kirchhoff(large, monkeypatch):
    monkeypatch.setattr(resistance, "PANEL", 200)
    part = next(components(large))[2]
    inverse, row = resistance.potentials(part)
    assert (row != np.arange(len(row))).any()
    potential = inverse[np.ix_(row, row)] - inverse[row, row[0], None]
    matrix = part.matrix()
    expected = np.eye(len(row))
    expected[0] -= 1
    np.testing.assert_allclose(matrix.sum(axis=1)[:, None] * potential - matrix @ potential, expected, atol=1e-10)


def test_sampling_is_as_close_as_stated(large):
    errors = np.log(edge_current_flow(large, samples=256) / edge_current_flow(large))
    assert 0 < np.sqrt((errors**2).mean()) < 1.25 * 1.6 / np.sqrt(256)
