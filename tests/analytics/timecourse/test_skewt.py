import json

import numpy as np
import pytest
from scipy.integrate import quad

from interloom.analytics.timecourse.skewt import SkewT, fit_skew_t
from interloom.model.errors import InputError
from tests.oracles.timecourse import ANSWERS, azzalini_samples, fernandez_steel_sample


@pytest.mark.parametrize("case", range(6))
def test_azzalini_reaches_the_likelihood_of_sn(case):
    values, answer = azzalini_samples(1000)[:, case], json.loads(ANSWERS.read_text())["skewt"][case]
    theirs = SkewT("azzalini", *answer[:4])
    assert theirs.log_density(values).sum() == pytest.approx(answer[4], abs=1e-4)
    np.testing.assert_allclose(theirs.tails(values[:5])[0], answer[5:], atol=1e-5)
    assert fit_skew_t(values, "azzalini").log_density(values).sum() > answer[4] - 1e-4


@pytest.mark.parametrize("true", [(7, 1.5, 1.6, 5), (-200, 30, 0.5, 3), (0, 0.01, 1, 8)])
def test_fernandez_steel_recovers_planted_parameters(true):
    fit = fit_skew_t(fernandez_steel_sample(np.random.default_rng(0), 20_000, *true), "fernandez-steel")
    assert fit.xi == pytest.approx(true[0], abs=0.06 * true[1])
    assert (fit.omega, fit.skew) == pytest.approx(true[1:3], rel=0.04)
    assert fit.nu == pytest.approx(true[3], rel=0.15)


@pytest.mark.parametrize(("family", "skew"), [("azzalini", 4), ("azzalini", -0.3), ("fernandez-steel", 1.7)])
def test_tails_are_the_integrals_of_the_density_even_far_out(family, skew):
    fit, points = SkewT(family, 1, 2, skew, 6.5), np.array([-40, -3, 0.999, 1, 2, 60.0])

    def mass(low, high):
        return quad(lambda x: np.exp(fit.log_density(np.array([x])))[0], low, high, epsabs=0, epsrel=1e-9)[0]

    lower, upper = fit.tails(points)
    np.testing.assert_allclose(lower[:4], [mass(-np.inf, x) for x in points[:4]], rtol=1e-6)
    np.testing.assert_allclose(upper[3:], [mass(x, np.inf) for x in points[3:]], rtol=1e-6)


def test_shuffled_and_too_little_input():
    values = azzalini_samples(200)[:, 0]
    assert fit_skew_t(values, "azzalini") == fit_skew_t(values[::-1], "azzalini")
    for few in (values[:0], np.ones(100)):
        with pytest.raises(InputError, match="at least 30 genes"):
            fit_skew_t(few, "azzalini")
