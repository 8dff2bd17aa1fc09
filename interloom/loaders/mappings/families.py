"""HGNC's gene groups, as a collection of gene sets."""

import pandas as pd

from interloom.loaders.files import File
from interloom.loaders.genesets.build import gene_sets
from interloom.loaders.table import read_table
from interloom.model.genesets import GeneSets
from interloom.model.species import HUMAN

_COLUMNS = ("hgnc_id", "symbol", "gene_group", "gene_group_id")


def recognises(file: File) -> bool:
    return read_table(file, known=_COLUMNS).has(*_COLUMNS)


def read(file: File) -> GeneSets:
    table = read_table(file, header=True, known=_COLUMNS)
    rows, alone = [], 0
    columns = table.ids("symbol"), table.ids("gene_group_id"), table.text("gene_group")
    for row, (gene, groups, names) in enumerate(zip(*columns, strict=True)):
        if groups is None:
            alone += 1
        elif groups.count("|") != names.count("|"):
            raise table.error(row, "gene_group and gene_group_id differ in length. Download the file again.")
        else:
            pairs = zip(groups.split("|"), names.split("|"), strict=True)
            rows += [(f"HGNC.group:{group}", name.strip(), gene) for group, name in pairs]
    found = pd.DataFrame(rows, columns=["set", "name", "gene"])
    return gene_sets(file, found, {"genes in no group": alone} if alone else {}, notes=list(table.notes), taxon=HUMAN)
