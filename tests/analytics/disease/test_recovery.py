import numpy as np
import pytest

from interloom.analytics.disease.ranking import rank
from interloom.analytics.disease.recovery import Fold, held_out_ranks, recovery, split
from interloom.model.errors import InputError
from interloom.model.network import Network


def test_each_repeat_holds_every_gene_out_once(study):
    genes = np.arange(10, 33)
    folds = split(study.network, genes, repeats=2, weight=genes)
    assert sorted(np.concatenate([fold.held_out for fold in folds])) == sorted([*genes, *genes])
    for fold in folds:
        assert len(fold.held_out) in (4, 5) and sorted([*fold.seeds, *fold.held_out]) == list(genes)
        np.testing.assert_allclose(fold.weight, fold.seeds / genes.mean())
    assert list(split(study.network, genes[::-1])[0].held_out) == list(folds[0].held_out) != list(folds[5].held_out)


def test_a_locus_is_held_out_whole(study):
    folds = split(study.network, np.arange(30), loci=np.arange(600) // 10)
    assert sorted(list(fold.held_out) for fold in folds) == np.arange(30).reshape(3, 10).tolist()


def test_one_gene_cannot_be_split(study):
    with pytest.raises(InputError, match="1 gene"):
        split(study.network, np.array([3]))


def test_an_unreached_gene_is_never_recovered():
    network = Network.from_pairs(["ab", "bc", "de"])
    [ranks] = held_out_ranks(network, [Fold(np.array([0]), np.ones(1), np.array([2, 3]))], "rwr", None)
    assert list(ranks) == [2, np.inf]


def test_equals_a_plain_loop(study, seed_sets):
    def share(fold):
        return np.isin(fold.held_out, rank(study.network, [fold.seeds], "rwr", 20)[0].genes).mean()

    expected = [np.mean([share(fold) for fold in split(study.network, genes, repeats=5)]) for genes in seed_sets]
    np.testing.assert_allclose(recovery(study.network, seed_sets, "rwr", k=20), expected)


def test_diamond_recovers_its_known_share_on_menche(menche, diseases):
    assert recovery(menche, list(diseases.values()), "diamond", repeats=2).mean() == pytest.approx(0.125, abs=0.01)
