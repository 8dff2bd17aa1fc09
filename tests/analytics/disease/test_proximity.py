from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from interloom.analytics.disease.proximity import largest_component, proximity
from interloom.analytics.nulls import degree_bins, generator, matched_sets
from interloom.loaders.genesets import read_gene_sets
from interloom.model.errors import InputError
from interloom.model.network import Network
from tests.oracles.setdistances import as_graph, nearest


@pytest.fixture(scope="module")
def drugs():
    rng = np.random.default_rng(0)
    return [rng.choice(600, rng.integers(1, 9), replace=False) for _ in range(400)]


def test_distance_and_nearest_targets_equal_the_definition(study, seed_sets, drugs):
    graph = as_graph(study.network)
    for row in proximity(study.network, drugs[:15], seed_sets, draws=0).itertuples():
        steps = np.array(nearest(graph, drugs[row.drug].tolist(), seed_sets[row.disease].tolist()))
        assert (row.distance, row.overlap, row.nearest_distance) == (steps.mean(), (steps == 0).sum(), steps.min())
        assert row.nearest.split(", ") == sorted(study.network.genes[drugs[row.drug][steps == steps.min()]])[:5]


def test_the_p_value_is_the_larger_of_its_two_nulls(study, seed_sets):
    network, targets = study.network, np.array([seed_sets[0][0], 8])
    steps, bins = np.array(nearest(as_graph(network), range(600), seed_sets[0].tolist())), degree_bins(network.degree)
    choices = [sum(pair) for pair in product(*(steps[bins == bins[target]] for target in targets))]
    graph, random = as_graph(network), matched_sets(bins, seed_sets[0], 2000, generator(5))
    each = np.array(
        [[nx.shortest_path_length(graph, target, gene) for gene in range(600)] for target in targets.tolist()]
    )
    of_targets = np.mean(choices <= steps[targets].sum())
    of_disease = np.mean(each[:, random].min(axis=2).sum(axis=0) <= steps[targets].sum())
    found = proximity(network, [targets], seed_sets[:1], draws=4000)["pvalue"][0]
    assert found >= of_targets - 1e-12 and found == pytest.approx(max(of_targets, of_disease), rel=0.2)


def test_targets_in_one_complex_count_as_one(study, seed_sets):
    base, subunits = study.network, [f"subunit {at}" for at in range(12)]
    pairs = [*combinations([*subunits, base.genes[seed_sets[0][0]]], 2)]
    network = Network.from_pairs([*zip(base.genes[base.source], base.genes[base.target], strict=True), *pairs])
    row = proximity(network, [network.positions(subunits)], [network.positions(base.genes[seed_sets[0]])]).iloc[0]
    assert row["distance"] == 1 and row["pvalue"] > 0.1


def test_finds_a_drug_in_the_module_and_no_random_one(study, seed_sets, drugs):
    hidden = study.network.positions(next(iter(study.hidden.genes_of.values())))
    table = proximity(study.network, [np.append(hidden, seed_sets[0][:8]), *drugs], seed_sets[:1], draws=200)
    assert table["z"][0] < -3 and table["padj"][0] < 0.05
    assert (table["pvalue"][1:] <= 0.05).mean() <= 0.06 and (table["padj"][1:] > 0.05).all()


def test_a_pair_does_not_depend_on_order_company_or_threads(study, seed_sets, drugs, monkeypatch):
    together = proximity(study.network, drugs[:5], seed_sets, draws=150).set_index(["drug", "disease"])
    monkeypatch.setenv("INTERLOOM_THREADS", "1")
    alone = proximity(study.network, [drugs[3][::-1]], [seed_sets[2][::-1]], draws=150)
    assert alone.loc[0, ["z", "pvalue"]].tolist() == pytest.approx(together.loc[(3, 2), ["z", "pvalue"]].tolist())


def test_no_sets_and_bad_draws(study, seed_sets):
    assert proximity(study.network, [], seed_sets).empty
    with pytest.raises(InputError, match="--draws is 1"):
        proximity(study.network, seed_sets, seed_sets, draws=1)


def test_reproduces_guney(data, menche):
    network = largest_component(menche)
    published = pd.read_csv(data / "diseases/guney2016_proximity_closest.dat.gz", sep=" ")
    targets = pd.read_csv(data / "diseases/guney2016_drug_targets.tsv", sep="\t", dtype=str).groupby("drugbank_id")
    genes_of = read_gene_sets(data / "diseases/guney2016_disease_genes.tsv.gz").genes_of

    def letters(name):
        return "".join(filter(str.isalnum, name.lower()))

    def inside(genes):
        return np.setdiff1d(network.positions(genes), [-1])

    genes_of = {letters(name): genes for name, genes in genes_of.items()}
    (drug, drugs), (disease, diseases) = (pd.factorize(published[key]) for key in ("group", "disease"))
    table = proximity(
        network,
        [inside(targets.get_group(each)["entrez_id"]) for each in drugs],
        [inside(genes_of[letters(each)]) for each in diseases],
        draws=256,
    ).iloc[disease * len(drugs) + drug]
    np.testing.assert_allclose(table["distance"], published["d"], atol=1e-9)
    assert np.corrcoef(table["z"], published["z"])[0, 1] >= 0.98
