"""Loading a mapping, and merging genes that are already stored."""

from benchmarks.harness import Bench

HGNC = "identifiers/hgnc_complete_set.txt.gz"


def bench_merging(bench: Bench) -> None:
    bench.load("menche", "biogrid")
    timing = bench.cli("load", "genes", bench.data / HGNC, "--name", "hgnc")
    bench.row("`load genes`: HGNC, merging BioGRID (symbols) with Menche (NCBI ids)", timing)
    stats = bench.db.result("hgnc").stats
    bench.figure(
        f"HGNC gave {stats['renamed']:,} genes of BioGRID and Menche a new id and merged {stats['merged']:,}, "
        f"leaving {stats['unmapped']:,} unmapped."
    )
    bench.row("`resolve`: an alias, through HGNC", bench.cli("resolve", "p53", repeat=3))
