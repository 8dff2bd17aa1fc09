"""The command that makes a new network from stored ones."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal, Unpack

from interloom.api.command import command
from interloom.api.naming import slug
from interloom.api.parameters import Count, Genes, Option, RunOptions
from interloom.model.errors import InputError, counted, sample
from interloom.model.result import Graph, NetworkGraph, Result

if TYPE_CHECKING:
    from interloom.api.study import Study
    from interloom.model.network import Network


@command("derive")
def derive(
    study: "Study",
    networks: Sequence[str],
    *,
    combine: Literal["union", "intersection", "difference"] | None = None,
    min_support: Count | None = None,
    min_score: Annotated[float, Option(least=0)] | None = None,
    genes: Genes | None = None,
    without: Genes | None = None,
    expressed_in: str | None = None,
    min_mean: float | None = None,
    max_degree: Count | None = None,
    largest_component: bool = False,
    undirected: bool = False,
    **run: Unpack[RunOptions],
) -> Result:
    """Make a new network from stored ones. Genes that are left without an edge are not in it.

    Args:
        networks: The stored networks.
        combine: Keep the edges of any, of all, or of the first alone.
        min_support: In a union, keep the edges that at least this many of the networks have.
        min_score: First drop the edges with a lower weight, in each network that has weights.
        genes: Keep only the genes of this list.
        without: Drop the genes of this list.
        expressed_in: Keep only the genes that this contrast tested: those with an adjusted p-value.
        min_mean: With --expressed-in, keep instead those with at least this mean expression.
        max_degree: Then drop the genes with more partners than this.
        largest_component: Last, keep only the largest connected component.
        undirected: Drop directions and signs.

    Examples:
        interloom derive string --min-score 0.9 --largest-component --name core
        interloom derive huri biogrid --combine intersection --name both
        interloom derive menche --expressed-in dex --name airway
    """
    import pandas as pd

    from interloom.analytics import combining
    from interloom.analytics.topology.components import component_labels
    from interloom.loaders.genelist import read_gene_list

    parts = [study.network(each, keep_direction=not undirected) for each in networks]
    names = study.parameters["networks"] = [part.name for part in parts]
    combine = combine or ("union" if min_support else None)
    if len(set(names)) < len(names) or (len(names) > 1) != (combine is not None):
        raise InputError(
            "Give one network, or several different ones with --combine union, intersection or difference."
        )
    if min_support and combine != "union":
        raise InputError("--min-support applies to a union. Leave it out.")
    if min_mean is not None and expressed_in is None:
        raise InputError("--min-mean needs --expressed-in.")
    lists: dict[str, tuple[Any, bool]] = {}
    if genes is not None:
        lists["Keeping the listed genes"] = study.resolve(read_gene_list(genes).genes), True
    if without is not None:
        lists["Dropping the listed genes"] = study.resolve(read_gene_list(without).genes), False
    if expressed_in is not None:
        lists[f'Keeping the genes expressed in "{expressed_in}"'] = _expressed(study, expressed_in, min_mean), True
    name = study.claim(slug(*names, combine or "derived"))

    lines = [f'"{part.name}" has {_size(part)}.' for part in parts]
    warnings = _mismatches(parts, combine)

    def after(step: str, network: "Network") -> "Network":
        network = network.subgraph(network.linked)
        if not network.n_edges:
            advice = 'Loosen it; or, if the ids are of different kinds, join them with "interloom load genes".'
            raise InputError(f"{step} leaves no edge. {advice}")
        lines.append(f"{step} leaves {_size(network)}.")
        return network

    if min_score is not None:
        if all(part.weight is None for part in parts):
            raise InputError(f"There are no weights for --min-score in {sample(names)}. Leave it out.")
        for at, part in enumerate(parts):
            if part.weight is not None:
                step = f'Keeping weights of {min_score:g} or more in "{part.name}" (highest {part.weight.max():g})'
                parts[at] = after(step, part.with_edges(part.weight >= min_score))
    network = parts[0]
    if combine:
        network, support = combining.combine(parts, combine)
        network = after(f"The {combine}", network)
        if min_support:
            network = after(f"Keeping edges in {min_support} or more", network.with_edges(support >= min_support))
    for step, (listed, wanted) in lists.items():
        inside = pd.Index(network.genes).isin(listed)
        network = after(
            f"{step} ({inside.sum():,} of {len(set(listed)):,} are here)", network.subgraph(inside == wanted)
        )
    if max_degree:
        network = after(
            f"Dropping genes with over {max_degree:,} partners", network.subgraph(network.degree <= max_degree)
        )
    if largest_component:
        network = after("Keeping the largest component", network.subgraph(component_labels(network) == 0))
    network = replace(network.subgraph(network.linked), name=name)
    stats = {"genes": network.n_genes, "edges": network.n_edges}
    graph = Graph(networks=[NetworkGraph(network, {"source": f"derived from {', '.join(names)}"})])
    return Result(pd.DataFrame([{"network": name, **stats}]), lines, warnings, stats, graph=graph)


def _size(network: "Network") -> str:
    return f"{counted(network.n_genes, 'gene')} and {counted(network.n_edges, 'edge')}"


def _mismatches(parts: list["Network"], combine: str | None) -> list[str]:
    """What is lost, or misleads, when these networks are combined."""
    warnings = []
    if len({part.directed for part in parts}) > 1:
        warnings.append("Not all of the networks are directed, so the result has no directions or signs.")
    tops = [part.weight.max() for part in parts if part.weight is not None]
    if combine == "union" and 0 < len(tops) < len(parts):
        warnings.append("Not all of the networks have weights, so the union has none.")
    elif combine in ("union", "intersection") and tops and max(tops) > 2 * min(tops):
        warnings.append(f"The weights are on different scales: they reach {sample(f'{top:g}' for top in tops)}.")
    for part in parts[1:]:
        if (shared := (parts[0].positions(part.genes) >= 0).sum()) < 0.05 * min(parts[0].n_genes, part.n_genes):
            problem = f'"{parts[0].name}" and "{part.name}" share only {counted(shared, "gene")}.'
            warnings.append(f'{problem} If their ids are of different kinds, join them with "interloom load genes".')
    return warnings


def _expressed(study: "Study", name: str, min_mean: float | None) -> Sequence[str]:
    contrast = study.one("Contrast", name)
    rows = contrast.members
    if contrast.sets.iloc[0].get("cut"):
        raise InputError(f'"{name}" holds only top rows, so it does not tell what is expressed. Load the whole table.')
    if min_mean is None:
        return list(rows["gene"][rows["padj"].notna()] if "padj" in rows else rows["gene"])
    if "mean" not in rows:
        raise InputError(f'"{name}" has no mean expression. Leave out --min-mean.')
    return list(rows["gene"][rows["mean"] >= min_mean])
