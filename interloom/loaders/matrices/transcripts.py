"""Summing transcripts to genes (Soneson, Love and Robinson 2015)."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd

from interloom.loaders.files import Source, open_source
from interloom.loaders.matrices.quant import Transcripts
from interloom.loaders.table import read_table
from interloom.model.errors import InputError, counted, sample
from interloom.model.matrix import Matrix

_TRANSCRIPT = ("transcript_id", "tx_id", "TXNAME", "target_id", "ensembl_transcript_id", "Transcript stable ID", "tx")
_GENE = ("gene_id", "ensembl_gene_id", "Gene stable ID", "gene", "gene_name", "symbol")
_VERSIONED = re.compile(r"(ENS[A-Z]*T\d+|[NX][MR]_\d+)\.\d+")


def to_genes(transcripts: Transcripts, tx2gene: Source | None) -> Matrix:
    """Counts add up. A gene's length in a sample is the mean of its transcripts', weighted by their abundance."""
    names = transcripts.genes
    if tx2gene is not None:
        gene_of = _read_map(tx2gene)
    elif transcripts.gene_of is not None:
        gene_of = transcripts.gene_of
    elif all(name.count("|") > 1 for name in names):  # GENCODE's sequence names
        gene_of = {name: name.split("|")[1] for name in names}
    else:
        raise InputError(
            f"{transcripts.name} counts transcripts, such as {names[0]}. "
            "Give --tx2gene, a GTF file or a table of transcripts and their genes."
        )
    loose = {_bare(name): gene for name, gene in sorted(gene_of.items())}
    genes = pd.array([gene_of.get(name) or loose.get(_bare(name)) for name in names], dtype=str)
    codes, distinct = pd.factorize(genes, sort=True)
    known = codes >= 0
    if 2 * known.sum() < len(names):
        raise InputError(
            f"--tx2gene has only {known.sum():,} of {counted(len(names), 'transcript')}. It lacks "
            f"{sample(names[~known], 3)}, and has {sample(gene_of, 3)}. Use the annotation of the index."
        )

    def summed(values: np.ndarray) -> np.ndarray:
        return pd.DataFrame(values[known]).groupby(codes[known]).sum().to_numpy(copy=True)

    assert transcripts.lengths is not None and transcripts.abundance is not None
    with np.errstate(invalid="ignore"):
        lengths = summed(transcripts.lengths * transcripts.abundance) / summed(transcripts.abundance)
    typical = summed(transcripts.lengths).mean(axis=1) / np.bincount(codes[known])
    dropped = transcripts.dropped | ({} if known.all() else {"transcripts with no gene": int((~known).sum())})
    note = f"Summed {counted(int(known.sum()), 'transcript')} to {counted(len(distinct), 'gene')}."
    return Matrix(
        distinct.to_numpy(dtype=object),
        transcripts.samples,
        summed(transcripts.values),
        "counts",
        filled(lengths, typical),
        transcripts.paths,
        name=transcripts.name,
        dropped=dropped,
        notes=[*transcripts.notes, note],
    )


def filled(lengths: np.ndarray, fallback: np.ndarray | float = 1.0) -> np.ndarray:
    """Where a gene has no length, its geometric mean in the other samples, or else ``fallback``."""
    known = lengths > 0
    with np.errstate(invalid="ignore"):
        usual = np.exp(np.log(np.where(known, lengths, 1)).sum(axis=1) / known.sum(axis=1))
    return np.where(known, lengths, np.where(known.any(axis=1), usual, np.maximum(fallback, 1))[:, None])


def _bare(name: str) -> str:
    name = name.partition("|")[0]
    return found[1] if (found := _VERSIONED.fullmatch(name)) else name


def _read_map(source: Source) -> dict[str, str]:
    file = open_source(source)
    if b'gene_id "' in file.data[:100_000]:
        pairs = re.findall(rb'\t(?=[^\t\n]*\btranscript_id "([^"]+)")[^\t\n]*?\bgene_id "([^"]+)"', file.data)
        return {transcript.decode(): gene.decode() for transcript, gene in set(pairs)}
    table = read_table(file, known=_TRANSCRIPT + _GENE)
    transcripts = table.column(None, *_TRANSCRIPT, default=0)
    genes = table.column(None, *_GENE, default=int(transcripts == 0))
    rows = pd.DataFrame({"transcript": table.ids(transcripts), "gene": table.ids(genes)}).dropna().drop_duplicates()
    if (again := rows["transcript"].duplicated()).any():
        raise table.error(again.idxmax(), f"{rows['transcript'][again.idxmax()]} has a second gene. Keep one.")
    return dict(zip(rows["transcript"], rows["gene"], strict=True))
