from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import inv, sqrtm
from scipy.spatial.distance import mahalanobis

from interloom.analytics.timecourse.outliers import estimate
from interloom.analytics.timecourse.screen import screen
from interloom.loaders.timecourses.plates import read_trajectories
from interloom.model.errors import InputError
from tests.oracles.timecourse import plates

TESTS = ["p_mean", "p_mahalanobis"]


def called(wells):
    return (wells[TESTS] < 0.05).groupby(wells["well"].str.split("_").str[0]).mean()


def test_whitening_uses_the_symmetric_root():
    values = plates(0, count=1, wild=100).values
    wild, other = values[:100], values[100:]
    whitened = estimate(wild, np.zeros(100, int), 1, 0).whitened(other, np.zeros(60, int)) * np.sqrt(1.01)
    covariance = np.cov(wild.T)
    np.testing.assert_allclose(whitened, (other - wild.mean(axis=0)) @ inv(sqrtm(covariance)), atol=1e-8)
    assert np.linalg.norm(whitened[0]) == pytest.approx(mahalanobis(other[0], wild.mean(axis=0), inv(covariance)))


def test_finds_shifts_and_shapes_across_plates_and_little_else():
    rates = called(pd.concat([screen(plates(rng_seed)).wells for rng_seed in range(4)], ignore_index=True))
    assert rates.loc[["null", "wt"]].stack().between(0.025, 0.075).all()
    assert rates.loc["shift", "p_mean"] > 0.95
    assert rates.loc["shape", "p_mahalanobis"] > 0.9
    assert rates.loc["shape", "p_mean"] < 0.15


def test_false_positives_on_the_chlamydomonas_plate(data):
    found = screen(read_trajectories(data / "expression/chlamy_plate_YII.tsv"))
    assert (found.stats["wild_types"], found.stats["left_out_by"], found.dropped) == (97, "strain", {"empty wells": 14})
    assert 0.02 <= found.stats["false_positives_mean"] <= 0.08
    assert 0.02 <= found.stats["false_positives_mahalanobis"] <= 0.08
    assert found.strains["strain"].head(5).str.startswith("pgr").all()


def test_plate_offsets_units_and_order_change_nothing():
    one = plates(0, count=2)
    offsets = 5 * one.wells["plate"].astype(int).to_numpy()[:, None]
    other = replace(one, values=(100 * (one.values + offsets))[::-1], wells=one.wells[::-1].reset_index(drop=True))
    first, second = (screen(each).wells.sort_values("well")[TESTS] for each in (one, other))
    np.testing.assert_allclose(first, second, rtol=1e-6)


def test_gaps_are_filled_and_what_cannot_be_tested_is_counted():
    one = plates(0)
    one.values[np.random.default_rng(0).random(one.values.shape) < 0.03] = np.nan
    one.values[50], one.values[51, :12] = np.nan, np.nan
    one.wells.loc[52, "plate"] = "lonely"
    found = screen(one)
    assert list(found.dropped.values()) == [1, 1, 1]
    assert found.wells[TESTS].notna().all(axis=None)
    assert called(found.wells).loc["null"].max() < 0.1


def test_too_few_or_identical_wild_types_are_refused():
    with pytest.raises(InputError, match="0 usable wild-type wells"):
        screen(plates(0, wild=0))
    with pytest.raises(InputError, match="vary too little"):
        screen(replace(plates(0), values=np.ones((360, 24))))
    with pytest.raises(InputError, match="Raise --shrinkage"):
        screen(plates(0, count=1, wild=15), 0)
