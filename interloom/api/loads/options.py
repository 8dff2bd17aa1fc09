"""The options that loading commands share."""

from typing import Annotated, Any

from interloom.api.parameters import RUN_OPTIONS, Option, RunOptions, Source
from interloom.loaders.genesets import GENE_SET_FORMATS


class LoadOptions(RunOptions, total=False):
    """What every command that loads genes takes.

    Args:
        species: The species of the genes, as a name or an NCBI taxon. In a file of several it chooses one, or "all".
        orthologs: A table of orthologs, to map a file from another species.
    """

    species: str | int | None
    orthologs: Source | None


class SetOptions(LoadOptions, total=False):
    """What every command that loads gene sets takes.

    Args:
        set_column: The column that names the sets, by name or number.
        gene_column: The column of genes.
        score_column: The column of scores.
        min_score: The lowest score of a gene to keep.
        header: Whether the first row names the columns, where the content misleads.
        species: The species of the genes, as a name or an NCBI taxon. In a file of several it chooses one, or "all".
        orthologs: A table of orthologs, to map a file from another species.
    """

    input_format: Annotated[str, Option(choices=GENE_SET_FORMATS)] | None
    set_column: str | int | None
    gene_column: str | int | None
    score_column: str | int | None
    min_score: float | None
    header: bool | None


def for_reader(options: LoadOptions) -> dict[str, Any]:
    return {key: value for key, value in options.items() if key not in (*RUN_OPTIONS, "orthologs")}


def for_join(options: LoadOptions) -> dict[str, Any]:
    return {key: options.get(key) for key in ("species", "orthologs")}
