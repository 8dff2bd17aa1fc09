"""htseq-count: ids and counts with no header, then five rows of unassigned reads."""

from dataclasses import replace

from interloom.loaders.files import File
from interloom.loaders.layout import is_heading, is_number
from interloom.loaders.matrices.build import build
from interloom.loaders.table import read_table
from interloom.model.matrix import Matrix


def recognises(file: File) -> bool:
    if b"no_feature" not in file.data[-2000:].lower():
        return False
    first, *rows = read_table(file, header=False).head
    headed = not first[0] or is_heading(first[0])
    return not headed and sum(any(is_number(row[at]) for row in rows) for at in range(1, len(first))) == 1


def read_htseq(file: File) -> Matrix:
    """One sample. The columns of ``--additional-attr`` may stand between the id and the count."""
    table = read_table(file, header=False)
    matrix = build(table, 0, [table.column(None, default=max(table.width - 1, 1))], [""])
    return replace(matrix, scale="counts") if matrix.is_counts else matrix
