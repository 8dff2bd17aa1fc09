import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.linalg import expm
from sklearn.metrics import roc_auc_score

from interloom.analytics.inference.prior import between_probes, combine, pathway_heat
from interloom.analytics.inference.scoring import auroc, closure
from interloom.loaders.genesets import read_gene_sets
from interloom.model.genesets import Topology

GENES = ["A", "B", "C", "D"]


def topology(**pathways):
    edges = [(name, a, b) for name, text in pathways.items() for a, b in text.split()]
    nodes = sorted({(name, end, end if end.isupper() else None) for name, *ends in edges for end in ends})
    return Topology(
        pd.DataFrame(nodes, columns=["set", "id", "gene"]), pd.DataFrame(edges, columns=["set", "source", "target"])
    )


def test_heat_passes_through_unmeasured_nodes_and_leaks_at_loops():
    matrix = combine(pathway_heat(topology(p="Ax xA xB xx BC"), GENES, ["p"]), 4, "sum")
    laplacian = np.array([[1, 0, 0, -1], [0, 2, -1, -1], [0, -1, 1, 0], [-1, -1, 0, 4]])
    np.testing.assert_allclose(matrix[:3, :3], expm(-0.1 * laplacian)[:3, :3] * (1 - np.eye(3)), atol=1e-14)
    assert not matrix[3].any()


@pytest.mark.parametrize("rule", ["balanced", "sum", "mean", "max", "last"])
def test_only_last_depends_on_the_order_of_pathways(rule):
    drawn = topology(p="AB BC", q="Ax xB CD", r="AC Cx xD DB", apart="Ax By")
    forth, back = (
        combine(pathway_heat(drawn, GENES, order), 4, rule)
        for order in (["p", "q", "r", "apart"], ["apart", "r", "q", "p"])
    )
    assert np.array_equal(forth, back) == (rule != "last")
    assert forth[0, 1] > 0
    assert not combine(pathway_heat(drawn, GENES, []), 4, rule).any()


def test_last_reproduces_the_winners_prior(data):
    sets = read_gene_sets(data / "dream8/prior-pid")
    pairs = pd.read_csv(data / "dream8/global-idmap.tab", sep="\t", header=None)
    detects, theirs = (
        pd.crosstab(pairs[1], pairs[0]),
        pd.read_csv(data / "dream8/recomputed/prior_BT20.tsv", sep="\t", index_col=0),
    )
    heat = pathway_heat(sets.topology, list(detects), sets.sets.sort_values("source")["id"].tolist())
    ours = between_probes(combine(heat, detects.shape[1], "last"), detects.loc[theirs.index].to_numpy(float))
    np.testing.assert_allclose(ours, theirs, atol=1e-7)


def test_closure_is_reachability_at_every_threshold():
    scores = np.random.default_rng(0).random((12, 12)) ** 8
    for threshold in (0.05, 0.3, 0.6):
        reached = nx.transitive_closure(nx.DiGraph(scores >= threshold), reflexive=False)
        assert np.array_equal(closure(scores) >= threshold, nx.to_numpy_array(reached, weight=None) > 0)


def test_auroc_counts_ties_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    scores, true = rng.integers(0, 5, 100), rng.random(100) < 0.3
    assert auroc(scores, true) == pytest.approx(roc_auc_score(true, scores))
    assert np.isnan(auroc(scores[:0], true[:0]))
