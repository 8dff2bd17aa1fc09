"""Reactome's mappings, such as NCBI2Reactome: gene, pathway, link, name, evidence and species."""

import re

import pandas as pd

from interloom.loaders.files import File, Source
from interloom.loaders.genelist import GENE_COLUMNS
from interloom.loaders.genesets.build import gene_sets
from interloom.loaders.genesets.evidence import keep_evidence
from interloom.loaders.genesets.hierarchy import propagated
from interloom.loaders.published import Column, locate, names_of
from interloom.loaders.species import keep_species, taxa_of
from interloom.loaders.table import Table, read_table
from interloom.loaders.tally import Tally
from interloom.model.genesets import GeneSets

_PATHWAY = re.compile(r"R-[A-Z]{3}-\d+")
_COLUMNS = {
    "the gene": Column(
        0, r"(?!R-[A-Z]{3}-|https?:|(TAS|IEA)$)\S+|[0-9 ]+", (*GENE_COLUMNS, "Source database identifier", "identifier")
    ),
    "the pathway's id": Column(
        1,
        _PATHWAY.pattern + r"(\.\d+)?",
        ("pathway_id", "Reactome Pathway Stable identifier", "reactome_id", "stable_id", "pathway"),
    ),
    "the pathway's name": Column(
        3, r"(?!R-[A-Z]{3}-|https?:|(TAS|IEA)$).*[a-z].*", ("pathway_name", "event_name", "name", "pathway")
    ),
    "the evidence": Column(4, "[A-Z]{2,3}", ("evidence", "evidence_code")),
    "the species": Column(5, r"[A-Z]+\.?( [a-z]+){0,2}|\d+", ("species", "organism")),
}
# The "PE" files have a physical entity's id and name after the gene.
_WITH_ENTITY = {holds: one._replace(position=one.position and one.position + 2) for holds, one in _COLUMNS.items()}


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
    return (table.width >= 6 and any(map(_is_mapping, table.head))) or companion(table) is not None


def _is_mapping(row: list[str]) -> bool:
    if _PATHWAY.fullmatch(row[1]) and "://" in row[2]:
        return True
    return bool({"TAS", "IEA"} & set(row)) and any(map(_PATHWAY.fullmatch, row)) and any("://" in cell for cell in row)


def read(
    file: File,
    *,
    species: str | int | None = None,
    evidence: str | None = None,
    set_names: "Source | None" = None,
    relations: pd.DataFrame | None = None,
) -> GeneSets:
    table = read_table(file, known=names_of(_COLUMNS))
    if option := companion(table):
        raise file.error(
            None, f"it has no genes. Give it as {option} with a file that does, such as NCBI2Reactome.txt."
        )
    entities = table.width >= 8 and any("://" in row[4] for row in table.head)
    at = locate(table, "Reactome's mapping", _WITH_ENTITY if entities else _COLUMNS)
    tally, notes = Tally(len(table)), list(table.notes)
    taxa = taxa_of(*table.codes(at["the species"]))
    if not taxa.any() and taxa_of(*table.codes(at["the pathway's name"])).all() and len(table):
        raise file.error(None, "it has species where Reactome has names. Restore the order, or add a header.")
    taxon = keep_species(file, tally, species, notes, taxa)
    if taxon and str(species).casefold() != "all":
        tally.drop((taxa == 0) & pd.notna(table.ids(at["the species"])), "rows with another species")
    keep_evidence(tally, table, at["the evidence"], evidence)
    tally.require(file, "genes")
    columns = {"set": "the pathway's id", "gene": "the gene", "name": "the pathway's name"}
    rows = pd.DataFrame({name: table.ids(at[holds]) for name, holds in columns.items()})[tally.keep]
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
