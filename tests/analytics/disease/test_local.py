import networkx as nx
import numpy as np

from interloom.analytics.disease.ranking import rank


def test_partners_is_the_resource_allocation_index(study, seed_sets):
    network, seeds = study.network, seed_sets[0]
    graph = nx.Graph(zip(network.source.tolist(), network.target.tolist(), strict=True))
    [found] = rank(network, [seeds], "partners", 25)
    expected = [
        sum(row[2] for row in nx.resource_allocation_index(graph, [(g, s) for s in seeds])) for g in found.genes
    ]
    np.testing.assert_allclose(found.score, expected)


def test_degree_takes_the_hubs(study, seed_sets):
    degree = study.network.degree
    [found] = rank(study.network, seed_sets[:1], "degree", 50)
    assert list(found.genes) == sorted(set(range(len(degree))) - set(seed_sets[0]), key=lambda g: (-degree[g], g))[:50]
