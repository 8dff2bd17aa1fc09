"""The command that spreads seeds or statistics over a network."""

from typing import TYPE_CHECKING, Annotated, Literal, Unpack

from interloom.analytics.diffusion import KERNELS
from interloom.api.command import command
from interloom.api.parameters import Option, RngSeed, Source
from interloom.api.seed_options import SeedOptions
from interloom.api.topology.options import MAX_MINUTES, Minutes, Samples
from interloom.model.errors import InputError
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.api.study import Study


@command("diffuse", figure="interloom.plots.topology:draw_scores")
def diffuse(
    study: "Study",
    kernel: Annotated[str, Option(choices=KERNELS)] = "heat",
    *,
    network: str | None = None,
    module: str | None = None,
    unweighted: bool = False,
    all: bool = False,
    collection: str | None = None,
    inputs: Source | None = None,
    statistic: Literal["stat", "log2fc", "pvalue"] | None = None,
    absolute: bool = False,
    time: float | None = None,
    normalised: bool = False,
    restart: float | None = None,
    symmetric: bool = False,
    edges: bool = False,
    raw: bool = False,
    exact: bool = False,
    samples: Samples | None = None,
    max_minutes: Minutes = MAX_MINUTES,
    rng_seed: RngSeed = 0,
    **options: Unpack[SeedOptions],
) -> Result:
    """Spread seeds or statistics over a network, and score each gene against shuffled input.

    A --contrast gives the statistics of all its genes, unless --padj, --min-lfc, --direction or --top picks seeds.

    Args:
        kernel: The heat kernel, a random walk with restart, or the regularised Laplacian.
        module: Work inside this stored module.
        unweighted: Ignore the edges' weights.
        all: Diffuse every disease of a collection in one pass.
        collection: With --all, the disease collection; not needed when only one is loaded.
        inputs: A table with a row a gene and a column an input.
        statistic: With --contrast, what to diffuse; by default the first of these that it has. pvalue is -log10.
        absolute: With --contrast, drop the statistic's sign.
        time: How long heat spreads: by default 0.1 for heat and 1 for regularised.
        normalised: With heat or regularised, use the normalised Laplacian.
        restart: With rwr, the chance of a restart at each step; 0.4 by default.
        symmetric: With rwr, normalise symmetrically, which favours hubs less.
        edges: Write the kernel's value across each interaction. It needs no input.
        raw: Skip the z-scores, which take most of the time.
        exact: Compute the z-scores exactly even on a large network.
        samples: Estimate z-scores from this many probes a degree group, and edges from 16 times as many in all.
        max_minutes: Refuse a job that is expected to take longer.

    Examples:
        interloom diffuse --disease "lysosomal storage diseases"
        interloom diffuse rwr --all --restart 0.3
        interloom diffuse --contrast mov10 --absolute
        interloom diffuse heat --edges
    """
    from interloom.analytics.diffusion.kernel import Kernel
    from interloom.api.topology.inputs import choose_inputs
    from interloom.api.topology.scope import scope_of
    from interloom.api.topology.spreading import Spreading

    if exact and samples:
        raise InputError("Give either --exact or --samples, not both.")
    scope = scope_of(study, network, module, unweighted)
    chosen = Kernel.of(scope.graph, kernel, time=time, normalised=normalised, restart=restart, symmetric=symmetric)
    start = choose_inputs(study, scope.graph, options, all, collection, inputs, statistic, absolute)
    if start is None and not edges:
        raise InputError(
            "Give something to diffuse: --disease, --seeds, --seed-set, --contrast, --all or --inputs. Or give --edges."
        )
    study.parameters.update(chosen.settings)
    del study.parameters["max_minutes"]
    job = Spreading(scope, chosen, start, edges, raw, exact, samples, rng_seed)
    name = study.claim(
        *scope.names(kernel, start.subject if start else "edges"),
        keys=lambda name: list(job.gene_keys(name)) if start else [name],
        on=None if start else scope.graph.name,
    )
    job.afford(max_minutes)
    return job.result(study, name)
