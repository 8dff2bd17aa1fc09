"""NCBI's gene_info. Its columns never move, and older files have a header that does not match them."""

import re

import pandas as pd

from interloom.loaders.files import File
from interloom.loaders.mappings.build import Names, mapping
from interloom.loaders.mappings.table import check_ncbi_ids
from interloom.loaders.species import keep_species, taxa_of
from interloom.loaders.table import read_table
from interloom.loaders.tally import Tally
from interloom.model.mapping import Level, Mapping

_KNOWN = ("tax_id", "GeneID", "Symbol", "LocusTag", "Synonyms", "dbXrefs")
_TAXON, _ID, _SYMBOL, _LOCUS, _SYNONYMS, _REFERENCES, _CHROMOSOME, _BAND, _NAME, _, _OFFICIAL = range(11)


def recognises(file: File) -> bool:
    table = read_table(file, known=_KNOWN)
    if table.has_header:
        return table.width > _OFFICIAL and [table.find(name) for name in _KNOWN] == list(range(len(_KNOWN)))
    if any("Format: tax_id GeneID" in line for line in table.preamble):
        return True
    rows = (" ".join([*row[:2], *row[14:15]]) for row in table.head)
    return table.width in (15, 16) and all(re.fullmatch(r"\d+ \d+ \d{8}", row) for row in rows)


def read(file: File, *, species: str | int | None = None) -> Mapping:
    table = read_table(file, known=_KNOWN)
    tally, notes = Tally(len(table)), list(table.notes)
    taxon = keep_species(file, tally, species, notes, taxa_of(*table.codes(_TAXON)))
    tally.drop(table.matches(_SYMBOL, "NEWENTRY"), "placeholder rows")
    tally.drop(pd.isna(table.ids(_ID)), "rows with no gene")
    tally.require(file, "genes")
    table = table.where(tally.keep)
    genes, symbol, references = (pd.Series(table.ids(at), dtype=str) for at in (_ID, _SYMBOL, _REFERENCES))
    check_ncbi_ids(table, _ID, genes)
    rows = pd.DataFrame(
        {
            "id": genes,
            # NCBI calls MT-ND1 ND1.
            "symbol": pd.Series(table.ids(_OFFICIAL), dtype=str).fillna(symbol),
            "name": table.ids(_NAME),
            "ensembl": references.str.extract(r"Ensembl:(\w+)", expand=False),
            "location": table.ids(_BAND),
            "chromosome": pd.Series(table.ids(_CHROMOSOME), dtype=str).str.replace(r"\|.*", "", regex=True),
        }
    )
    names: list[Names] = [
        (Level.APPROVED_SYMBOL, genes, symbol),
        (Level.ACCESSION, genes, table.ids(_LOCUS)),
        (Level.ACCESSION, genes, references.str.findall(r"(?:^|\|)(?!IMGT)[^:|]+:([^|]+)")),
        (Level.ALIAS, genes, pd.Series(table.text(_SYNONYMS)).str.split("|")),
    ]
    return mapping(file, rows, names, taxon=taxon, dropped=tally.dropped, notes=notes)
