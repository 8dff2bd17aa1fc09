import numpy as np
import pandas as pd
import pytest
from scipy import stats

from interloom.analytics.enrichment.activity import activities
from interloom.analytics.enrichment.gsea import gsea

SCORES = np.sort(np.random.default_rng(0).normal(size=1000))[::-1]


def running_sum(scores, members):
    inside = np.isin(np.arange(len(scores)), members)
    return np.cumsum(np.where(inside, np.abs(scores) / np.abs(scores[inside]).sum(), -1 / (~inside).sum()))


def test_scores_and_leading_edges_follow_the_definition():
    rng = np.random.default_rng(1)
    sets = [rng.choice(1000, size, replace=False) for size in rng.integers(5, 80, 600)]
    table = gsea(SCORES, sets, 2000)
    for members, row in zip(sets, table.itertuples(), strict=True):
        walk = running_sum(SCORES, members)
        peak = np.abs(walk).argmax()
        assert row.es == pytest.approx(walk[peak])
        assert set(row.leading) == set(members[members <= peak] if row.es > 0 else members[members > peak])
    assert stats.kstest(table["pvalue"], "uniform").pvalue > 0.01
    assert table["nes"].abs().mean() == pytest.approx(1, abs=0.04)


def test_tiny_pvalues_match_the_exact_kolmogorov_smirnov_tail():
    # With equal weights the running sum is the two-sample statistic.
    sets = [np.linspace(0, last, 20).astype(int) for last in (150, 130, 110)]
    exact = [stats.ks_2samp(each, np.delete(np.arange(300), each), method="exact").pvalue for each in sets]
    found = [gsea(np.ones(300), [*sets, 299 - sets[0]], 500, seed)["pvalue"] for seed in range(8)]
    assert max(exact) < 1e-3
    np.testing.assert_allclose(np.log10(found).mean(axis=0), np.log10([*exact, exact[0]]), atol=0.35)


def test_order_and_other_sets_do_not_change_a_score_and_none_is_fine():
    top = np.arange(0, 200, 5)
    alone, among = gsea(SCORES, [top], 500), gsea(SCORES, [np.arange(300, 900, 3), top[::-1]], 500)
    assert alone.loc[0, "es"] == among.loc[1, "es"] and alone.loc[0, "pvalue"] == among.loc[1, "pvalue"] < 1e-8
    assert gsea(SCORES, []).empty


def test_activity_is_the_t_value_of_a_regression():
    rng = np.random.default_rng(0)
    scores = pd.Series(rng.normal(size=200), [f"g{at}" for at in range(200)])
    edges = pd.DataFrame({"source": ["A"] * 30 + ["B"] * 3, "target": [*scores.index[:29], "absent", "g1", "g2", "g3"]})
    edges["weight"] = rng.choice([-1, 0.5, 1], 33)
    fit = stats.linregress(edges[:29].set_index("target")["weight"].reindex(scores.index, fill_value=0), scores)
    table = activities(scores, edges.sample(frac=1, random_state=0))
    assert table[["gene", "targets"]].to_numpy().tolist() == [["A", 29]]
    np.testing.assert_allclose(table.loc[0, ["activity", "pvalue"]].astype(float), [fit.slope / fit.stderr, fit.pvalue])
    assert activities(-scores, edges).loc[0, "activity"] == pytest.approx(-table.loc[0, "activity"])
    assert activities(scores, edges[:0]).empty
