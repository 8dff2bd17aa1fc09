import numpy as np
import pytest

from interloom.analytics.diffusion.walk import restart_walk
from interloom.analytics.disease.explain import COLUMNS, explain
from interloom.analytics.disease.ranking import Options
from interloom.model.genesets import GeneSets
from interloom.model.network import Network


def test_seed_shares_split_the_walk(study, seed_sets):
    network, seeds = study.network, seed_sets[0]
    gene = np.setdiff1d(np.arange(100), seeds)[0]
    weight = np.arange(1, len(seeds) + 1)
    pulls = restart_walk(network, np.eye(network.n_genes)[:, seeds] * weight)[gene]
    table = explain(network, seeds, [gene], weight=weight)
    assert list(table["source"]) == list(network.genes[seeds[np.argsort(-pulls)[:3]]])
    assert list(table["share"]) == pytest.approx(np.sort(pulls)[::-1][:3] / pulls.sum())


def test_names_the_pathways_shared_with_seeds():
    network = Network.from_pairs(["ag", "bx", "xg", "cd"])
    pathways = GeneSets.from_dict({"broad": "acdgx", "narrow": "abg", "seedless": "gx", "absent": "yz"})
    table = explain(network, network.positions("abc"), network.positions("g"), Options(collections=(pathways,)))
    assert list(table["source"]) == ["a", "b", "narrow", "broad"]
    assert list(table["linked"][:2]) == [True, False]
    assert list(table["seeds"][2:]) == [["a", "b"], ["a", "c"]]


def test_nothing_to_explain(study, seed_sets):
    table = explain(study.network, seed_sets[0], [])
    assert table.empty and list(table) == COLUMNS
