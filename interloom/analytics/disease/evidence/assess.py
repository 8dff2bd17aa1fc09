"""Run the checks for each module, then judge all the modules together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from interloom.analytics.disease.evidence import LEVEL, MODULE, NO_MODULE, UNTESTED, WEAK
from interloom.analytics.disease.evidence.clustering import clustering
from interloom.analytics.disease.evidence.holdout import holdout, uses_annotations
from interloom.analytics.disease.evidence.pathways import validation
from interloom.analytics.disease.evidence.wording import describe, recovers
from interloom.analytics.disease.ranking import Options, Ranking, as_seeds
from interloom.analytics.nulls import benjamini_hochberg
from interloom.model.genesets import GeneSets
from interloom.model.network import Network


@dataclass(frozen=True, eq=False)
class Checks:
    """What was measured for one module. A check that could not run leaves its figures out."""

    figures: dict[str, Any]
    stability: np.ndarray
    """For each added gene, the share of the modules grown from part of the seeds that hold it."""
    tables: dict[str, pd.DataFrame]


@dataclass(frozen=True, eq=False)
class Evidence:
    """``properties`` are for the ``Module``: the figures, the ``verdict``, and the ``evidence`` in words."""

    properties: dict[str, Any]
    stability: np.ndarray
    tables: dict[str, pd.DataFrame]
    sentences: list[str]
    """The verdict, then the failed checks, then the rest."""

    @property
    def warnings(self) -> list[str]:
        return [] if self.properties["verdict"] == MODULE else self.sentences[:1]


def assess(
    network: Network,
    seeds: np.ndarray,
    ranking: Ranking,
    method: str,
    options: Options | None = None,
    weight: np.ndarray | None = None,
    pathways: Sequence[GeneSets] = (),
    loci: np.ndarray | None = None,
    rng_seed: int = 0,
) -> Checks:
    """Check the module that ``method`` grew from ``seeds``, positions in the network.

    ``pathways`` validate the added genes; by default they are the ranker's own. ``loci`` labels each gene of the
    network, and seeds with one label are held out together. Most module methods do as well on rewired networks as on
    real ones (Lazareva et al., Brief Bioinform 2021), so a module is worth what these controls show.
    """
    options, checked, added = options or Options(), as_seeds(network, seeds, weight), ranking.genes
    seeds = checked.genes
    figures: dict[str, Any] = {"seeds": len(seeds), "size": len(added)}
    tables: dict[str, pd.DataFrame] = {}
    stability = np.full(len(added), np.nan)
    if loci is not None:
        figures["loci"] = len(np.unique(loci[seeds]))
    if 1 < len(seeds) <= network.n_genes / 2:
        found, tables["null"] = clustering(network, seeds, rng_seed)
        figures |= found
        if figures.get("loci") != 1:
            found, tables["recall"], stability = holdout(network, checked, added, method, options, loci, rng_seed)
            tables["stability"] = pd.DataFrame({"rank": np.arange(1, len(added) + 1), "stability": stability})
            figures |= found
    if collections := [*pathways, *options.collections]:
        used = options.collections if uses_annotations(method, options) else ()
        found, tables["pathways"] = validation(network, seeds, added, collections, used)
        figures |= found
    return Checks(figures, stability, tables)


def conclude(modules: Sequence[Checks]) -> list[Evidence]:
    """Give each module its verdict, with p-values adjusted for the number of modules (Benjamini–Hochberg)."""
    figures = [dict(module.figures) for module in modules]
    for check in "cluster", "recall", "pathway":
        adjusted = benjamini_hochberg(np.array([each.get(f"{check}_pvalue", np.nan) for each in figures]))
        for each, padj in zip(figures, adjusted.tolist(), strict=True):
            if not np.isnan(padj):
                each[f"{check}_padj"] = padj
    evidence = []
    for module, each in zip(modules, figures, strict=True):
        each |= {"verdict": _verdict(each), "tested_with": len(modules)}
        if each["verdict"] == NO_MODULE or not recovers(each):
            each.pop("suggested_size", None)
        sentences = describe(each)
        del each["seeds"], each["size"]
        evidence.append(Evidence(each | {"evidence": " ".join(sentences)}, module.stability, module.tables, sentences))
    return evidence


def _verdict(figures: dict[str, Any]) -> str:
    if "cluster_padj" not in figures:
        return UNTESTED
    if figures["cluster_padj"] > LEVEL:
        return NO_MODULE
    return MODULE if recovers(figures) and figures["beats_rewired"] else WEAK
