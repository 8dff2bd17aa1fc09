"""The command that cross-validates rankers."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Unpack

from interloom.analytics.disease import RANKERS, SETTINGS
from interloom.api.command import command
from interloom.api.disease.options import Alpha, ClassifierModel, Restart, Scheduler, Time
from interloom.api.naming import slug
from interloom.api.parameters import Genes, Option, RngSeed, RunOptions
from interloom.model.errors import InputError, counted, not_found, sample
from interloom.model.result import Result

if TYPE_CHECKING:
    import pandas as pd

    from interloom.api.study import Study

METHODS = ("fusion", "rwr", "diamond", "degree")


@command("evaluate", figure="interloom.plots.evaluation:draw")
def evaluate(
    study: "Study",
    *,
    network: str | None = None,
    collection: str | None = None,
    disease: Sequence[str] = (),
    seeds: Genes | None = None,
    method: Sequence[str] = (),
    k: Annotated[Sequence[int], Option(least=1, flags=("-k", "--k"))] = (),
    folds: Annotated[int, Option(least=2, most=1000)] = 5,
    repeats: Annotated[int, Option(least=1, most=100)] = 5,
    rewired: Annotated[int, Option(least=0, most=100)] = 3,
    min_genes: Annotated[int, Option(least=2)] = 5,
    by_locus: bool = False,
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
    **run: Unpack[RunOptions],
) -> Result:
    """Compare rankers by hiding some of each disease's genes and counting how many come back.

    Args:
        collection: The diseases; not needed when only one collection is loaded.
        disease: Only this disease; repeatable.
        seeds: A file of genes, in place of stored diseases.
        method: A ranker, with any settings of its own as in diamond:alpha=10; repeatable. The others are compared
            with the first. By default fusion, rwr, diamond and degree.
        k: Count the held-out genes among this many from the top; repeatable; 100 by default.
        folds: The parts into which a disease's genes are split.
        repeats: How many different splits.
        rewired: How many rewired networks serve as the control.
        min_genes: Leave out diseases with fewer genes in the network.
        by_locus: Hold out the genes of a chromosome band together. It needs loaded gene locations.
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
        interloom evaluate --collection diamond70 --plot recall.png
        interloom evaluate --method fusion --method diamond:alpha=10 --with reactome -k 100 -k 25
    """
    import numpy as np

    from interloom.analytics.cluster import map_jobs
    from interloom.analytics.disease.evaluation import Trial, cross_validate, summarise
    from interloom.api.disease import inputs
    from interloom.api.evidence import placing
    from interloom.api.seeds import choose_seeds

    rankers = dict(_ranker(word) for words in method or METHODS for word in words.split(","))
    methods = {name for name, _ in rankers.values()}
    shared = inputs.settings_for(methods, study.parameters)
    if bool(disease) + (seeds is not None) + (collection is not None) > 1:
        raise InputError("Give only one of --collection, --disease and --seeds.")
    graph = inputs.ranking_network(study, network, unweighted)
    if seeds is not None:
        listed = choose_seeds(study, graph, {"seeds": seeds})
        sets, subject = placing.as_rows([listed]), listed.name
    elif disease:
        sets = placing.placed(graph, "Disease", placing.each_named(study, "Disease", "disease", disease))
        subject = sets["name"].iloc[0] if len(sets) == 1 else "diseases"
    else:
        diseases = placing.whole(study, "Disease", "collection", collection)
        sets, subject = placing.placed(graph, "Disease", [diseases]), diseases.collection
    sets, left_out = placing.usable(sets, graph, min_genes, "disease")
    loci = inputs.loci(study, graph) if by_locus else None
    if by_locus:
        if loci is None:
            raise InputError('No gene has a location. Load HGNC or NCBI gene_info with "interloom load genes".')
        spread = np.array([len(set(loci[genes])) > 1 for genes in sets["positions"]])
        if not spread.any():
            raise InputError("The genes of every disease lie at one locus, so none can be held out. Drop --by-locus.")
        if not spread.all():
            left_out.append(f"Left out, as their genes lie at one locus: {sample(sets['name'][~spread])}.")
        sets = sets[spread]
    known, notes = inputs.knowledge(study, graph, methods, with_, keep_disease_sets, rng_seed)
    ks = list(dict.fromkeys(k or [100]))
    study.parameters.update(method=list(rankers), k=ks)
    del study.parameters["scheduler"]
    study.claim(slug("evaluate", subject), slug("evaluate", subject, graph.name))

    chosen = {label: (name, replace(known, **shared | own)) for label, (name, own) in rankers.items()}
    trial = Trial(graph, chosen, ks, folds, repeats, rewired, loci, rng_seed)
    outcomes = map_jobs(cross_validate, trial, sets["positions"].tolist(), "Validating", scheduler)
    tables = summarise(trial, placing.shown_names(sets).tolist(), outcomes)
    table = tables.pop("methods")
    protocol = f"{counted(len(sets), 'disease')}, {folds:,} folds, {counted(repeats, 'repeat')}"
    summary = [f"Held out genes of {protocol}; the intervals are 95%.", *_sentences(table, ks[0]), *notes]
    return Result(table, summary, left_out, {"k": ks[0], "diseases": len(sets)}, tables)


def _ranker(text: str) -> tuple[str, tuple[str, dict[str, Any]]]:
    """``rwr:restart=0.15:symmetric`` as its label, its method and its checked settings."""
    name, *pairs = (part.strip() for part in text.casefold().split(":"))
    if name not in RANKERS:
        raise not_found("ranker", name, RANKERS)
    declared = {each.key: each for each in evaluate.parameters if SETTINGS.get(each.key) == name}
    settings = {}
    for key, equals, word in (pair.partition("=") for pair in pairs):
        if key not in declared:
            raise InputError(f'{name} has no setting "{key}". It has {sample(declared) or "none"}.')
        value: Any = {"true": True, "false": False}.get(word, word) if equals else True
        with suppress(ValueError):
            value = float(word)
        settings[key] = declared[key].check(value)
    return ":".join([name, *pairs]), (name, settings)


def _sentences(table: "pd.DataFrame", k: int) -> list[str]:
    lines: list[str] = []
    for row in table.to_dict("records"):
        recall, low, high = (row[f"recall@{k}{end}"] for end in ("", "_low", "_high"))
        line = f"{row['method']} finds {recall:.1%} of them in its top {k:,} ({low:.1%} to {high:.1%})"
        if lines:
            how = "less than" if row["difference_high"] < 0 else "more than" if row["difference_low"] > 0 else ""
            line += f", {how or 'not clearly different from'} {table['method'].iloc[0]}"
        if "recall_rewired" in row:
            line += f"; on rewired networks, {row['recall_rewired']:.1%}"
        lines.append(f"{line}.")
    return lines
