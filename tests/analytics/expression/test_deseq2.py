from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from interloom.analytics.expression.deseq2 import fit_counts, likelihood_ratio
from interloom.analytics.expression.design import build_design
from interloom.analytics.expression.differential import with_deseq2
from interloom.analytics.expression.negative_binomial import fit_glm
from interloom.analytics.expression.normalise import size_factors
from interloom.loaders.matrices import read_experiment
from interloom.model.errors import InputError
from interloom.model.matrix import Matrix, Sheet
from tests.oracles import expression as oracle

DRUG = ("group", "drug", "ctrl")


def run(count, formula, contrast=DRUG, reduced=None, lengths=False, counts=None, **options):
    matrix = Matrix.from_frame((oracle.table("counts") if counts is None else counts).iloc[:, :count])
    if lengths:
        matrix = replace(matrix, lengths=oracle.table("lengths").to_numpy(float)[:, :count])
    design = build_design(Sheet.from_frame(oracle.samples(count)), formula, contrast, reduced=reduced)
    return with_deseq2(matrix, design, **options).table.set_index(matrix.genes)


@pytest.mark.parametrize(
    ("name", "count", "formula", "options"),
    [
        ("paired", 8, "~ pair + group", {}),
        ("groups", 7, "~ group", {}),
        ("covariate", 16, "~ age + site", {"contrast": ("site", "z", "y")}),
        ("lengths", 8, "~ group", {"lengths": True}),
        ("replaced", 16, "~ group", {}),
        ("prior", 10, "~ site + group", {"beta_prior": True}),
        ("interaction", 16, "~ strain * group", {"contrast": ("strain:group", "b:drug", "a:ctrl")}),
        ("ratio", 16, "~ strain * group", {"reduced": "~ strain"}),
        ("intercept", 12, "~ group", {"reduced": "~ 1"}),
    ],
)
def test_equals_r(name, count, formula, options):
    ours, theirs = run(count, formula, **options), oracle.table(f"deseq2_{name}")
    if name == "prior":
        theirs = theirs.rename(columns={"log2fc": "log2fc_shrunk"})
    # R gives p = 1 to a gene whose only reads were replaced as outliers; here it has no reads.
    read = theirs["mean"] > 0
    assert ours["pvalue"][~read].isna().all()
    # Where its fit runs away, R calls a fold change of over 2²⁰ significant. Here the Wald test does not.
    runaway = theirs["log2fc" if "log2fc" in theirs else "log2fc_shrunk"].abs() > 20
    assert runaway.sum() <= 2 and ("reduced" in options or (ours["stat"][runaway].abs() < 1).all())
    assert ours["pvalue"][read & ~runaway].isna().equals(theirs["pvalue"][read & ~runaway].isna())
    if "reduced" in options:
        theirs["stat"] = theirs["stat"].clip(0)
    rows = read & ~runaway & theirs["pvalue"].notna()
    for column in theirs.columns.drop(["padj"] if (runaway & theirs["pvalue"].notna()).any() else []):
        np.testing.assert_allclose(ours[column][rows], theirs[column][rows], atol=0.01, err_msg=column)
    assert (ours["stat"] - theirs["stat"]).abs().median() < 1e-4


def test_size_factors_equal_r():
    np.testing.assert_allclose(size_factors(oracle.table("counts").to_numpy()), oracle.table("factors")["size"], 1e-10)


def test_size_factors_where_every_gene_has_a_zero():
    counts = np.outer(np.full(300, 40), [1, 2, 4] * 10) * (1 - np.tile(np.eye(30), (10, 1)))
    np.testing.assert_allclose(size_factors(counts), [0.5, 1, 2] * 10, rtol=0.01)


@pytest.mark.parametrize("formula", ["~ site + group", "~ strain * group"])
def test_swapping_the_contrast_flips_every_sign(formula):
    one, other = run(16, formula), run(16, formula, ("group", "ctrl", "drug"))
    signed = ["log2fc", "stat", "log2fc_shrunk"]
    np.testing.assert_allclose(one[signed], -other[signed], atol=1e-9)
    pd.testing.assert_frame_equal(one.drop(columns=signed), other.drop(columns=signed))
    assert one["log2fc_shrunk"].abs().mean() < one["log2fc"].abs().mean()


def test_null_pvalues_are_uniform():
    rng = np.random.default_rng(0)
    mean = np.exp(rng.normal(5, 1.5, (3000, 1)))
    size = 1 / ((0.05 + 2 / mean) * np.exp(rng.normal(0, 0.5, mean.shape)))
    counts = rng.negative_binomial(size, size / (size + mean * rng.uniform(0.5, 2, 12)))
    table = run(12, "~ group", counts=pd.DataFrame(counts))
    assert stats.kstest(table["pvalue"].dropna(), "uniform").statistic < 0.03
    assert 0.035 < (table["pvalue"] < 0.05).mean() < 0.065


def test_a_fit_that_overshoots_still_reaches_the_maximum():
    counts = np.array([[0.0, 0, 0, 0, 0, 1e6, 3, 0], [5, 0, 0, 90000, 0, 0, 1, 0]])
    design = np.column_stack([np.ones(8), np.arange(8.0), [0, 1] * 4])
    fit = fit_glm(counts, np.ones((2, 8)), design, np.array([5.0, 5.0]))
    np.testing.assert_allclose(fit.likelihood, stats.nbinom.logpmf(counts, 0.2, 0.2 / (0.2 + fit.mean)).sum(axis=1))
    flat = stats.nbinom.logpmf(counts, 0.2, 0.2 / (0.2 + counts.mean(axis=1, keepdims=True))).sum(axis=1)
    assert (fit.likelihood > flat).all() and np.isfinite(fit.error).all()


def test_dispersions_that_rise_with_the_mean_get_a_local_trend():
    rng = np.random.default_rng(0)
    mean = np.exp(rng.uniform(4, 9, (800, 1)))
    size = 1 / (0.002 * np.sqrt(mean))
    prior = fit_counts(rng.negative_binomial(size, size / (size + mean), (800, 12)), np.ones((12, 1))).dispersions.prior
    assert prior.kind == "local"
    np.testing.assert_allclose(prior.trend(np.array([400, 2500])), [0.04, 0.1], rtol=0.25)


def test_the_order_of_genes_and_samples_does_not_matter():
    counts, design = oracle.table("counts").to_numpy(), np.column_stack([np.ones(16), [0, 1] * 8])
    rng = np.random.default_rng(0)
    genes, samples = rng.permutation(400), rng.permutation(16)
    plain, _ = likelihood_ratio(counts, design, design[:, :1])
    mixed, _ = likelihood_ratio(counts[genes][:, samples], design[samples], design[:, :1])
    np.testing.assert_allclose(mixed, plain.iloc[genes], rtol=1e-5, atol=1e-7)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda c: c / 3, "look normalised"),
        (lambda c: (c / c.sum() * 1e6).round(), "sums to a million"),
        (lambda c: c - 1, "is -1 in"),
        (lambda c: c.where(c != 7), "is empty in"),
        (lambda c: c.assign(s02=0), "no reads for s02"),
        (lambda c: c.head(4), "Only 4 genes"),
        (lambda c: c.head(0), "no reads"),
        (lambda c: c.iloc[:, [0, 1] * 4].set_axis(c.columns[:8], axis=1), "copy of another"),
    ],
)
def test_what_is_not_a_table_of_counts_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        run(8, "~ group", counts=change(oracle.table("counts")))


def test_airway_has_as_many_discoveries_as_in_r(data):
    matrix, sheet = read_experiment(data / "expression/airway_counts.csv.gz", data / "expression/airway_samples.csv")
    table = with_deseq2(matrix, build_design(sheet, "~cell+dex", ("dex", "trt", "untrt"))).table
    assert (table["padj"] < 0.1).sum() == 4819
