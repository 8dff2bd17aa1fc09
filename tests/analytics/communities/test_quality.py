import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from interloom.analytics.communities.agreement import agreement, match_reference
from interloom.analytics.communities.changes import overlap, rank_changes
from interloom.analytics.communities.partition import Partition
from interloom.analytics.communities.quality import describe, modularity
from interloom.model.genesets import GeneSets


@pytest.mark.parametrize("resolution", [0.3, 1, 2])
def test_figures_are_those_of_networkx(planted, resolution):
    network = planted(weighted=True)
    graph = nx.from_scipy_sparse_array(network.matrix())
    labels = np.r_[np.zeros(45, int), 1 + np.arange(19) // 10]
    groups = [set(np.flatnonzero(labels == label)) for label in range(3)]
    table = describe(network, Partition(labels), resolution)
    expected = nx.community.modularity(graph, groups, resolution=resolution)
    assert [modularity(network, labels, resolution), table["modularity"].sum()] == pytest.approx([expected] * 2)
    for row, genes in zip(table.itertuples(), groups, strict=True):
        part = graph.subgraph(genes)
        assert (row.size, row.edges, row.connected) == (len(genes), len(part.edges), nx.is_connected(part))
        assert row.density == pytest.approx(nx.density(part))
        assert row.conductance == pytest.approx(nx.conductance(graph, genes, weight="weight"))


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 6)), min_size=1, max_size=30))
def test_agreement_is_that_of_scikit_learn(pairs):
    a, b = np.array(pairs).T
    expected = {"ari": adjusted_rand_score(a, b), "nmi": normalized_mutual_info_score(a, b)}
    assert agreement(a, b) == pytest.approx(expected, abs=1e-9)


def test_a_match_worked_by_hand():
    known = GeneSets.from_dict({"one": "abcd", "two": "efg", "three": "xyz", "small": "hi?"}).members
    found = GeneSets.from_dict({"1": "abc", "2": "defgh", "3": "ijk", "4": "xy"}).members
    scores = match_reference(found, known, list("abcdefghijkxyz"))
    shares = dict.fromkeys(["recall", "precision", "f1"], 2 / 3)
    accuracy, mmr = (6 / 10 * 6 / 7) ** 0.5, (9 / 12 + 9 / 15) / 3
    assert scores == pytest.approx({"references": 3, "matched": 2, **shares, "accuracy": accuracy, "mmr": mmr})
    assert match_reference(found, known, ["q"])["references"] == 0


def test_rank_changes_keep_seeds_apart():
    one = pd.DataFrame({"gene": list("stabcd"), "rank": [0, 0, 1, 2, 3, 4]})
    other = pd.DataFrame({"gene": list("scbaet"), "rank": [0, 1, 2, 3, 4, 5]})
    changes = rank_changes(one, other)
    assert changes["status"].tolist() == ["seed", "seed of a", "kept", "kept", "kept", "lost", "gained"]
    assert changes["change"].dropna().tolist() == [-2, 0, 2]
    assert list(overlap(changes).values()) == pytest.approx([1, 4, 5, 3, 3 / 6, -1])
