import numpy as np
import pytest

from interloom.analytics.topology.clustering import clustering, shared_partners


@pytest.mark.parametrize("dense", [0, 10**9])
def test_equals_igraph(network, graph, monkeypatch, dense):
    monkeypatch.setattr("interloom.analytics.topology.clustering.DENSE", dense)
    np.testing.assert_allclose(clustering(network), graph.transitivity_local_undirected(mode="zero"))
    expected = graph.transitivity_local_undirected(mode="zero", weights=list(network.weights))
    np.testing.assert_allclose(clustering(network, weighted=True), expected)


def test_each_triangle_has_three_edges(network, graph):
    assert shared_partners(network).sum() == 3 * len(graph.list_triangles())
