"""The command that scores genes and edges by their place in a network."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Unpack

from interloom.analytics.topology import CENTRALITIES
from interloom.api.command import command
from interloom.api.naming import slug
from interloom.api.parameters import Option, RngSeed
from interloom.api.seed_options import SeedOptions
from interloom.api.topology.options import MAX_MINUTES, Minutes, Samples
from interloom.model.errors import InputError
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.analytics.topology.centralities import Job
    from interloom.api.study import Study

_DISCONNECTED = {
    "closeness": "Closeness is measured within each, so it is high in small ones; harmonic and scaled-closeness "
    "compare across them.",
    "eigenvector": "Eigenvector centrality is 0 outside the dominant one; pagerank scores them all.",
    "markov": "A walker stays in its own, so Markov centrality compares genes only within one.",
}


@command("centrality", figure="interloom.plots.topology:draw_scores")
def centrality(
    study: "Study",
    methods: Annotated[Sequence[str], Option(choices=CENTRALITIES)],
    *,
    network: str | None = None,
    module: str | None = None,
    unweighted: bool = False,
    damping: Annotated[float, Option(least=0, most=0.999)] = 0.85,
    steps: Annotated[int, Option(least=1, most=12)] = 3,
    decay: Annotated[float, Option(least=1)] = 2.0,
    samples: Samples | None = None,
    max_minutes: Minutes = MAX_MINUTES,
    rng_seed: RngSeed = 0,
    **options: Unpack[SeedOptions],
) -> Result:
    """Score genes or edges by their place in a network, and write the scores back as properties.

    Args:
        methods: One or more centralities.
        module: Work inside this stored module.
        unweighted: Ignore the edges' weights.
        damping: With pagerank, the chance that the walker goes on.
        steps: With disjoint-paths, the longest path.
        decay: With disjoint-paths, the factor by which each step divides a path's worth.
        samples: Estimate betweenness, closeness, harmonic, current-flow and markov from this many random sources.
        max_minutes: Refuse a job that is expected to take longer.

    Examples:
        interloom centrality degree betweenness closeness
        interloom centrality edge-betweenness --module lsd
        interloom centrality markov seed-distance --disease "lysosomal storage diseases"
    """
    import numpy as np
    import pandas as pd

    from interloom.analytics.topology.centralities import Job
    from interloom.api.seeds import choose_seeds, has_seeds
    from interloom.api.topology.scope import rounded, scope_of, seed_weights, written

    entries = {method: CENTRALITIES[method] for method in methods}
    _check_seeds(list(entries), has_seeds(options))
    scope = scope_of(study, network, module, unweighted)
    graph = scope.graph
    seeds = choose_seeds(study, graph, options) if has_seeds(options) else None
    unused = {"damping", "steps", "decay", "samples", "rng_seed"}.difference(*(e.settings for e in entries.values()))
    for key in ("max_minutes", *unused):
        del study.parameters[key]
    of_genes = [column for entry in entries.values() for column in entry.genes]
    of_edges = [column for entry in entries.values() for column in entry.edges]
    base, columns = slug(*entries), list(dict.fromkeys(of_genes + of_edges))

    def keys(name: str, among: list[str]) -> list[str]:
        return [_key(name, base, column, columns) for column in among]

    name = study.claim(
        *scope.names(base, seeds.name if seeds else "")[bool(seeds) :],
        keys=lambda name: keys(name, of_genes or of_edges),
        on=None if of_genes else graph.name,
    )
    weights = seed_weights(graph, seeds) if seeds else None
    job = Job(graph, tuple(entries), weights, samples, rng_seed, damping, steps, decay)
    _afford(job, max_minutes)
    genes: dict[str, np.ndarray] = {}
    edges: dict[str, np.ndarray] = {}
    for entry in entries.values():
        found = iter(entry.load()(job))
        genes |= dict(zip(entry.genes, found, strict=False))
        edges |= dict(zip(entry.edges, found, strict=True))

    tables = {"edges": scope.edge_table(study, edges)} if edges else {}
    if job.components.any() and any(entry.order == "by component" for entry in entries.values()):
        minor = job.components > 0
        tables["minor_components"] = pd.DataFrame({"gene": graph.genes[minor], "component": job.components[minor] + 1})
    if genes:
        first = next(entry for entry in entries.values() if entry.genes)
        ranks = [rounded(genes[column]) * (1 if first.order == "rising" else -1) for column in reversed(first.genes)]
        order = np.lexsort([*ranks, job.components] if first.order == "by component" else ranks)
        table = study.with_symbols(pd.DataFrame({"gene": graph.genes, **genes}).iloc[order].reset_index(drop=True))
    else:
        table = tables.pop("edges")
    gene_keys, edge_keys = keys(name, of_genes), keys(name, of_edges)
    summary = [f"Computed {', '.join(entries)} on {scope}.", *(seeds.notes if seeds else [])]
    if graph.weight is not None and (blind := [method for method, entry in entries.items() if not entry.weighted]):
        summary.append(f"Weights play no part in {', '.join(blind)}.")
    if study.options["save"]:
        summary.append(written(gene_keys, edge_keys))
    estimated = [method for method in entries if job.approximates(method)]
    return Result(
        table,
        summary,
        [*scope.warnings, *(seeds.warnings if seeds else []), *_cautions(job, estimated)],
        {
            "genes": graph.n_genes,
            "edges": graph.n_edges,
            "weighted": graph.weight is not None,
            "approximate": bool(estimated),
            "scores": of_genes or of_edges,
        },
        tables,
        scope.stored(
            dict(zip(gene_keys, genes.values(), strict=True)), dict(zip(edge_keys, edges.values(), strict=True))
        ),
    )


def _key(name: str, base: str, column: str, columns: list[str]) -> str:
    """A column's property. What a default name adds to the methods' names, each property adds too."""
    if len(columns) == 1:
        return name
    if f"{name}_".startswith(f"{base}_"):
        return column + name.removeprefix(base)
    return f"{name}_{column}"


def _check_seeds(methods: list[str], given: bool) -> None:
    for method in methods:
        if CENTRALITIES[method].seeds == "needed" and not given:
            raise InputError(f"{method} needs seeds. Give --disease, --seeds, --seed-set or --contrast.")
    if given and all(CENTRALITIES[method].seeds == "unused" for method in methods):
        takers = ", ".join(method for method, entry in CENTRALITIES.items() if entry.seeds != "unused")
        raise InputError(f"Seeds play no part in {', '.join(methods)}. Leave them out, or choose among {takers}.")


def _afford(job: "Job", max_minutes: float) -> None:
    from interloom.analytics.budget import afford

    for method in job.methods:
        if "samples" not in CENTRALITIES[method].settings:
            remedy = "Give fewer seeds or --steps"
        else:
            remedy = "Give fewer --samples" if job.approximates(method) else "Estimate it with --samples 1000"
        afford(f"{method} on {job.network.n_genes:,} genes", job.cost(method), max_minutes, remedy)


def _cautions(job: "Job", estimated: list[str]) -> list[str]:
    lines = [f"Approximate: {', '.join(estimated)} estimated from {job.samples:,} samples."] if estimated else []
    count = int(job.components.max(initial=0)) + 1
    if count > 1 and (notes := [note for method, note in _DISCONNECTED.items() if method in job.methods]):
        lines.append(" ".join([f"The graph has {count:,} components.", *notes]))
    return lines
