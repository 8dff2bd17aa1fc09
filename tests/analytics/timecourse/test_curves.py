import numpy as np
import pytest
from scipy.stats import kstest

from interloom.analytics.timecourse.curves import Design, compare_curves
from interloom.model.errors import InputError
from tests.oracles.timecourse import statsmodels_tests

TIME = np.tile([24, 0, 2, 4, 6, 9.0], 4)
GROUP = np.repeat([0, 1], 12)


def noise(genes, samples=24):
    return np.random.default_rng(0).normal(8, 1, (genes, samples))


@pytest.mark.parametrize("group", [GROUP, np.repeat([0, 1, 2, 2], 6)])
def test_equals_statsmodels_with_and_without_gaps(group):
    values = noise(40)
    values[np.arange(20), np.arange(20)] = np.nan
    theirs = statsmodels_tests(values, TIME, group)
    for test, columns in (("f", [0, 1]), ("chi2", [2, 3])):
        ours = compare_curves(values, Design(TIME, group), test).table[["stat", "pvalue"]]
        np.testing.assert_allclose(ours, theirs[:, columns], rtol=1e-8)


def test_f_is_calibrated_without_replicates_where_chi2_is_not():
    design, values = Design(TIME[6:18], GROUP[6:18]), noise(20_000, 12)
    assert kstest(compare_curves(values, design).table["pvalue"], "uniform").pvalue > 0.01
    assert (compare_curves(values, design, "chi2").table["pvalue"] < 0.05).mean() > 0.3


def test_counts_are_calibrated_and_a_planted_difference_is_found():
    rng = np.random.default_rng(0)
    time, group = np.tile(TIME[:6], 6), np.repeat([0, 1], 18)
    mean = np.exp(rng.normal(5, 1, (2000, 1)) + rng.normal(0, 0.5, (2000, 1)) * time / 24)
    mean[:20] *= 2 ** (2 * group * time / 24)
    counts = rng.negative_binomial(20, 20 / (20 + mean)).astype(float)
    table = compare_curves(counts, Design(time, group), counts=True).table
    assert 0.03 < (table["pvalue"][20:] < 0.05).mean() < 0.075
    assert (table["padj"][:20] < 0.05).all()
    assert table["log2fc"][:20].mean() == pytest.approx(2, abs=0.2)


@pytest.mark.parametrize("spline", [False, True])
def test_order_and_units_change_nothing(spline):
    values, order = noise(10), np.random.default_rng(1).permutation(24)
    first = compare_curves(values, Design(TIME, GROUP, 3, spline)).table
    second = compare_curves(values[:, order], Design(3600 * TIME[order] + 1e9, GROUP[order], 3, spline)).table
    np.testing.assert_allclose(first[["stat", "log2fc"]], second[["stat", "log2fc"]], rtol=1e-7)


def test_a_spline_with_a_knot_at_every_time_is_the_saturated_model():
    values = noise(5)
    spline, polynomial = (compare_curves(values, Design(TIME, GROUP, 5, kind)).table for kind in (True, False))
    np.testing.assert_allclose(spline["stat"], polynomial["stat"], rtol=1e-8)


def test_adjusting_for_individuals_tests_only_the_shape():
    individual = np.arange(4).repeat(6)
    design = Design(TIME, GROUP, nuisance=np.eye(4)[individual][:, 1:])
    plain, lifted = (compare_curves(noise(10) + lift * individual, design) for lift in (0, 5))
    assert plain.df == (3, 14)
    np.testing.assert_allclose(plain.table[["stat", "log2fc"]], lifted.table[["stat", "log2fc"]], rtol=1e-7)


def test_one_condition_is_tested_against_a_flat_line():
    table = compare_curves(noise(1) / 100 + TIME / 12, Design(TIME, 0 * GROUP)).table
    assert table["pvalue"][0] < 1e-20
    assert table.loc[0, ["log2fc", "peak_time"]].tolist() == pytest.approx([2, 24], abs=0.03)


def test_constant_empty_and_one_sided_genes_are_not_tested():
    values = noise(4)
    values[0], values[1], values[2, 12:] = 0.1, np.nan, np.nan
    assert compare_curves(values, Design(TIME, GROUP)).table["pvalue"].isna().tolist() == [True, True, True, False]
    assert compare_curves(noise(0), Design(TIME, GROUP)).table.empty


def test_eight_samples_are_too_few():
    with pytest.raises(InputError, match="8 parameters"):
        compare_curves(noise(3, 8), Design(np.tile(np.arange(4.0), 2), np.repeat([0, 1], 4)))
