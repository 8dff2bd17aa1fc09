"""The command that finds disease modules."""

from collections.abc import Sequence
from dataclasses import replace
from shlex import quote
from typing import TYPE_CHECKING, Annotated, Unpack

from interloom.analytics.disease import ANNOTATED, RANKERS
from interloom.api.command import command
from interloom.api.disease.options import Alpha, ClassifierModel, Restart, Scheduler, Time
from interloom.api.naming import slug
from interloom.api.parameters import Count, Option, RngSeed
from interloom.api.seed_options import SeedOptions
from interloom.model.errors import InputError
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.api.seeds import SeedSet
    from interloom.api.study import Study
    from interloom.model.network import Network

SIZE = 100


@command("module", figure="interloom.plots.evidence:draw")
def module(
    study: "Study",
    *,
    network: str | None = None,
    all: bool = False,
    collection: str | None = None,
    method: Annotated[str, Option(choices=RANKERS)] = "fusion",
    size: Count | None = None,
    evidence: bool = True,
    validate: Sequence[str] = (),
    with_: Sequence[str] = (),
    keep_disease_sets: bool = False,
    unweighted: bool = False,
    alpha: Alpha | None = None,
    restart: Restart | None = None,
    symmetric: bool = False,
    time: Time | None = None,
    model: ClassifierModel | None = None,
    scheduler: Scheduler | None = None,
    rng_seed: RngSeed = 0,
    **options: Unpack[SeedOptions],
) -> Result:
    """Grow seed genes into a disease module, explain each added gene, and test whether the module means anything.

    Args:
        all: Find a module for every disease of a collection.
        collection: With --all, the disease collection; not needed when only one is loaded.
        method: The ranker.
        size: How many genes to add to the seeds; 100 by default, and for steiner as many as join them.
        evidence: Run the controls and give a verdict.
        validate: A pathway collection against which the evidence checks the added genes; repeatable.
        with_: A pathway collection or a contrast for fusion and classifier to use; repeatable.
        keep_disease_sets: With --with, also use sets named after a disease or a chromosome band. They flatter recall.
        unweighted: Ignore the network's edge weights.
        alpha: With diamond, how many times each seed counts; 1 by default.
        restart: With rwr, the probability of returning to the seeds at each step; 0.4 by default.
        symmetric: With rwr, normalise by the degrees at both ends of an edge, which favours hubs less.
        time: With heat, how long the heat spreads; 0.1 by default.
        model: With classifier, the kind of model; logistic by default.
        scheduler: The address of a Dask scheduler, to do the work on its cluster.

    Examples:
        interloom module --disease "lysosomal storage diseases" --with reactome --validate go
        interloom module --disease "lysosomal storage diseases" --method diamond --size 200 --name lsd
        interloom module --contrast mov10 --min-lfc 1 --with mov10
        interloom module --all --scheduler tcp://127.0.0.1:8786
    """
    from interloom.analytics.cluster import map_jobs
    from interloom.analytics.disease.growing import Plan, grow
    from interloom.api.disease import inputs
    from interloom.api.disease.results import module_result
    from interloom.api.seeds import choose_seeds

    settings = inputs.settings_for([method], study.parameters)
    if validate and not evidence:
        raise InputError("--validate is part of the evidence. Leave out --no-evidence.")
    if collection is not None and not all:
        raise InputError("--collection goes with --all. Name one disease as --disease COLLECTION:NAME.")
    graph = inputs.ranking_network(study, network, unweighted)
    seeds, warnings = _every_disease(study, graph, collection, options) if all else ([], [])
    seeds = seeds or [choose_seeds(study, graph, options)]
    known, notes = inputs.knowledge(study, graph, [method], with_, keep_disease_sets, rng_seed)
    checked_by = sorted({study.sets("Pathway", name).collection for name in validate})
    pathways, more = inputs.pathways(study, graph, checked_by, keep_disease_sets)
    size = size or (graph.n_genes if method == "steiner" else SIZE)
    loci = inputs.loci(study, graph) if evidence else None
    study.parameters.update(size=size, validate=checked_by)
    del study.parameters["scheduler"]
    subject = study.parameters["collection"] if all else seeds[0].name
    name = study.claim(slug(method, subject), slug(method, subject, graph.name))

    plan = Plan(graph, method, size, replace(known, **settings), evidence, pathways, loci)
    grown = map_jobs(grow, plan, [(each.positions, each.weights) for each in seeds], "Finding modules", scheduler)
    ids = [each.origin[2] if all and each.origin else name for each in seeds]
    result = module_result(study, plan, ids, seeds, grown)
    result.summary += [*dict.fromkeys(notes + more), *_suggestions(study, method, evidence)]
    result.warnings += warnings
    return result


def _every_disease(
    study: "Study", network: "Network", collection: str | None, options: SeedOptions
) -> tuple[list["SeedSet"], list[str]]:
    from interloom.api.evidence.placing import as_rows, usable
    from interloom.api.seeds import CONTRAST_DEFAULTS, SOURCES, seed_sets

    if any(options.get(key) is not None for key in (*SOURCES, *CONTRAST_DEFAULTS)):
        raise InputError("--all takes its seeds from the diseases. Leave out the other seeds.")
    diseases = study.sets("Disease", collection)
    study.parameters["collection"] = diseases.collection
    seeds = seed_sets(network, diseases, "Disease")
    notes = usable(as_rows(seeds), network, 1, "disease").notes
    return [replace(each, missing=[]) for each in seeds if len(each.positions)], notes


def _suggestions(study: "Study", method: str, evidence: bool) -> list[str]:
    """Loaded pathways change no result unless they are named, so say that they could."""
    used, checked_by = study.parameters["with"], study.parameters["validate"]
    unused = [name for name in study.collections("Pathway") if name not in (*used, *checked_by)]
    if not unused:
        return []
    lines = []
    if method in ANNOTATED:
        flags = " ".join(f"--with {quote(name)}" for name in unused[:4])
        lines.append(f"Pathways are loaded that the ranker did not use. They usually improve it: add {flags}.")
    if evidence and not checked_by:
        lines.append(
            f"To check the added genes against pathways the ranker has not seen, add --validate {quote(unused[-1])}."
        )
    return lines
