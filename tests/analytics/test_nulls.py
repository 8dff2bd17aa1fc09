from collections import Counter

import numpy as np
import pytest
from scipy import stats

from interloom.analytics import nulls
from interloom.analytics.simulate import simulate_study
from interloom.model.network import Network


def edges(network):
    return frozenset(zip(network.source.tolist(), network.target.tolist(), strict=True))


def test_bins_hold_whole_degrees_and_enough_genes():
    degree = simulate_study().network.degree
    bins = nulls.degree_bins(degree, 100)
    assert np.bincount(bins).min() >= 100
    assert all(degree[bins == at].max() < degree[bins == at + 1].min() for at in range(bins.max()))
    assert nulls.degree_bins(np.array([1, 5]), 100).tolist() == [0, 0]
    assert not len(nulls.degree_bins(np.array([], dtype=int)))


def test_matched_sets_are_distinct_matched_and_uniform():
    bins, genes = np.array([1, 0, 0, 1, 0, 0, 1, 2]), np.array([3, 1, 7, 4])
    drawn = nulls.matched_sets(bins, genes, 7200, nulls.generator(0))
    assert (bins[drawn] == bins[genes]).all()
    counts = Counter(map(tuple, drawn))
    assert len(counts) == 3 * 4 * 3
    assert stats.chisquare(list(counts.values())).pvalue > 0.01
    assert nulls.matched_sets(bins, genes[:0], 3, nulls.generator(0)).shape == (3, 0)


def test_rewiring_keeps_degrees_and_weights_and_little_else():
    plain = simulate_study().network
    network = Network(plain.genes, plain.source, plain.target, np.random.default_rng(0).random(plain.n_edges))
    random = nulls.rewired(network, 1)
    assert (random.degree == network.degree).all()
    assert sorted(random.weight) == sorted(network.weight)
    other = nulls.rewired(network, 1, number=1)
    assert len(edges(random) & edges(network)) < 1.2 * len(edges(random) & edges(other)) < 0.1 * network.n_edges
    assert nulls.rewired(network, 1).digest == random.digest


def test_rewiring_reaches_every_graph_equally():
    hexagon = Network.from_pairs([(at, (at + 1) % 6) for at in range(6)])
    counts = Counter(edges(nulls.rewired(hexagon, 0, number)) for number in range(1400))
    assert len(counts) == 70  # 60 hexagons and 10 pairs of triangles.
    assert stats.chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize("pairs", [[], [(1, 2)], [(1, 2), (1, 3), (2, 3)]])
def test_a_network_with_no_other_wiring_stays(pairs):
    network = Network.from_pairs(pairs, genes=[9])
    assert nulls.rewired(network).digest == network.digest


def test_statistics():
    null = np.array([1.0, 2, 3, 4])
    assert nulls.empirical_p(3, null) == 3 / 5
    assert nulls.empirical_p(0.1 + 0.2, np.array([0.3])) == 1
    assert nulls.z_score(4, null) == pytest.approx(stats.zscore(null)[-1])
    assert np.isnan(nulls.z_score(4, np.full(7, 0.1)))
    pvalues = np.random.default_rng(0).random(50) ** 3
    adjusted = nulls.benjamini_hochberg(np.append(np.nan, pvalues))
    assert np.isnan(adjusted[0])
    assert adjusted[1:] == pytest.approx(stats.false_discovery_control(pvalues))
    assert not len(nulls.benjamini_hochberg(np.array([])))
