"""What every registered ranker must do."""

import subprocess
import sys

import numpy as np
import pytest

from interloom.analytics.disease import RANKERS
from interloom.analytics.disease.ranking import rank
from interloom.model.errors import InputError, NotFoundError
from interloom.model.network import Network

every_ranker = pytest.mark.parametrize("method", RANKERS)


@pytest.mark.parametrize("method", [method for method in RANKERS if method != "steiner"])
def test_recovers_planted_genes(study, seed_sets, method):
    rankings = rank(study.network, seed_sets, method, 30)
    hidden = study.hidden.genes_of.values()
    recall = np.mean([np.isin(h, study.network.genes[r.genes]).mean() for h, r in zip(hidden, rankings, strict=True)])
    assert recall < 0.15 if method == "degree" else recall > 0.3


@every_ranker
def test_same_result_alone_and_after_shuffling(study, seed_sets, method):
    network, rng = study.network, np.random.default_rng(0)
    shuffled = Network.from_pairs(rng.permutation(network.genes[np.column_stack([network.target, network.source])]))
    together = rank(network, seed_sets, method, 40)[1]
    [alone] = rank(shuffled, [rng.permutation(np.tile(seed_sets[1], 2))], method, 40)
    assert list(alone.genes) == list(together.genes)
    assert list(alone.score) == list(together.score)


@every_ranker
def test_no_size_ranks_every_other_gene_once(study, seed_sets, method):
    [top], [whole] = (rank(study.network, seed_sets[:1], method, size) for size in (10, None))
    assert sorted([*whole.genes, *seed_sets[0]]) == list(range(study.network.n_genes))
    assert list(whole.genes[: len(top.genes)]) == list(top.genes)


@pytest.mark.parametrize("method", ["diamond", "rwr"])
def test_ties_break_by_id_and_unreached_genes_are_left_out(method):
    network = Network.from_pairs([("seed", 9), ("seed", 10), ("x", "y")])
    [found] = rank(network, [network.positions(["seed"])], method, 4)
    assert list(network.genes[found.genes]) == ["10", "9"]
    assert "ran out after 2 genes of 4" in found.notes[0]


@every_ranker
def test_nothing_to_rank(study, method):
    assert rank(study.network, [], method, 5) == []
    [found] = rank(Network.from_pairs([], genes="ab"), [np.arange(2)], method, 5)
    assert len(found.genes) == 0 and found.notes


def test_bad_input_is_named(study):
    network, one = study.network, [np.array([0])]
    with pytest.raises(NotFoundError, match='Did you mean "diamond"'):
        rank(network, one, "diamnd", 5)
    with pytest.raises(InputError, match="size is 0"):
        rank(network, one, "rwr", 0)
    with pytest.raises(InputError, match="no seeds"):
        rank(network, [np.array([])], "rwr", 5)
    with pytest.raises(InputError, match="not in the network"):
        rank(network, [np.array([-1])], "rwr", 5)
    with pytest.raises(InputError, match="SIM001 has weight -2"):
        rank(network, one, "rwr", 5, weights=[np.array([-2])])


def test_the_registry_imports_nothing_heavy():
    code = "import sys, interloom.analytics.disease; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
