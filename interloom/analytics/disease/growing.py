"""All that is computed for one module: its ranking, the reasons for each gene, and its checks."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from interloom.analytics.disease.explain import explain
from interloom.analytics.disease.ranking import Options, Ranking, rank
from interloom.analytics.remembered import remembered
from interloom.model.genesets import GeneSets
from interloom.model.network import Network

if TYPE_CHECKING:
    from interloom.analytics.disease.evidence.assess import Checks


@dataclass(frozen=True, eq=False)
class Plan:
    """What the modules of one run share."""

    network: Network
    method: str
    size: int
    options: Options
    evidence: bool = True
    pathways: tuple[GeneSets, ...] = ()
    """To validate the added genes."""
    loci: np.ndarray | None = None


class Grown(NamedTuple):
    ranking: Ranking
    explanations: pd.DataFrame
    checks: "Checks | None"


def grow(plan: Plan, seeds: tuple[np.ndarray, np.ndarray | None]) -> Grown:
    """The module of some seeds, given as positions and optional weights."""
    network, options, (genes, weight) = plan.network, plan.options, seeds
    [ranking] = rank(network, [genes], plan.method, plan.size, _reported(plan), None if weight is None else [weight])
    checks = None
    if plan.evidence:
        from interloom.analytics.disease.evidence.assess import assess

        checks = assess(
            network, genes, ranking, plan.method, options, weight, plan.pathways, plan.loci, options.rng_seed
        )
    return Grown(ranking, explain(network, genes, ranking.genes, _reported(plan), weight), checks)


@remembered
def _reported(plan: Plan) -> Options:
    """The options for the ranking that is shown. Every ranker but ``rwr`` is explained by the symmetric walk."""
    return replace(plan.options, importances=True, symmetric=plan.options.symmetric or plan.method != "rwr")
