from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from interloom.analytics.expression.arrays import METHODS
from interloom.analytics.expression.arrays.dchip import expression_index
from interloom.analytics.expression.arrays.gcrma import gcrma
from interloom.analytics.expression.arrays.rma import rma
from interloom.analytics.expression.arrays.sets import summarise
from interloom.analytics.expression.normalise import quantile_normalise
from interloom.loaders.arrays import read_arrays
from interloom.model.arrays import Probes
from tests.oracles import expression as oracle


@pytest.fixture(scope="module")
def probes():
    pm = oracle.table("pm")
    sets, starts = np.unique(pm.index, return_index=True)
    bases = np.random.default_rng(0).integers(4, size=(len(pm), 25))
    return Probes(sets, np.append(starts, len(pm)), pm.columns, pm.to_numpy(), oracle.table("mm").to_numpy(), bases)


def test_rma_equals_r(probes):
    np.testing.assert_allclose(rma(probes, quantile_normalise), oracle.table("rma"), atol=1e-8)


def test_dchip_follows_r(probes):
    ours, theirs = summarise(probes.pm - probes.mm, probes.starts, expression_index), oracle.table("dchip").to_numpy()
    assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.99
    assert np.median(np.abs(ours / theirs - 1)) < 0.01


def test_dchip_recovers_a_product_despite_a_bad_probe_and_a_spike():
    rng = np.random.default_rng(0)
    theta, phi = rng.uniform(100, 900, 12), rng.uniform(0.5, 1.5, 16)
    values = np.outer(phi, theta) + rng.normal(0, 3, (16, 12))
    values[3] = rng.uniform(0, 900, 12)
    values[8, 5] += 700
    ratio = expression_index(values[None])[0] / theta
    assert np.ptp(ratio) < 0.03 and ratio.mean() == pytest.approx(np.sqrt(np.mean(np.delete(phi, 3) ** 2)), rel=0.03)


def test_gcrma_removes_a_planted_sequence_bias_that_rma_leaves():
    rng = np.random.default_rng(0)
    sets, size, arrays = 1200, 11, 4
    richness = rng.uniform(0.3, 0.7, sets)
    strong = rng.random((sets * size, 25)) < np.repeat(richness, size)[:, None]
    bases = np.where(strong, rng.integers(1, 3, strong.shape), 3 * rng.integers(2, size=strong.shape))
    affinity = (strong - 0.5) @ (0.22 * np.sin(np.linspace(0.3, 2.8, 25)))
    affinity += rng.normal(0, 0.17, sets * size)  # what a probe and its mismatch share beyond their bases
    truth = rng.uniform(2, 9, sets)

    def background():
        return 30 + np.exp(3.8 + affinity[:, None] + rng.normal(0, 0.11, (sets * size, arrays)))

    pm = background() + 2 ** (np.repeat(truth, size)[:, None] + rng.normal(0, 0.2, (sets * size, arrays)))
    probes = Probes(np.arange(sets), np.arange(sets + 1) * size, np.arange(arrays), pm, background(), bases)
    errors = {method: method(probes, quantile_normalise).mean(axis=1) - truth for method in (rma, gcrma)}
    bias = {method: np.polyfit(richness, error, 1)[0] * 0.4 for method, error in errors.items()}
    assert bias[rma] > 1 and abs(bias[gcrma]) < 0.2 * bias[rma]
    assert errors[gcrma].std() < errors[rma].std()


@pytest.mark.parametrize("name", METHODS)
def test_the_order_of_arrays_does_not_matter_and_one_is_enough(probes, name):
    def on(columns):
        some = replace(probes, samples=probes.samples[columns], pm=probes.pm[:, columns], mm=probes.mm[:, columns])
        return METHODS[name].load()(some, quantile_normalise)

    order = np.random.default_rng(0).permutation(8)
    np.testing.assert_allclose(on(order), on(np.arange(8))[:, order], atol=1e-6)
    assert np.isfinite(on([0])).all()


def test_rma_of_test3_agrees_with_xps(data):
    folder = data / "expression/affymetrix"
    probes = read_arrays(sorted(folder.glob("Test[AB]?.CEL")), folder / "Test3.ascii.CDF.gz")
    theirs = np.log2(pd.read_csv(folder / "Test3_xps_rma.tsv", sep="\t", index_col=0).loc[probes.sets])
    assert np.corrcoef(rma(probes, quantile_normalise).ravel(), theirs.to_numpy().ravel())[0, 1] > 0.99
