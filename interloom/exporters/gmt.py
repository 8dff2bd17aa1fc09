"""GMT, for GSEA, g:Profiler and EnrichmentMap: a set a line, as name, id and genes."""

import re

from interloom.model.genesets import GeneSets


def gmt(sets: GeneSets) -> bytes:
    """Programs know a set by its first field, so a name that several share gains the id."""
    ids, names = sets.sets["id"], sets.sets["name"]
    names = names.mask(names.duplicated(keep=False), names + " (" + ids + ")")
    lines = ([name, key, *dict.fromkeys(sets.genes_of[key])] for key, name in zip(ids, names, strict=True))
    return "".join("\t".join(re.sub(r"[\t\r\n]", " ", cell) for cell in line) + "\n" for line in lines).encode()
