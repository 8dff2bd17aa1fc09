"""The main job: writing a network, DIAMOnD, the whole command, and starting up."""

import numpy as np

from benchmarks.harness import DATA, SOURCES, Bench, Timing
from interloom.analytics.disease.ranking import rank
from interloom.loaders.genesets import read_gene_sets
from tests.oracles.diamond import diamond

DISEASE = "lysosomal storage diseases"
_MERGE = (
    "UNWIND $rows AS row MERGE (a:Gene {id: row.a}) MERGE (b:Gene {id: row.b}) "
    "MERGE (a)-[r:INTERACTS]->(b) SET r.network = $network, r.weight = row.weight"
)


def bench_help(bench: Bench) -> None:
    timing = bench.program([bench.executable, "--help"], repeat=9, warm=True)
    bench.row("`--help`", timing, target="0.15 s")


def bench_diamond(bench: Bench) -> None:
    network = bench.network("menche")
    seeds = read_gene_sets(DATA / SOURCES["diamond70"][1]).genes_of[DISEASE]
    positions = network.positions(seeds)
    ours = bench.time(lambda: rank(network, [positions], "diamond", 200), repeat=21, warm=True)
    pairs = list(zip(network.genes[network.source], network.genes[network.target], strict=True))
    plain = bench.time(lambda: diamond(pairs, seeds, 200, 1, network.genes))
    bench.row("200 DIAMOnD steps, Menche", ours, "SciPy", plain, "5 ms")
    same = list(network.genes[ours.value[0].genes]) == [gene for gene, _ in plain.value]
    bench.figure(f"DIAMOnD and the SciPy version add {'the same' if same else 'DIFFERENT'} genes.")


def _write(name: str) -> None:
    """Each side writes to a server of its own, just started, that has the same constraints and indexes."""
    with Bench() as bench:
        network = bench.network(name)
        store = bench.db.store
        edges = zip(network.genes[network.source], network.genes[network.target], strict=True)
        rows = [{"a": a, "b": b, "weight": 1.0} for a, b in edges]
        batches = [rows[start : start + 10_000] for start in range(0, len(rows), 10_000)]
        script = bench.time(lambda: [store.rows(_MERGE, rows=batch, network=name) for batch in batches])
    with Bench() as bench:
        database = bench.db
        whole = bench.time(lambda: database.load_network(DATA / SOURCES[name][1], name=name))
        reading = database.info(name).table.set_index("field")["value"]["seconds"]
        bench.row(
            f"Write {name} to the graph", Timing(whole.seconds - float(reading)), "`UNWIND … MERGE`", script, "2x"
        )


def bench_write(bench: Bench) -> None:
    _write("menche")
    _write("biogrid")


def bench_module(bench: Bench) -> None:
    bench.load("menche", "diamond70")
    words = ["module", "--disease", DISEASE, "--method", "diamond", "--size", 200, "--no-evidence", "--name"]
    bench.cli(*words, "first")
    running = [bench.cli(*words, f"running{number}") for number in range(5)]
    warm = sorted(running, key=lambda timing: timing.seconds)[2]
    bench.row("`module --method diamond --no-evidence`, Menche", warm, target="2 s")
    stopped = []
    for number in range(3):
        bench.db.db_stop()
        stopped.append(bench.cli(*words, f"stopped{number}").seconds)
    bench.row("What a stopped database adds to it", Timing(float(np.median(stopped)) - warm.seconds), target="4 s")
