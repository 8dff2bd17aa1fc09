"""Any table with a set and one or more genes a row: DisGeNET, BioSNAP, CYC2008, GO tables, drug targets."""

import re

import numpy as np
import pandas as pd

from interloom.loaders.files import File
from interloom.loaders.genelist import GENE_COLUMNS
from interloom.loaders.genesets.build import gene_sets
from interloom.loaders.layout import is_number, key
from interloom.loaders.species import keep_species, taxa_of
from interloom.loaders.table import Table, read_table
from interloom.loaders.tally import Tally
from interloom.model.genesets import GeneSets
from interloom.model.identifiers import clean_id

_KINDS = (
    "disease",
    "pathway",
    "drug",
    "drugbank",
    "complex",
    "gene_set",
    "gs",
    "set",
    "term",
    "go",
    "phenotype",
    "trait",
    "hpo",
    "module",
    "community",
    "cluster",
    "group",
    "category",
)
_GENES = (*GENE_COLUMNS[:9], "associated_gene_ids", *GENE_COLUMNS[9:], "target_id")
_SPECIES = ("tax_id", "taxon", "taxon_id", "species", "organism")
_SCORES = ("score", "gda_score", "association_score", "overall_score", "weight")
KNOWN = (*_GENES, *_SCORES, *(kind + ending for kind in _KINDS for ending in ("", "_id", "_name")))

_GENE = re.compile(r"\d+(\.0)?|[A-Z][A-Z0-9]*(orf\d+)?([-.][A-Z0-9]+)?")
_SET_ID = re.compile(r"(GO|HP|DOID|MONDO|EFO|OMIM|MESH|umls)[:_].*|R-[A-Z]{3}-\d+|(DB|WP|hsa|CHEMBL)\d+|[CD]\d{6,}")
_JOINED = re.compile(r"\s*(?:[|;,]|/{3}|(?<=\d)/(?=\d+(?:/|$)))\s*")


def find_set_column(table: Table, kind: str = "set") -> tuple[int, int | None] | None:
    """The columns of the sets' ids and of their names, if the header tells them. One named ``kind`` comes first."""
    for word in (kind, *_KINDS):
        ids, names = table.find(f"{word}_id"), table.find(f"{word}_name", word, f"{word}s")
        if ids is not None:
            return ids, names
        if names is not None:
            return names, None
    return None


def gene_lists(table: Table, column: int | str) -> np.ndarray:
    """The genes in each cell, which may be joined by bars, semicolons, commas or slashes."""
    codes, cells = table.codes(column)
    table.refuse_formatted(column, codes, cells, "Save the column as text, and join several ids with ;.")
    lists = ([part for part in _JOINED.split(clean_id(cell) or "") if part] for cell in cells)
    return np.fromiter(lists, dtype=object)[codes]


def read(
    file: File,
    *,
    set_column: str | int | None = None,
    gene_column: str | int | None = None,
    score_column: str | int | None = None,
    header: bool | None = None,
    species: str | int | None = None,
    kind: str = "set",
) -> GeneSets:
    table = read_table(file, header=header, known=[*KNOWN, *(str(name) for name in (set_column, gene_column) if name)])
    sets, names = find_set_column(table, kind) or (None, None)
    if set_column is not None and (chosen := table.column(set_column, option="--set-column")) != sets:
        sets, names = chosen, None
    genes = table.find(*_GENES) if gene_column is None else table.column(gene_column, option="--gene-column")
    if sets is None or genes is None or (genes == sets and gene_column is None):
        sets, genes = _by_content(table, sets, None if genes == sets else genes)
    if sets == genes:
        raise file.error(None, f"{table.label(sets)} cannot hold both sets and genes. Give --set-column too.")
    rows = pd.DataFrame({"set": table.ids(sets), "gene": gene_lists(table, genes)})
    if gene_column is None and _counts_genes(table, genes, rows):
        advice = "If they are Entrez ids, name the column with --gene-column."
        raise file.error(None, f"{table.label(genes)} seems to count each set's genes, not to list them. {advice}")
    notes = [*table.notes, f"Sets come from {table.label(sets)} and genes from {table.label(genes)}."]
    if names is not None:
        rows["name"] = table.ids(names)
    if table.has("go_domain"):
        rows["domain"] = table.ids("go_domain")
    score = table.find(*_SCORES)
    if score_column is not None:
        score = table.column(score_column, option="--score-column")
    elif not table.has_header and table.width == 3 and 2 not in (sets, genes) and is_number(table.head[0][2]):
        score = 2
    if score is not None:
        rows["score"] = table.numbers(score)
        notes.append(f"Scores come from {table.label(score)}.")
    tally, taxon = Tally(len(table)), None
    if table.find(*_SPECIES) is not None:
        taxon = keep_species(file, tally, species, notes, taxa_of(*table.codes(table.column(None, *_SPECIES))))
    return gene_sets(file, rows[tally.keep], tally.dropped, notes=notes, taxon=taxon)


def _counts_genes(table: Table, column: int, rows: pd.DataFrame) -> bool:
    """Whether a column named in the plural gives each set just one whole number."""
    plural = key(table.columns[column]) in ("genes", "seeds", "targets", "members")
    return plural and len(rows) > 1 and rows["set"].is_unique and bool(table.matches(column, "[0-9]{1,4}").all())


def _by_content(table: Table, sets: int | None, genes: int | None) -> tuple[int, int]:
    """Of two columns, the genes are those that look more like genes, or else the second."""
    free = [at for at in range(table.width) if at not in (sets, genes) and any(row[at] for row in table.head)]
    if table.has_header:
        free = [at for at in free if table.columns[at] and at != table.find(*_SCORES)]
    needed = (sets is None) + (genes is None)
    if len(free) < needed or (table.has_header and len(free) > needed):
        missing = "--gene-column" if genes is None else "--set-column"
        table.column(None, "gene" if genes is None else "set", option=missing)
        raise table.file.error(None, "it needs a column of sets and a column of genes.")
    if sets is not None:
        return sets, free[0]
    if genes is not None:
        return free[0], genes
    first, second = (
        np.mean([bool(_GENE.fullmatch(cell)) and not _SET_ID.fullmatch(cell) for cell in cells])
        for cells in ([_JOINED.split(row[at])[0] for row in table.head] for at in free[:2])
    )
    return (free[1], free[0]) if first > second + 0.5 else (free[0], free[1])
