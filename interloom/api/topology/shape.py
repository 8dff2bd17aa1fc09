"""The command that describes a network's shape."""

from typing import TYPE_CHECKING, Annotated, Unpack

from interloom.api.command import command
from interloom.api.parameters import Option, RngSeed, RunOptions
from interloom.api.topology.options import MAX_MINUTES, Minutes, Samples
from interloom.model.errors import counted
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.api.study import Study

COLUMNS = ("degree", "clustering", "component")


@command("topology", figure="interloom.plots.topology:draw_shape")
def topology(
    study: "Study",
    *,
    network: str | None = None,
    module: str | None = None,
    unweighted: bool = False,
    draws: Annotated[int, Option(least=0, most=1000)] = 3,
    hubs: Annotated[int, Option(least=0)] = 20,
    samples: Samples | None = None,
    max_minutes: Minutes = MAX_MINUTES,
    rng_seed: RngSeed = 0,
    **run: Unpack[RunOptions],
) -> Result:
    """Measure a network's degrees, clustering and path lengths, beside those of random graphs of its size.

    Args:
        module: Work inside this stored module.
        unweighted: Ignore the edges' weights.
        draws: Random graphs of each kind to compare with.
        hubs: How many of the best-connected genes to list.
        samples: Estimate path lengths from this many random genes.
        max_minutes: Refuse a job that is expected to take longer.

    Examples:
        interloom topology --plot topology.png
        interloom topology --module lsd
    """
    import pandas as pd

    from interloom.analytics.budget import Cost, afford
    from interloom.analytics.topology.centralities import Job
    from interloom.analytics.topology.summary import shape
    from interloom.api.topology.scope import scope_of

    scope = scope_of(study, network, module, unweighted)
    del study.parameters["max_minutes"]
    name = study.claim(*scope.names("topology"), keys=lambda name: [f"{name}_{column}" for column in COLUMNS])
    seconds = Job(scope.graph, samples=samples).cost("closeness").seconds + draws * scope.graph.n_edges * 4e-6
    afford("Measuring every path", Cost(seconds), max_minutes, "Estimate with --samples 1000 and --draws 1")
    found = shape(scope.graph, samples, draws, rng_seed)
    measures = found.measures
    approximate = samples is not None and samples < measures["largest_component_genes"]
    best = found.genes.sort_values("degree", ascending=False, kind="stable").head(hubs)
    best = study.with_symbols(best.rename_axis("gene").reset_index())
    summary = [f"Measured {scope}.", *_sentences(measures)]
    if scope.graph.n_edges and hubs:
        shown = best.head(5)
        names = shown["symbol"].fillna(shown["gene"])
        summary.append(f"Hubs: {', '.join(f'{g} ({k:,})' for g, k in zip(names, shown['degree'], strict=True))}.")
    warnings = scope.warnings[:]
    if approximate:
        warnings.append(f"Approximate: path lengths are from {samples:,} random genes; the diameter is a lower bound.")
    return Result(
        pd.DataFrame({"measure": list(measures), "value": list(measures.values())}),
        summary,
        warnings,
        {**{key: None if pd.isna(value) else value for key, value in measures.items()}, "approximate": approximate},
        {"degrees": found.degrees, "hubs": best, "models": found.models},
        scope.stored({f"{name}_{column}": found.genes[column].to_numpy() for column in COLUMNS}, {}),
    )


def _sentences(measures: dict[str, float]) -> list[str]:
    if not measures["edges"]:
        return ["It has no edges, so no paths."]
    lines = [
        f"It has {counted(int(measures['components']), 'component')}. The largest has "
        f"{measures['largest_component_genes']:,} genes, {measures['mean_path_length']:.4f} steps apart on average. "
        f"Mean clustering is {measures['clustering']:.3g}."
    ]
    if "random_clustering" not in measures:
        return lines
    kinds = {"erdos_renyi": "Erdős–Rényi", "barabasi_albert": "Barabási–Albert"}
    kinds["duplication_divergence"] = "duplication–divergence"
    distances = sorted((measures[f"{key}_distance"], label) for key, label in kinds.items())
    return [
        *lines,
        f"Random graphs of its size have clustering {measures['random_clustering']:.3g} and paths of "
        f"{measures['random_mean_path_length']:.2f}; with its degrees too, {measures['rewired_clustering']:.3g} and "
        f"{measures['rewired_mean_path_length']:.2f}.",
        f"Distance of its degrees (0 to 1) from {', '.join(f'{label}: {far:.2f}' for far, label in distances)}.",
    ]
