import numpy as np
import pandas as pd
import pytest
from scipy import stats

from interloom.analytics.expression.design import build_design
from interloom.analytics.expression.differential import with_limma, with_voom
from interloom.analytics.expression.libraries import tmm_factors
from interloom.analytics.expression.limma import LimmaOptions
from interloom.model.errors import InputError
from interloom.model.matrix import Matrix, Sheet
from tests.oracles import expression as oracle

PAIRS = oracle.samples()["pair"].to_numpy(dtype=object)


def run(method, frame, linear=None, contrast=("group", "drug", "ctrl"), formula="~ strain + group", **options):
    matrix = Matrix.from_frame(frame)
    design = build_design(Sheet.from_frame(oracle.samples()), formula, contrast)
    return method(matrix, design, LimmaOptions(**(linear or {})), **options).table.set_index(matrix.genes)


@pytest.mark.parametrize(
    ("name", "values", "linear", "options"),
    [
        ("limma_plain", "logs", {}, {}),
        ("limma_gaps", "gaps", {}, {}),
        ("limma_quantile", "gaps", {}, {"normalise": "quantile"}),
        ("limma_weights", "logs", {"weights": oracle.table("lengths").to_numpy() / 1000}, {}),
        ("limma_quality", "logs", {"quality_weights": True}, {}),
        ("limma_trend", "logs", {"trend": True}, {}),
        ("limma_robust", "logs", {"robust": True}, {}),
        ("limma_huber", "logs", {"robust_fit": True}, {}),
        ("limma_block", "logs", {"block": PAIRS}, {}),
        ("voom_plain", "counts", {}, {"normalise": "none", "min_count": 0}),
        ("voom_tmm", "counts", {}, {}),
        ("voom_quality", "counts", {"quality_weights": True}, {}),
        ("voom_block", "counts", {"block": PAIRS}, {}),
    ],
)
def test_equals_r(name, values, linear, options):
    frame, theirs = oracle.table(values).iloc[int(values == "gaps") :], oracle.table(name)
    ours = run(with_voom if values == "counts" else with_limma, frame, linear, **options).dropna(subset="stat")
    np.testing.assert_allclose(ours[theirs.columns], theirs, atol=1e-8, rtol=0)


def test_tmm_equals_r():
    np.testing.assert_allclose(tmm_factors(oracle.table("counts").to_numpy()), oracle.table("factors")["tmm"], 1e-10)


@pytest.mark.parametrize("linear", [{}, {"block": PAIRS}, {"trend": True, "robust": True}, {"robust_fit": True}])
def test_a_gene_with_no_value_in_one_group_is_not_tested(linear):
    table = run(with_limma, oracle.table("gaps").head(60), linear)
    assert list(table.index[table["pvalue"].isna()]) == ["g001"] and np.isnan(table["log2fc"].iloc[0])


@pytest.mark.parametrize(("method", "values"), [(with_limma, "gaps"), (with_voom, "counts")])
def test_swapping_the_contrast_flips_every_sign(method, values):
    one, other = (run(method, oracle.table(values), None, ("site", *pair), "~ age + site") for pair in ("zy", "yz"))
    np.testing.assert_allclose(
        one[["log2fc", "stat", "padj"]] * [-1, -1, 1], other[["log2fc", "stat", "padj"]], 0, 1e-9
    )


def test_null_pvalues_are_uniform():
    rng = np.random.default_rng(0)
    logs = rng.normal(8, np.sqrt(1 / rng.chisquare(4, (4000, 1))), (4000, 16))
    counts = rng.negative_binomial(10, 10 / (10 + np.exp(rng.normal(5, 1, (4000, 1)))), (4000, 16))
    for method, values in ((with_limma, logs), (with_voom, counts)):
        assert stats.kstest(run(method, pd.DataFrame(values))["pvalue"].dropna(), "uniform").pvalue > 0.01


def test_linear_values_are_logged_and_counts_refused():
    logs = oracle.table("logs").clip(0)
    pd.testing.assert_frame_equal(run(with_limma, 2**logs - 1), run(with_limma, logs))
    with pytest.raises(InputError, match="holds counts"):
        run(with_limma, oracle.table("counts"))
    with pytest.raises(InputError, match="Only 0 genes"):
        run(with_limma, logs.head(0))
    with pytest.raises(InputError, match="--block needs"):
        run(with_limma, logs, {"block": PAIRS}, formula="~ pair + group")


def test_scaling_removes_a_sample_s_brightness():
    logs = oracle.table("logs")
    plain, brighter = (run(with_limma, each, normalise="scaling") for each in (logs, logs + np.arange(16)))
    np.testing.assert_allclose(plain["stat"], brighter["stat"], atol=1e-8)
