"""Files of gene sets: diseases, pathways and drug targets. Importing this package imports nothing heavy."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from interloom.loaders.formats import choose_format, read_format, takes
from interloom.model.errors import InputError
from interloom.model.method import Method

if TYPE_CHECKING:
    from interloom.loaders.files import Source
    from interloom.model.genesets import GeneSets

GENE_SET_FORMATS: dict[str, Method] = {
    "kgml": Method(f"{__name__}.kgml:read", "A KEGG pathway, with its topology"),
    "gpml": Method(f"{__name__}.gpml:read", "A WikiPathways pathway, with its topology"),
    "biopax": Method(f"{__name__}.biopax:read", "BioPAX Level 3 pathways, with their topology"),
    "gaf": Method(f"{__name__}.gaf:read", "Gene Ontology annotations"),
    "sif": Method(f"{__name__}.sif:read", "A pathway as SIF, extended SIF or PARADIGM's lines, with its topology"),
    "hgnc": Method("interloom.loaders.mappings.families:read", "The gene groups of the HGNC complete set"),
    "diamond": Method(f"{__name__}.diamond:read", "A name, spaces, and Entrez ids joined by /"),
    "guney": Method(f"{__name__}.guney:read", "An empty field, a name, and an Entrez id a field"),
    "menche": Method(f"{__name__}.menche:read", "Diseases with their OMIM and GWAS genes"),
    "gwas": Method(f"{__name__}.gwas:read", "GWAS Catalog associations"),
    "opentargets": Method(f"{__name__}.opentargets:read", "The Open Targets export for one disease"),
    "reactome": Method(f"{__name__}.reactome:read", "Reactome mappings, such as NCBI2Reactome"),
    "gmt": Method(f"{__name__}.gmt:read", "A set a line: name, description, genes"),
    "list": Method(f"{__name__}.single:read", "The genes of one set"),
    "table": Method(f"{__name__}.pairs:read", "A set and its genes a row, as in DisGeNET, BioSNAP or drug targets"),
}


def read_gene_sets(
    source: Source,
    *,
    input_format: str | None = None,
    set_column: str | int | None = None,
    gene_column: str | int | None = None,
    header: bool | None = None,
    default_name: str | None = None,
    score_column: str | int | None = None,
    min_score: float | None = None,
    species: str | int | None = None,
    ontology: Source | None = None,
    evidence: str | None = None,
    hierarchy: Source | None = None,
    set_names: Source | None = None,
    max_pvalue: float | None = None,
    intergenic: str | None = None,
    exclude_mhc: bool = False,
    kind: str = "set",
) -> GeneSets:
    """Read gene sets from a file, a folder of pathways or a data frame, in the format that its content shows.

    An option left at None follows the file; one that the format has no use for is refused.

    Args:
        set_column, gene_column, score_column: A column's name or its number, from 1.
        default_name: The name for a file of one unnamed set; by default the file's own.
        min_score: The lowest score of a membership to keep.
        species: A name, an NCBI taxon or "all". By default, the species of most rows.
        ontology: An OBO file over which to propagate a GAF file.
        evidence: "experimental", "curated" or codes such as "IDA,IMP", for GAF and Reactome.
        hierarchy: A table of parent and child, such as ReactomePathwaysRelation.txt.
        set_names: A table of id and name, such as ReactomePathways.txt, for pathways that only the hierarchy has.
        max_pvalue: The GWAS threshold; 5e-8 by default.
        intergenic: Whether a variant between two genes counts for the "nearest" (the default), "both" or "none".
        exclude_mhc: Leave out variants in the MHC.
        kind: "disease", "pathway" or "drug": the column to prefer in a table that has several.
    """
    from interloom.loaders.files import open_source
    from interloom.loaders.genesets.build import at_least
    from interloom.loaders.genesets.hierarchy import read_relations, with_hierarchy
    from interloom.loaders.markup import refuse_preface

    options = {
        **{"set_column": set_column, "gene_column": gene_column, "score_column": score_column, "header": header},
        **{"ontology": ontology, "evidence": evidence},
        **{"max_pvalue": max_pvalue, "intergenic": intergenic, "exclude_mhc": exclude_mhc or None},
    }
    relations = None if hierarchy is None else read_relations(hierarchy)
    if isinstance(source, str | PathLike) and Path(source).expanduser().is_dir():
        from interloom.loaders.genesets.topology import read_folder

        for option in (option for option, value in {**options, "min_score": min_score}.items() if value is not None):
            raise InputError(f"--{option.replace('_', '-')} does not apply to a folder of pathways. Leave it out.")
        found = read_folder(Path(source).expanduser(), GENE_SET_FORMATS, input_format)
    else:
        file = open_source(source)
        refuse_preface(file)
        name = choose_format(GENE_SET_FORMATS, file, input_format)
        if input_format is None and set_column is not None and not takes(GENE_SET_FORMATS[name], "set_column"):
            name = "table"
        context = {"default_name": default_name or file.stem, "relations": relations, "kind": kind}
        found = read_format(GENE_SET_FORMATS, name, file, options, species=species, set_names=set_names, **context)
        if set_names is not None and not takes(GENE_SET_FORMATS[name], "set_names"):
            found.notes.append(f"The table of names was not needed for {file.name}.")
        if min_score is not None:
            found = at_least(file, found, min_score)
    return found if relations is None else with_hierarchy(found, relations)
