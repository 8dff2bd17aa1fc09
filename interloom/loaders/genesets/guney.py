"""The disease genes of Guney et al. 2016: an empty field, a name, then an Entrez id a field."""

import re

import pandas as pd

from interloom.loaders.files import File, shown
from interloom.loaders.genesets.build import gene_sets
from interloom.loaders.layout import first_lines, is_total, ragged_rows, split, trimmed
from interloom.model.genesets import GeneSets

# Also as a spreadsheet formats a number, so that such a file is refused for that reason.
_ID = re.compile(r"\d[\d.,\s'’]*([eE]\+\d+)?")


def _separator(file: File) -> str | None:
    lines = [line for _, line in first_lines(file)]
    for mark in "\t,;":
        rows = [trimmed(split(line, mark)) for line in lines]
        fitting = [
            row for row in rows if len(row) > 2 and not row[0] and not row[1].isdigit() and _ID.fullmatch(row[-1])
        ]
        if 2 * len(fitting) > len(rows) and any(len(row) > 3 for row in fitting):
            return mark
    return None


def recognises(file: File) -> bool:
    return _separator(file) is not None


def read(file: File) -> GeneSets:
    rows, notes = [], list(file.notes)
    for number, cells in ragged_rows(file, _separator(file)):
        if len(cells) > 1 and not is_total(cells):
            rows.append((cells[1] or None, [cell for cell in cells[2:] if cell]))
        else:
            notes.append(f"Passed over line {number}: {shown(' '.join(cells))}.")
    return gene_sets(file, pd.DataFrame(rows, columns=["set", "gene"]), notes=notes)
