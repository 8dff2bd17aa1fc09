"""GMT: a set a line, as name, description and genes, in the dialects of its publishers."""

import re

import pandas as pd

from interloom.loaders.files import File, shown
from interloom.loaders.genesets.build import gene_sets
from interloom.loaders.layout import first_lines, ragged_rows
from interloom.loaders.table import read_table
from interloom.model.genesets import GeneSets


def recognises(file: File) -> bool:
    if ".gmt" in file.name.casefold():
        return True
    if not first_lines(file) or (table := read_table(file)).has_header or table.width < 3:
        return False
    lengths = {sum(map(bool, row[2:])) for row in table.head}
    described = all(re.match("https?://|(?i:na)?$", row[1]) for row in table.head)
    return described or (
        max(lengths) > 2 and len(lengths) > 1 and len({row[0] for row in table.head}) == len(table.head)
    )


def read(file: File) -> GeneSets:
    rows: list[dict[str, object]] = []
    notes = list(file.notes)
    for number, cells in ragged_rows(file, "\t" if b"\t" in file.data else None):
        if len(cells) == 1 and not rows:
            notes.append(f"Passed over line {number}: {shown(cells[0])}.")
        elif cells:
            rows.append({"set": cells[0] or None, "gene": [cell for cell in cells[2:] if cell]})
    return gene_sets(file, pd.DataFrame(rows, columns=["set", "gene"]), notes=notes)
