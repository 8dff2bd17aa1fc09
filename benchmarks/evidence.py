"""Evidence, enrichment, separation and proximity: speed, agreement with published tables, and calibration."""

import io
from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import igraph
import numpy as np
import pandas as pd

from benchmarks.harness import Bench, Timing
from interloom.analytics.disease.evidence import LEVEL, NO_MODULE
from interloom.analytics.disease.evidence.assess import assess, conclude
from interloom.analytics.disease.evidence.clustering import clustering
from interloom.analytics.disease.proximity import largest_component, proximity
from interloom.analytics.disease.ranking import Options, rank
from interloom.analytics.disease.separation import separation
from interloom.analytics.enrichment.overrepresentation import catalogue, overrepresentation, strata
from interloom.analytics.nulls import degree_bins, generator, matched_sets, rewired
from interloom.analytics.parallel import map_chunks
from interloom.loaders.genesets import read_gene_sets
from interloom.model.genesets import GeneSets
from interloom.model.network import EdgeList, Network

MISPRINTED_SIZES = ["lipid metabolism disorders", "lupus erythematosus"]
MISPRINTED_Z = ["cardiomyopathy hypertrophic", "exophthalmos"]


def bench_modules(bench: Bench) -> None:
    bench.load("menche", "diamond70")
    one = ["module", "--disease", "diamond70:lysosomal storage diseases", "--force"]
    bench.row("One disease with all its evidence, whole command", bench.cli(*one, repeat=3, warm=True), target="5 s")
    every = bench.cli("module", "--all", "--collection", "diamond70", "--name", "seventy")
    bench.row("All 70 diseases with their evidence, whole command", every, target="90 s")
    cypher = "MATCH (m:Module {run: 'seventy'}) RETURN m.name AS name, m.verdict AS verdict, m.lcc AS size, "
    found = bench.db.query(cypher + "m.lcc_z_uniform AS ours").table.set_index("name")
    both = found.join(pd.read_csv(bench.data / "diseases/diamond2015_table1.tsv", sep="\t", index_col=0))
    sizes, scores = both.drop(MISPRINTED_SIZES), both.drop(MISPRINTED_Z)
    bench.figure(
        f"DIAMOnD's Table 1 without its misprints: {(sizes['size'] == sizes['lcc']).sum()} of {len(sizes)} sizes are "
        f"equal, and z-scores correlate at r = {scores['ours'].corr(scores['z']):.4f}."
    )
    bench.figure(f"Verdicts on the 70 diseases: {_tally(found['verdict'])}.")


def bench_rewiring(bench: Bench) -> None:
    network = bench.network("menche")
    graph = _igraph(network)
    ours = bench.time(lambda: rewired(network), repeat=3, warm=True)
    bench.row("Rewire Menche, 5 swaps an edge", ours, "igraph", bench.time(lambda: graph.rewire(5 * network.n_edges)))


def bench_separation(bench: Bench) -> None:
    bench.load("menche")
    file = bench.data / "diseases/menche2015_DataS2_disease_genes.tsv"
    bench.db.load_diseases(file, name="menche299")
    network = bench.network("menche")
    sets = [genes for genes in _placed(network, read_gene_sets(file)) if len(genes) > 1]
    ours = bench.time(lambda: separation(network, sets, draws=0), repeat=3, warm=True)
    theirs = bench.time(lambda: _igraph_separations(network, sets))
    np.testing.assert_allclose(ours.value["separation"], theirs.value, atol=1e-9)
    bench.row("44,551 separations, computing only", ours, "igraph and NumPy", theirs)
    separation(network, sets[:2], draws=2)
    whole = bench.cli("separation", "--collection", "menche299")
    bench.row("44,551 separations with 100 draws, whole command", whole, target="20 s")
    found = {frozenset(row[:2]): row[2] for row in _printed(whole).to_numpy()}
    table = pd.read_csv(
        bench.data / "diseases/menche2015_DataS4_disease_pairs.tsv.gz", sep="\t", comment="#", header=None
    )
    errors = np.abs([found[frozenset(row[:2])] - row[2] for row in table.to_numpy()])
    bench.figure(f"Menche's S4: {len(errors):,} separations, the largest difference {errors.max():.0e}.")


def bench_proximity(bench: Bench) -> None:
    bench.load("menche")
    published = pd.read_csv(bench.data / "diseases/guney2016_proximity_closest.dat.gz", sep=" ")
    published["disease"] = _letters(published["disease"])
    targets = pd.read_csv(bench.data / "diseases/guney2016_drug_targets.tsv", sep="\t", dtype=str)
    targets = targets[targets["drugbank_id"].isin(published["group"])].set_axis(["set", "gene"], axis=1)
    genes = read_gene_sets(bench.data / "diseases/guney2016_disease_genes.tsv.gz").members
    genes = genes[_letters(genes["set"]).isin(published["disease"])]
    bench.db.load_drugs(targets.rename(columns={"set": "drug"}), name="guney238")
    bench.db.load_diseases(genes.rename(columns={"set": "disease"}), name="guney78")

    network = largest_component(bench.network("menche"))
    drugs, diseases = (
        _placed(network, GeneSets.from_dict(rows.groupby("set")["gene"].agg(list).to_dict()))
        for rows in (targets, genes)
    )
    proximity(network, drugs[:1], diseases[:1], draws=2)
    graph, bins, rng = _igraph(network), degree_bins(network.degree), generator(0)
    drawn = [[matched_sets(bins, sets[at], 1, rng)[0] for sets in (drugs, diseases)] for at in range(len(diseases))]
    some = bench.time(lambda: [np.min(graph.distances(*pair), axis=1).mean() for pair in drawn])
    theirs = Timing(some.seconds / len(drawn) * len(published) * 1000)
    whole = bench.cli("proximity", "--drugs", "guney238", "--collection", "guney78")
    peer = "igraph, a search a draw (scaled from 78 draws)"
    bench.row("18,564 proximities with 1,000 draws, whole command", whole, peer, theirs, "60 s")
    found = _printed(whole).rename(columns={"drug": "group", "z": "ours"})
    both = published.merge(found.assign(disease=_letters(found["disease"])), on=["group", "disease"])
    bench.figure(
        f"Guney's table: {np.isclose(both['d'], both['distance']).sum():,} of {len(published):,} distances are equal, "
        f"and z-scores correlate at r = {both['z'].corr(both['ours']):.4f}."
    )
    for name, sets in ("targets", drugs), ("disease genes", diseases):
        random = [matched_sets(bins, genes, 1, rng)[0] for genes in sets]
        null = proximity(network, *((random, diseases) if sets is drugs else (drugs, random)))
        bench.figure(
            f"Guney's pairs with random {name} of the same degrees: {(null['pvalue'] <= 0.05).mean():.1%} have "
            f"p ≤ 0.05, and {(null['padj'] <= 0.05).sum()} have padj ≤ 0.05."
        )


def bench_calibration(bench: Bench) -> None:
    """Each seed set is judged alone, so no correction for their number helps the random ones."""
    network, rng = bench.network("menche"), generator(2016)
    diseases = _placed(network, read_gene_sets(bench.data / "diseases/diamond2015_seeds_70.tsv"))
    bins = degree_bins(network.degree)
    random = [matched_sets(bins, diseases[at % len(diseases)], 1, rng)[0] for at in range(200)]
    bench.figure(f"200 random seed sets with the degrees of the 70 diseases: {_tally(_verdicts(network, random))}.")
    connected = [_connected(network, 30, rng) for _ in range(40)]
    bench.figure(f"40 connected sets of 30 genes: {_tally(_verdicts(network, connected))}.")
    modules = rng.choice(network.n_genes, (40, 45), replace=False)
    extra = np.array([pair for genes in modules for pair in combinations(genes, 2) if rng.random() < 3 / 44])
    planted = EdgeList(network.genes, np.append(network.source, extra[:, 0]), np.append(network.target, extra[:, 1]))
    bench.figure(
        "40 modules of 45 random genes, planted with 3 new links a gene, from 30 seeds: "
        f"{_tally(_verdicts(planted.simplified(), list(modules[:, :30])))}."
    )


def bench_enrichment(bench: Bench) -> None:
    import gseapy

    reactome = read_gene_sets(bench.data / "pathways/ReactomePathways.gmt.gz")
    rows = pd.read_csv(bench.data / "formats/deseq2_mov10_results.csv.gz", index_col=0).dropna(subset="padj")
    genes, picked = rows.index.to_numpy(dtype=object), np.flatnonzero(rows["padj"] < 0.05)

    def test(picked: np.ndarray) -> pd.DataFrame:
        return overrepresentation(catalogue(genes, reactome), picked, strata(len(genes), picked), 1, len(genes))

    ours = bench.time(lambda: test(picked), repeat=3, warm=True)
    sets = {key: list(members) for key, members in reactome.genes_of.items()}
    theirs = bench.time(lambda: gseapy.enrich(list(genes[picked]), sets, background=list(genes), outdir=None).results)
    bench.row(f"Over-representation of {len(picked):,} genes in Reactome", ours, "gseapy", theirs)

    cut, rng = catalogue(genes, reactome), generator(0)
    lists = [rng.choice(len(genes), size, replace=False) for size in (50, 200, 1000, len(picked)) * 50]
    hits = [(overrepresentation(cut, each, strata(len(genes), each))["padj"] <= 0.05).any() for each in lists]
    bench.figure(f"Random lists of MOV10's tested genes with any Reactome set at padj ≤ 0.05: {sum(hits)} of 200.")

    network = bench.network("menche")
    cut = catalogue(
        network.genes, read_gene_sets(bench.data / "pathways/wikipathways-20201010-gmt-Homo_sapiens.gmt.gz")
    )
    lists = [
        rng.choice(network.n_genes, 100, replace=False, p=network.degree / network.degree.sum()) for _ in range(200)
    ]
    matched, plain = (
        sum(
            (overrepresentation(cut, each, strata(network.n_genes, each, degree))["padj"] <= 0.05).any()
            for each in lists
        )
        for degree in (network.degree, None)
    )
    bench.figure(
        f"Random lists of 100 Menche genes, drawn by degree, with any WikiPathways set at padj ≤ 0.05: "
        f"{matched} of 200 ({plain} without matching degrees)."
    )


def _verdicts(network: Network, seed_sets: Sequence[np.ndarray]) -> list[str]:
    options = Options()

    def judge(part: slice) -> str:
        seeds = np.sort(seed_sets[part.start])
        if clustering(network, seeds).figures["cluster_pvalue"] > LEVEL:  # The other checks cannot change this verdict.
            return NO_MODULE
        checks = assess(network, seeds, rank(network, [seeds], "fusion", 100, options)[0], "fusion", options)
        return conclude([checks])[0].properties["verdict"]

    return list(map_chunks(judge, len(seed_sets), 1))


def _connected(network: Network, size: int, rng: np.random.Generator) -> np.ndarray:
    """From a random gene of the largest component, add a random neighbour of the set until it is large enough."""
    indptr, indices, _ = network.adjacency
    genes = network.positions([rng.choice(largest_component(network).genes)])
    while len(genes) < size:
        around = np.concatenate([indices[indptr[gene] : indptr[gene + 1]] for gene in genes])
        genes = np.append(genes, rng.choice(np.setdiff1d(around, genes)))
    return genes


def _igraph_separations(network: Network, sets: Sequence[np.ndarray]) -> list[float]:
    genes = np.unique(np.concatenate(sets))
    steps = np.array(_igraph(network).distances(genes, genes))
    steps[np.isinf(steps)] = np.nan
    rows = [np.searchsorted(genes, each) for each in sets]
    nearest = [np.fmin.reduce(steps[own]) for own in rows]
    np.fill_diagonal(steps, np.nan)
    within = [np.nanmean(np.fmin.reduce(steps[np.ix_(own, own)])) for own in rows]
    return [
        np.nanmean(np.append(nearest[a][rows[b]], nearest[b][rows[a]])) - (within[a] + within[b]) / 2
        for a, b in combinations(range(len(sets)), 2)
    ]


def _igraph(network: Network) -> igraph.Graph:
    return igraph.Graph(network.n_genes, np.column_stack([network.source, network.target]))


def _placed(network: Network, sets: GeneSets) -> list[np.ndarray]:
    return [np.setdiff1d(network.positions(genes), [-1]) for genes in sets.genes_of.values()]


def _printed(timing: Timing) -> pd.DataFrame:
    return pd.read_csv(io.StringIO(timing.value), sep="\t")


def _letters(names: pd.Series) -> pd.Series:
    return names.str.lower().str.replace("[^a-z0-9]", "", regex=True)


def _tally(verdicts: Sequence[str]) -> str:
    return ", ".join(f'{count} "{verdict}"' for verdict, count in Counter(verdicts).most_common())
