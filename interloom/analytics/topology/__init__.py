"""The shape of a network, and the importance of its genes and edges. Importing this package imports nothing heavy."""

from dataclasses import dataclass
from typing import Any, Literal

from interloom.model.method import Method


@dataclass(frozen=True, kw_only=True)
class Centrality(Method):
    """Its function takes a ``centralities.Job`` and gives an array for each of ``genes``, then each of ``edges``."""

    genes: tuple[str, ...] = ()
    edges: tuple[str, ...] = ()
    seeds: Literal["unused", "optional", "needed"] = "unused"
    settings: tuple[str, ...] = ()
    """The fields of the job that it reads. With ``samples`` among them, it can be estimated."""
    weighted: bool = True
    order: Literal["falling", "rising", "by component"] = "falling"
    """How to list genes by its first column, most central first."""


def _entry(function: str, about: str, citation: str = "", **abilities: Any) -> Centrality:
    abilities.setdefault("genes", (function,))
    return Centrality(f"{__name__}.centralities:{function}", about, citation, **abilities)


_SAMPLED = ("samples", "rng_seed")

CENTRALITIES: dict[str, Centrality] = {
    "degree": _entry("degree", "The number of partners", weighted=False),
    "strength": _entry("strength", "The summed weight of a gene's edges"),
    "clustering": _entry("clustering", "The share of a gene's pairs of partners that interact", weighted=False),
    "weighted-clustering": _entry(
        "weighted_clustering", "Clustering, with each triangle weighted", "Barrat et al., PNAS 2004"
    ),
    "closeness": _entry(
        "closeness", "1 / the mean distance to the genes of its own component", settings=_SAMPLED, order="by component"
    ),
    "scaled-closeness": _entry(
        "scaled_closeness",
        "Closeness times the share of genes that it reaches",
        "Wasserman and Faust 1994",
        settings=_SAMPLED,
    ),
    "harmonic": _entry("harmonic", "The mean of 1 / distance to all other genes", settings=_SAMPLED),
    "eigenvector": _entry("eigenvector", "The leading eigenvector of the adjacency matrix"),
    "pagerank": _entry("pagerank", "PageRank; with seeds, personalised", seeds="optional", settings=("damping",)),
    "betweenness": _entry(
        "betweenness", "The shortest paths through a gene", "Brandes, J Math Sociol 2001", settings=_SAMPLED
    ),
    "edge-betweenness": _entry(
        "edge_betweenness", "The shortest paths along an edge", genes=(), edges=("edge_betweenness",), settings=_SAMPLED
    ),
    "coreness": _entry("coreness", "The largest k for which the gene is in the k-core", weighted=False),
    "articulation": _entry("articulation", "Whether removing the gene splits its component", weighted=False),
    **{
        name: _entry(
            "current_flow",
            about,
            "Newman and Girvan, Phys Rev E 2004",
            genes=(name.replace("-", "_"),),
            edges=(name.replace("-", "_"),),
            settings=_SAMPLED,
        )
        for name, about in [
            ("current-flow", "The current through a gene, and along an edge, summed over all pairs"),
            ("random-walk", "Net crossings of an absorbing walk: the same number as current-flow"),
        ]
    },
    "markov": _entry(
        "markov",
        "1 / the mean first-passage time from the seeds, or from all genes",
        "White and Smyth, KDD 2003",
        seeds="optional",
        settings=_SAMPLED,
        order="by component",
    ),
    "disjoint-paths": _entry(
        "disjoint_paths",
        "Short paths from the seeds that share no gene",
        "White and Smyth, KDD 2003",
        seeds="needed",
        settings=("steps", "decay"),
    ),
    "seed-distance": _entry(
        "seed_distance",
        "The shortest and the mean distance to the seeds",
        genes=("seed_distance", "seed_distance_mean"),
        seeds="needed",
        order="rising",
    ),
}
