"""Differential expression and arrays against R, and GSEA against gseapy.

Both sides are timed from reading the files to having the table, with their libraries loaded. Interloom's time also
covers shrunken fold changes and quality control; R's does not.
"""

import gzip
import shutil
import struct
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import DATA, Bench, Timing
from interloom.analytics.enrichment.activity import activities
from interloom.analytics.enrichment.gsea import gsea
from interloom.loaders.arrays.cel import read_cel
from interloom.loaders.arrays.chip import read_chip, read_sequences

FOLDER = DATA / "expression"
CHIPS = FOLDER / "affymetrix"
PROBES = CHIPS / "HG-U95Av2_probe_tab.gz"


def _r(bench: Bench, job: str, *inputs: object) -> Timing:
    output = bench.scratch / "r.csv"
    printed = bench.program(["Rscript", Path(__file__).with_suffix(".R"), job, output, *inputs]).value
    return Timing(float(printed.split()[-1]), pd.read_csv(output, index_col=0))


def _table(name: str) -> pd.DataFrame:
    return pd.read_csv(FOLDER / name, sep="," if ".csv" in name else "\t", index_col=0)


def _de(
    bench: Bench, name: str, method: str, values: pd.DataFrame, sheet: pd.DataFrame, design: str, *contrast: str
) -> None:
    files = bench.scratch / "values.csv", bench.scratch / "sheet.csv"
    values.to_csv(files[0]), sheet.to_csv(files[1])
    options = {"samples": files[1], "design": design, "contrast": contrast, "method": method, "save": False}
    ours = bench.time(lambda: bench.db.de(files[0], **options), warm=True)
    theirs = _r(bench, method, *files, design, *contrast)
    job = f"de --method {method}, {name}"
    bench.row(job, ours, "R", theirs, "5x" if method == "deseq2" else "2x")
    answer = theirs.value
    table = ours.value.table.set_index("gene").loc[answer.index]
    gap = (table["stat"] - answer["stat"]).abs().dropna()
    if method != "deseq2":
        bench.figure(f"{job}: moderated t within {gap.max():.1g} of R's.")
        return
    found, wanted = table["padj"] < 0.1, answer["padj"] < 0.1
    sizes = ours.value.tables["samples"].set_index("sample")["size_factor"][values.columns].to_numpy()
    shrunk = (table["log2fc_shrunk"] - answer.get("shrunk", np.nan)).abs().max()
    bench.figure(
        f"{job}: {found.sum():,} genes at padj < 0.1, Jaccard {(found & wanted).sum() / (found | wanted).sum():.4f} "
        f"with R's; {(gap < 0.01).mean():.2%} of Wald statistics within 0.01 (at most {gap.max():.1g}); "
        f"size factors within {np.abs(sizes - answer['size'][: len(sizes)]).max():.1g}"
        + ("." if np.isnan(shrunk) else f"; shrunken fold changes within {shrunk:.1g}.")
    )


def _simulated(genes: int, samples: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    rng = np.random.default_rng(0)
    names, treated = [f"s{at:03}" for at in range(samples)], np.arange(samples) % 2
    level = np.exp(rng.normal(4, 2, (genes, 1)))
    size = 1 / ((0.05 + 3 / level) * np.exp(rng.normal(0, 0.6, (genes, 1))))
    effect = rng.normal(0, 0.5, (genes, 1)) * (rng.random((genes, 1)) < 0.2)
    mean = level * rng.uniform(0.5, 2, samples) * np.exp(effect * treated)
    counts = pd.DataFrame(rng.negative_binomial(size, size / (size + mean)), columns=names).rename(index="g{}".format)
    return counts, pd.DataFrame(
        {"batch": rng.choice(list("abcd"), samples), "group": np.array(["c", "t"])[treated]}, names
    )


def bench_deseq2(bench: Bench) -> None:
    airway, pasilla = _table("airway_counts.csv.gz"), _table("pasilla_gene_counts.tsv.gz")
    _de(bench, "airway", "deseq2", airway, _table("airway_samples.csv"), "~cell+dex", "dex", "trt", "untrt")
    sheet = _table("pasilla_sample_annotation.csv").rename(index=lambda name: name.removesuffix("fb"))
    _de(bench, "pasilla", "deseq2", pasilla, sheet, "~condition", "condition", "treated", "untreated")
    fission, sheet = _table("fission_counts.tsv.gz"), _table("fission_samples.tsv")
    _de(bench, "fission", "deseq2", fission, sheet, "~strain+minute", "minute", "30", "0")


def long_deseq2_on_200_samples(bench: Bench) -> None:
    _de(bench, "20,000 × 200 simulated", "deseq2", *_simulated(20_000, 200), "~batch+group", "group", "t", "c")


def bench_limma(bench: Bench) -> None:
    airway, sheet = _table("airway_counts.csv.gz"), _table("airway_samples.csv")
    _de(bench, "airway", "voom", airway, sheet, "~cell+dex", "dex", "trt", "untrt")
    counts, sheet = _simulated(20_000, 100)
    logs = np.log2(counts + np.random.default_rng(0).uniform(1, 2, counts.shape)).round(5)
    _de(bench, "20,000 × 100 simulated", "limma", logs, sheet, "~batch+group", "group", "t", "c")


def _write_cel(path: Path, values: np.ndarray) -> Path:
    """As binary version 4, with the header fields that R looks for."""
    rows, columns = values.shape
    corners = "".join(f"GridCorner{corner}=0 0\n" for corner in ("UL", "UR", "LR", "LL"))
    header = f"Cols={columns}\nRows={rows}\n{corners}DatHeader=[0..65535] simulated: \x14 \x14 HG_U95Av2.1sq \x14\n"
    texts = b"".join(struct.pack("<i", len(text)) + text.encode() for text in (header, "Percentile", "Percentile:75"))
    cells = np.zeros(values.size, [("mean", "<f4"), ("deviation", "<f4"), ("pixels", "<i2")])
    cells["mean"] = values.ravel().round(1)
    path.write_bytes(struct.pack("<5i", 64, 4, columns, rows, values.size) + texts + bytes(16) + cells.tobytes())
    return path


def bench_arrays(bench: Bench) -> None:
    files, cdf = sorted(CHIPS.glob("Test[AB]?.CEL")), bench.scratch / "Test3.CDF"
    cdf.write_bytes(gzip.decompress((CHIPS / "Test3.ascii.CDF.gz").read_bytes()))
    for method in ("rma", "dchip"):
        ours = bench.db.arrays(files, cdf=cdf, method=method, save=False).table.set_index("probe_set")
        values, theirs = (
            ours.to_numpy().ravel(),
            _r(bench, method, cdf, *files).value.loc[ours.index].to_numpy().ravel(),
        )
        if method == "rma":
            bench.figure(f"RMA on Test3: within {np.abs(values - theirs).max():.1g} (log2) of R's affy.")
        else:
            linear, logs = np.corrcoef(2**values, theirs)[0, 1], np.corrcoef(values, np.log2(theirs.clip(1)))[0, 1]
            bench.figure(f"dChip on Test3: correlation with R's affy {linear:.4f}, and {logs:.4f} on the log scale.")


def bench_gcrma(bench: Bench) -> None:
    """A background that rises with the G and C of the real probes of HG-U95Av2, under known signals."""
    rng, chip = np.random.default_rng(1), read_chip(PROBES)
    bases, sizes = read_sequences(PROBES, chip), np.diff(chip.starts)
    affinity = 0.15 * (np.isin(bases, (1, 2)).sum(axis=1) - 12)
    truth, shared = rng.normal(6, 2, len(sizes)), rng.normal(0, 0.2, len(affinity))
    files = []
    for at in range(4):
        signal = 2 ** (np.repeat(truth, sizes) + rng.normal(0, 0.25, len(affinity)))
        values = np.full((640, 640), 40.0)
        for row, share in ((chip.y + 1, 0.05), (chip.y, 1)):
            values[row, chip.x] = 40 + share * signal + np.exp(4 + affinity + shared + rng.normal(0, 0.15, len(signal)))
        files.append(_write_cel(bench.scratch / f"planted{at}.CEL", values))
    planted = np.add.reduceat(affinity, chip.starts[:-1]) / sizes
    for method, more in {"rma": {}, "gcrma": {"sequences": PROBES}}.items():
        table = bench.db.arrays(files, cdf=PROBES, method=method, save=False, **more).table
        error = table.iloc[:, 1:].mean(axis=1) - truth
        slope = np.polyfit(planted, error, 1)[0] * 0.15
        bench.figure(f"{method}: error of {slope:+.3f} (log2) for each G or C in a set's probes; SD {error.std():.2f}.")


def bench_rma(bench: Bench, count: int = 100) -> None:
    rng, chip = np.random.default_rng(0), read_chip(PROBES)
    real, files = read_cel(CHIPS / "CL2001032020AA.cel.gz").values, []
    for at in range(count):
        values = real * np.exp(rng.normal(rng.normal(0, 0.2), 0.15, real.shape))
        values[chip.y, chip.x] *= np.repeat(np.exp(rng.normal(0, 0.2, len(chip.sets))), np.diff(chip.starts))
        files.append(_write_cel(bench.scratch / f"array{at:03}.CEL", values))
    ours = bench.time(lambda: bench.db.arrays(files, cdf=PROBES, save=False), warm=True)
    theirs, table = _r(bench, "rma", PROBES, *files), ours.value.table.set_index("probe_set")
    bench.row(f"arrays --method rma, {count} simulated HG-U95Av2", ours, "R", theirs, "2x")
    gap = np.abs(table.to_numpy() - theirs.value.loc[table.index].to_numpy()).max()
    bench.figure(f"RMA on {count} full-size arrays: within {gap:.1g} (log2) of R's affy.")


def bench_gsea(bench: Bench, every: int = 1) -> None:
    import decoupler
    import gseapy

    scores = pd.read_csv(DATA / "formats/deseq2_mov10_results.csv.gz", index_col=0).dropna()["stat"]
    scores = scores[~scores.index.duplicated()].sort_values(ascending=False)
    lines = gzip.decompress((DATA / "pathways/ReactomePathways.gmt.gz").read_bytes()).decode().splitlines()[::every]
    sets = {key: scores.index.intersection(genes) for _, key, *genes in (line.split("\t") for line in lines)}
    sets = {key: list(genes) for key, genes in sets.items() if 15 <= len(genes) <= 500}
    places = [scores.index.get_indexer(genes) for genes in sets.values()]
    ours = bench.time(lambda: gsea(scores.to_numpy(), places), warm=True)
    theirs = bench.time(lambda: gseapy.prerank(scores, sets, permutation_num=1000, threads=2, outdir=None).res2d)
    bench.row(f"GSEA, MOV10 × {len(sets):,} Reactome sets, 5,000 draws", ours, "gseapy, 1,000 draws", theirs, "2x")
    answer = theirs.value.set_index("Term").reindex(list(sets))[["ES", "NES"]].astype(float).reset_index()
    gap, agreement = (ours.value["es"] - answer["ES"]).abs().max(), ours.value["nes"].corr(answer["NES"])
    bench.figure(f"GSEA: scores within {gap:.1g} of gseapy's; normalised scores correlate at {agreement:.4f}.")

    edges = pd.read_csv(DATA / "pathways/dorothea_hs_ABC.tsv.gz", sep="\t").rename(
        columns={"tf": "source", "mor": "weight"}
    )
    edges = edges.drop_duplicates(["source", "target"])
    table = activities(scores, edges).set_index("gene")
    gap = (decoupler.mt.ulm(scores.to_frame().T, edges)[0].iloc[0] - table["activity"]).abs().max(skipna=False)
    bench.figure(f"Activity of {len(table)} DoRothEA factors: within {gap:.1g} of decoupler's.")


def bench_airway_study(bench: Bench) -> None:
    (bench.scratch / "data").symlink_to(DATA.resolve())
    study = shutil.copy(Path(__file__).parents[1] / "docs/studies/airway.toml", bench.scratch)
    bench.row("batch, the airway study from an empty database", bench.cli("batch", study))
    (verdict,) = bench.db.query("MATCH (m:Module {run: 'dex_module'}) RETURN m.verdict AS verdict").table["verdict"]
    pathways = pd.read_csv(bench.scratch / "pathways.tsv", sep="\t")["name"]
    bench.figure(f'Airway module: verdict "{verdict}"; {len(pathways)} pathways, first {"; ".join(pathways[:3])}.')
