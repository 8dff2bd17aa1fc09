"""Files of gene identifiers. Importing this package imports nothing heavy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from interloom.loaders.formats import choose_format, read_format, takes
from interloom.model.method import Method

if TYPE_CHECKING:
    from interloom.loaders.files import Source
    from interloom.model.mapping import Mapping

MAPPING_FORMATS: dict[str, Method] = {
    "fasta": Method(f"{__name__}.fasta:read", "Protein sequences from UniProt, Ensembl, RefSeq or STRING"),
    "gene_info": Method(f"{__name__}.ncbi:read", "NCBI gene_info"),
    "string": Method(f"{__name__}.string:read", "STRING's protein.aliases and protein.info"),
    "hgnc": Method(f"{__name__}.hgnc:read", "HGNC's complete set or a custom download"),
    "table": Method(f"{__name__}.table:read", "Any table with the ids of one gene in a row, such as BioMart's"),
}


def read_mapping(
    source: Source,
    *,
    input_format: str | None = None,
    gene_column: str | int | None = None,
    id_columns: Sequence[str | int] | None = None,
    header: bool | None = None,
    species: str | int | None = None,
) -> Mapping:
    """Read a mapping from a path or a data frame, in the format that its content shows.

    Args:
        gene_column: The column of a table that says which gene a row is about; by default NCBI's id, if it has one.
        id_columns: Further columns of a table whose values name the gene.
        species: The species to take from a file of several, or that of a file that does not tell.
    """
    from interloom.loaders.files import open_source
    from interloom.model.species import chosen_taxon, origin_of, species_name

    file = open_source(source)
    name = choose_format(MAPPING_FORMATS, file, input_format)
    if input_format is None and gene_column is not None and not takes(MAPPING_FORMATS[name], "gene_column"):
        name = "table"
    options = {"gene_column": gene_column, "id_columns": id_columns or None, "header": header}
    found: Mapping = read_format(MAPPING_FORMATS, name, file, options, species=species)
    declared = None if species is None else chosen_taxon(species)
    if declared and found.taxon and declared != found.taxon:
        raise file.error(None, f"it has genes of {species_name(found.taxon)}, not of {species_name(declared)}.")
    shown = (origin_of(found.genes[column].dropna().tolist()).taxon for column in ("id", "ensembl"))
    return replace(
        found, source=file.name, format=name, taxon=found.taxon or declared or next(filter(None, shown), None)
    )
