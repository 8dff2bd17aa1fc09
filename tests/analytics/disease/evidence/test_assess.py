import pickle
from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from interloom.analytics.disease.evidence.assess import assess, conclude
from interloom.analytics.disease.evidence.clustering import clustering
from interloom.analytics.disease.evidence.holdout import knee
from interloom.analytics.disease.evidence.loci import loci_of
from interloom.analytics.disease.evidence.wording import overview
from interloom.analytics.disease.ranking import Options, rank
from interloom.analytics.disease.recovery import recovery, split
from interloom.analytics.nulls import degree_bins, generator, matched_sets
from interloom.model.genesets import GeneSets
from interloom.model.network import Network


def checked(network, seeds, method="fusion", options=None, size=20, **more):
    return assess(network, seeds, rank(network, [seeds], method, size, options)[0], method, options, **more)


def judged(*arguments, **more):
    return conclude([checked(*arguments, **more)])[0]


def random_sets(network, seeds, count):
    return matched_sets(degree_bins(network.degree, 20), seeds, count, generator(1))


@pytest.fixture(scope="module")
def pathways(study):
    rng = np.random.default_rng(0)
    sets = {f"random {at}": rng.choice(study.network.genes, 30, replace=False) for at in range(20)}
    sets |= {name: [*genes, *study.hidden.genes_of[name]] for name, genes in study.known.genes_of.items()}
    return replace(GeneSets.from_dict(sets), collection="paths")


@pytest.mark.parametrize("method", ["fusion", "diamond", "rwr"])
def test_planted_modules_pass(study, seed_sets, method):
    for seeds in seed_sets:
        evidence = judged(study.network, seeds, method)
        found = evidence.properties
        assert found["verdict"] == "module" and not evidence.warnings
        assert found["recall"] == pytest.approx(recovery(study.network, [seeds], method, k=found["recall_k"])[0])
        assert found["recall"] > 2 * max(found["recall_degree"], found["recall_rewired"], found["recall_chance"])


def test_random_seeds_fail_and_say_so_first(study, seed_sets):
    evidence = conclude([checked(study.network, seeds) for seeds in random_sets(study.network, seed_sets[0], 4)])
    for each in evidence:
        assert each.properties["verdict"] == "no module" and "suggested_size" not in each.properties
        assert each.properties["evidence"].startswith(
            "These seeds do not form a module in this network. The seeds lie no"
        )
    assert (
        overview({"a": "module", "b": "no module"})[0]
        == 'The seeds of 1 of 2 do not form a module in this network: "b".'
    )


def test_the_clustering_p_value_is_uniform_for_random_seeds(study, seed_sets, monkeypatch):
    monkeypatch.setattr("interloom.analytics.disease.evidence.clustering.MOST_DRAWS", 1000)
    sets = np.sort(random_sets(study.network, seed_sets[0], 150))
    pvalues = np.array([clustering(study.network, seeds).figures["cluster_pvalue"] for seeds in sets])
    assert (pvalues <= 0.05).mean() < 0.09 and 0.38 < (pvalues <= 0.5).mean() < 0.62


def test_hubs_cluster_only_against_uniform_genes(study):
    found = judged(study.network, np.argsort(-study.network.degree)[:20]).properties
    assert found["lcc_pvalue_uniform"] < 0.001
    assert found["verdict"] == "no module" and "only because they have many partners" in found["evidence"]


def test_a_clique_clusters_though_its_genes_are_the_hubs():
    network = Network.from_pairs([*nx.gnm_random_graph(300, 700, seed=0).edges, *combinations(range(25), 2)])
    assert judged(network, network.positions(map(str, range(15)))).properties["cluster_padj"] < 0.01


def test_a_ranker_that_ignores_the_seeds_is_weak(study, seed_sets):
    evidence = judged(study.network, seed_sets[0], "degree")
    assert evidence.properties["verdict"] == "weak"
    assert evidence.sentences[1].startswith("Held-out seeds are not recovered")


def test_stability_is_the_inclusion_rate(study, seed_sets):
    network, seeds = study.network, seed_sets[0]
    modules = [
        [gene for gene in rank(network, [fold.seeds], "diamond", None)[0].genes if gene not in seeds][:20]
        for fold in split(network, seeds, 5, 5)
    ]
    expected = [np.mean([gene in each for each in modules]) for gene in rank(network, [seeds], "diamond", 20)[0].genes]
    assert checked(network, seeds, "diamond").stability.tolist() == pytest.approx(expected)


def test_pathways_validate_and_are_circular_only_if_the_ranker_used_them(study, seed_sets, pathways):
    network, seeds = study.network, seed_sets[0]
    fresh = judged(network, seeds, pathways=[pathways])
    assert fresh.tables["pathways"]["name"].tolist() == ["simulated disease 1"]
    added = network.genes[rank(network, [seeds], "fusion", 20)[0].genes]
    assert fresh.properties["pathway_overlap"] == np.isin(added, study.hidden.genes_of["simulated disease 1"]).sum()
    assert fresh.properties["pathway_padj"] < 0.01 and "circular" not in fresh.properties["evidence"]
    options = Options(collections=(pathways,))
    used = judged(network, seeds, "fusion", options)
    assert used.properties["pathway_circular"] and "circular" in used.properties["evidence"]
    assert used.properties["recall_network_only"] == fresh.properties["recall"] < used.properties["recall"]
    assert used.properties["recall_rewired"] == fresh.properties["recall_rewired"]
    assert not judged(network, seeds, "diamond", options).properties["pathway_circular"]
    assert judged(network, random_sets(network, seeds, 1)[0], pathways=[pathways]).properties["pathways"] == 0


def test_recovery_by_the_contrast_that_gave_the_seeds_is_circular(study, seed_sets):
    network, seeds = study.network, seed_sets[0]
    noise = pd.Series(np.random.default_rng(0).normal(size=network.n_genes), network.genes)
    assert not judged(network, seeds, "fusion", Options(expression=noise)).properties["recall_circular"]
    noise.iloc[seeds] = 5
    assert "recovery is circular" in judged(network, seeds, "fusion", Options(expression=noise)).sentences[1]


def test_genes_of_one_locus_do_not_recover_each_other(study):
    base = study.network
    families = np.random.default_rng(0).choice(base.genes, (6, 4), replace=False)
    pairs = [pair for family in families for pair in combinations(family, 2)]
    network = Network.from_pairs([*zip(base.genes[base.source], base.genes[base.target], strict=True), *pairs])
    places = {gene: f"{at + 1}p21.{part}" for at, family in enumerate(families) for part, gene in enumerate(family)}
    seeds, loci = network.positions(places), loci_of(map(places.get, network.genes))
    by_gene, by_locus = judged(network, seeds).properties, judged(network, seeds, loci=loci).properties
    assert (by_gene["verdict"], by_locus["verdict"], by_locus["loci"]) == ("module", "weak", 6)
    assert by_locus["recall"] < by_gene["recall"] / 3
    assert "one locus" in judged(network, seeds[:4], loci=loci).properties["evidence"]
    assert loci_of([None, np.nan, "unplaced"]) is None


def test_verdicts_are_corrected_for_their_number(study, seed_sets):
    checks = checked(study.network, seed_sets[0])
    lucky, plain = (replace(checks, figures=checks.figures | {"cluster_pvalue": p}) for p in (0.02, 0.6))
    assert conclude([lucky])[0].properties["verdict"] == "module"
    among = conclude([lucky] + [plain] * 9)[0].properties
    assert (among["verdict"], among["cluster_padj"]) == ("no module", pytest.approx(0.2))


def test_order_threads_and_pickling_change_nothing(study, seed_sets, monkeypatch):
    expected = judged(study.network, seed_sets[1]).properties
    monkeypatch.setenv("INTERLOOM_THREADS", "1")
    checks = checked(pickle.loads(pickle.dumps(study.network)), seed_sets[1][::-1])
    assert conclude([pickle.loads(pickle.dumps(checks))])[0].properties == expected


@pytest.mark.parametrize(
    ("pairs", "seeds", "verdict"),
    [
        ([(0, 1)], [0], "untested"),
        ([(0, 1)], [0, 1, 2, 3], "untested"),
        ([], [0, 1], "no module"),
        ([(0, 2)], [0, 1], "no module"),
    ],
)
def test_tiny_inputs(pairs, seeds, verdict):
    evidence = judged(Network.from_pairs(pairs, genes=range(5)), np.array(seeds), "rwr")
    assert evidence.properties["verdict"] == verdict and "nan" not in evidence.properties["evidence"]
    assert conclude([]) == []


def test_the_knee_is_where_the_curve_levels_off():
    assert knee(np.minimum(np.arange(1, 501) / 100, 0.4 + np.arange(-39, 461) / 5000)) == 40


def test_reproduces_table_1_of_diamond(data, menche, diseases, monkeypatch):
    monkeypatch.setattr("interloom.analytics.disease.evidence.clustering.MOST_DRAWS", 2000)
    published = pd.read_csv(data / "diseases/diamond2015_table1.tsv", sep="\t", index_col=0)
    ours = pd.DataFrame({name: clustering(menche, np.unique(diseases[name])).figures for name in published.index}).T
    assert list(published.index[published["lcc"] != ours["lcc"]]) == [
        "lipid metabolism disorders",
        "lupus erythematosus",
    ]
    assert published["z"].corr(ours["lcc_z_uniform"]) >= 0.98
