"""The evidence in plain words, failures first."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from interloom.analytics.disease.evidence import LEVEL, MODULE, NO_MODULE, STABLE, UNTESTED, WEAK
from interloom.model.errors import counted, sample

Figures = Mapping[str, Any]

FEW_SEEDS = 10

HEADLINES = {
    NO_MODULE: "These seeds do not form a module in this network.",
    WEAK: "The evidence for this module is weak: the seeds cluster, but the added genes are not shown to belong.",
    MODULE: "These seeds form a module in this network.",
    UNTESTED: "This module could not be tested: the controls need at least 2 seeds, and at most half of the network.",
}


class Finding(NamedTuple):
    text: str
    failed: bool = False


def recovers(figures: Figures) -> bool:
    """Whether held-out seeds come back more often than by chance, and than by degree alone."""
    return bool(figures.get("recall_padj", 1) <= LEVEL and figures["beats_degree"])


def describe(figures: Figures) -> list[str]:
    """The verdict, the checks that failed, and the others."""
    findings = []
    if "cluster_padj" in figures:
        findings.append(_clustering(figures))
        if figures["seeds"] < FEW_SEEDS and figures["verdict"] != MODULE:
            findings.append(Finding(f"With only {figures['seeds']} seeds, the checks can miss a real module.", True))
        if "recall" in figures:
            findings += [_recovery(figures), *_rewiring(figures), *_stability(figures)]
        else:
            findings.append(Finding("All seeds lie at one locus, so none could be held out.", True))
    if figures.get("recall_circular"):
        text = "The seeds are among the strongest genes of the contrast that the ranker used, so recovery is circular."
        findings.append(Finding(text, True))
    findings.append(_pathways(figures))
    if "suggested_size" in figures:
        size = counted(figures["suggested_size"], "gene")
        findings.append(Finding(f"Recovery levels off after about {size}, which suggests the module's size."))
    return [HEADLINES[figures["verdict"]], *(each.text for each in sorted(findings, key=lambda each: not each.failed))]


def overview(verdicts: Mapping[str, str]) -> list[str]:
    """Sum up the verdicts of several modules, given by name."""
    meanings = {
        NO_MODULE: "do not form a module in this network",
        WEAK: "cluster, but the evidence for their added genes is weak",
        UNTESTED: "could not be tested",
        MODULE: "form a module",
    }
    lines = [
        f"The seeds of {len(names):,} of {len(verdicts):,} {meaning}: {sample(names, 3)}."
        for verdict, meaning in meanings.items()
        if (names := [f'"{name}"' for name, own in verdicts.items() if own == verdict])
    ]
    return [*lines, f"Verdicts are corrected for their number, at a false discovery rate of {LEVEL:.0%}."]


def _p(figures: Figures, check: str) -> str:
    return f"{'adjusted ' if figures['tested_with'] > 1 else ''}p = {figures[f'{check}_padj']:.2g}"


def _clustering(figures: Figures) -> Finding:
    failed = figures["cluster_padj"] > LEVEL
    text = (
        f"The seeds lie {'no ' if failed else ''}closer together than random genes of the same degrees "
        f"({_p(figures, 'cluster')}): their largest connected group has {figures['lcc']:,} of {figures['seeds']:,}, "
        f"against {figures['lcc_expected']:.1f} expected"
    )
    if figures["distance"] > 0 and "distance_expected" in figures:
        text += (
            f", and the nearest other seed is {figures['distance']:.2f} steps away, "
            f"against {figures['distance_expected']:.2f}"
        )
    if failed and figures["lcc_pvalue_uniform"] <= LEVEL < figures["lcc_pvalue"]:
        text += ". They seem to cluster against uniformly random genes only because they have many partners"
    return Finding(text + ".", failed)


def _recovery(figures: Figures) -> Finding:
    held_out = "Seeds held out by whole loci" if "loci" in figures else "Held-out seeds"
    if recovers(figures):
        outcome = "are recovered"
    elif figures["recall_padj"] > LEVEL:
        outcome = "are not recovered clearly more often than by chance"
    else:
        outcome = "are recovered no better than by degree alone"
    return Finding(
        f"{held_out} {outcome} ({_p(figures, 'recall')}): {figures['recall']:.0%} come back in the top "
        f"{figures['recall_k']}, against {figures['recall_chance']:.0%} by chance and "
        f"{figures['recall_degree']:.0%} by degree alone.",
        not recovers(figures),
    )


def _rewiring(figures: Figures) -> list[Finding]:
    real, random = figures.get("recall_network_only", figures["recall"]), figures["recall_rewired"]
    which = "Recovery from the network alone" if "recall_network_only" in figures else "Recovery"
    numbers = f"{random:.0%}, against {real:.0%} on the real network"
    if not figures["beats_rewired"]:
        return [Finding(f"{which} can be as good on randomly rewired networks ({numbers}).", True)]
    if not recovers(figures):
        return [Finding(f"{which} is lower on randomly rewired networks ({numbers}).")]
    outcome = "is mostly lost" if random <= real / 2 else "is only partly lost"
    return [Finding(f"{which} {outcome} on randomly rewired networks ({numbers}).", random > real / 2)]


def _stability(figures: Figures) -> list[Finding]:
    stable, size = figures["stable_genes"], figures["size"]
    failed = stable < size / 10
    text = (
        f"{'Only ' if failed else ''}{stable:,} of the {counted(size, 'added gene')} stay at least {STABLE:.0%} of the "
        "time when seeds are left out."
    )
    return [Finding(text, failed)] if size else []


def _pathways(figures: Figures) -> Finding:
    if "pathways" not in figures:
        return Finding("The added genes were not checked against pathways, since none were named.")
    if not figures["pathways"]:
        return Finding("The seeds are enriched for no pathway, so the added genes could not be checked against any.")
    failed = figures["pathway_padj"] > LEVEL
    text = (
        f"The added genes are {'not ' if failed else ''}enriched in the seeds' "
        f"{counted(figures['pathways'], 'pathway')}: {figures['pathway_overlap']:,} lie in them, against "
        f"{figures['pathway_expected']:.1f} expected ({_p(figures, 'pathway')})"
    )
    circular = "; this is circular, because the ranker used these pathways" if figures["pathway_circular"] else ""
    return Finding(f"{text}{circular}.", failed)
