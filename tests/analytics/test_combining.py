import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from interloom.analytics.combining import combine
from interloom.model.network import EdgeList, Network

PAIRS = st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)).filter(lambda pair: pair[0] != pair[1]), max_size=30)


def edges(network):
    return set(zip(network.genes[network.source], network.genes[network.target], strict=True))


@pytest.mark.parametrize(
    ("how", "oracle"), [("union", nx.compose), ("intersection", nx.intersection), ("difference", nx.difference)]
)
@given(PAIRS, PAIRS)
def test_against_networkx(how, oracle, first, second):
    graphs = [nx.Graph(pairs) for pairs in (first, second)]
    for graph in graphs:
        graph.add_nodes_from(range(12))
    found, support = combine([Network.from_pairs(first), Network.from_pairs(second[::-1])], how)
    assert edges(found) == {tuple(sorted(map(str, pair))) for pair in oracle(*graphs).edges}
    assert support.sum() == sum(graph.has_edge(int(a), int(b)) for a, b in edges(found) for graph in graphs)


def test_directions_and_signs_stay_only_if_all_have_them():
    genes = np.array(["A", "B"], dtype=object)
    up, back = (
        EdgeList(genes, np.array([a]), np.array([b]), sign=np.array([sign]), directed=True).simplified()
        for a, b, sign in ((0, 1, 1), (1, 0, -1))
    )
    assert combine([up, back], "union")[0].sign.tolist() == [1, -1]
    assert combine([up, back], "intersection")[0].n_edges == 0
    plain = combine([back, Network.from_pairs([("A", "B")])], "intersection")[0]
    assert (edges(plain), plain.directed, plain.sign) == ({("A", "B")}, False, None)
