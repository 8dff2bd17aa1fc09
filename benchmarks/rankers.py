"""Disease modules: whole commands, the rankers alone, and the recall tables."""

import gzip

import numpy as np
from Bio.SeqIO.FastaIO import SimpleFastaParser

from benchmarks.harness import Bench
from interloom.analytics.disease.ranking import Options, rank
from interloom.analytics.disease.recovery import recovery
from interloom.loaders.networks import read_network
from scripts.public_data import PublicData, positions, sizeable

DISEASE = "lysosomal storage diseases"
COLLECTIONS = ("reactome", "wikipathways", "biological_process", "cellular_component", "molecular_function", "families")


def bench_module(bench: Bench) -> None:
    bench.load("menche", "diamond70")
    words = ["module", "--network", "menche", "--force", "--replace", "--name"]
    one = [*words, "one", "--disease", DISEASE]
    bench.row("module --no-evidence, Menche", bench.cli(*one, "--no-evidence", repeat=3, warm=True), target="2 s")
    bench.row("module with evidence, Menche", bench.cli(*one, repeat=3, warm=True), target="5 s")
    bench.row("module --all, 70 diseases with evidence", bench.cli(*words, "all", "--all"), target="90 s, 2 GB")
    bench.row("evaluate, 4 rankers on 70 diseases", bench.cli("evaluate", "--network", "menche"))


def bench_rankers(bench: Bench) -> None:
    data = PublicData(bench.data)
    network = data.network("menche")
    seeds = [positions(network, genes) for genes in data.diseases("diamond").values()]
    for method in "fusion", "diamond", "rwr", "heat", "steiner":
        timing = bench.time(lambda method=method: rank(network, seeds, method, 200), warm=True)
        bench.row(f"{method}, 200 genes for each of 70 diseases", timing)


def bench_recall(bench: Bench) -> None:
    _recall(bench, [("menche", "diamond")])


def long_recall_elsewhere(bench: Bench) -> None:
    _recall(bench, [(network, "diamond") for network in ("string", "biosnap")] + [("biosnap", "biosnap")])


def long_sequences(bench: Bench) -> None:
    """The autism proteins. Shuffled sequences keep who has one, and lose what is in them."""
    folder = bench.data / "autism"
    network = read_network(folder / "ppi_edgelist.csv.gz").simplified()
    with gzip.open(folder / "sequences.fasta.gz", "rt") as file:
        own = {header.split()[0]: sequence for header, sequence in SimpleFastaParser(file)}
    shuffled = dict(zip(own, np.random.default_rng(0).permutation(list(own.values())).tolist(), strict=True))
    seeds = positions(network, (folder / "disease_genes.txt").read_text().split())
    for model in "logistic", "forest":
        found = []
        for label, given in ("without sequences", None), ("with them", own), ("shuffled", shuffled):
            [recall] = recovery(network, [seeds], "classifier", Options(sequences=given, model=model), 500, repeats=2)
            found.append(f"{label} {recall:.3f}")
        bench.figure(f"Recall@500 of {len(seeds)} autism proteins, {model}: {'; '.join(found)}.")


def _recall(bench: Bench, cases: list[tuple[str, str]]) -> None:
    data = PublicData(bench.data)
    sets = Options(collections=tuple(data.collections[name] for name in COLLECTIONS))
    rankers = {
        "fusion": ("fusion", Options()),
        "fusion with sets": ("fusion", sets),
        "diamond": ("diamond", Options()),
        "diamond α = 10": ("diamond", Options(alpha=10)),
        **{f"rwr {r}": ("rwr", Options(restart=r)) for r in (0.4, 0.7)},
        **{f"symmetric rwr {r}": ("rwr", Options(restart=r, symmetric=True)) for r in (0.15, 0.4)},
        "degree": ("degree", Options()),
    }
    for name, source in cases:
        network = data.network(name)
        kept = sizeable(network, data.diseases(source), 25 if source == "biosnap" else 5)
        diseases, repeats = [positions(network, genes) for genes in kept.values()], 1 if source == "biosnap" else 5
        found = [
            f"{label} {recovery(network, diseases, *ranker, repeats=repeats).mean():.3f}"
            for label, ranker in rankers.items()
        ]
        bench.figure(f"Recall@100 on {name}, {len(diseases)} {source} diseases: {'; '.join(found)}.")
