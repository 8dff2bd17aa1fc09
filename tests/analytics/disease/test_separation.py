import networkx as nx
import numpy as np
import pandas as pd
import pytest

from interloom.analytics.disease.separation import separation
from interloom.loaders.genesets import read_gene_sets
from interloom.model.errors import InputError
from interloom.model.network import Network
from tests.oracles import setdistances as oracle


@pytest.fixture(scope="module")
def fragmented():
    network = Network.from_pairs(nx.gnm_random_graph(80, 65, seed=2).edges, genes=range(80))
    rng = np.random.default_rng(0)
    return network, [rng.choice(80, size, replace=False) for size in (2, 2, 3, 5, 9, 14, 30)]


def test_equals_the_definition_where_genes_are_unreachable(fragmented):
    network, sets = fragmented
    table, graph = separation(network, sets, draws=0), oracle.as_graph(network)
    assert len(table) == 21
    pairs = [(sets[a].tolist(), sets[b].tolist()) for a, b in zip(table["a"], table["b"], strict=True)]
    np.testing.assert_allclose(table["separation"], [oracle.separation(graph, a, b) for a, b in pairs], atol=1e-12)
    assert table["shared"].tolist() == [len(set(a) & set(b)) for a, b in pairs]
    assert table["distance_z"].isna().all()


def test_a_pair_does_not_depend_on_order_or_company(fragmented):
    network, sets = fragmented
    columns = ["separation", "distance_z", "shared"]
    expected = separation(network, sets, draws=20).set_index(["a", "b"]).loc[(4, 6), columns]
    focused = separation(network, sets, np.array([6, 2]), draws=20).set_index(["a", "b"])
    assert len(focused) == 11
    assert focused.loc[(6, 4), columns].tolist() == pytest.approx(expected.tolist())
    alone = separation(network, [sets[6][::-1], sets[4]], draws=20)
    assert alone.loc[0, columns].tolist() == pytest.approx(expected.tolist())


def test_z_finds_halves_of_one_module_and_is_standard_for_random_sets(study, seed_sets):
    rng = np.random.default_rng(0)
    random = [rng.choice(600, 20, replace=False) for _ in range(30)]
    table = separation(study.network, [seed_sets[0][::2], seed_sets[0][1::2], *random])
    assert table["distance_z"][0] < -3
    by_chance = table["distance_z"][table["a"] > 1]
    assert abs(by_chance.mean()) < 0.4 and 0.8 < by_chance.std() < 1.2


def test_nothing_to_pair_and_too_much(fragmented):
    network, sets = fragmented
    assert separation(network, []).empty and separation(network, sets[:1]).empty
    with pytest.raises(InputError, match="2,203,950 pairs"):
        separation(network, sets * 300)


def test_reproduces_menche_s4(data, menche):
    diseases = read_gene_sets(data / "diseases/menche2015_DataS2_disease_genes.tsv").genes_of
    table = separation(menche, [(at := menche.positions(genes))[at >= 0] for genes in diseases.values()], draws=0)
    names = np.array(list(diseases))
    ours = dict(
        zip(map(frozenset, zip(names[table["a"]], names[table["b"]], strict=True)), table["separation"], strict=True)
    )
    published = pd.read_csv(
        data / "diseases/menche2015_DataS4_disease_pairs.tsv.gz", sep="\t", comment="#", header=None
    )
    assert len(ours) == len(published) == 44_551
    np.testing.assert_allclose(
        [ours[frozenset(pair)] for pair in published[[0, 1]].to_numpy()], published[2], atol=1e-9
    )
