"""The command that tests gene sets, by any of several methods."""

import inspect
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, Unpack

from interloom.api.command import command
from interloom.api.parameters import Count, Genes, Option, RngSeed, Share
from interloom.api.seed_options import SeedOptions
from interloom.model.errors import InputError, not_found
from interloom.model.method import Method
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.api.study import Study

METHODS = {
    "ora": Method(f"{__package__}.overlaps:overlaps", "Over-representation of picked genes against their background"),
    "gsea": Method(
        "interloom.api.expression.ranked:gsea",
        "Preranked gene set enrichment analysis",
        "Subramanian et al., PNAS 2005",
    ),
    "activity": Method(
        "interloom.api.expression.ranked:activity",
        "Transcription-factor activity from signed targets",
        "Badia-i-Mompel et al., Bioinform Adv 2022",
    ),
}
"""Each is a function of the study and of those options that it names. It claims its run."""

_DEFAULTS = {"fdr": 0.05, "rng_seed": 0, "match_degree": True}


@command("enrich", figure="interloom.plots.enrichment:draw")
def enrich(
    study: "Study",
    run: str | None = None,
    *,
    pathways: Sequence[str] = (),
    method: Annotated[str, Option(choices=METHODS)] = "ora",
    part: Literal["added", "seeds", "all"] | None = None,
    network: str | None = None,
    background: Genes | None = None,
    match_degree: bool = True,
    min_size: Count | None = None,
    max_size: Count | None = None,
    fdr: Share = 0.05,
    draws: Count | None = None,
    rng_seed: RngSeed = 0,
    **options: Unpack[SeedOptions],
) -> Result:
    """Find the pathways that modules, communities, a contrast or a gene list point to.

    Args:
        run: A run of modules or communities, one of them as RUN:ID, or a contrast.
        pathways: The collections to test; not needed when only one is loaded.
        method: ora tests picked genes for over-representation; gsea and activity use a contrast's whole ranking.
        part: Which genes of a disease module to test; the added ones by default.
        network: Keep the background to this network's genes; with activity, the network of regulators.
        background: A file of the genes that could have been picked.
        match_degree: Compare the genes of a disease or of its module with genes of the same degrees.
        min_size: Leave out sets with fewer genes in the background; 5 by default, 15 for gsea.
        max_size: Leave out sets with more genes in the background; 500 by default.
        fdr: The highest adjusted p-value to report; 1 for all.
        draws: With gsea, the number of permutations; 5,000 by default.
        disease: Test this disease's genes.
        seeds: Test the genes in this file, against --background or --network.
        seed_set: Test the genes of this stored pathway or drug.
        contrast: Test this contrast.
        padj: With a contrast, pick genes below this adjusted p-value; 0.05 by default.
        min_lfc: With a contrast, pick genes above this absolute log2 fold change.
        direction: With a contrast, pick genes that change this way; both by default.
        top: With a contrast, pick at most this many genes; all by default.

    Examples:
        interloom enrich lsd --pathways reactome
        interloom enrich mov10 --pathways reactome --min-lfc 1 --direction up
        interloom enrich --seeds hits.txt --background screened.txt
    """
    given: dict[str, Any] = {
        **options,
        **{"pathways": pathways or None, "part": part, "network": network, "background": background, "fdr": fdr},
        **{"match_degree": match_degree, "min_size": min_size, "max_size": max_size, "draws": draws},
        "rng_seed": rng_seed,
    }
    if run is not None:
        key = _kind(study, run)
        if given.get(key) is not None:
            raise InputError(f'"{run}" and --{key} both say what to test. Give one of them.')
        given[key] = study.parameters[key] = run
    del study.parameters["run"]
    function = METHODS[method].load()
    accepted = inspect.signature(function).parameters
    for key in sorted(given.keys() - accepted.keys()):
        if key == "module" or (given[key] is not None and given[key] != _DEFAULTS.get(key)):
            unwanted = "a module" if key == "module" else f"--{key.replace('_', '-')}"
            raise InputError(f"--method {method} does not take {unwanted}. Leave it out, or choose another method.")
        study.parameters.pop(key, None)
    if "contrast" in accepted and accepted["contrast"].default is inspect.Parameter.empty and not given["contrast"]:
        raise InputError(f"--method {method} needs a contrast. Name one.")
    return function(study, **{key: value for key, value in given.items() if key in accepted and value is not None})


def _kind(study: "Study", name: str) -> str:
    contrasts, modules = study.collections("Contrast"), study.collections("Module")
    if name not in modules and name.casefold() in (each.casefold() for each in contrasts):
        return "contrast"
    if not modules:
        raise not_found("module or contrast", name, contrasts)
    return "module"
