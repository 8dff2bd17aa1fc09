import numpy as np
import pytest
from scipy.sparse import csgraph, csr_array
from scipy.sparse.linalg import expm_multiply

from interloom.analytics.diffusion.heat import heat, regularised_laplacian
from interloom.model.errors import InputError
from interloom.model.network import Network


@pytest.fixture(scope="module")
def network():
    rng = np.random.default_rng(0)
    pairs = [*(120 * rng.random((500, 2)) ** 2).astype(int), ("x", "y")]
    return Network.from_pairs(pairs, rng.uniform(0.1, 1, 501), genes=["alone"])


@pytest.fixture(scope="module")
def inputs(network):
    return np.random.default_rng(1).normal(size=(network.n_genes, 21))


@pytest.mark.parametrize("normalised", [False, True])
@pytest.mark.parametrize("time", [1e-6, 0.1, 20])
def test_equal_scipy(network, inputs, time, normalised):
    laplacian = csgraph.laplacian(network.matrix().toarray(), normed=normalised)
    expected = expm_multiply(csr_array(-time * laplacian), inputs)
    np.testing.assert_allclose(heat(network, inputs, time, normalised), expected, atol=1e-9, rtol=0)
    expected = np.linalg.solve(np.eye(network.n_genes) + time * laplacian, inputs)
    np.testing.assert_allclose(regularised_laplacian(network, inputs, time, normalised), expected, atol=1e-8, rtol=0)


@pytest.mark.parametrize("spread", [heat, regularised_laplacian])
class TestEachKernel:
    def test_conserves_heat(self, spread, network, inputs):
        np.testing.assert_allclose(spread(network, inputs).sum(axis=0), inputs.sum(axis=0), atol=1e-8)

    def test_a_column_does_not_depend_on_its_neighbours(self, spread, network, inputs):
        assert (spread(network, inputs)[:, [7]] == spread(network, inputs[:, [7]])).all()

    def test_empty_input(self, spread, network):
        assert spread(network, np.zeros((network.n_genes, 0))).shape == (network.n_genes, 0)
        assert spread(Network.from_pairs([]), np.zeros((0, 2))).shape == (0, 2)
        np.testing.assert_allclose(spread(Network.from_pairs([], genes="ab"), np.eye(2)), np.eye(2), atol=1e-11)

    @pytest.mark.parametrize("time", [0, -1, float("nan"), float("inf")])
    def test_refuses_a_bad_time(self, spread, network, inputs, time):
        with pytest.raises(InputError, match="diffusion time"):
            spread(network, inputs, time)


def test_refuses_a_series_without_end(network, inputs):
    with pytest.raises(InputError, match="too long"):
        heat(network, inputs, 1e9)
