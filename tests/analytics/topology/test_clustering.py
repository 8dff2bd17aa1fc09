import numpy as np

from interloom.analytics.topology.clustering import clustering, shared_partners


def test_equals_igraph(network, graph):
    np.testing.assert_allclose(clustering(network), graph.transitivity_local_undirected(mode="zero"))
    expected = graph.transitivity_local_undirected(mode="zero", weights=list(network.weights))
    np.testing.assert_allclose(clustering(network, weighted=True), expected)


def test_each_triangle_has_three_edges(network, graph):
    assert shared_partners(network).sum() == 3 * len(graph.list_triangles())
