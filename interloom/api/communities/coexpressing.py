"""The command that brings expression to a network's edges and modules."""

from typing import TYPE_CHECKING, Annotated, Literal, Unpack

from interloom.api.command import command
from interloom.api.naming import slug, stem
from interloom.api.parameters import Option, RngSeed, RunOptions, Source
from interloom.model.errors import InputError, counted, sample
from interloom.model.result import End, Relationships, Result

if TYPE_CHECKING:
    import pandas as pd

    from interloom.api.study import Study
    from interloom.model.matrix import Matrix
    from interloom.model.network import Network

FDR = 0.05
FEW_SAMPLES = 10


@command("coexpress", figure="interloom.plots.communities:draw_coexpression")
def coexpress(
    study: "Study",
    matrix: Source,
    *,
    network: str | None = None,
    module: str | None = None,
    modules: str | None = None,
    method: Literal["pearson", "spearman"] = "pearson",
    draws: Annotated[int, Option(least=100, most=100_000)] = 10_000,
    rng_seed: RngSeed = 0,
    **run: Unpack[RunOptions],
) -> Result:
    """Score each interaction by co-expression, and test which modules are co-expressed.

    Args:
        matrix: A table of genes by samples. Counts are normalised and logged first.
        module: Score only the edges inside this stored module, and test it.
        modules: Test every group of this run of communities, modules, pathways or diseases.
        method: The correlation.
        draws: The random sets that each group is tested against.

    Examples:
        interloom coexpress counts.tsv
        interloom coexpress counts.tsv --modules leiden
    """
    import numpy as np
    import pandas as pd

    from interloom.analytics.communities.coexpression import functional_modules, pair_correlation
    from interloom.analytics.nulls import generator
    from interloom.api.communities.partitions import find_sets
    from interloom.api.topology.scope import scope_of
    from interloom.loaders.matrices import read_matrix
    from interloom.store.networks import list_networks

    if module is not None and modules is not None:
        raise InputError("Give --module for one module or --modules for a whole run, not both.")
    label, groups = "Module", None if module is None else study.one("Module", module)
    if modules is not None:
        label, groups = find_sets(study, modules)
    if network is None and groups is not None and isinstance(home := groups.sets.iloc[0].get("network"), str):
        network = study.parameters["network"] = home
    scope = scope_of(study, network, None, unweighted=True)
    graph = scope.graph
    loaded = read_matrix(matrix)
    frame, summary = _measured(study, loaded, graph)
    short = slug("coexpression", module, modules)
    name = study.claim(short, slug(short, stem(matrix, graph.name)), keys=lambda name: [name], on=graph.name)

    values = (frame.rank(axis=1) if method == "spearman" else frame).to_numpy()
    row = frame.index.get_indexer(graph.genes)
    if module is not None and groups is not None:
        row[~pd.Index(graph.genes).isin(groups.members["gene"])] = -1
    scored = (row[graph.source] >= 0) & (row[graph.target] >= 0)
    scores = np.full(graph.n_edges, np.nan)
    scores[scored] = pair_correlation(values, row[graph.source[scored]], row[graph.target[scored]])
    one, other = generator(rng_seed).integers(len(values), size=(2, 100_000))
    chance = pd.Series(pair_correlation(values, one[one != other], other[one != other])).dropna()
    edges = scope.edge_table(study, {"correlation": scores}).dropna(subset="correlation")
    bins = np.linspace(-1, 1, 41)
    counts = {"edges": np.histogram(edges["correlation"], bins)[0], "random": np.histogram(chance, bins)[0]}
    stats = {"genes": len(frame), "samples": frame.shape[1], "edges": len(edges)}
    summary.append(f"Scored {len(edges):,} of {counted(graph.n_edges, 'edge')} over {frame.shape[1]:,} samples.")
    if len(edges) and len(chance):
        stats |= {"mean": edges["correlation"].mean(), "mean_random": chance.mean()}
        summary.append(f"Their mean correlation is {stats['mean']:.3f}; that of random pairs is {chance.mean():.3f}.")
    few = f"With {frame.shape[1]} samples, high correlations of single edges are common by chance."
    result = Result(edges, summary, [few] if frame.shape[1] < FEW_SAMPLES else [], stats)
    result.tables["distribution"] = pd.DataFrame({"from": bins[:-1], "to": bins[1:], **counts})
    result.graph = scope.stored({}, {name: scores})
    if groups is None:
        return result

    rows = (frame.index.get_indexer(genes) for genes in groups.genes_of.values())
    tests = functional_modules(values, [each[each >= 0] for each in rows], draws, rng_seed)
    tests["functional"] = tests["padj"] <= FDR
    links = tests.assign(start=groups.sets["id"], end=graph.name, run=name).dropna(subset="pvalue")
    ends = End(label, groups.collection), End("Network", list_networks(study.store)[graph.name]["run"])
    result.graph.relationships.append(Relationships("COEXPRESSED_IN", *ends, links))
    tests = pd.concat([groups.sets[["id", "name"]].rename(columns={"id": "module"}), tests], axis=1)
    result.table = tests.sort_values(["pvalue", "z"], ascending=[True, False], kind="stable", ignore_index=True)
    result.tables["edges"] = edges
    stats |= {"tested": len(links), "functional": int(tests["functional"].sum())}
    summary.append(
        f"Co-expressed beyond random sets (FDR {FDR}): {stats['functional']:,} of {counted(len(links), 'group')}."
    )
    if untested := len(tests) - len(links):
        summary.append(f"Not tested: {counted(untested, 'group')} with under 3 measured genes.")
    return result


def _measured(study: "Study", matrix: "Matrix", graph: "Network") -> "tuple[pd.DataFrame, list[str]]":
    """A row for each gene of the network that the matrix measures: of several, the one with the highest mean."""
    from interloom.analytics.communities.coexpression import profiles

    frame, notes = profiles(matrix)
    if frame.empty:
        raise InputError(f"{matrix.name} has no gene to correlate. {' '.join(notes)}")
    genes = study.resolve(frame.index)
    inside = graph.positions(genes) >= 0
    if not inside.any():
        raise InputError(
            f'No gene of {matrix.name} ({sample(frame.index, 3)}) is in "{graph.name}" ({sample(graph.genes, 3)}). '
            'Load a mapping of ids with "interloom load genes".'
        )
    frame = frame.set_axis(genes)[inside]
    frame = frame.iloc[(-frame.mean(axis=1).to_numpy()).argsort(kind="stable")]
    repeated = frame.index.duplicated()
    notes.append(f'{inside.sum():,} of the {counted(len(inside), "usable row")} are genes of "{graph.name}".')
    if repeated.any():
        notes.append(f"Left out {counted(repeated.sum(), 'row')} whose gene has another with a higher mean.")
    return frame[~repeated].sort_index(), matrix.remarks + notes
