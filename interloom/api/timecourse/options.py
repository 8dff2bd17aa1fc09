"""The options by which a command is given a time course."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from interloom.api.parameters import RunOptions, Source

Scale: TypeAlias = Literal["counts", "intensities", "as-is"]


class CourseOptions(RunOptions, total=False):
    """
    Args:
        samples: The sample sheet of a matrix. A long, wide or MIDAS table needs none.
        time: The column of times, which may be written as 5min or 4hr.
        where: Use only the samples with COLUMN=VALUE.
        sample_column: The sheet's column of sample names.
        gene_column: The column of genes in a long or wide table.
        value_column: The column of values in a long table.
        species: The species of the genes, by name or NCBI taxon.
    """

    samples: Source | None
    time: str | None
    where: Sequence[str] | None
    sample_column: str | None
    gene_column: str | None
    value_column: str | None
    species: str | None
