"""A table with a row a gene and a column a sample."""

from interloom.loaders.files import File, shown
from interloom.loaders.layout import is_heading, is_number, key
from interloom.loaders.matrices.build import build
from interloom.loaders.table import Table, read_table
from interloom.model.errors import sample
from interloom.model.identifiers import MISSING
from interloom.model.matrix import Matrix

_IDS = ("gene", "gene_id", "ensgene", "ensembl_gene_id", "ensembl", "id", "ID_REF", "probe", "probe_set", "symbol")
_ANNOTATION = {"length", "genelength", "start", "end", "chr", "chromosome", "entrez", "entrezid", "entrezgeneid"}


def read_plain(file: File) -> Matrix:
    """Columns of words or positions are annotation, and are passed over."""
    table = read_table(file, header=True, known=_IDS)
    if table.width == 2 and is_number(table.columns[1]):
        table = read_table(file, header=False)
        return build(table, 0, [1], [""])
    used = [at for at in range(table.width) if table.columns[at] or any(row[at] for row in table.head)] or [0]
    genes = _id_column(table, used)
    rest = [at for at in used if at > genes or (at < genes and table.columns[at])]
    columns = [at for at in rest if key(table.columns[at]) not in _ANNOTATION and holds_numbers(table, at)]
    if not columns:
        raise file.error(None, "it has no column of numbers. Give a row a gene and a column a sample.")
    if unnamed := [at for at in columns if not table.columns[at]]:
        raise file.error(None, f"{table.label(unnamed[0])} has no name. Put the samples' names in the first row.")
    names = [table.columns[at] for at in columns]
    if all(map(is_number, names)) and (len(set(names)) < len(names) or _looks_like_data(table)):
        raise file.error(None, f"the first row ({sample(names, 3)}) holds values. Add a row of sample names.")
    others = [shown(table.columns[at]) for at in rest if at not in columns]
    notes = [f"Passed over the annotation in {sample(others)}."] if others else []
    return build(table, genes, columns, names, notes=notes)


def holds_numbers(table: Table, at: int) -> bool:
    """Mostly numbers, so that a stray word is reported and does not cost the sample."""
    cells = [row[at] for row in table.head if row[at] not in MISSING]
    return 2 * sum(any(c.isdigit() for c in cell[:2]) and not cell[0].isalpha() for cell in cells) >= len(cells)


def _id_column(table: Table, used: list[int]) -> int:
    """The first column, unless it holds a sample or the row numbers of R or pandas and another is fit for ids."""
    named = [at for at in used if key(table.columns[at]) in map(key, (*_IDS, "entrez", "entrez_id", "Name"))]
    if used[0] in named or not holds_numbers(table, used[0]) or is_heading(table.columns[used[0]]):
        return used[0]
    worded = [at for at in used if not holds_numbers(table, at)]
    return (named or worded or used)[0]


def _looks_like_data(table: Table) -> bool:
    first = table.columns[0]
    return bool(first) and key(first) not in map(key, _IDS) and (first.isupper() or any(map(str.isdigit, first)))
