from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from interloom.analytics.disease.fusion.features import features
from interloom.analytics.disease.fusion.links import link_scores
from interloom.analytics.disease.fusion.model import Model, _model
from interloom.analytics.disease.ranking import Options, as_seeds, rank, seed_block
from interloom.analytics.disease.recovery import recovery
from interloom.model.genesets import GeneSets
from interloom.model.network import Network
from scripts import fit_fusion
from scripts.public_data import PublicData


def best(network, seeds, size=1, options=None, weights=None):
    [found] = rank(network, [network.positions(seeds)], "fusion", size, options, weights and [np.array(weights)])
    return list(network.genes[found.genes])


@pytest.fixture(scope="module")
def sets(study):
    rng, genes = np.random.default_rng(0), study.network.genes
    return tuple(GeneSets.from_dict({f"{c}{n}": rng.choice(genes, 25) for n in range(30)}) for c in "ab")


def test_walks_and_cosines_equal_dense_algebra(study, seed_sets):
    network = replace(study.network, weight=np.random.default_rng(0).uniform(0.1, 1, study.network.n_edges))
    y = seed_block(network, [as_seeds(network, seed_sets[0])], np.float32)
    found, a = link_scores(network, y), network.matrix().toarray()
    s = a / np.sqrt(np.outer(a.sum(axis=0), a.sum(axis=0)))
    profiles = (a + np.diag(a.sum(axis=0) / network.degree)) * network.degree**-0.25
    profiles /= np.linalg.norm(profiles, axis=1, keepdims=True)
    squares = (profiles @ profiles.T - np.eye(len(a))) ** 2
    np.testing.assert_allclose(found["two steps"], (s @ s - np.diag(np.diag(s @ s))) @ y, atol=1e-4)
    np.testing.assert_allclose(found["alike"], squares / (squares.sum(axis=0) + 0.02) @ y, atol=1e-5)
    far = sum(0.9**k * np.linalg.matrix_power(s, 3 + k) for k in range(1, 7))
    np.testing.assert_allclose(found["far"], far @ y, rtol=1e-4)


def test_the_score_is_the_stored_function_of_the_features(study, seed_sets, sets):
    [own] = features(study.network, [as_seeds(study.network, seed_sets[0])], sets)
    model = _model(tuple(own.names), tuple(own.context))
    units = np.maximum(model.hidden @ own.values + (model.shift @ [1, *own.context.values()])[:, None], 0)
    [found] = rank(study.network, seed_sets[:1], "fusion", 600, Options(collections=sets))
    assert np.ptp(found.score - (model.linear @ own.values + model.output @ units)[found.genes]) < 1e-4
    assert np.exp(found.score).mean() == pytest.approx(1)
    supporting = slice(own.names.index("degree"))
    assert (model.linear[supporting] >= 0).all() and (model.output[:, None] * model.hidden[:, supporting] >= 0).all()


def test_with_sets_a_list_ranks_alike_alone_and_in_any_order(study, seed_sets, sets):
    together = rank(study.network, seed_sets * 3, "fusion", 50, Options(collections=sets))[1]
    [alone] = rank(study.network, seed_sets[1:2], "fusion", 50, Options(collections=sets[::-1]))
    assert alone.score.tolist() == together.score.tolist()


def test_weights_of_edges_and_seeds_decide_between_twins():
    pairs = ["ax", "by", "xm", "ym", "mn", "no", "op"]
    for heavy, weights in ("x", [1, 0.2]), ("y", [0.2, 1]):
        assert best(Network.from_pairs(pairs), "ab", weights=weights) == [heavy]
        assert best(Network.from_pairs(pairs, weights + [0.5] * 5), "ab") == [heavy]


def test_the_unit_of_edge_weights_does_not_matter(study, seed_sets):
    weight = np.random.default_rng(0).uniform(0.1, 1, study.network.n_edges)
    a, b = (rank(replace(study.network, weight=weight * k), seed_sets, "fusion", 30)[0] for k in (1e-9, 1e12))
    np.testing.assert_allclose(a.score, b.score, atol=1e-4)


@pytest.mark.parametrize("size", [5, 12, 40])
def test_completes_a_clique_before_leaving_it(size):
    network = Network.from_pairs(nx.ring_of_cliques(4, size).edges)
    assert set(best(network, map(str, range(3)), size - 3)) == set(map(str, range(3, size)))


def test_a_shared_set_lifts_genes_even_without_edges(study, seed_sets, sets):
    genes = study.network.genes
    network = Network.from_pairs(genes[np.column_stack([study.network.source, study.network.target])], genes=["lone"])
    own = GeneSets.from_dict({"own": ["lone", *genes[seed_sets[0]]]})
    assert "lone" not in best(network, genes[seed_sets[0]], 601)
    assert "lone" in best(network, genes[seed_sets[0]], 20, Options(collections=(own, *sets)))


def test_a_contrast_counts_as_far_as_the_seeds_respond(study, seed_sets):
    network, seeds = study.network, seed_sets[0]
    noise = pd.Series(np.random.default_rng(0).normal(size=network.n_genes), network.genes)
    quiet, loud = (noise.mask(np.isin(np.arange(network.n_genes), seeds), value) for value in (0, -9))
    plain, ignored, used = (best(network, network.genes[seeds], 60, Options(expression=e)) for e in (None, quiet, loud))
    assert ignored == plain
    assert noise[used].abs().mean() > noise[plain].abs().mean() + 0.2


def test_the_fit_follows_the_slope_of_the_likelihood():
    rng = np.random.default_rng(0)
    x, context, stands_for = rng.normal(size=(4, 9, 3)), rng.normal(size=(4, 2)), rng.integers(1, 5, (4, 9))
    wanted, model = np.eye(4, 9), Model(*(rng.normal(size=shape) for shape in (3, (5, 3), (5, 2), 5)))

    def loss(m):
        score = x @ m.linear + np.maximum(x @ m.hidden.T + (context @ m.shift.T)[:, None], 0) @ m.output
        return np.mean(np.log((stands_for * np.exp(score)).sum(axis=1)) - (wanted * score).sum(axis=1))

    for name, slope in fit_fusion.gradient(model, x, context, wanted, stands_for)._asdict().items():
        step = 1e-7 * rng.normal(size=slope.shape)
        moved = model._replace(**{name: getattr(model, name) + step})
        assert loss(moved) - loss(model) == pytest.approx((slope * step).sum(), rel=1e-3)


def test_no_reported_gene_is_fitted_on(data, menche, diseases):
    fitted_on = set().union(*fit_fusion.training_diseases(PublicData(data)))
    assert len(fitted_on) > 1000
    assert not fitted_on & set(menche.genes[np.concatenate(list(diseases.values()))])


def test_recovers_the_70_diseases(menche, diseases):
    assert recovery(menche, list(diseases.values()), "fusion", repeats=1).mean() > 0.23
