import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from interloom.analytics.disease import CLASSIFIER_MODELS
from interloom.analytics.disease.classifier.features import AMINO_ACIDS, describe
from interloom.analytics.disease.ranking import Options, rank
from interloom.analytics.disease.recovery import recovery
from interloom.model.genesets import GeneSets


@pytest.fixture(scope="module")
def scattered(study):
    """Genes that the network cannot tell from the rest."""
    return np.random.default_rng(1).choice(study.network.n_genes, 60, replace=False)


@pytest.mark.parametrize("model", CLASSIFIER_MODELS[1:])
def test_every_model_finds_planted_genes(study, seed_sets, model):
    [found] = rank(study.network, seed_sets[:1], "classifier", 30, Options(model=model))
    assert np.isin(next(iter(study.hidden.genes_of.values())), study.network.genes[found.genes]).mean() > 0.5


def test_random_seeds_are_recovered_at_chance(study, scattered):
    assert recovery(study.network, [scattered], "classifier", k=55, repeats=2)[0] < 0.25


def test_learns_from_sequences_and_names_the_feature(study, scattered):
    rng, genes = np.random.default_rng(0), study.network.genes
    sequences = {
        gene: "".join(rng.choice(list(AMINO_ACIDS), 200)) + "C" * 20 * (at in scattered) + "A" * rng.integers(99)
        for at, gene in enumerate(genes)
    }
    del sequences[genes[0]]
    [found] = rank(study.network, [scattered[:40]], "classifier", 30, Options(sequences=sequences, importances=True))
    assert np.isin(scattered[40:], found.genes).mean() > 0.8
    assert found.importances.iloc[0].tolist()[:2] == ["share of C", "sequence"]


def test_learns_from_sets(study, scattered):
    genes, rng = study.network.genes, np.random.default_rng(0)
    sets = GeneSets.from_dict({"own": genes[scattered]} | {str(n): rng.choice(genes, 30) for n in range(20)})
    [found] = rank(study.network, [scattered[:40]], "classifier", 30, Options(collections=(sets,), importances=True))
    assert np.isin(scattered[40:], found.genes).mean() > 0.8
    assert found.importances["group"][0] == "functional"


def test_sequences_are_described_from_their_standard_letters():
    found = describe("ffX*ka")
    assert (found["aromaticity"], found["share of K"], describe("X*")) == (0.5, 0.25, {})


def test_too_few_seeds_are_named(study):
    [found] = rank(study.network, [np.arange(2)], "classifier", 5)
    assert not len(found.genes) and "at least 3 seeds" in found.notes[0]


@pytest.mark.parametrize("model", CLASSIFIER_MODELS)
def test_having_a_sequence_is_no_evidence(study, scattered, model):
    rng, genes = np.random.default_rng(0), study.network.genes
    have = np.union1d(scattered, rng.choice(len(genes), 110, replace=False))
    sequences = {gene: "".join(rng.choice(list(AMINO_ACIDS), rng.integers(50, 500))) for gene in genes[have]}
    [found] = rank(study.network, [scattered[:50]], "classifier", None, Options(sequences=sequences, model=model))
    assert roc_auc_score(np.isin(found.genes, have), found.score) < 0.62


def test_sequences_of_the_seeds_alone_are_left_out(study, seed_sets):
    sequences = dict.fromkeys(study.network.genes[seed_sets[0]], "MCCCK")
    [plain] = rank(study.network, seed_sets[:1], "classifier", 30)
    [given] = rank(study.network, seed_sets[:1], "classifier", 30, Options(sequences=sequences))
    assert given.genes.tolist() == plain.genes.tolist()
    assert "Sequences were not used" in given.notes[0]
