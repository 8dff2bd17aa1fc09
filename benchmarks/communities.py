"""Community methods against igraph, leidenalg, NetworkX, SciPy and the mcl program."""

import shutil

import igraph
import leidenalg
import networkx as nx
import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from benchmarks.harness import Bench, Timing
from interloom.analytics.communities.agreement import agreement, match_reference
from interloom.analytics.communities.find import find_communities
from interloom.analytics.communities.partition import Settings
from interloom.analytics.communities.quality import modularity
from interloom.loaders.networks import read_network
from interloom.model.genesets import GeneSets
from interloom.model.network import Network

YEAST = ["collins2007.txt.gz", "gavin2006.txt", "krogan2006_core.txt", "krogan2006_extended.txt.gz"]


def _graph(network: Network) -> igraph.Graph:
    return igraph.Graph(network.n_genes, np.column_stack([network.source, network.target]))


def _ours(bench: Bench, network: Network, method: str, **settings) -> Timing:
    """The computation alone, once its kernels are loaded; the value is the labels."""
    find_communities(_module(network, 30), method, Settings(**settings))
    return bench.time(lambda: find_communities(network, method, Settings(**settings)).labels)


def _command(bench: Bench, name: str, method: str, *options: str) -> Timing:
    bench.load(name)
    return bench.cli("communities", method, "--network", name, *options)


def _module(network: Network, size: int, dense: bool = False) -> Network:
    """A connected set, grown by random neighbours; if ``dense``, in proportion to their links into it."""
    rng, matrix, inside = np.random.default_rng(0), network.matrix(False), np.zeros(network.n_genes)
    inside[rng.choice(np.flatnonzero(network.degree > 20))] = 1
    while inside.sum() < size:
        links = matrix @ inside * (1 - inside)
        chance = links if dense else links > 0
        inside[rng.choice(network.n_genes, p=chance / chance.sum())] = 1
    return network.subgraph(inside > 0)


def _optimisers(bench: Bench, name: str, methods: list[str]) -> None:
    network = bench.network(name)
    graph = _graph(network)
    calls = {
        "louvain": graph.community_multilevel,
        "leiden": lambda: graph.community_leiden("modularity", n_iterations=-1),
        "greedy": lambda: graph.community_fastgreedy().as_clustering(),
    }
    for method in methods:
        seeds = range(1 if method == "greedy" else 5)
        theirs = [bench.time(calls[method]) for _ in seeds]
        bare, whole = _mean(theirs), _command(bench, name, method)
        bench.row(f"`communities {method}`, {name}", whole, "the bare igraph call", bare, "within 3 s")
        stats = bench.db.communities(method, network=name).stats
        bench.figure(f"{method} on {name}: Q = {stats['modularity']:.3f} with {stats['communities']:,} communities.")
        ours = [_ours(bench, network, method, rng_seed=seed) for seed in seeds]
        bench.row(f"{method}, {name}", _mean(ours), "igraph", bare, "2x")
        own = np.mean([modularity(network, each.value) for each in ours])
        other = np.mean([each.value.modularity for each in theirs])
        bench.figure(f"Over {len(seeds)} seeds its mean Q is {own:.4f}, and igraph's {other:.4f}.")


def _mean(timings: list[Timing]) -> Timing:
    return Timing(float(np.mean([each.seconds for each in timings])))


def bench_optimisers(bench: Bench) -> None:
    bench.load("menche")
    bench.db.communities("louvain", network="menche", rng_seed=1, name="warm")
    _optimisers(bench, "menche", ["louvain", "leiden", "greedy"])


def long_optimisers(bench: Bench) -> None:
    _optimisers(bench, "biogrid", ["louvain", "leiden", "greedy"])
    network = bench.network("menche")
    graph, kind = _graph(network), leidenalg.ModularityVertexPartition
    theirs = bench.time(lambda: leidenalg.find_partition(graph, kind, n_iterations=-1, seed=0))
    bench.row("Leiden, menche", _ours(bench, network, "leiden"), "leidenalg", theirs)
    bench.figure(f"leidenalg on menche: Q = {theirs.value.modularity:.3f}.")


def _mcl_program(bench: Bench, network: Network) -> Timing:
    file = bench.scratch / "network.abc"
    pd.DataFrame({0: network.source, 1: network.target, 2: network.weights}).to_csv(
        file, sep="\t", header=False, index=False
    )
    run = bench.program(["mcl", file, "--abc", "-te", 2, "-o", "-"])
    labels = network.n_genes + np.arange(network.n_genes)  # The program never sees an isolated gene.
    for number, line in enumerate(run.value.splitlines()):
        labels[[int(gene) for gene in line.split()]] = number
    return Timing(run.seconds, labels)


def _mcl(bench: Bench, name: str) -> None:
    network = bench.network(name)
    ours, theirs = _ours(bench, network, "mcl"), _mcl_program(bench, network) if shutil.which("mcl") else None
    bench.row(f"MCL, {name}", ours, "mcl -te 2", theirs, "2x")
    bench.row(f"`communities mcl`, {name}", _command(bench, name, "mcl"), "mcl -te 2", theirs, "under 2 GB")
    if theirs:
        bench.figure(f"MCL on {name}: adjusted Rand index {agreement(ours.value, theirs.value)['ari']:.4f} with mcl.")


def bench_mcl(bench: Bench) -> None:
    _mcl(bench, "menche")


def long_mcl(bench: Bench) -> None:
    _mcl(bench, "biogrid")


def bench_complexes(bench: Bench) -> None:
    known = pd.read_table(bench.data / "interactomes/yeast_CYC2008_complexes.tab")
    reference = GeneSets.from_dict(dict(iter(known.groupby("Complex")["ORF"]))).members
    for file in YEAST:
        network = read_network(bench.data / f"interactomes/yeast_{file}").simplified()
        found = {method: find_communities(network, method, Settings()).labels for method in ("mcl", "leiden")}
        if shutil.which("mcl"):
            found["the mcl program"] = _mcl_program(bench, network).value
        for method, labels in found.items():
            score = match_reference(pd.DataFrame({"set": labels, "gene": network.genes}), reference, network.genes)
            bench.figure(
                f"CYC2008 on {file.split('.')[0]} by {method}: {score['matched']} of {score['references']} matched, "
                f"accuracy {score['accuracy']:.3f}, MMR {score['mmr']:.3f}."
            )


def bench_hierarchical(bench: Bench) -> None:
    network = bench.network("menche")

    def with_scipy() -> np.ndarray:
        a = network.matrix()
        shared, distance = (a @ a + a).tocoo(), np.ones(a.shape)
        below = np.minimum(network.degree[shared.row], network.degree[shared.col]) + 1 - a[shared.row, shared.col]
        distance[shared.row, shared.col] -= shared.data / below
        return linkage(squareform(distance, checks=False), "average")

    ours = _ours(bench, network, "hierarchical")
    bench.row("Hierarchical communities, menche", ours, "SciPy", bench.time(with_scipy))
    bench.row("`communities hierarchical`, menche", _command(bench, "menche", "hierarchical"))
    bench.figure(f"hierarchical on menche: Q = {modularity(network, ours.value):.3f}.")


def _exact_divisive(bench: Bench, name: str, size: int, dense: bool = False) -> None:
    module = _module(bench.network(name), size, dense)
    job = f"Exact divisive, {size:,} genes and {module.n_edges:,} edges of {name}"
    theirs = bench.time(_graph(module).community_edge_betweenness)
    bench.row(job, _ours(bench, module, "divisive"), "igraph", theirs, "4x")
    edges = pd.DataFrame({"source": module.genes[module.source], "target": module.genes[module.target]})
    stored = bench.db.load_network(edges, name=f"{name}_{size}_{module.n_edges}").run
    bench.row(f"{job}, whole command", bench.cli("communities", "divisive", "--network", stored))


def bench_exact_divisive(bench: Bench) -> None:
    _exact_divisive(bench, "menche", 250, dense=True)
    _exact_divisive(bench, "menche", 500)
    module = _module(bench.network("menche"), 100)

    def with_networkx() -> None:
        pending = [nx.Graph(zip(module.source.tolist(), module.target.tolist(), strict=True))]
        while pending:
            flows = nx.edge_current_flow_betweenness_centrality(graph := pending.pop())
            graph.remove_edge(*max(flows, key=flows.get))
            pending += [graph.subgraph(genes).copy() for genes in nx.connected_components(graph) if len(genes) > 2]

    ours = _ours(bench, module, "divisive", betweenness="current-flow")
    bench.row("Exact divisive by current flow, 100 genes of menche", ours, "NetworkX", bench.time(with_networkx))


def long_exact_divisive(bench: Bench) -> None:
    _exact_divisive(bench, "menche", 1000)
    _exact_divisive(bench, "biogrid", 250)
    ours = _ours(bench, _module(bench.network("menche"), 1000), "divisive", betweenness="current-flow")
    bench.row("Exact divisive by current flow, 1,000 genes of menche", ours)


def _approximate(bench: Bench, name: str, betweenness: str) -> None:
    run = f"{name}_{betweenness}".replace("-", "_")
    whole = _command(bench, name, "divisive", "--approximate", "--betweenness", betweenness, "--name", run)
    bench.row(f"`communities divisive --approximate`, {betweenness}, {name}", whole, target="under 5 minutes")
    stats = bench.db.cut(run, save=False).stats
    bench.figure(
        f"Approximate divisive by {betweenness} on {name}: Q = {stats['modularity']:.3f} with "
        f"{stats['communities']:,} communities, and {stats['level_modularity']:.3f} at the best single level."
    )


def bench_approximate_divisive(bench: Bench) -> None:
    _approximate(bench, "menche", "shortest-path")


def long_approximate_divisive(bench: Bench) -> None:
    _approximate(bench, "menche", "current-flow")
    _approximate(bench, "biogrid", "shortest-path")
