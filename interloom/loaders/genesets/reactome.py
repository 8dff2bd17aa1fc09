"""Reactome's mappings, such as NCBI2Reactome: gene, pathway, link, name, evidence and species."""

import re

import pandas as pd

from interloom.loaders.files import File, Source
from interloom.loaders.genesets.build import gene_sets
from interloom.loaders.genesets.evidence import keep_evidence
from interloom.loaders.genesets.hierarchy import propagated
from interloom.loaders.species import keep_species, taxa_of
from interloom.loaders.table import Table, read_table
from interloom.loaders.tally import Tally
from interloom.model.genesets import GeneSets

_PATHWAY = re.compile(r"R-[A-Z]{3}-\d+")


def companion(table: Table) -> str | None:
    """The option that takes this file, if it is Reactome's list of relations or of names."""
    if table.head and all(_PATHWAY.fullmatch(row[0]) for row in table.head):
        if table.width == 2 and _PATHWAY.fullmatch(table.head[0][1]):
            return "--hierarchy"
        if table.width == 3 and all(re.fullmatch("[A-Z][a-z]+ [a-z]+", row[2]) for row in table.head):
            return "--set-names"
    return None


def recognises(file: File) -> bool:
    table = read_table(file)
    mapping = table.width >= 6 and any(_PATHWAY.fullmatch(row[1]) and "://" in row[2] for row in table.head)
    return mapping or companion(table) is not None


def read(
    file: File,
    *,
    species: str | int | None = None,
    evidence: str | None = None,
    set_names: "Source | None" = None,
    relations: pd.DataFrame | None = None,
) -> GeneSets:
    table = read_table(file)
    if option := companion(table):
        raise file.error(
            None, f"it has no genes. Give it as {option} with a file that does, such as NCBI2Reactome.txt."
        )
    tally, notes = Tally(len(table)), list(table.notes)
    taxon = keep_species(file, tally, species, notes, taxa_of(*table.codes(5)))
    keep_evidence(tally, table, 4, evidence)
    tally.require(file, "genes")
    rows = pd.DataFrame({"set": table.ids(1), "gene": table.ids(0), "name": table.ids(3)})[tally.keep]
    names = dict(zip(rows["set"], rows["name"], strict=True))
    if set_names is not None:
        listed = read_table(set_names)
        names = dict(zip(listed.ids(0), listed.ids(1), strict=True)) | names
    if relations is not None:
        tally.dropped |= (
            {"missing genes": lost} if (lost := int(rows[["set", "gene"]].isna().any(axis=1).sum())) else {}
        )
        rows = propagated(rows, relations)
        notes.append("A gene of a pathway is also in the pathways above it.")
    return gene_sets(file, rows.assign(name=rows["set"].map(names)), tally.dropped, notes=notes, taxon=taxon)
