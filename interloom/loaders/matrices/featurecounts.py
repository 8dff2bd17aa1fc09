"""featureCounts: six columns of annotation, then a column for each alignment file."""

from dataclasses import replace

import numpy as np

from interloom.loaders.files import File
from interloom.loaders.matrices.build import build
from interloom.loaders.matrices.names import sample_names
from interloom.loaders.table import read_table
from interloom.model.matrix import Matrix

_COLUMNS = ("Geneid", "Chr", "Start", "End", "Strand", "Length")


def recognises(file: File) -> bool:
    return read_table(file, header=True, known=_COLUMNS).has(*_COLUMNS)


def read_featurecounts(file: File) -> Matrix:
    table = read_table(file, header=True, known=_COLUMNS)
    annotation = {table.column(None, name) for name in _COLUMNS}
    columns = [
        at
        for at in range(table.column(None, "Length"), table.width)
        if at not in annotation and any(row[at][:1].isdigit() for row in table.head)
    ]
    if not columns:
        raise file.error(None, 'there are no counts after the column "Length".')
    paths = [table.columns[at] for at in columns]
    matrix = build(table, table.column(None, "Geneid"), columns, sample_names(paths), "counts")
    return replace(matrix, paths=np.array(paths, dtype=object))
