"""Expression matrices and their sample sheets.

matrix = read_matrix("counts.csv")
matrix, sheet = read_experiment("counts.csv", "samples.csv")  # the same samples, in the same order
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from interloom.model.method import Method

if TYPE_CHECKING:
    from interloom.loaders.files import Source
    from interloom.model.matrix import Matrix, Sheet

_HERE = "interloom.loaders.matrices"

FORMATS = {
    "geo": Method(f"{_HERE}.geo:read_geo", "GEO series matrix, with its sample annotation"),
    "featurecounts": Method(f"{_HERE}.featurecounts:read_featurecounts", "featureCounts table"),
    "star": Method(f"{_HERE}.star:read_star", "STAR's ReadsPerGene.out.tab, a file a sample"),
    "htseq": Method(f"{_HERE}.htseq:read_htseq", "htseq-count output"),
    "quant": Method(f"{_HERE}.quant:read_quant", "Salmon, kallisto, RSEM or StringTie, a file a sample"),
    "table": Method(f"{_HERE}.plain:read_plain", "A row a gene and a column a sample"),
}


def read_matrix(sources: Source | Sequence[Source], *, format: str | None = None, **options: Any) -> Matrix:
    """One matrix from a table, or from the files or the folder of a counting program.

    The options are ``tx2gene`` (transcripts to genes), ``strand`` (STAR) and ``read_length`` (StringTie).
    """
    from interloom.loaders.matrices.gather import gather

    return gather(FORMATS, list(sources) if isinstance(sources, list | tuple) else [sources], format, options)


def read_experiment(
    sources: Source | Sequence[Source],
    samples: Source | None,
    *,
    sample_column: str | None = None,
    format: str | None = None,
    **options: Any,
) -> tuple[Matrix, Sheet]:
    """A matrix and its sample sheet, matched by name and sorted by it. A GEO series matrix needs no sheet."""
    from interloom.loaders.matrices.sheet import matched

    return matched(read_matrix(sources, format=format, **options), samples, sample_column)
