"""Ways to divide a network into communities. Importing this package imports nothing heavy."""

from dataclasses import dataclass

from interloom.model.method import Method


@dataclass(frozen=True)
class CommunityMethod(Method):
    """A function from a network and ``Settings`` to a ``Partition``.

    ``options`` are the settings that it reads; ``height`` says what the heights of its dendrogram mean, if it has
    one. Where ``descends`` is set, a size cap follows the dendrogram down instead of running the method again.
    """

    options: tuple[str, ...] = ()
    height: str = ""
    descends: bool = False


COMMUNITY_METHODS: dict[str, CommunityMethod] = {
    "leiden": CommunityMethod(
        f"{__name__}.moving:leiden",
        "Modularity optimisation with connected communities, run until stable",
        "Traag, Waltman and van Eck 2019",
        ("resolution", "objective", "library", "rng_seed"),
    ),
    "louvain": CommunityMethod(
        f"{__name__}.moving:louvain",
        "Modularity optimisation in levels",
        "Blondel et al. 2008",
        ("resolution", "rng_seed"),
        height="level",
    ),
    "greedy": CommunityMethod(
        f"{__name__}.greedy:greedy",
        "Joins the two communities that raise modularity most",
        "Clauset, Newman and Moore 2004",
        ("resolution", "cut"),
        height="merges made",
    ),
    "hierarchical": CommunityMethod(
        f"{__name__}.hierarchical:hierarchical",
        "Average linkage on topological overlap",
        "Ravasz et al. 2002",
        ("resolution", "cut"),
        height="1 - topological overlap",
        descends=True,
    ),
    "divisive": CommunityMethod(
        f"{__name__}.divisive:divisive",
        "Removes the edge of highest betweenness, again and again",
        "Girvan and Newman 2002",
        ("resolution", "cut", "betweenness", "approximate", "rng_seed"),
        height="edges left",
        descends=True,
    ),
    "mcl": CommunityMethod(
        f"{__name__}.mcl:mcl",
        "Markov clustering; small, dense groups such as complexes",
        "van Dongen 2000",
        ("inflation", "expansion", "overlap"),
    ),
}
