import networkx as nx
import numpy as np
import pytest

from interloom.analytics.topology import CENTRALITIES
from interloom.analytics.topology.centralities import Job
from interloom.analytics.topology.components import component_labels, components
from interloom.model.network import Network


def scores(method, network, **settings):
    return CENTRALITIES[method].load()(Job(network, (method,), **settings))


def some_seeds(network):
    return np.where(np.arange(network.n_genes) % 20 == 0, 1.0 + np.arange(network.n_genes) % 3, 0)


def as_networkx(network):
    graph = nx.empty_graph(network.n_genes)
    graph.add_weighted_edges_from(zip(network.source.tolist(), network.target.tolist(), network.weights, strict=True))
    return graph


@pytest.mark.parametrize("method", CENTRALITIES)
def test_gives_the_columns_it_declares(method, network):
    entry = CENTRALITIES[method]
    if network.n_genes or entry.seeds != "needed":
        found = scores(method, network, seeds=some_seeds(network) if entry.seeds == "needed" else None)
        assert list(map(len, found)) == [network.n_genes] * len(entry.genes) + [network.n_edges] * len(entry.edges)


@pytest.mark.parametrize("method", [name for name in CENTRALITIES if name != "disjoint-paths"])
def test_renaming_genes_changes_nothing(method):
    rng = np.random.default_rng(0)
    pairs, weights, names = rng.integers(0, 60, (120, 2)), rng.uniform(0.1, 1, 120), rng.permutation(60)
    one, other = Network.from_pairs(pairs, weights), Network.from_pairs(names[pairs], weights)
    place, seeds = other.positions(map(str, names[one.genes.astype(int)])), some_seeds(one)
    here, there = scores(method, one, seeds=seeds)[0], scores(method, other, seeds=seeds[np.argsort(place)])[0]
    if CENTRALITIES[method].genes:
        np.testing.assert_allclose(there[place], here, atol=1e-9)
    else:
        np.testing.assert_allclose(np.sort(there), np.sort(here))


def test_equal_igraph(network, graph, lengths):
    weights = list(network.weights)
    expected = {
        "strength": graph.strength(weights=weights),
        "closeness": graph.closeness(weights=lengths),
        "harmonic": graph.harmonic_centrality(weights=lengths),
        "pagerank": graph.pagerank(weights=weights),
    }
    for method, values in expected.items():
        np.testing.assert_allclose(scores(method, network)[0], values, rtol=1e-9, atol=1e-10, err_msg=method)


def test_equal_networkx(network):
    graph = as_networkx(network)
    closeness = nx.closeness_centrality(graph, distance=lambda a, b, edge: 1 / edge["weight"])
    np.testing.assert_allclose(scores("scaled-closeness", network)[0], list(closeness.values()))
    assert list(scores("coreness", network)[0]) == list(nx.core_number(graph).values())
    assert set(np.flatnonzero(scores("articulation", network)[0])) == set(nx.articulation_points(graph))


def test_eigenvector_is_the_leading_one(large):
    matrix = large.matrix()
    (found,) = scores("eigenvector", large)
    assert found.min() >= 0
    assert found.max() == 1
    value = found @ matrix @ found / (found @ found)
    np.testing.assert_allclose(matrix @ found, value * found, atol=1e-10)
    assert (found[component_labels(large) == 0] > 0).all()  # Only the leading eigenvector has one sign.


def test_eigenvector_of_components_that_tie():
    network = Network.from_pairs(["ab", "bc", "ac", "de", "ef", "df", "xy"], genes="z")
    np.testing.assert_allclose(scores("eigenvector", network)[0], [1] * 6 + [0] * 3)


@pytest.mark.parametrize("seeded", [False, True])
def test_markov_equals_the_fundamental_matrix(network, seeded):
    roots = some_seeds(network) if seeded else np.ones(network.n_genes)
    expected = np.zeros(network.n_genes)
    for genes, _, part in components(network):
        matrix = part.matrix().toarray()
        steady, eye = matrix.sum(axis=0) / matrix.sum(), np.eye(len(genes))
        fundamental = np.linalg.inv(eye - matrix / matrix.sum(axis=1, keepdims=True) + steady)
        passage = (eye - fundamental + fundamental.diagonal()) / steady
        if roots[genes].any():
            expected[genes] = roots[genes].sum() / roots.sum() / np.average(passage, axis=0, weights=roots[genes])
    np.testing.assert_allclose(scores("markov", network, seeds=roots if seeded else None)[0], expected, rtol=1e-9)


@pytest.mark.parametrize(("method", "error"), [("markov", 0.06), ("closeness", 0.02), ("harmonic", 0.03)])
def test_sampling_comes_close(large, method, error):
    inside, seeds = component_labels(large) == 0, some_seeds(large)
    exact, sampled = (scores(method, large, seeds=seeds, samples=count)[0][inside] for count in (None, 256))
    assert 0 < np.sqrt(np.mean((sampled / exact - 1) ** 2)) < error


def test_seed_distance_equals_igraph(network, graph, lengths):
    if network.n_genes:
        seeds = some_seeds(network)
        far = np.ma.masked_invalid(np.array(graph.distances(np.flatnonzero(seeds), weights=lengths), float))
        expected = far.min(axis=0).filled(np.nan), far.mean(axis=0).filled(np.nan)
        np.testing.assert_allclose(scores("seed-distance", network, seeds=seeds), expected)


@pytest.mark.parametrize("steps", [1, 2, 3, 5])
@pytest.mark.parametrize("weighted", [False, True])
def test_disjoint_paths_equal_a_greedy_choice_among_all_paths(steps, weighted):
    rng = np.random.default_rng(steps)
    network = Network.from_pairs(rng.integers(0, 30, (70, 2)), rng.uniform(0.3, 1, 70) if weighted else None, ["alone"])
    graph, seeds, unit = as_networkx(network), some_seeds(network), np.median(1 / network.weights)
    expected = seeds.copy()
    for seed in np.flatnonzero(seeds).tolist():
        hops = nx.single_source_shortest_path_length(graph, seed)
        for target in hops.keys() - {seed}:
            used, paths = set(), nx.all_simple_paths(graph, target, seed, steps)
            for path in sorted(paths, key=lambda path: (len(path), [(hops[gene], gene) for gene in path])):
                if used.isdisjoint(path[1:-1]):
                    used.update(path[1:-1])
                    length = sum(1 / graph.edges[pair]["weight"] for pair in nx.utils.pairwise(path))
                    expected[target] += seeds[seed] * 2 ** -(length / unit)
    np.testing.assert_allclose(scores("disjoint-paths", network, seeds=seeds, steps=steps)[0], expected / seeds.sum())
