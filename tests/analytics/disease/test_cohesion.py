import networkx as nx
import numpy as np
import pytest

from interloom.analytics.disease.cohesion import cohesion
from interloom.model.network import Network
from tests.oracles.setdistances import as_graph, within


@pytest.mark.parametrize("edges", [0, 40, 70, 200])
@pytest.mark.parametrize("size", [1, 2, 5, 20])
def test_equals_networkx(edges, size):
    network = Network.from_pairs(nx.gnm_random_graph(60, edges, seed=1).edges, genes=range(60))
    graph, rng = as_graph(network), np.random.default_rng(0)
    sets = np.array([rng.choice(60, size, replace=False) for _ in range(15)])
    found = cohesion(network, sets)
    inside = [graph.subgraph(genes.tolist()) for genes in sets]
    assert found.component.tolist() == [max(map(len, nx.connected_components(each))) for each in inside]
    assert found.links.tolist() == [each.number_of_edges() for each in inside]
    np.testing.assert_allclose(found.distance, [within(graph, genes.tolist()) for genes in sets])
