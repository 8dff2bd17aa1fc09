"""The seed file of the DIAMOnD paper: a name with spaces in it, more spaces, and Entrez ids joined by slashes."""

import re

import pandas as pd

from interloom.loaders.files import File, shown
from interloom.loaders.genesets.build import gene_sets
from interloom.loaders.layout import content_lines, first_lines
from interloom.model.genesets import GeneSets

_ROW = re.compile(r"([^\t]*[^\s,;]) +(\d+(?:/\d+)*)/?")


def recognises(file: File) -> bool:
    rows = [_ROW.fullmatch(line.strip(' \t"')) for _, line in first_lines(file)]
    return 2 * sum(row is not None and "/" in row[2] for row in rows) > len(rows)


def read(file: File) -> GeneSets:
    rows, notes = [], []
    for number, line in content_lines(file):
        if row := _ROW.fullmatch(line.strip(' \t"')):
            rows.append((row[1].strip(), row[2].split("/")))
        elif rows:
            raise file.error(number, f"{shown(line)} does not end in Entrez ids joined by /. Correct or remove it.")
        else:
            notes.append(f"Passed over line {number}: {shown(line)}.")
    return gene_sets(file, pd.DataFrame(rows, columns=["set", "gene"]), notes=notes)
