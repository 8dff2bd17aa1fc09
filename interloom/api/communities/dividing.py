"""The commands that divide a network into communities."""

from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated, Any, Literal, Unpack

from interloom.analytics.communities import COMMUNITY_METHODS
from interloom.api.command import command
from interloom.api.naming import slug
from interloom.api.parameters import Count, Option, RngSeed, RunOptions
from interloom.api.topology.options import MAX_MINUTES, Minutes
from interloom.model.errors import InputError
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.api.study import Study

Resolution = Annotated[float, Option(least=0, most=1e6)]
Cut = Literal["level", "branch"]

FIGURE = "interloom.plots.communities:draw_partition"


@command("communities", figure=FIGURE)
def communities(
    study: "Study",
    method: Annotated[str, Option(choices=COMMUNITY_METHODS)] = "leiden",
    *,
    network: str | None = None,
    module: str | None = None,
    unweighted: bool = False,
    resolution: Resolution = 1.0,
    communities: Count | None = None,
    cut: Cut | None = None,
    max_size: Count | None = None,
    objective: Literal["modularity", "cpm"] = "modularity",
    library: Literal["interloom", "igraph", "leidenalg"] = "interloom",
    betweenness: Literal["shortest-path", "random-walk", "current-flow"] = "shortest-path",
    approximate: bool = False,
    inflation: Annotated[float, Option(least=1.1, most=30)] = 2.0,
    expansion: Annotated[int, Option(least=2, most=10)] = 2,
    overlap: bool = False,
    max_minutes: Minutes = MAX_MINUTES,
    rng_seed: RngSeed = 0,
    **run: Unpack[RunOptions],
) -> Result:
    """Divide a network into communities.

    Args:
        method: The method.
        module: Work inside this stored module, given as RUN or RUN:ID.
        unweighted: Ignore the edges' weights.
        resolution: Above 1 for smaller communities, below 1 for larger.
        communities: Cut the dendrogram at the level nearest this number, not at the best modularity.
        cut: Seek the best modularity at one level of the dendrogram, or in each branch at its own depth. The default
            is level, or branch with --approximate.
        max_size: Split communities until none has more genes.
        objective: With leiden, what to maximise. For cpm, the resolution is a density such as 0.05.
        library: With leiden, the implementation.
        betweenness: With divisive, the score of an edge. Random-walk and current-flow are the same number.
        approximate: With divisive, sample the scores and remove edges in batches, as whole interactomes need.
        inflation: With mcl, higher for smaller communities.
        expansion: With mcl, the steps of flow in a round.
        overlap: With mcl, keep a gene in every community that it flows to.
        max_minutes: Refuse a job that is expected to take longer.

    Examples:
        interloom communities leiden --max-size 100
        interloom communities mcl --inflation 2.5 --name complexes
        interloom communities divisive --module lsd --communities 5 --plot tree.png
    """
    from interloom.analytics.communities.costs import afford_communities
    from interloom.analytics.communities.find import find_communities
    from interloom.analytics.communities.partition import Settings
    from interloom.api.communities.partitions import Recipe, as_result

    entry = COMMUNITY_METHODS[method]
    _one_way(communities, cut)
    study.parameters["cut"] = cut or (
        "branch" if approximate and not communities and "cut" in entry.options else "level"
    )
    settings = Settings(**{key: study.parameters[key] for key in asdict(Settings())})
    for key, default in asdict(Settings()).items():
        if key in entry.options:
            continue
        if study.parameters.pop(key) != default and key != "rng_seed":
            users = ", ".join(name for name, other in COMMUNITY_METHODS.items() if key in other.options)
            raise InputError(f"--{key} has no effect on {method}. It is for {users}.")
    if communities and not entry.height:
        raise InputError(f"{method} has no dendrogram to cut. Change --{entry.options[0]}, or use another method.")
    if "rng_seed" not in entry.options:
        settings = replace(settings, rng_seed=0)
    del study.parameters["max_minutes"]
    scope = Recipe(method, settings, network, module, unweighted).scope(study)
    graph = scope.graph
    recipe = Recipe(method, settings, graph.name, study.parameters["module"], unweighted)
    study.claim(*scope.names(slug(method, communities)), keys=lambda name: [name])
    afford_communities(graph, method, settings, max_minutes)
    found = find_communities(graph, method, settings, communities, max_size)
    return as_result(study, scope, found, recipe, communities, max_size)


@command("cut", figure=FIGURE)
def cut(
    study: "Study",
    source: str,
    *,
    communities: Count | None = None,
    resolution: Resolution | None = None,
    cut: Cut | None = None,
    max_size: Count | None = None,
    **run: Unpack[RunOptions],
) -> Result:
    """Cut a stored dendrogram at another level, without computing it again.

    Args:
        source: A run of louvain, greedy, hierarchical or divisive.
        communities: Cut at the level nearest this number.
        resolution: Cut where modularity at this resolution is highest; by default the run's own.
        cut: Seek the best modularity at one level, or in each branch at its own depth; by default as the run did.
        max_size: Split communities until none has more genes.

    Examples:
        interloom cut greedy --communities 200
    """
    from interloom.analytics.communities.dendrogram import Dendrogram
    from interloom.analytics.communities.find import shaped
    from interloom.api.communities.partitions import Recipe, as_result
    from interloom.store.runs import read_table

    stored = study.run(source)
    if "dendrogram" not in stored.owned.tables:
        methods = ", ".join(name for name, entry in COMMUNITY_METHODS.items() if entry.height)
        raise InputError(f'"{source}" has no dendrogram. Give a run of communities by {methods}.')
    recipe = Recipe.of(stored)
    _one_way(communities, cut)
    given: dict[str, Any] = {"resolution": resolution, "cut": "level" if communities else cut}
    recipe = recipe._replace(settings=replace(recipe.settings, **{k: v for k, v in given.items() if v is not None}))
    scope = recipe.scope(study)
    graph = scope.graph
    if graph.digest != stored.stats["digest"]:
        raise InputError(f'The network has changed since "{source}" was computed. Run it again with --replace.')
    study.claim(slug(source, communities or "cut"), keys=lambda name: [name])
    tree = Dendrogram.from_table(read_table(study.store, source, "dendrogram"), graph)
    found = shaped(graph, tree.best(graph, recipe.settings), recipe.method, recipe.settings, communities, max_size)
    return as_result(study, scope, found, recipe, communities, max_size)


def _one_way(communities: int | None, cut: str | None) -> None:
    if communities and cut == "branch":
        raise InputError("--communities picks one level of the dendrogram. Leave out --cut branch, or --communities.")
