"""A list of genes, such as seeds, with weights where it has them."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from interloom.loaders.files import File, Source, open_source
from interloom.loaders.layout import content_lines, first_lines, is_number
from interloom.loaders.table import Table, read_table
from interloom.loaders.tally import Tally
from interloom.model.identifiers import MISSING, clean_ids

GENE_COLUMNS = (
    *("gene", "genes", "gene_id", "gene_ids", "entrez", "entrez_id", "entrez_gene_id", "entrezgene", "ncbi_gene_id"),
    *("symbol", "gene_symbol", "gene_symbols", "hgnc_symbol", "approved_symbol", "official_symbol", "gene_name"),
    *("ensembl", "ensembl_id", "ensembl_gene_id", "ensembl_gene", "orf", "uniprot", "uniprot_id", "protein"),
    *("seed", "seeds", "target", "targets", "member", "members"),
)
_WEIGHTS = ("weight", "score")


@dataclass(frozen=True, eq=False)
class GeneList:
    """Distinct ids in the order given. ``weights`` is None unless the source has them."""

    genes: list[str]
    weights: np.ndarray | None = None
    dropped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_gene_list(
    source: "Source | Iterable[object]", *, gene_column: str | int | None = None, header: bool | None = None
) -> GeneList:
    """Read a gene a line, genes in a row, a table with a gene column, or the ids themselves.

    Weights come from a column named weight or score, or from the second of two unnamed columns.
    """
    if not isinstance(source, str | os.PathLike | pd.DataFrame | File):
        return _distinct(File("The gene list"), clean_ids(source), None, [])
    file = open_source(source)
    if gene_column is None and not header and in_rows(file):
        words = [word for _, line in content_lines(file) for word in re.findall(r"[^\s,;\"'\[\]]+", line)]
        return _distinct(file, clean_ids(words), None, list(file.notes))
    table = read_table(file, header=header, known=[*GENE_COLUMNS, *_WEIGHTS, str(gene_column or "")])
    column = table.column(gene_column, *GENE_COLUMNS, default=_first_column(table), option="--gene-column")
    notes = list(table.notes)
    if table.has_header or table.width > 1:
        notes.append(f"Genes come from {table.label(column)}.")
    weighted = table.find(*_WEIGHTS) if table.has_header else 1 if _weighted_pairs(table) and not column else None
    weights = None if weighted is None else table.numbers(weighted)
    if weighted is not None and weights is not None:
        notes.append(f"Weights come from {table.label(weighted)}.")
        if (weights < 0).any():
            row = (weights < 0).argmax()
            raise table.error(row, f"the weight {weights[row]:g} is negative. Give positive weights, or genes alone.")
    return _distinct(file, table.ids(column), weights, notes)


def in_rows(file: File) -> bool:
    """Whether genes follow each other on a line, as when pasted from a paper."""
    lines = [line for _, line in first_lines(file)]
    if not lines:
        return False
    table = read_table(file, known=GENE_COLUMNS)
    if table.has_header or _weighted_pairs(table):
        return False
    words = [re.findall(r"[^\s,;]+", line) for line in lines[len(lines) - len(table.head) :]]
    if len(lines) == 1 or any(len(found) > table.width for found in words if table.width == 1):
        return True
    prose = any(re.fullmatch("[a-z]{4,}", word) for found in words for word in found)
    return not prose and "\t" not in lines[-1] and (len({len(found) for found in words}) > 1 or len(words[0]) > 3)


def _first_column(table: Table) -> int:
    """The first column that is neither empty nor the row numbers that R and pandas write."""
    cells = [row[0] for row in table.head]
    counting = any(cells == [str(start + at) for at in range(len(cells))] for start in (0, 1))
    return int(table.width > 1 and (not any(cells) or (counting and table.has_header and not table.columns[0])))


def _weighted_pairs(table: Table) -> bool:
    """Whether an unnamed second column holds weights. Whole numbers above 100 are taken for Entrez ids."""
    cells = [row[1] for row in table.head if row[1] not in MISSING] if table.width == 2 else []
    if not cells or 2 * sum(map(is_number, cells)) < len(cells):
        return False
    return not all(cell.isdigit() for cell in cells) or (
        len(cells) > 1 and all(len(c) < 3 or c == "100" for c in cells)
    )


def _distinct(file: File, genes: np.ndarray, weights: np.ndarray | None, notes: list[str]) -> GeneList:
    tally = Tally(len(genes))
    tally.drop(pd.isna(genes), "rows with a missing gene")
    if weights is not None:
        tally.drop(np.isnan(weights), "rows with a missing weight")
        weights = pd.Series(weights).groupby(genes).transform("max").to_numpy()
    tally.drop(pd.Series(genes).where(tally.keep).duplicated().to_numpy(), "repeated genes")
    tally.require(file, "genes")
    return GeneList(genes[tally.keep].tolist(), None if weights is None else weights[tally.keep], tally.dropped, notes)
