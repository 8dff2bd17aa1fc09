import igraph
import numpy as np
import pytest

from interloom.analytics.diffusion.walk import restart_walk
from interloom.model.errors import InputError
from interloom.model.network import Network


@pytest.fixture(scope="module")
def network():
    rng = np.random.default_rng(0)
    return Network.from_pairs(rng.integers(0, 120, (400, 2)), rng.uniform(0.1, 1, 400), genes=["alone"])


@pytest.fixture(scope="module")
def inputs(network):
    return np.random.default_rng(1).random((network.n_genes, 40)) ** 8


@pytest.mark.parametrize("restart", [0.02, 0.4, 0.9])
def test_equals_personalised_pagerank(network, inputs, restart):
    graph = igraph.Graph(network.n_genes, np.column_stack([network.source, network.target]))
    expected = [
        graph.personalized_pagerank(damping=1 - restart, reset=y, weights=list(network.weight)) for y in inputs.T
    ]
    found = restart_walk(network, inputs, restart)
    np.testing.assert_allclose((found / found.sum(axis=0)).T, expected, atol=1e-9, rtol=0)


@pytest.mark.parametrize("restart", [0.15, 1])
def test_symmetric_walk_solves_its_equation(network, inputs, restart):
    matrix = network.matrix().toarray()
    root = np.sqrt(matrix.sum(axis=0) + (network.degree == 0))
    expected = restart * np.linalg.solve(np.eye(len(root)) - (1 - restart) * matrix / np.outer(root, root), inputs)
    np.testing.assert_allclose(restart_walk(network, inputs, restart, symmetric=True), expected, atol=1e-9)


def test_a_column_does_not_depend_on_its_neighbours(network, inputs):
    assert (restart_walk(network, inputs)[:, [7]] == restart_walk(network, inputs[:, [7]])).all()


def test_empty_input(network):
    assert restart_walk(network, np.zeros((network.n_genes, 0))).shape == (network.n_genes, 0)
    assert restart_walk(Network.from_pairs([]), np.zeros((0, 2))).shape == (0, 2)


@pytest.mark.parametrize("restart", [0, 1.1, float("nan")])
def test_refuses_a_bad_restart(network, inputs, restart):
    with pytest.raises(InputError, match="restart probability"):
        restart_walk(network, inputs, restart)
