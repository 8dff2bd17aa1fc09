import numpy as np
import pandas as pd
import pytest

from interloom.analytics.communities.coexpression import functional_modules, pair_correlation, profiles
from interloom.model.errors import InputError
from interloom.model.matrix import Matrix


def test_pairs_are_correlated_over_shared_samples_as_in_pandas():
    rng = np.random.default_rng(0)
    values = np.where(rng.random((30, 9)) < 0.25, np.nan, 1e6 + rng.normal(size=(30, 9)))
    one, other = np.triu_indices(30, 1)
    expected = pd.DataFrame(values.T).corr(min_periods=4).to_numpy()[one, other]
    assert pair_correlation(values, one, other) == pytest.approx(expected, nan_ok=True, abs=1e-8)
    assert len(pair_correlation(values, one[:0], other[:0])) == 0


def test_a_planted_module_is_found_and_random_ones_are_calibrated():
    rng = np.random.default_rng(1)
    values = rng.normal(size=(3000, 20)) + rng.random((3000, 1)) * rng.normal(size=20)
    values[:15] += 2 * rng.normal(size=20)
    modules = [np.arange(15), np.arange(2), *(rng.choice(3000, rng.integers(3, 40), False) for _ in range(1000))]
    table = functional_modules(values, modules, 2000, 0)
    assert table["correlation"][0] == pytest.approx(np.corrcoef(values[:15])[np.triu_indices(15, 1)].mean())
    assert table["expected"][0] == pytest.approx(np.corrcoef(values)[np.triu_indices(3000, 1)].mean(), abs=0.005)
    assert table["pvalue"][0] == 1 / 2001
    assert np.isnan(table["pvalue"][1])
    assert (table["pvalue"][2:] < 0.05).mean() == pytest.approx(0.05, abs=0.02)
    assert functional_modules(values, [], 100, 0).empty


def test_sequencing_depth_is_not_taken_for_coexpression():
    rng = np.random.default_rng(2)
    counts = rng.poisson(rng.uniform(50, 500, (200, 1)) * rng.uniform(0.3, 3, 30))
    counts[:5] = 0
    frame, notes = profiles(Matrix.from_frame(pd.DataFrame(counts)))
    assert abs(np.corrcoef(frame)[np.triu_indices(195, 1)].mean()) < 0.02
    assert "5 genes" in notes[1]


def test_too_few_samples_are_refused():
    with pytest.raises(InputError, match="3 samples"):
        profiles(Matrix.from_frame(pd.DataFrame(np.eye(3))))
