"""A GEO series matrix: lines that describe the samples, then the table."""

import re
from dataclasses import replace
from itertools import chain, count

import pandas as pd

from interloom.loaders.files import File, shown
from interloom.loaders.layout import split, trimmed
from interloom.loaders.matrices.build import build
from interloom.loaders.matrices.sheet import as_sheet
from interloom.loaders.table import Table, read_table
from interloom.model.matrix import Matrix


def recognises(file: File) -> bool:
    return re.search(rb'(?im)^"?!(series|sample)_', file.data[:10_000]) is not None


def read_geo(file: File) -> Matrix:
    if b"!series_matrix_table_end" not in file.data[-10_000:].lower():
        raise file.error(None, "the table has no end line, so the file is incomplete. Download it again.")
    table = read_table(file, header=True, known=["ID_REF"], comment="!")
    if not len(table):
        raise file.error(
            None,
            "the table is empty, as GEO leaves it for RNA-seq. Give the counts from the series' supplementary files "
            "as the matrix, and this file as --samples.",
        )
    matrix = build(table, 0, range(1, table.width), table.columns[1:])
    annotation = describe_samples(file)
    return replace(matrix, sheet=as_sheet(annotation, annotation.text("sample")).take(_rows(annotation, matrix)))


def _rows(annotation: Table, matrix: Matrix) -> pd.Index:
    described = pd.Index(annotation.text("sample"))
    if described.has_duplicates:
        twice = shown(described[described.duplicated()][0])
        raise annotation.file.error(None, f"!Sample_geo_accession lists {twice} twice. Download the series again.")
    rows = described.get_indexer(matrix.samples)
    if (rows < 0).any():
        raise annotation.file.error(None, f"no line describes the sample {matrix.samples[rows.argmin()]}.")
    return rows


def describe_samples(file: File) -> Table:
    """A row a sample: its accession, title, source and each ``key: value`` characteristic as a column."""
    lines = [line for line in file.lines() if line.lstrip('"')[:8].lower() == "!sample_"]
    separator = next((mark for mark in "\t;," if lines and mark in lines[0]), "\t")
    columns: dict[str, dict[int, str]] = {}
    plain = {"geo_accession": "sample", "title": "title", "source_name_ch1": "source", "description": "description"}
    for label, *cells in (trimmed(split(line, separator)) for line in lines):
        field = label[8:].lower()
        for at, cell in enumerate(cells):
            if field in plain:
                columns.setdefault(plain[field], {}).setdefault(at, cell)
            elif field.startswith("characteristics") and cell:
                name, _, value = cell.partition(":") if ":" in cell else ("characteristics", "", cell)
                name = re.sub(r"\W+", "_", name.strip()).strip("_") + ("_ch2" if field.endswith("ch2") else "")
                name += "_ch1" * (name in plain.values())
                # A sample may repeat a key, and old series have no keys at all.
                names = chain([name], (f"{name}_{number}" for number in count(2)))
                columns.setdefault(next(one for one in names if at not in columns.get(one, ())), {})[at] = value.strip()
    if "sample" not in columns:
        raise file.error(None, "it has no line !Sample_geo_accession. Give the series matrix as GEO serves it.")
    frame = pd.DataFrame({"sample": columns["sample"]} | columns)
    return read_table(File(file.name, frame=frame), header=True)
