import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score

from interloom.analytics.disease.evaluation import Trial, cross_validate, precisions, summarise
from interloom.analytics.disease.ranking import Options, rank
from interloom.analytics.disease.recovery import recovery, split


@pytest.fixture(scope="module")
def tables(study, seed_sets):
    trial = Trial(study.network, {name: (name, Options()) for name in ("rwr", "degree")}, (30, 600), repeats=2)
    return summarise(trial, list("abc"), [cross_validate(trial, genes) for genes in seed_sets])


def test_recall_intervals_and_differences_follow_the_protocol(study, seed_sets, tables):
    rwr, degree = (recovery(study.network, seed_sets, name, k=30, repeats=2) for name in ("rwr", "degree"))
    first, second = tables["methods"].to_dict("records")
    np.testing.assert_allclose(tables["diseases"]["recall@30"], np.column_stack([rwr, degree]).ravel())
    assert first["recall@30_low"] == pytest.approx(stats.ttest_1samp(rwr, 0).confidence_interval().low)
    assert second["difference_high"] == pytest.approx(stats.ttest_rel(degree, rwr).confidence_interval().high)
    assert tables["curves"].query("method == 'rwr' and k == 30")["recall"].item() == pytest.approx(rwr.mean())


def test_auprc_equals_scikit_learn(study, seed_sets, tables):
    folds, areas = split(study.network, seed_sets[0], repeats=2), []
    for fold, found in zip(folds, rank(study.network, [fold.seeds for fold in folds], "rwr", None), strict=True):
        areas.append(average_precision_score(np.isin(found.genes, fold.held_out), -np.arange(len(found.genes))))
    assert tables["diseases"]["auprc"][0] == pytest.approx(np.mean(areas))


def test_unranked_genes_get_chance_precision():
    assert precisions(np.array([np.inf, 2]), 10, 109).tolist() == [2 / 60, 1 / 2]


def test_controls_show_what_is_only_degree(tables):
    rwr, degree = tables["methods"].to_dict("records")
    assert rwr["recall_rewired"] < rwr["recall@30"] / 4
    assert degree["recall_low_degree"] == 0
    assert tables["bands"].groupby("method")["genes"].sum().tolist() == [72, 72]
