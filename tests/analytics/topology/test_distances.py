import numpy as np

from interloom.analytics.topology.components import component_labels, components
from interloom.analytics.topology.distances import UNREACHABLE, hop_distances, nearest_hops, reach


def all_pairs(graph, lengths=None):
    return np.array(graph.distances(weights=lengths), float).reshape(graph.vcount(), graph.vcount())


def test_hops_equal_igraph(network, graph):
    expected = np.nan_to_num(all_pairs(graph), posinf=UNREACHABLE)
    assert (hop_distances(network, np.arange(network.n_genes)) == expected).all()


def test_hops_from_sets(network, graph):
    sets = [np.arange(network.n_genes)[start::17] for start in range(5)]
    expected = [all_pairs(graph)[genes].min(axis=0, initial=np.inf) for genes in sets]
    assert (nearest_hops(network, sets) == np.nan_to_num(expected, posinf=UNREACHABLE)).all()


def test_sums_equal_igraph(network, graph, lengths):
    for sources in (np.arange(network.n_genes), np.arange(network.n_genes)[::3]):
        far = all_pairs(graph, lengths)[sources]
        counted = np.isfinite(far) & (far > 0)
        found = reach(network, sources)
        assert (found.sources == counted.sum(axis=0)).all()
        np.testing.assert_allclose(found.distance, far.sum(axis=0, where=counted))
        np.testing.assert_allclose(found.inverse, (1 / np.where(counted, far, np.inf)).sum(axis=0))
        np.testing.assert_allclose(found.farthest, far.max(axis=0, where=counted, initial=0))
        np.testing.assert_allclose(found.nearest, far.min(axis=0, where=counted, initial=np.inf))


def test_components_equal_igraph(network, graph):
    expected = sorted(graph.connected_components(), key=lambda genes: (-len(genes), genes[0]))
    labels = component_labels(network)
    assert [list(np.flatnonzero(labels == label)) for label in np.unique(labels)] == expected
    for genes, edges, part in components(network):
        assert part.digest == network.subgraph(genes).digest
        assert (genes[part.source] == network.source[edges]).all()
