"""The options by which a command is given seeds."""

from typing import Annotated, Literal

from interloom.api.parameters import Count, Genes, Option, RunOptions, Share


class SeedOptions(RunOptions, total=False):
    """
    Args:
        disease: Seeds are this disease's genes; COLLECTION:NAME where several collections have it.
        seeds: A file of seeds, with weights if it has them.
        seed_set: Seeds are the genes of this stored module, pathway or drug.
        contrast: Seeds are this contrast's most significant genes.
        padj: With --contrast, the highest adjusted p-value of a seed; 0.05 by default.
        min_lfc: With --contrast, the smallest absolute log2 fold change of a seed.
        direction: With --contrast, the direction of a seed's change; both by default.
        top: With --contrast, the most seeds to take; 200 by default.
    """

    disease: str | None
    seeds: Genes | None
    seed_set: str | None
    contrast: str | None
    padj: Share | None
    min_lfc: Annotated[float, Option(least=0)] | None
    direction: Literal["up", "down", "both"] | None
    top: Count | None
