"""Data S2 of Menche et al. 2015: a disease a row, with its OMIM and its GWAS genes."""

import pandas as pd

from interloom.loaders.files import File
from interloom.loaders.genesets.build import gene_sets
from interloom.loaders.genesets.pairs import gene_lists
from interloom.loaders.table import read_table
from interloom.model.genesets import GeneSets

_GENES = ("OMIM_genes", "GWAS_genes")


def recognises(file: File) -> bool:
    return read_table(file, known=_GENES).has("disease", *_GENES)


def read(file: File, *, gene_column: str | int | None = None) -> GeneSets:
    table = read_table(file, header=True, known=_GENES)
    columns = _GENES if gene_column is None else [table.column(gene_column, option="--gene-column")]
    genes = [
        [gene for found in row for gene in found]
        for row in zip(*(gene_lists(table, at) for at in columns), strict=True)
    ]
    return gene_sets(file, pd.DataFrame({"set": table.ids("disease"), "gene": genes}), notes=table.notes, taxon=9606)
