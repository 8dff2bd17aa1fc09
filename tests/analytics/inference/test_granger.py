import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import lars_path

from interloom.analytics.inference import lasso
from interloom.analytics.inference.contexts import split_contexts
from interloom.analytics.inference.granger import choose_solver, prophetic_granger
from interloom.loaders.timecourses.tables import read_time_courses
from interloom.model.errors import InputError
from interloom.model.timecourses import TimeCourses


@pytest.mark.parametrize("samples", [3, 4, 12])
def test_exact_weights_are_scikit_learns_just_before_the_own_probe_enters(samples):
    cube = np.random.default_rng(0).normal(size=(3, 8, samples))
    times, probes = np.divmod(np.arange(24), 8)
    x = cube.reshape(24, samples).T - cube.reshape(24, samples).mean(axis=1)
    for response, ours in enumerate(lasso.solve(cube, times, probes).reshape(24, 24)):
        others = np.arange(24) != response
        path = lars_path(x[:, others], x[:, response], method="lasso")[2]
        own = path[(probes == probes[response])[others]].any(axis=0)
        np.testing.assert_allclose(ours[others], path[:, own.argmax() - 1], atol=1e-6)


def test_descent_reproduces_the_winners_matrix(data):
    courses = read_time_courses(data / "dream8/MCF7_main.csv.gz")
    context = split_contexts(courses, ["stimulus"], ["inhibitor"])[0][0]
    theirs = pd.read_csv(data / "dream8/recomputed/granger_MCF7_EGF.tsv", sep="\t", index_col=0)
    np.testing.assert_allclose(prophetic_granger(context.cube, "descent"), theirs, atol=1e-8)


@pytest.mark.parametrize("solver", ["exact", "descent"])
def test_a_delayed_copy_is_the_target_with_its_sign(solver):
    cube = np.random.default_rng(0).normal(size=(6, 4, 12))
    cube -= cube.mean(axis=2, keepdims=True)
    cube[:, 0] *= 3
    cube[1:, 1], cube[:, 3] = -cube[:-1, 0], 2
    scores = prophetic_granger(cube, solver)
    assert scores[0, 1] == -np.abs(scores).max()
    assert not scores.diagonal().any()
    assert np.abs(scores[3]).max() < 1e-4


def test_exact_scores_follow_the_probes_in_any_order():
    rng = np.random.default_rng(0)
    cube, order = rng.normal(size=(5, 30, 5)), rng.permutation(30)
    shuffled = prophetic_granger(cube[:, order, ::-1])
    np.testing.assert_allclose(shuffled, prophetic_granger(cube)[np.ix_(order, order)], atol=1e-9)


def test_large_input_gets_the_exact_solver_or_a_refusal():
    assert [choose_solver([shape], None) for shape in ((6, 48, 4), (10, 500, 4))] == ["descent", "exact"]
    for shape, solver in (((10, 2000, 8), "descent"), ((6, 20_000, 4), None)):
        with pytest.raises(InputError, match="probes"):
            choose_solver([shape], solver)


def test_contexts_hold_medians_at_shared_times_and_count_the_rest():
    rows = [("a", drug, time) for drug in "xy" for time in (0, 1, 2, 4)] + [("a", "x", 1)] * 2
    rows += [("a", "x", 9), ("b", "x", 1)]
    samples = pd.DataFrame(rows, columns=["cell", "drug", "time"])
    values = np.tile(np.arange(12.0), (3, 1))
    values[1, 6], values[2, 4:8] = np.nan, np.nan
    courses = TimeCourses(np.array(list("pqr"), dtype=object), values, samples.pop("time").to_numpy(float), samples)
    (context,), unusable, dropped = split_contexts(courses, ["cell"], ["drug"])
    assert (context.name, context.probes.tolist(), unusable, list(dropped.values())) == (
        "a",
        ["p", "q"],
        ["b"],
        [2, 1, 1, 1],
    )
    np.testing.assert_allclose(context.cube[:, 1], [[8, 5], [2, 5 + 2 / 3], [3, 7]])
    assert split_contexts(courses.where(courses.time == 0), ["cell"], ["drug"])[0] == []
