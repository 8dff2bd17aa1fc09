"""The tables of programs that estimate abundance: Salmon, kallisto, RSEM and StringTie."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from interloom.loaders.files import File
from interloom.loaders.matrices.build import build
from interloom.loaders.table import Table, read_table
from interloom.model.matrix import Matrix


class _Columns(NamedTuple):
    id: str
    reads: str
    length: str
    abundance: str
    transcripts: bool = True


_PROGRAMS = (
    _Columns("Name", "NumReads", "EffectiveLength", "TPM"),
    _Columns("target_id", "est_counts", "eff_length", "tpm"),
    _Columns("transcript_id", "expected_count", "effective_length", "TPM"),
    _Columns("gene_id", "expected_count", "effective_length", "TPM", transcripts=False),
    _Columns("t_name", "cov", "length", "FPKM"),
)
_ENSEMBL_GENE = re.compile(r"ENS[A-Z]*G\d[^|]*")
_STRINGTIE_GENES = ("Gene ID", "Coverage", "FPKM", "TPM")


@dataclass(frozen=True, eq=False)
class Transcripts(Matrix):
    """Counts of transcripts, with the abundances that weigh their lengths and the genes that the file names."""

    abundance: np.ndarray | None = None
    gene_of: dict[str, str] | None = None


def _open(file: File) -> tuple[Table, _Columns | None]:
    table = read_table(file, header=True, known=[name for program in _PROGRAMS for name in program[:4]])
    fits = (p for p in _PROGRAMS if table.has(*p[:4]) and not (p.transcripts and table.has("transcript_id(s)")))
    return table, next(fits, None)


def recognises(file: File) -> bool:
    table, columns = _open(file)
    return columns is not None or table.has(*_STRINGTIE_GENES)


def read_quant(file: File, read_length: float | None = None) -> Matrix:
    """StringTie gives coverage, which ``read_length`` turns into counts; its gene table gives TPM alone."""
    table, columns = _open(file)
    if columns is None:
        return build(table, table.column(None, "Gene ID"), [table.column(None, "TPM")], [""], "abundance")
    ids, *positions = (table.column(None, name) for name in columns[:4])
    matrix = build(table, ids, positions, columns[1:4], "counts")
    counts, lengths, abundance = np.hsplit(matrix.values, 3)
    if columns.reads == "cov":
        if read_length is None or not read_length > 0:
            raise file.error(None, "StringTie gives coverage. Give --read-length, in bases, to turn it into counts.")
        counts = counts * lengths / read_length
    matrix = replace(matrix, samples=np.array([""], dtype=object), values=counts, lengths=lengths)
    if not columns.transcripts or ".genes.sf" in file.name or all(map(_ENSEMBL_GENE.fullmatch, matrix.genes)):
        return matrix
    gene_of = dict(zip(table.ids(ids), table.ids("gene_id"), strict=True)) if table.has("gene_id") else None
    fields = {name: getattr(matrix, name) for name in matrix.__dataclass_fields__}
    return Transcripts(**fields, abundance=abundance, gene_of=gene_of)
