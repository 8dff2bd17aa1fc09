"""Protein sequences, with whatever their headers tell about the gene."""

import re

import numpy as np
import pandas as pd

from interloom.loaders.files import File, shown
from interloom.loaders.mappings.build import Names, bare_ids, mapping
from interloom.loaders.species import keep_species, taxa_of
from interloom.loaders.tally import Tally
from interloom.model.identifiers import UNIPROT
from interloom.model.mapping import Level, Mapping

_FIELDS = {
    "symbol": r"\b(?:GN=|gene_symbol:|gene=)([^\s\]]+)",
    "entrez": r"\bGeneID[=:](\d+)",
    "ensembl": r"\bgene:(\S+)",
    "name": r"^(?:sp|tr)\|\S+ (.+?) OS=",
    "chromosome": r"\bchromosome:[^:]+:([^:]+):",
    "entry": r"^(?:sp|tr)\|[^|]+\|(\S+)",
    "taxon": r"(?:\bOX=|^(?=\d+\.[A-Za-z])|\[(?=[A-Z][a-z]+ [a-z]+\]$))(\d+|[^\]]+)",
}


def recognises(file: File) -> bool:
    return re.match(rb"(?:\s*[#;].*\n)*\s*>", file.data[:100_000]) is not None


def read(file: File, *, species: str | int | None = None) -> Mapping:
    from Bio.SeqIO.FastaIO import SimpleFastaParser

    records = pd.DataFrame(SimpleFastaParser(file.lines()), columns=["header", "sequence"], dtype=str)
    header = records["header"].str.strip()
    rows = pd.DataFrame({key: header.str.extract(pattern, expand=False) for key, pattern in _FIELDS.items()})
    rows["sequence"] = records["sequence"].str.upper().str.replace(r"[\s.-]|\*$", "", regex=True)
    if (odd := ~rows["sequence"].str.fullmatch("[A-Z*]*")).any():
        raise file.error(None, f"the sequence of {shown(header[odd].iloc[0])} has characters that are no amino acids.")
    if len(rows) and rows["sequence"].str.fullmatch("[ACGTUN]{20,}").mean() > 0.9:
        raise file.error(None, "it has nucleotide sequences. Give the protein sequences.")
    first = header.str.extract(r"^(?:(?:sp|tr|ref)\|)?([^\s|]+)", expand=False)
    protein = bare_ids(first)
    tally, notes = Tally(len(rows)), list(file.notes)
    taxon = keep_species(file, tally, species, notes, taxa_of(*pd.factorize(rows["taxon"].fillna(""))))
    tally.drop((protein.isna() | (rows["sequence"] == "")).to_numpy(), "records with no id or no sequence")
    tally.require(file, "sequences")
    rows = rows.assign(
        protein=protein,
        uniprot=protein.where(protein.str.fullmatch(UNIPROT)),
        ensembl=bare_ids(rows["ensembl"]),
        unreviewed=header.str.startswith("tr|"),
        isoform=first.str.contains(r"-\d+$") & (first != protein),
        shortness=-rows["sequence"].str.len(),
    )[tally.keep].sort_values(["unreviewed", "isoform", "shortness", "protein", "sequence"])
    rows["id"] = rows["entrez"].fillna(rows["ensembl"]).fillna(rows.groupby("symbol")["protein"].transform("first"))
    rows["id"] = rows["id"].fillna(rows["protein"])
    dropped = dict(tally.dropped)
    if further := int(np.sum(rows["id"].duplicated())):
        dropped["further sequences of a gene"] = further
        notes.append("A gene has its reviewed, canonical sequence, or else its longest.")
    names: list[Names] = [(Level.ID, rows["id"], rows["protein"]), (Level.ACCESSION, rows["id"], rows["entry"])]
    return mapping(file, rows, names, taxon=taxon, dropped=dropped, notes=notes)
