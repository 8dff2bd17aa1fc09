"""The commands that judge stored partitions and modules."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Unpack

from interloom.api.command import command
from interloom.api.naming import slug
from interloom.api.parameters import Count, Option, RunOptions
from interloom.model.errors import InputError, counted, sample
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.api.study import Study

MAX_RUNS = 30


@command("modularity")
def modularity(
    study: "Study",
    partition: str,
    *,
    network: str | None = None,
    module: str | None = None,
    unweighted: bool = False,
    resolution: Annotated[Sequence[float], Option(least=0)] = (1.0,),
) -> Result:
    """Give Newman's Q of a stored partition.

    Args:
        partition: A run of communities, a collection of disjoint gene sets, or a gene property.
        network: The network to judge it on; by default the one it was found in.
        module: Judge it inside this stored module.
        unweighted: Ignore the edges' weights.
        resolution: The weight of the expected edges; repeat it for several.

    Examples:
        interloom modularity leiden --resolution 0.5 --resolution 2
        interloom modularity chromosome --network menche
    """
    import pandas as pd

    from interloom.api.communities import partitions
    from interloom.api.topology.scope import scope_of
    from interloom.store.runs import all_runs

    members = partitions.memberships(study, partition)
    run = all_runs(study.store).get(partition)
    if run and partitions.is_partition(run) and network is None:
        recipe = partitions.Recipe.of(run)
        network, module, unweighted = recipe.network, module or recipe.module, unweighted or recipe.unweighted
    scope = scope_of(study, network, module, unweighted)
    graph = scope.graph
    labels, alone = partitions.labels_in(graph, members)
    if alone and alone == graph.n_genes:
        raise InputError(f'No gene of "{partition}" is in "{graph.name}". Give another --network, or load a mapping.')
    rows = [{"resolution": each, **partitions.figures(graph, labels, each)} for each in resolution or [1.0]]
    warnings = [f"Counted {counted(alone, 'gene')} without a group as communities of one."] if alone else []
    return Result(pd.DataFrame(rows), [f"Judged on {scope}."], scope.warnings + warnings, rows[0])


@command("compare", figure="interloom.plots.communities:draw_comparison")
def compare(
    study: "Study",
    runs: Sequence[str],
    *,
    reference: str | None = None,
    top: Count | None = None,
    genes: bool = False,
    **run: Unpack[RunOptions],
) -> Result:
    """Compare stored partitions, or stored disease modules.

    Args:
        runs: Runs of communities; or runs of module, where RUN:ID is one module of a run.
        reference: For partitions, a loaded collection of known groups to match, such as protein complexes.
        top: For disease modules, compare only this many added genes of each.
        genes: For disease modules, print each gene's ranks in place of the overview.

    Examples:
        interloom compare leiden mcl --reference cyc2008
        interloom compare lsd_diamond lsd_fusion --genes
    """
    from interloom.api.communities.comparisons import compare_modules, compare_partitions, read_modules
    from interloom.api.communities.partitions import is_partition
    from interloom.store.runs import all_runs

    if len(set(runs)) < len(runs) or len(runs) > MAX_RUNS:
        raise InputError(f"The runs are {sample(runs)}. Give up to {MAX_RUNS}, each once.")
    stored = all_runs(study.store)
    divided = [name for name in runs if name in stored and is_partition(stored[name])]
    modules = {name: read_modules(study, name) for name in runs if name not in divided}
    if divided and modules:
        raise InputError(f'"{divided[0]}" is a partition and "{next(iter(modules))}" is not. Compare runs of one kind.')
    if (top or genes) if divided else reference:
        raise InputError("--reference is for partitions, and --top and --genes are for disease modules.")
    name = slug("compare", *runs)
    if divided:
        return compare_partitions(study, runs, reference, name)
    if len(runs) < 2:
        raise InputError(f'There is nothing to compare "{runs[0]}" with. Give a second run.')
    study.claim(name)
    return compare_modules(study, modules, top, genes)
