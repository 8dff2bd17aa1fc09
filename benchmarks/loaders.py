"""Reading and loading files, up to a simulated one with the format and size of human STRING."""

import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv
from xopen import xopen

from benchmarks.harness import SOURCES, Bench
from interloom.loaders.networks import read_network

GENES, PAIRS = 19_500, 6_000_000

OURS = "import sys; from interloom.loaders.networks import *; print(read_network(sys.argv[1]).simplified().n_edges)"
PANDAS_AND_IGRAPH = """
import sys, igraph, pandas
table = pandas.read_csv(sys.argv[1], sep=" ", engine="pyarrow")
print(igraph.Graph.DataFrame(table, directed=False, use_vids=False).simplify(combine_edges="max").ecount())
"""


def string_file(folder: Path) -> Path:
    """12 million rows, each pair twice, grouped by their first protein, with hubs and mostly low scores."""
    path = folder / "9606.protein.links.simulated.txt.gz"
    if path.exists():
        return path
    rng = np.random.default_rng(0)
    appeal = rng.lognormal(0, 0.8, GENES)
    ends = np.sort(rng.choice(GENES, (2, PAIRS * 5 // 4), p=appeal / appeal.sum()), axis=0)
    ends = ends[:, ends[0] != ends[1]]
    first, second = np.divmod(rng.permutation(np.unique(ends[0] * GENES + ends[1]))[:PAIRS], GENES)
    scores = np.minimum(150 + rng.exponential(120, PAIRS), 999).astype(np.int16)
    source, target = np.concatenate([first, second]), np.concatenate([second, first])
    order = np.argsort(source, kind="stable")
    names = pa.array([f"9606.ENSP{number:011}" for number in np.sort(rng.choice(500_000, GENES, replace=False))])
    options = arrow_csv.WriteOptions(include_header=False, delimiter=" ", quoting_style="none")
    with xopen(path, "wb", threads=0) as stream:
        stream.write(b"protein1 protein2 combined_score\n")
        for rows in np.array_split(order, 24):
            part = pa.table([names.take(source[rows]), names.take(target[rows]), scores[rows % PAIRS]], list("abc"))
            arrow_csv.write_csv(part, text := pa.BufferOutputStream(), options)
            stream.write(text.getvalue().to_pybytes())
    return path


def bench_parsing(bench: Bench) -> None:
    import networkx as nx

    for name, options in (("menche", {}), ("biogrid", {"comments": "symbol_a"})):
        path = bench.data / SOURCES[name][1]
        ours = bench.time(lambda path=path: read_network(path).simplified(), repeat=3)
        theirs = bench.time(lambda path=path, options=options: nx.read_edgelist(path, data=False, **options))
        assert ours.value.n_edges == theirs.value.number_of_edges() - nx.number_of_selfloops(theirs.value)
        bench.row(f"Parse {name}, {ours.value.n_edges:,} edges", ours, "NetworkX", theirs)
    path = string_file(bench.scratch)
    ours, theirs = (bench.program([sys.executable, "-c", code, path]) for code in (OURS, PANDAS_AND_IGRAPH))
    assert int(ours.value) == int(theirs.value) == PAIRS
    bench.row("Parse 12 million rows of STRING (simulated)", ours, "pandas and igraph", theirs, "15 s")
    bench.figure(f"pandas and igraph take {theirs.megabytes:,.0f} MB for the 12 million rows.")


def bench_loading(bench: Bench) -> None:
    bench.load("menche")
    for job, kind, file in (
        ("Reactome, 123,787 memberships", "pathways", "pathways/ReactomePathways.gmt.gz"),
        ("263 pathway topologies", "pathways", "dream8/prior-pid"),
        ("a DESeq2 table of 23,368 rows", "expression", "formats/deseq2_mov10_results.csv.gz"),
    ):
        bench.row(f"Load {job}", bench.cli("load", kind, bench.data / file))
    bench.row("Export Menche as GraphML", bench.cli("export", "menche", "-o", bench.scratch / "menche.graphml"))


def long_string(bench: Bench) -> None:
    ours = bench.cli("load", "network", string_file(bench.scratch), "--name", "string_size")
    assert bench.db.store.rows("MATCH ()-[r:INTERACTS {network: 'string_size'}]->() RETURN count(r)") == [[PAIRS]]
    bench.row("Load 12 million rows of STRING (simulated)", ours, target="90 s, 3,000 MB")
