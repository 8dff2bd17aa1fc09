"""The command that loads a network."""

import hashlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal, Unpack

from interloom.api.command import command
from interloom.api.loads.options import LoadOptions, for_join, for_reader
from interloom.api.naming import stem
from interloom.api.parameters import Option, Source
from interloom.loaders.networks import NETWORK_FORMATS
from interloom.model.errors import counted, left_out
from interloom.model.progress import progress
from interloom.model.result import Graph, NetworkGraph, Result

if TYPE_CHECKING:
    from interloom.api.study import Study


@command("load network")
def load_network(
    study: "Study",
    files: Sequence[Source],
    *,
    input_format: Annotated[str, Option(choices=NETWORK_FORMATS)] | None = None,
    source_column: str | int | None = None,
    target_column: str | int | None = None,
    weight: str | int | None = None,
    sign_column: str | int | None = None,
    header: bool | None = None,
    min_score: Annotated[float, Option(least=0)] | None = None,
    costs: bool | None = None,
    directed: bool | None = None,
    channels: Sequence[str] | None = None,
    levels: str | None = None,
    interactions: Literal["physical", "genetic", "all"] | None = None,
    **options: Unpack[LoadOptions],
) -> Result:
    """Load a network.

    Args:
        files: An edge list, or a file of STRING, BioGRID, MITAB, HIPPIE, OmniPath, Reactome, SIF, GraphML or CX.
            Several make one network.
        source_column: The column of an edge's first gene, by name or number.
        target_column: The column of its second.
        weight: The column of weights, or "none".
        sign_column: The column that tells activation from repression.
        header: Whether the first row names the columns, where the content misleads.
        min_score: The lowest weight to keep. For STRING, 700 and 0.7 are the same.
        costs: The weights are costs, where lower is stronger; 1 / cost is stored.
        directed: Whether edges run from source to target. By default they do in files of signs or regulators.
        channels: STRING: the channels from which to recombine the score, such as experiments,database.
        levels: DoRothEA: the confidence levels to keep, such as AB.
        interactions: BioGRID and MITAB: the kind of interactions; physical by default.

    Examples:
        interloom load network interactome.tsv.gz --name menche
        interloom load network 9606.protein.links.v12.0.txt.gz --min-score 700 --name string
    """
    import pandas as pd

    from interloom.api.genes.joining import join
    from interloom.loaders.several import read_networks

    name = study.claim(stem(files[0], "network"))
    columns = {"source_column": source_column, "target_column": target_column, "sign_column": sign_column}
    scores = {"weight": weight, "min_score": min_score, "costs": costs, "channels": channels, "levels": levels}
    kinds = {"input_format": input_format, "header": header, "directed": directed, "interactions": interactions}
    with progress("Reading the network"):
        read = read_networks(files, **columns, **scores, **kinds, **for_reader(options))
    joined = join(study, read.genes, read.taxon, **for_join(options))
    edges = read.renamed(joined.genes)
    network, loops = edges.simplified(name), edges.self_loops
    repeats, unmapped = len(edges.source) - loops - network.n_edges, len(read.source) - len(edges.source)
    dropped = read.dropped | ({"rows with a gene that has no single ortholog": unmapped} if unmapped else {})
    stats = {"genes": network.n_genes, "edges": network.n_edges, "self_loops": loops, "repeats": repeats}
    kind = "directed edge" if network.directed else "edge"
    lines = [
        f"Loaded {counted(network.n_genes, 'gene')} and {counted(network.n_edges, kind)}; "
        f"{counted(loops, 'self-loop')} dropped, {counted(repeats, 'repeated edge')} merged."
    ]
    if network.directed:
        signs = network.sign if network.sign is not None else 0 * network.source
        lines.append(
            f"{(signs > 0).sum():,} activate, {(signs < 0).sum():,} repress and {(signs == 0).sum():,} have no sign or "
            f"both. Without directions there are {counted(network.undirected().n_edges, 'edge')}."
        )
    if alone := network.n_genes - int(network.linked.sum()):
        lines.append(f"Kept {counted(alone, 'gene')} with no edge to another.")
    if merged := len(pd.unique(read.genes[pd.notna(joined.genes)])) - network.n_genes:
        lines.append(f"Merged {counted(merged, 'id')} with another id of the same gene.")
    graph = Graph(joined.rows, [NetworkGraph(network, _origin(study.parameters["files"]))])
    lines += [*left_out(dropped), *read.notes, *joined.notes]
    table = pd.DataFrame([{"network": name, **stats}])
    return Result(table, lines, joined.warnings, stats | {"left_out": dropped} | joined.stats, graph=graph)


def _origin(files: list[dict[str, str]]) -> dict[str, str | None]:
    hashes = [file["sha256"] for file in files]
    return {
        "source": ", ".join(file["file"] for file in files if file["file"]) or None,
        "sha256": hashlib.sha256("".join(hashes).encode()).hexdigest() if hashes[1:] else hashes[0],
    }
