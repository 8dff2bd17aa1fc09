"""Check 5: do the added genes fall in the pathways that the seeds are enriched for?"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from interloom.analytics.disease.evidence import LEVEL
from interloom.analytics.enrichment.overrepresentation import Catalogue, catalogue, overrepresentation, strata
from interloom.analytics.nulls import benjamini_hochberg
from interloom.analytics.remembered import remembered
from interloom.model.genesets import GeneSets
from interloom.model.network import Network


class Validation(NamedTuple):
    figures: dict[str, float]
    pathways: pd.DataFrame
    """A row for each of the seeds' pathways, with its test for the added genes."""


def validation(
    network: Network, seeds: np.ndarray, added: np.ndarray, collections: Sequence[GeneSets], used: Sequence[GeneSets]
) -> Validation:
    """Count the added genes in any of the seeds' pathways, against other non-seed genes of the same degrees.

    ``used`` are the collections that the ranker saw. They are tested only if there are no others, and then the
    result is marked as circular.
    """
    seen = {each.digest for each in used}
    distinct = {each.digest: each for each in collections}
    unseen = [each for digest, each in distinct.items() if digest not in seen]
    sets = _catalogue(network, *(unseen or distinct.values()))
    of_seeds = overrepresentation(sets, seeds, strata(network.n_genes, seeds, network.degree))
    of_seeds = of_seeds[of_seeds["padj"] <= LEVEL]
    stratum = strata(network.n_genes, added, network.degree, without=seeds)

    # Their union is tested as one more set, in the row after the last.
    inside = np.isin(sets.row, of_seeds.index)
    union = np.unique(sets.gene[inside])
    theirs = Catalogue(
        sets.sets.reindex(range(len(sets.sets) + 1)),
        np.append(sets.row[inside], np.full(len(union), len(sets.sets))),
        np.append(sets.gene[inside], union),
    )
    of_added = overrepresentation(theirs, added, stratum, 1, network.n_genes)[["overlap", "expected", "pvalue"]]
    of_added = of_added.reindex([*of_seeds.index, len(sets.sets)]).fillna({"overlap": 0, "expected": 0, "pvalue": 1})
    whole, each = of_added.iloc[-1], of_added.iloc[:-1].astype({"overlap": int})
    table = of_seeds[["collection", "id", "name", "size"]].assign(
        seeds=of_seeds["overlap"],
        seeds_padj=of_seeds["padj"],
        added=each["overlap"],
        expected=each["expected"],
        pvalue=each["pvalue"],
        padj=benjamini_hochberg(each["pvalue"].to_numpy()),
        circular=not unseen,
    )
    figures: dict[str, float] = {"pathways": len(table), "pathway_circular": not unseen}
    if len(table):
        figures |= {
            "pathway_overlap": int(whole["overlap"]),
            "pathway_expected": float(whole["expected"]),
            "pathway_pvalue": float(whole["pvalue"]),
        }
    return Validation(figures, table.sort_values(["pvalue", "seeds_padj"], kind="stable", ignore_index=True))


@remembered
def _catalogue(network: Network, *collections: GeneSets) -> Catalogue:
    return catalogue(network.genes, *collections)
