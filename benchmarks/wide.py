"""Every command through the command line, Python and HTTP, and every named query, on networks of four sizes.

The command line's time is that of a new process; Python and HTTP are long-lived ones. Each stores a run of its own.
Peers stand beside the computations, in the other benchmarks.
"""

import gzip
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.harness import DATA, SOURCES, Bench, Timing, duration
from benchmarks.loaders import string_file
from interloom.api.database import COMMANDS
from interloom.queries import named_queries
from interloom.store.networks import read_network
from tests.browsing import Service, serving

Job = tuple[str, dict[str, Any]]
"""A command and its options. In a name, {} stands for the interface."""

_ALL = ("cli", "python", "http")
_HEADER = "\n| Command | Input | CLI | Python | HTTP | CLI's peak memory |\n|---|---|---|---|---|---|"
_HGNC = DATA / "identifiers/hgnc_complete_set.txt.gz"
_EXPRESSION = DATA / "expression"
_FISSION = {
    "matrix": _EXPRESSION / "fission_counts.tsv.gz",
    "samples": _EXPRESSION / "fission_samples.tsv",
    "time": "minute",
}


def _network_jobs(folder: Path) -> list[Job]:
    net, sets = {"network": "cli_net"}, {"collection": "cli_diseases"}
    seeds = {**net, "disease": "cli_diseases:set 0"}
    return [
        ("load diseases", {"files": [folder / "diseases.tsv"], "name": "{}_diseases"}),
        ("load pathways", {"files": [folder / "pathways.tsv"], "name": "{}_pathways"}),
        ("load drugs", {"files": [folder / "drugs.tsv"], "name": "{}_drugs"}),
        ("load expression", {"file": folder / "results.tsv", "name": "{}_contrast"}),
        ("topology", {**net, "name": "{}_topology"}),
        ("centrality", {"methods": ["degree", "pagerank"], **net, "name": "{}_central"}),
        ("diffuse", {**seeds, "name": "{}_heat"}),
        ("communities", {"method": "louvain", **net, "name": "{}_louvain"}),
        ("communities", {"method": "leiden", **net, "name": "{}_leiden"}),
        ("modularity", {"partition": "cli_louvain"}),
        ("cut", {"source": "cli_louvain", "communities": 30, "name": "{}_cut"}),
        ("compare", {"runs": ["cli_louvain", "cli_cut"], "name": "{}_compared"}),
        ("module", {**seeds, "evidence": False, "name": "{}_quick"}),
        ("module", {**seeds, "name": "{}_module"}),
        ("evaluate", {**net, **sets, "method": ["fusion"], "name": "{}_evaluation"}),
        ("enrich", {"run": "cli_module", "pathways": ["cli_pathways"], "name": "{}_enriched"}),
        ("separation", {**net, **sets, "name": "{}_separation"}),
        ("proximity", {**net, **sets, "drugs": "cli_drugs", "name": "{}_proximity"}),
        ("coexpress", {"matrix": folder / "matrix.tsv", **net, "name": "{}_coexpressed"}),
        ("derive", {"networks": ["cli_net"], "max_degree": 300, "name": "{}_derived"}),
        ("export", {"name": "cli_module", "output": folder / "module.cx2"}),
        ("report", {"name": "cli_module", "output": folder / "module.html"}),
        ("query", {"cypher": "MATCH (g:Gene) RETURN g.id, g.cli_heat, g.cli_leiden"}),
        ("batch", {"file": folder / "{}.toml"}),
        ("ls", {}),
        ("info", {"name": "cli_module"}),
        ("drop", {"names": ["{}_central"]}),
        ("drop", {"names": ["{}_coexpressed"]}),
    ]


_STUDY = """
[[step]]
command = "module"
disease = "cli_diseases:set 1"
network = "cli_net"
evidence = false
name = "{}_step1"

[[step]]
command = "enrich"
run = "{}_step1"
pathways = ["cli_pathways"]
name = "{}_step2"
"""

_EXPRESSION_JOBS: list[Job] = [
    (
        "de",
        {
            "matrix": [_FISSION["matrix"]],
            "samples": _FISSION["samples"],
            "contrast": ["strain", "mut", "wt"],
            "name": "{}_de",
        },
    ),
    ("timecourse", {**_FISSION, "condition": "strain", "name": "{}_course"}),
    ("impulse", {**_FISSION, "condition": "strain", "name": "{}_impulse"}),
    ("basal", {**_FISSION, "name": "{}_basal"}),
    ("outliers", {"file": _EXPRESSION / "chlamy_plate_YII.tsv", "name": "{}_outliers"}),
    (
        "arrays",
        {
            "files": sorted(_EXPRESSION.glob("affymetrix/Test[AB]*.CEL")),
            "cdf": _EXPRESSION / "affymetrix/Test3.xda.CDF.gz",
            "name": "{}_arrays",
        },
    ),
    ("load pathways", {"files": [DATA / "dream8/prior-pid"], "name": "{}_pid"}),
    (
        "infer",
        {
            "files": [DATA / "dream8/MCF7_main.csv.gz"],
            "pathways": "cli_pid",
            "antibodies": DATA / "dream8/global-idmap.tab",
            "name": "{}_inferred",
        },
    ),
]
_GENE_JOBS: list[Job] = [
    ("load genes", {"files": [_HGNC], "name": "{}_hgnc"}),
    ("resolve", {"ids": ["p53", "P04637-2"]}),
    ("unmapped", {}),
    ("disagreements", {}),
]


def _companions(bench: Bench) -> None:
    """Gene sets that lie in neighbourhoods of the network, and expression of its genes."""
    network, rng = read_network(bench.db.store, "cli_net"), np.random.default_rng(0)
    indptr, indices, _ = network.adjacency

    def near(size: int) -> np.ndarray:
        starts = rng.choice(np.flatnonzero(network.degree >= 8), size // 4 + 1)
        return np.unique([rng.choice(indices[indptr[gene] : indptr[gene + 1]], 4) for gene in starts])

    for file, kind, count, size in (
        ("diseases", "disease", 10, 40),
        ("pathways", "pathway", 500, 40),
        ("drugs", "drug", 100, 2),
    ):
        rows = [(f"set {number}", gene) for number in range(count) for gene in network.genes[near(size)]]
        pd.DataFrame(rows, columns=[kind, "gene"]).to_csv(bench.scratch / f"{file}.tsv", sep="\t", index=False)
    genes, pvalue = pd.Index(network.genes, name="gene"), rng.random(network.n_genes) ** 3
    results = pd.DataFrame({"log2fc": rng.normal(size=len(genes)), "pvalue": pvalue, "padj": pvalue**0.5}, genes)
    results.to_csv(bench.scratch / "results.tsv", sep="\t")
    matrix = pd.DataFrame(rng.normal(8, 1, (len(genes), 30)).round(3), genes).add_prefix("sample")
    matrix.to_csv(bench.scratch / "matrix.tsv", sep="\t")
    for interface in _ALL:
        (bench.scratch / f"{interface}.toml").write_text(_STUDY.replace("{}", interface))


def _words(name: str, options: dict[str, Any]) -> list[Any]:
    words: list[Any] = name.split()
    for each in (each for each in COMMANDS[name].parameters if each.name in options):
        value, flag = options[each.name], each.flags[-1]
        values = value if isinstance(value, list) else [value]
        if each.positional or each.option.values:
            words += values if each.positional else [flag, *values]
        elif isinstance(value, bool):
            words.append(flag if value else f"--no-{flag[2:]}")
        else:
            words += [word for item in values for word in (flag, item)]
    return words


def _over_http(service: Service, name: str, options: dict[str, Any]) -> None:
    def sent(value: Any) -> Any:
        if isinstance(value, Path):
            return service.post("/api/uploads", params={"name": value.name}, data=value.read_bytes()).json()["upload"]
        if isinstance(value, list):
            folders = (sorted(each.iterdir()) if isinstance(each, Path) and each.is_dir() else [each] for each in value)
            return [sent(each) for folder in folders for each in folder]
        return value

    if "output" in options:
        answer = service.get(f"/api/{name}", params={"name": options["name"], "format": options["output"].suffix[1:]})
    elif name == "query":
        answer = service.post("/api/query", json=options)
    else:
        body = {key: sent(value) for key, value in options.items()}
        answer = service.post(f"/api/commands/{name.replace(' ', '/')}?wait=3600", json=body, timeout=3600)
    if answer.status_code != 200:
        raise RuntimeError(answer.text)


def _filled(value: Any, interface: str) -> Any:
    if isinstance(value, list):
        return [_filled(each, interface) for each in value]
    return type(value)(str(value).replace("{}", interface)) if isinstance(value, str | Path) else value


def _timing(bench: Bench, service: Service, job: Job, interface: str) -> Timing:
    name, options = job[0], {key: _filled(value, interface) for key, value in job[1].items()}
    if interface == "cli":
        return bench.cli(*_words(name, options))
    if interface == "python":
        return bench.time(lambda: bench.db.run(name, options))
    return bench.time(lambda: _over_http(service, name, options))


def _row(label: str, job: Job, timings: list[Timing]) -> None:
    name, options = job
    variant = " --no-evidence" * ("evidence" in options)
    if name in ("communities", "drop"):
        variant = f" {options.get('method') or options['names'][0].partition('_')[2]}"
    cells = [duration(each.seconds) for each in timings] + [""] * (len(_ALL) - len(timings))
    print(f"| `{name}{variant}` | {label} | {' | '.join(cells)} | {timings[0].megabytes:,.0f} MB |", flush=True)


def _time(bench: Bench, service: Service, label: str, job: Job, interfaces: tuple[str, ...] = _ALL) -> None:
    """HTTP does not offer the commands that act on the machine."""
    offered = [each for each in interfaces if each != "http" or job[0] == "query" or not COMMANDS[job[0]].local]
    _row(label, job, [_timing(bench, service, job, each) for each in offered])


@contextmanager
def _served() -> Iterator[tuple[Bench, Service]]:
    with Bench() as bench, serving(bench.db) as service:
        yield bench, service


@contextmanager
def _mirror(file: Path) -> Iterator[None]:
    """Every download is this file, from loopback."""
    body = gzip.decompress(file.read_bytes())

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, TemporaryDirectory() as cache:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        with patch.dict(os.environ, INTERLOOM_MIRROR=address, INTERLOOM_CACHE=cache, no_proxy="127.0.0.1"):
            yield
        server.shutdown()


def _queries(bench: Bench, label: str) -> None:
    network = read_network(bench.db.store, "cli_net")
    hub, far = network.genes[network.degree.argmax()], network.genes[np.argsort(network.degree)[network.n_genes // 4]]
    first, second = bench.db.query("MATCH (m:Module {run: 'cli_louvain'}) RETURN m.id ORDER BY m.size DESC").table[
        "m.id"
    ][:2]
    values = {
        "network": "cli_net",
        "gene": hub,
        "source": hub,
        "target": far,
        "module": "cli_module",
        "score": "weight",
    }
    values |= {"disease": "cli_diseases:set 0", "pathways": "cli_pathways", "contrast": "cli_contrast"}
    values |= {"a": f"cli_louvain:{first}", "b": f"cli_louvain:{second}"}
    runs = {
        "closest_diseases": "separation",
        "closest_drugs": "proximity",
        "enriched_pathways": "enriched",
        "module_links": "louvain",
    }
    times = []
    for name, query in named_queries().items():
        known = values | {"run": f"cli_{runs.get(name, 'module')}"}
        given = {each.name: known[each.name] for each in query.parameters if each.name in known}
        bench.db.query(f"EXPLAIN {query.cypher}", parameters={each.name: None for each in query.parameters})
        timing = bench.time(lambda name=name, given=given: bench.db.query(named=name, parameters=given))
        times.append(f"`{name}` {duration(timing.seconds)}")
    bench.figure(f"Named queries on {label}, from Python: {', '.join(times)}.")


def _sweep(outer: Bench, label: str, file: Path) -> None:
    print(_HEADER)
    load, loads = ("load network", {"files": [file], "name": "{}_net"}), []
    for interface in _ALL[1:]:  # Each loads into a new database of its own.
        with _served() as place:
            loads.append(_timing(*place, load, interface))
    backup = outer.scratch / "backup.zip"
    with _served() as (bench, service):
        bench.figures = outer.figures
        _row(label, load, [_timing(bench, service, load, "cli"), *loads])
        _companions(bench)
        for job in _network_jobs(bench.scratch):
            _time(bench, service, label, job)
        _queries(bench, label)
        _time(bench, service, label, ("db backup", {"output": backup}), ("cli",))
    with _served() as place:
        _time(*place, label, ("db restore", {"file": backup}), ("cli",))
        _time(*place, label, ("drop", {"names": ["cli_net"], "force": True}), ("cli",))


def long_small(bench: Bench) -> None:
    _sweep(bench, "2,416 edges", DATA / "interactomes/diamond_example_PPI.txt")


def long_expression(bench: Bench) -> None:
    print(_HEADER)
    for label, jobs in ("its public data", _EXPRESSION_JOBS), ("HGNC", _GENE_JOBS):
        with _served() as place:
            for job in jobs:
                _time(*place, label, job)
    options = {"source": "hgnc", "release": "2026-10-06", "refresh": True, "name": "{}_hgnc"}
    with _served() as place, _mirror(_HGNC):
        _time(*place, "HGNC", ("fetch", options))


def long_menche(bench: Bench) -> None:
    _sweep(bench, "Menche", DATA / SOURCES["menche"][1])


def long_biogrid(bench: Bench) -> None:
    _sweep(bench, "BioGRID", DATA / SOURCES["biogrid"][1])


def long_string(bench: Bench) -> None:
    _sweep(bench, "6 million edges", string_file(bench.scratch))


def long_first_use(bench: Bench) -> None:
    """With nothing compiled and no database yet; Neo4j is already downloaded."""
    with patch.dict(os.environ, NUMBA_CACHE_DIR=str(bench.scratch / "kernels")):
        words = [bench.executable, "--db", bench.scratch / "new.db"]
        bench.row("`demo`, first use", bench.program([*words, "demo"]))
        bench.program([*words, "db", "stop"])
