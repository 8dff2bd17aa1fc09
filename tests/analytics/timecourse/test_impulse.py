import json

import numpy as np
import pandas as pd
from scipy.optimize import curve_fit

from interloom.analytics.timecourse.impulse import PARAMETERS, _in_order, fit_impulses, impulse
from tests.oracles.timecourse import ANSWERS, TIMES, impulse_curve, impulse_curves

DENSE = np.linspace(0, 120, 41)


def test_fits_as_well_as_minpack_from_the_same_starts():
    rss = fit_impulses(impulse_curves(200)[0], TIMES)["rmse"] ** 2 * len(TIMES)
    assert (rss <= np.array(json.loads(ANSWERS.read_text())["impulse"]) * (1 + 1e-6)).mean() >= 0.99


def test_recovers_planted_parameters_with_scipys_standard_errors():
    values, true = impulse_curves(30, 0.02, DENSE)
    fits = fit_impulses(values, DENSE)
    assert fits["identifiable"].all()
    np.testing.assert_allclose(fits[PARAMETERS], true, rtol=0.2)
    np.testing.assert_allclose(fits["half_time"], true[:, 3], atol=1)
    found, covariance = curve_fit(lambda x, *p: impulse_curve(p, x), DENSE, values[0], true[0])
    np.testing.assert_allclose(fits.loc[0, PARAMETERS].astype(float), found, rtol=1e-4)
    np.testing.assert_allclose([fits["t1_se"][0], fits["t2_se"][0]], np.sqrt(np.diag(covariance))[3:5], rtol=1e-2)


def test_reordering_the_sigmoids_keeps_the_curve():
    odd = np.random.default_rng(0).normal(0, 2, (200, 7))
    tidy, time = _in_order(odd), np.linspace(-3, 3, 20)
    np.testing.assert_allclose(impulse(tidy, time), impulse_curve(odd.T[..., None], time), rtol=1e-7, atol=1e-9)
    assert (tidy[:, 5:] >= 0).all()
    assert (tidy[:, 3] <= tidy[:, 4]).all()


def test_says_why_parameters_are_not_identifiable():
    noise = np.random.default_rng(0).normal(0, 0.05, len(DENSE))
    few = np.where(np.arange(len(DENSE)) % 8 == 0, impulse_curves(1, 0.02, DENSE)[0][0], np.nan)
    step, sharp = 5 + 3 / (1 + np.exp((40 - DENSE) / 5)), 5.0 + 3 * ((DENSE > 20) & (DENSE < 70))
    fits = fit_impulses(np.array([few, 5 + noise, 0 * noise, np.nan * noise, step + noise, sharp + noise]), DENSE)
    assert not fits["identifiable"].any()
    assert fits["problem"][:4].tolist() == ["too few times", "no clear change", "no clear change", "too few times"]
    assert abs(fits["half_time"][4] - 40) < 1
    assert fits["half_time"][2:4].isna().all()


def test_noise_is_seldom_called_a_change():
    fits = fit_impulses(np.random.default_rng(0).normal(8, 1, (300, 24)), np.tile(TIMES, 2))
    assert (fits["pvalue"] < 0.05).mean() < 0.1
    assert fits["identifiable"].mean() < 0.01


def test_shuffled_and_empty_input():
    time = np.tile(TIMES, 3)
    values, order = impulse_curves(10, time=time)[0], np.random.default_rng(0).permutation(len(time))
    pd.testing.assert_frame_equal(fit_impulses(values, time), fit_impulses(values[:, order], time[order]))
    assert fit_impulses(values[:0], time).empty
