"""STAR's ReadsPerGene.out.tab: counts as if the library were unstranded, forward or reverse."""

from dataclasses import replace

import numpy as np

from interloom.loaders.files import File
from interloom.loaders.matrices.build import build
from interloom.loaders.table import read_table
from interloom.model.errors import InputError
from interloom.model.matrix import Matrix

STRANDS = ("unstranded", "forward", "reverse")
_GDC = ("gene_id", "unstranded", "stranded_first", "stranded_second")
"""The Genomic Data Commons, which serves TCGA, adds a header, names and abundances."""


def recognises(file: File) -> bool:
    if b"stranded" in file.data[:1000].lower() and read_table(file, known=_GDC).has(*_GDC):
        return True
    if b"n_unmapped" not in file.data[:1000].lower():
        return False
    table = read_table(file, header=False)
    return table.width == 4 and table.head[0][0].casefold() == "n_unmapped"


def read_star(file: File, strand: str | None = None) -> Matrix:
    """Without ``strand``, a library counts as stranded when one strand has four fifths of the reads."""
    table = read_table(file, known=_GDC)
    if not table.has(*_GDC):
        table = read_table(file, header=False)
    genes, *counts = (table.column(None, name, default=at) for at, name in enumerate(_GDC))
    matrix = build(table, genes, counts, STRANDS, "counts")
    if strand is None:
        _, forward, reverse = matrix.values.sum(axis=0)
        strand = "forward" if forward > 4 * reverse else "reverse" if reverse > 4 * forward else "unstranded"
        matrix.notes.append(f"Took STAR's {strand} counts, as the totals suggest; --strand chooses others.")
    if strand not in STRANDS:
        raise InputError(f'--strand is "{strand}". Choose one of {", ".join(STRANDS)}.')
    return replace(matrix.take_samples(np.array([STRANDS.index(strand)])), samples=np.array([""], dtype=object))
