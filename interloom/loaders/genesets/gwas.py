"""The GWAS Catalog's associations. A row is a variant, which stands for the genes that the Catalog maps it to."""

import re

import numpy as np
import pandas as pd

from interloom.loaders.files import File, shown
from interloom.loaders.genesets.build import gene_sets, with_counts
from interloom.loaders.table import Table, read_table
from interloom.loaders.tally import Tally
from interloom.model.errors import InputError
from interloom.model.genesets import GeneSets
from interloom.model.identifiers import MISSING

_KNOWN = ("DISEASE/TRAIT", "MAPPED_GENE", "P-VALUE")
_MHC = (25_000_000, 34_000_000)
"""The extended MHC on chromosome 6, with a margin that covers GRCh37 and GRCh38."""
_RULES = {"nearest": "its nearer gene", "both": "the genes on both sides", "none": "no gene"}
_UNMAPPED = "No mapped genes"
_VARIANTS = re.compile(r";\s*| x ")


def recognises(file: File) -> bool:
    return read_table(file, known=_KNOWN).has(*_KNOWN)


def read(
    file: File,
    *,
    set_column: str | int | None = None,
    max_pvalue: float = 5e-8,
    intergenic: str = "nearest",
    exclude_mhc: bool = False,
) -> GeneSets:
    if intergenic not in _RULES:
        raise InputError(f"--intergenic is nearest, both or none, not {shown(intergenic)}.")
    table = read_table(file, header=True, known=_KNOWN)
    tally, pvalues = Tally(len(table)), table.numbers("P-VALUE")
    tally.drop(~(pvalues < max_pvalue), f"rows with p of {max_pvalue:g} or more")
    if exclude_mhc:
        places = zip(table.text("CHR_ID"), table.text("CHR_POS"), strict=True)
        tally.drop(np.array([_in_mhc(*place) for place in places]), "rows in the MHC")
    mapped = table.text("MAPPED_GENE")
    tally.drop(table.matches("MAPPED_GENE", f"|NR|NA|-|({_UNMAPPED}(; *| x )?)+"), "rows with no mapped gene")
    before, after = (_distances(table, side) for side in ("UPSTREAM", "DOWNSTREAM"))
    between = table.matches("INTERGENIC", r"1([.,]0+)?") if table.has("INTERGENIC") else np.zeros(len(table), bool)
    genes = [_genes(*row, intergenic) for row in zip(mapped, before, after, strict=True)]
    lost = np.array([not found for found in genes], dtype=bool) | (between & (intergenic == "none"))
    tally.drop(lost, "intergenic rows" if intergenic == "none" else "intergenic rows with no distances")
    tally.require(file, "associations")
    # A row of several variants has no distances, and may keep some of them.
    unplaced = tally.keep & (np.isnan(before + after) if intergenic == "nearest" else intergenic == "none")
    partial = {
        "intergenic variants in rows of several": sum(len(re.findall(" [-–] ", row)) for row in mapped[unplaced])
    }
    # The Catalog's own logarithm holds p-values too small for a float.
    score = table.numbers("PVALUE_MLOG") if table.has("PVALUE_MLOG") else -np.log10(np.maximum(pvalues, 1e-308))
    rows = pd.DataFrame({"set": _traits(table, set_column), "gene": genes, "score": score})[tally.keep]
    dropped = with_counts(tally.dropped, partial)
    note = f"Kept p < {max_pvalue:g}; an intergenic variant counts for {_RULES[intergenic]}; the score is -log10 p."
    return gene_sets(file, rows.explode("set"), dropped, notes=[*table.notes, note], taxon=9606)


def _distances(table: Table, side: str) -> np.ndarray:
    name = f"{side}_GENE_DISTANCE"
    return table.numbers(name) if table.has(name) else np.full(len(table), np.nan)


def _in_mhc(chromosomes: str, positions: str) -> bool:
    places = zip(_VARIANTS.split(chromosomes), _VARIANTS.split(positions), strict=False)
    digits = ((chromosome, re.sub(r"[.,]0{1,2}$|[^0-9]", "", position)[:12]) for chromosome, position in places)
    return any(chromosome in ("6", "6.0", "6,0") and _MHC[0] <= int(at or 0) <= _MHC[1] for chromosome, at in digits)


def _genes(mapped: str, before: float, after: float, intergenic: str) -> list[str]:
    """``A, B`` are genes that the variant lies in, and ``A - B`` those that it lies between."""
    genes: list[str] = []
    for variant in _VARIANTS.split(mapped):
        sides = [] if variant.casefold() == _UNMAPPED.casefold() else re.split(" [-–] ", variant)
        if len(sides) > 1 and intergenic != "both":
            nearer = (before <= after, after <= before) if intergenic == "nearest" else ()
            sides = [side for side, near in zip(sides, nearer, strict=False) if near]
        genes += [gene for side in sides for gene in side.split(", ")]
    return genes


def _traits(table: Table, column: str | int | None) -> list[list[str | None]]:
    """The ontology traits of each row, or else the trait as the authors reported it."""
    if column is not None or not table.has("MAPPED_TRAIT", "MAPPED_TRAIT_URI"):
        return [[trait] for trait in table.ids(table.column(column, "DISEASE/TRAIT", option="--set-column"))]
    traits: list[list[str | None]] = []
    columns = table.text("MAPPED_TRAIT"), table.text("MAPPED_TRAIT_URI"), table.ids("DISEASE/TRAIT")
    for names, links, reported in zip(*columns, strict=True):
        # A name may hold a comma itself, so the links tell how many there are.
        parts = names.split(", ")
        traits.append([reported] if names in MISSING else parts if len(parts) == links.count(",") + 1 else [names])
    return traits
