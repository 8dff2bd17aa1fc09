"""Files of gene sets: diseases, pathways and drug targets. Importing this package imports nothing heavy."""

from __future__ import annotations

from typing import TYPE_CHECKING

from interloom.loaders.formats import choose_format, read_format
from interloom.model.method import Method

if TYPE_CHECKING:
    from interloom.loaders.files import Source
    from interloom.model.genesets import GeneSets

GENE_SET_FORMATS: dict[str, Method] = {
    "diamond": Method(f"{__name__}.diamond:read", "A name, spaces, and Entrez ids joined by /"),
    "gmt": Method(f"{__name__}.gmt:read", "A set a line: name, description, genes"),
    "list": Method(f"{__name__}.single:read", "The genes of one set"),
    "table": Method(f"{__name__}.pairs:read", "A table with a set and one or more genes a row"),
}


def read_gene_sets(
    source: Source,
    *,
    input_format: str | None = None,
    set_column: str | int | None = None,
    gene_column: str | int | None = None,
    header: bool | None = None,
    default_name: str | None = None,
) -> GeneSets:
    """Read gene sets from a path or a data frame, in the format that its content shows.

    Columns are given by name or by number, from 1. A file of one unnamed set takes ``default_name``, or its own name.
    """
    from interloom.loaders.files import open_source

    file = open_source(source)
    name = choose_format(GENE_SET_FORMATS, file, input_format or (None if set_column is None else "table"))
    options = {"set_column": set_column, "gene_column": gene_column, "header": header}
    return read_format(GENE_SET_FORMATS, name, file, options, default_name=default_name or file.stem)
