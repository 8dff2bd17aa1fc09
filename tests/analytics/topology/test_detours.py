import igraph
import numpy as np
import pytest

from interloom.analytics.topology.betweenness import brandes
from interloom.analytics.topology.detours import without_detours
from interloom.analytics.topology.distances import reach
from interloom.model.network import EdgeList


@pytest.mark.parametrize("tied", [False, True])
def test_a_dense_network_keeps_its_shortest_paths_on_fewer_edges(tied):
    """Two dense halves joined by one long edge, and an isolated gene."""
    rng = np.random.default_rng(0)
    ends = rng.integers(150, size=(2, 40_000)) + 150 * (np.arange(40_000) % 2)
    weight = 1 / rng.integers(1, 60, 40_000) if tied else rng.uniform(0.01, 1, 40_000) ** 2
    genes = np.array([f"g{number:03}" for number in range(301)], dtype=object)
    network = EdgeList(genes, np.append(ends[0], 0), np.append(ends[1], 299), np.append(weight, 0.001)).simplified()
    lengths, graph = 1 / network.weight, igraph.Graph(301, np.column_stack([network.source, network.target]))

    assert len(without_detours(network.adjacency, lengths).edge) < len(network.adjacency.edge)
    of_genes, of_edges = brandes(network.adjacency, lengths)
    np.testing.assert_allclose(of_genes, graph.betweenness(weights=lengths), rtol=1e-9)
    np.testing.assert_allclose(of_edges, graph.edge_betweenness(weights=lengths), rtol=1e-9)
    distances = np.nan_to_num(graph.distances(weights=lengths), posinf=0)
    np.testing.assert_allclose(reach(network).distance, distances.sum(axis=0), rtol=1e-9)
