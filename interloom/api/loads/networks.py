"""The command that loads a network."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Unpack

from interloom.api.command import command
from interloom.api.naming import stem
from interloom.api.parameters import Option, RunOptions, Source
from interloom.loaders.networks import NETWORK_FORMATS, read_network
from interloom.model.errors import counted, left_out
from interloom.model.result import Graph, NetworkGraph, Result

if TYPE_CHECKING:
    from interloom.api.study import Study


@command("load network")
def load_network(
    study: "Study",
    file: Source,
    *,
    input_format: Annotated[str, Option(choices=NETWORK_FORMATS)] | None = None,
    weight: str | int | None = None,
    **run: Unpack[RunOptions],
) -> Result:
    """Load a network.

    Args:
        file: An edge list, or any format of docs/formats.md.
        weight: The column of weights, by name or number, or "none".

    Examples:
        interloom load network interactome.tsv.gz --name menche
    """
    import pandas as pd

    from interloom.api.genes.joining import join

    name = study.claim(stem(file, "network"))
    edges = read_network(file, input_format=input_format, weight=weight)
    joined = join(study, edges.genes, edges.taxon)
    edges = replace(edges, genes=joined.genes)
    network, loops = edges.simplified(name), edges.self_loops
    repeats = len(edges.source) - loops - network.n_edges
    stats = {"genes": network.n_genes, "edges": network.n_edges, "self_loops": loops, "repeats": repeats}
    summary = (
        f"Loaded {counted(network.n_genes, 'gene')} and {counted(network.n_edges, 'edge')}; "
        f"{counted(loops, 'self-loop')} dropped, {counted(repeats, 'repeated edge')} merged."
    )
    origin = study.parameters["file"]
    graph = Graph(joined.rows, [NetworkGraph(network, {"source": origin["file"], "sha256": origin["sha256"]})])
    lines = [summary, *left_out(edges.dropped), *edges.notes, *joined.notes]
    return Result(pd.DataFrame([{"network": name, **stats}]), lines, joined.warnings, stats, graph=graph)
