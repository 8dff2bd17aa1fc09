import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from interloom.analytics.disease.ranking import Options, rank
from interloom.model.errors import InputError
from interloom.model.network import Network
from tests.oracles.diamond import diamond


def assert_equals_the_paper(network, seeds, size, alpha):
    pairs = zip(network.genes[network.source], network.genes[network.target], strict=True)
    expected = diamond(pairs, network.genes[seeds], size, alpha, network.genes)
    [found] = rank(network, [seeds], "diamond", size, Options(alpha=alpha))
    assert list(network.genes[found.genes]) == [gene for gene, _ in expected]
    np.testing.assert_allclose(found.pvalue, [pvalue for _, pvalue in expected], rtol=1e-8)


@pytest.mark.parametrize("alpha", [1, 10])
def test_equals_the_paper_on_menche(menche, diseases, alpha):
    assert_equals_the_paper(menche, diseases["lysosomal storage diseases"], 200, alpha)


@given(st.lists(st.tuples(st.integers(0, 14), st.integers(0, 14)), max_size=70), st.integers(1, 4), st.integers(1, 4))
def test_equals_the_paper_until_candidates_run_out(pairs, seeds, alpha):
    assert_equals_the_paper(Network.from_pairs(pairs, genes=range(15)), np.arange(seeds), 20, alpha)


def test_orders_genes_whose_pvalues_underflow():
    pairs = [(hub, f"s{i}") for hub, links in [("a", 390), ("b", 400)] for i in range(links)]
    network = Network.from_pairs(pairs, genes=range(20_000))
    [found] = rank(network, [network.positions(f"s{i}" for i in range(400))], "diamond", 2)
    assert list(network.genes[found.genes]) == ["b", "a"]
    assert (found.pvalue == 0).all() and (found.score > 400).all()


@pytest.mark.parametrize("alpha", [0, 1.5, 10**9, float("nan")])
def test_refuses_a_bad_alpha(alpha):
    with pytest.raises(InputError, match="whole number"):
        Options(alpha=alpha)
