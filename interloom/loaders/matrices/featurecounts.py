"""featureCounts: six columns of annotation, then a column for each alignment file."""

import re
from dataclasses import replace

import numpy as np

from interloom.loaders.files import File, shown
from interloom.loaders.matrices.build import build
from interloom.loaders.matrices.names import sample_names
from interloom.loaders.matrices.plain import holds_numbers
from interloom.loaders.table import read_table
from interloom.model.errors import sample
from interloom.model.matrix import Matrix

_COLUMNS = ("Geneid", "Chr", "Start", "End", "Strand", "Length")


def recognises(file: File) -> bool:
    return read_table(file, header=True, known=_COLUMNS).has(*_COLUMNS)


def read_featurecounts(file: File) -> Matrix:
    table = read_table(file, header=True, known=_COLUMNS)
    annotation = {table.column(None, name) for name in _COLUMNS}
    # The first line repeats the command, which names further columns of annotation. Those may hold numbers too.
    option = re.search(r'--extraAttributes[" ]+([^" ]+)', " ".join(table.preamble))
    extra = option[1].split(",") if option else []
    rest = [at for at, name in enumerate(table.columns) if name and at not in annotation]
    columns = [at for at in rest if table.columns[at] not in extra and holds_numbers(table, at)]
    others = [shown(table.columns[at]) for at in rest if at not in columns]
    notes = [f"Passed over the annotation in {sample(others)}."] if others else []
    if not columns:
        raise file.error(None, "it has no column of counts.")
    paths = [table.columns[at] for at in columns]
    matrix = build(table, table.column(None, "Geneid"), columns, sample_names(paths), "counts", notes)
    return replace(matrix, paths=np.array(paths, dtype=object))
