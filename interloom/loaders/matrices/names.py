"""The names of samples that are known by their files."""

import re
from collections.abc import Sequence

_SUFFIX = re.compile(
    r"[._-]?(ReadsPerGene\.out\.tab|Aligned(\.sortedByCoord)?\.out\.bam|quant(\.genes)?\.sf|abundance\.tsv|t_data\.ctab"
    r"|rna_seq\.augmented_star_gene_counts\.tsv|(genes|isoforms)\.results|gene[._]abund(ance)?\.(txt|tab|tsv))$"
    r"|([._](markdup|sorted|htseq|counts?))*\.(bam|sam|cram|txt|tsv|csv|tab|counts?|out|cel|xlsx)$",
    re.IGNORECASE,
)


def sample_names(paths: Sequence[str]) -> list[str]:
    """Each file's name without what its program appends; where that leaves no distinct names, its folder's."""
    parts = [re.split(r"[/\\]", re.sub(r"\.(gz|bz2|xz|zip)$", "", path)) for path in paths]
    parts = [[name for name in (*folders, _SUFFIX.sub("", last)) if name] or [last] for *folders, last in parts]
    for depth in range(1, max(map(len, parts)) + 1):
        names = [part[-min(depth, len(part))] for part in parts]
        if len(set(names)) == len(names):
            return names
    return ["/".join(part) for part in parts]
