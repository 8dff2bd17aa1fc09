"""Centralities and diffusion against igraph and SciPy, with the whole command beside each computation.

Every timed computation starts from a network on which nothing has been computed. igraph's path searches take the same
time from any source, so where a row says so they are timed on every n-th gene and multiplied by n.
"""

from dataclasses import replace

import igraph
import numpy as np
from scipy.sparse import csgraph
from scipy.sparse.linalg import expm_multiply

from benchmarks.harness import Bench, Timing
from interloom.analytics.diffusion.heat import heat
from interloom.analytics.diffusion.walk import restart_walk
from interloom.analytics.topology import CENTRALITIES
from interloom.analytics.topology.betweenness import edge_betweenness, gene_betweenness
from interloom.analytics.topology.centralities import Job
from interloom.analytics.topology.components import components
from interloom.analytics.topology.distances import reach

LABELS = {"menche": "Menche", "biogrid": "BioGRID", "string": "STRING, weighted"}


def bench_paths(bench: Bench) -> None:
    _paths(bench, "menche", 10)
    _mean_path(bench, "menche")


def bench_diffusion(bench: Bench) -> None:
    _diffusion(bench, "menche")


def bench_walk_centralities(bench: Bench) -> None:
    bench.load("menche")
    for method in ("markov", "current-flow"):
        bench.cli("centrality", method, "--network", "menche", "--samples", 2, "--no-save")
        timing = bench.cli("centrality", method, "--network", "menche", "--force")
        bench.row(f"`centrality {method}`, Menche, whole command", timing, target="under 2 minutes and 6 GB")


def long_paths_from_every_gene(bench: Bench) -> None:
    _paths(bench, "menche", 1, commands=False)


def long_weighted_paths(bench: Bench) -> None:
    _paths(bench, "string", 40, commands=False)


def long_biogrid_paths(bench: Bench) -> None:
    _paths(bench, "biogrid", 40)


def long_biogrid_mean_path(bench: Bench) -> None:
    _mean_path(bench, "biogrid")


def long_biogrid_diffusion(bench: Bench) -> None:
    _diffusion(bench, "biogrid")


def _paths(bench, name, stride, commands=True):
    network = bench.network(name)
    graph, sources = _igraph(network), np.arange(0, network.n_genes, stride)
    lengths = None if network.weight is None else (1 / network.weight).tolist()
    some, share = sources.tolist() if stride > 1 else None, len(sources) / network.n_genes
    peers = {
        "betweenness": lambda: graph.betweenness(weights=lengths, sources=some),
        "edge-betweenness": lambda: graph.edge_betweenness(weights=lengths, sources=some),
        "closeness": lambda: graph.closeness(some, weights=lengths),
        "harmonic": lambda: graph.harmonic_centrality(some, weights=lengths),
    }
    from_sources = {"betweenness": gene_betweenness, "edge-betweenness": edge_betweenness}
    for method, peer in peers.items():
        compute = CENTRALITIES[method].load()
        compute(Job(replace(network), (method,), samples=2))
        ours = bench.time(lambda: compute(Job(replace(network), (method,)))[0])  # noqa: B023
        theirs = bench.time(peer)
        label = f"igraph (1 gene in {stride}, scaled)" if stride > 1 else "igraph"
        target = "2x" if lengths else "8x" if method in from_sources else "15x"
        bench.row(f"{method}, {LABELS[name]}", ours, label, Timing(theirs.seconds / share), target)
        found = from_sources[method](network, sources) * share if method in from_sources else ours.value[sources]
        gap = np.nanmax(abs(found - theirs.value) / np.maximum(np.abs(theirs.value), 1e-6))
        bench.figure(f"{method}, {LABELS[name]}: within {gap:.0e} of igraph, relatively.")
        if commands:
            _command(bench, name, "centrality", method)


def _mean_path(bench, name):
    largest = next(components(bench.network(name)))[2]

    def mean():
        found = reach(replace(largest))
        return found.distance.sum() / found.sources.sum()

    ours, theirs = bench.time(mean, warm=True), bench.time(_igraph(largest).average_path_length)
    bench.row(f"Mean path length, {LABELS[name]}", ours, "igraph", theirs, "15x")
    bench.figure(f"Mean path length, {LABELS[name]}: {ours.value:.10f}; igraph gives {theirs.value:.10f}.")
    _command(bench, name, "topology")


def _diffusion(bench, name):
    network, rng = bench.network(name), np.random.default_rng(0)
    inputs = np.zeros((network.n_genes, 70))
    for column in inputs.T:
        column[rng.choice(network.n_genes, 40, replace=False)] = 1
    exponent, graph = -0.1 * csgraph.laplacian(network.matrix()).tocsr(), _igraph(network)
    for label, block in (("1 input", inputs[:, :1].copy()), ("70 inputs", inputs)):
        ours = bench.time(lambda block=block: heat(replace(network), block), repeat=3, warm=True)
        theirs = bench.time(lambda block=block: expm_multiply(exponent, block))
        bench.row(f"Heat, {label}, {LABELS[name]}", ours, "expm_multiply", theirs, "10x")
        bench.figure(f"Heat, {label}, {LABELS[name]}: within {abs(ours.value - theirs.value).max():.0e} of SciPy.")
    ours = bench.time(lambda: restart_walk(replace(network), inputs), repeat=3)
    theirs = bench.time(lambda: np.array([graph.personalized_pagerank(damping=0.6, reset=y) for y in inputs.T]).T)
    bench.row(f"Restart walk, 70 inputs, {LABELS[name]}", ours, "igraph", theirs, "5x")
    gap = abs(ours.value / ours.value.sum(axis=0) - theirs.value).max()
    bench.figure(f"Restart walk, {LABELS[name]}: within {gap:.0e} of igraph's personalised PageRank.")

    sets, collection = bench.scratch / "sets.gmt", f"sets_{name}"
    lines = ["\t".join([f"set{at}", "random", *network.genes[column > 0]]) for at, column in enumerate(inputs.T)]
    sets.write_text("\n".join(lines) + "\n")
    bench.load(name)
    bench.db.load_diseases(sets, name=collection)
    one, every = ("--disease", f"{collection}:set0"), ("--all", "--collection", collection)
    for words in (("heat", *one, "--raw"), ("heat", *one), ("heat", *every, "--raw"), ("rwr", *every, "--raw")):
        _command(bench, name, "diffuse", *words)


def _command(bench, name, *words):
    bench.load(name)
    timing = bench.cli(*words, "--network", name, "--name", "timed")
    bench.row(f"`{' '.join(words)}`, {LABELS[name]}, whole command", timing)
    bench.db.drop("timed")


def _igraph(network):
    return igraph.Graph(network.n_genes, np.column_stack([network.source, network.target]))
