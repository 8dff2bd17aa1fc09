from itertools import permutations

import numpy as np
import pytest

from interloom.analytics.diffusion import KERNELS, scores
from interloom.analytics.diffusion.kernel import Kernel
from interloom.analytics.diffusion.scores import like_degree, z_scores
from interloom.model.errors import InputError
from interloom.model.network import Network


@pytest.fixture(scope="module")
def network():
    rng = np.random.default_rng(0)
    return Network.from_pairs((300 * rng.random((1500, 2)) ** 2).astype(int), rng.uniform(0.1, 1, 1500), ["alone"])


@pytest.fixture(scope="module")
def inputs(network):
    rng = np.random.default_rng(1)
    statistics = np.where(rng.random(network.n_genes) < 0.8, rng.normal(size=network.n_genes), np.nan)
    return np.column_stack([rng.random(network.n_genes) < 0.1, statistics])


@pytest.mark.parametrize("name", KERNELS)
def test_z_equals_that_of_every_permutation(name):
    kernel = Kernel.of(Network.from_pairs(["ab", "bc", "ca", "cd", "de", "fg"], [1, 2, 3, 1, 2, 1]), name)
    values = np.array([1, 0, 0, 2, 0, -1, np.nan])
    null = kernel(np.array([[*order, 0] for order in permutations(values[:-1])]).T)
    found = z_scores(kernel, values[:, None])
    np.testing.assert_allclose(found.z[:, 0], (found.score[:, 0] - null.mean(axis=1)) / null.std(axis=1), atol=1e-8)


def test_z_degree_equals_that_of_shuffles_within_groups(network, inputs):
    kernel, rng = Kernel.of(network, "rwr"), np.random.default_rng(2)
    measured = np.flatnonzero(~np.isnan(inputs[:, 1]))
    groups, shuffled = like_degree(network.degree[measured]), np.zeros((network.n_genes, 4000))
    assert groups.max() > 3
    for genes in (measured[groups == group] for group in np.unique(groups)):
        shuffled[genes] = rng.permuted(np.tile(inputs[genes, 1:], 4000), axis=0)
    null, found, linked = kernel(shuffled)[:-1], z_scores(kernel, inputs), slice(-1)
    expected = (found.score[linked, 1] - null.mean(axis=1)) / null.std(axis=1)
    np.testing.assert_allclose(found.z_degree[linked, 1], expected, rtol=0.06, atol=0.06)


def test_seeds_that_are_all_the_hubs_are_no_surprise_given_degree(network):
    groups = like_degree(network.degree)
    found = z_scores(Kernel.of(network, "heat"), (groups == groups.max())[:, None] * 1.0)
    assert found.z.max() > 3
    assert np.isnan(found.z_degree).all()


@pytest.mark.parametrize("name", KERNELS)
def test_single_precision_and_sampling_come_close(network, inputs, name, monkeypatch):
    kernel = Kernel.of(network, name)
    exact, sampled = z_scores(kernel, inputs), z_scores(kernel, inputs, samples=16)
    assert 0 < np.nanmean(abs(sampled.z_degree / exact.z_degree - 1)) < 1 / np.sqrt(32)
    monkeypatch.setattr(scores, "ROUGH_FROM", 0)
    np.testing.assert_allclose(z_scores(kernel, inputs), exact, rtol=1e-4)


@pytest.mark.parametrize("name", KERNELS)
def test_edges_get_the_kernels_entries(network, name):
    kernel = Kernel.of(network, name)
    matrix = kernel(np.eye(network.n_genes))
    expected = np.sqrt(matrix[network.source, network.target] * matrix[network.target, network.source])
    np.testing.assert_allclose(kernel.across_edges(), expected, atol=1e-9)
    assert np.median(abs(kernel.across_edges(samples=150) / expected - 1)) < 0.25


@pytest.mark.parametrize("name", KERNELS)
def test_empty_network(name):
    kernel = Kernel.of(Network.from_pairs([]), name)
    assert z_scores(kernel, np.zeros((0, 2))).z.shape == (0, 2)
    assert kernel.across_edges().shape == (0,)


def test_refuses_another_kernels_setting(network):
    with pytest.raises(InputError, match=r"--restart is no setting of .* --time and --normalised"):
        Kernel.of(network, "heat", restart=0.3)
