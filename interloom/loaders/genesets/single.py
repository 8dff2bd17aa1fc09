"""A list of genes as one set."""

import pandas as pd

from interloom.loaders.files import File
from interloom.loaders.genelist import GENE_COLUMNS, read_gene_list
from interloom.loaders.genesets.build import gene_sets
from interloom.loaders.genesets.pairs import KNOWN, find_set_column
from interloom.loaders.layout import is_number
from interloom.loaders.markup import root_name
from interloom.loaders.table import read_table
from interloom.model.genesets import GeneSets


def recognises(file: File) -> bool:
    if root_name(file) or file.data.startswith((b"{", b"[{")):
        raise file.error(None, "this is no table, KGML, GPML or BioPAX. Load a network with `load network`.")
    table = read_table(file, known=KNOWN)
    if table.width == 1:
        return True
    if table.has_header:
        others = [at for at, name in enumerate(table.columns) if name and at not in map(table.find, GENE_COLUMNS)]
        numbers = all(is_number(row[at]) or not row[at] for row in table.head for at in others)
        return find_set_column(table) is None and numbers and (table.find(*GENE_COLUMNS) is not None or not others[1:])
    fractions = all(is_number(row[1]) for row in table.head) and not all(row[1].isdigit() for row in table.head)
    return (len(table.head) == 1 and table.width > 2) or (
        table.width == 2 and fractions and len({row[0] for row in table.head}) == len(table.head)
    )


def read(
    file: File, *, default_name: str, gene_column: str | int | None = None, header: bool | None = None
) -> GeneSets:
    found = read_gene_list(file, gene_column=gene_column, header=header)
    rows = pd.DataFrame({"set": default_name, "gene": found.genes})
    if found.weights is not None:
        rows["score"] = found.weights
    return gene_sets(file, rows, found.dropped, notes=found.notes)
