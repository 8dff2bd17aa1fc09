"""htseq-count: ids and counts with no header, then five rows of unassigned reads."""

from interloom.loaders.files import File
from interloom.loaders.layout import is_number
from interloom.loaders.matrices.build import build
from interloom.loaders.table import read_table
from interloom.model.matrix import Matrix


def recognises(file: File) -> bool:
    if b"no_feature" not in file.data[-2000:].lower():
        return False
    table = read_table(file, header=False)
    return table.width <= 3 and is_number(table.head[0][-1]) and (table.width == 2 or not is_number(table.head[0][1]))


def read_htseq(file: File) -> Matrix:
    """One sample. The column of ``--additional-attr`` may stand between the id and the count."""
    table = read_table(file, header=False)
    return build(table, 0, [table.column(None, default=max(table.width - 1, 1))], [""], "counts")
