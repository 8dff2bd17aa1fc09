"""The command that ranks drugs, or any gene sets, by their closeness to diseases or modules."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Unpack

from interloom.api.command import command
from interloom.api.naming import slug
from interloom.api.parameters import Count, Genes, Option, RngSeed, RunOptions, Share
from interloom.model.errors import InputError, counted, not_found, sample
from interloom.model.result import Graph, Result

if TYPE_CHECKING:
    import pandas as pd

    from interloom.api.study import Study
    from interloom.model.network import Network

_WHERE = "the network's largest component"


@command("proximity", figure="interloom.plots.distances:draw_proximity")
def proximity(
    study: "Study",
    *,
    network: str | None = None,
    drugs: str | None = None,
    drug: Sequence[str] = (),
    targets: Genes | None = None,
    collection: str | None = None,
    disease: Sequence[str] = (),
    module: str | None = None,
    seeds: Genes | None = None,
    min_genes: Count = 1,
    draws: Annotated[int, Option(least=0)] = 1000,
    fdr: Share = 0.05,
    rng_seed: RngSeed = 0,
    **run: Unpack[RunOptions],
) -> Result:
    """Rank drugs, or any gene sets, by how close their targets lie to diseases or modules.

    Args:
        drugs: The drugs to rank, or a stored collection of pathways, diseases or modules; not needed when only one
            collection of drugs is loaded.
        drug: Rank only these drugs.
        targets: A file of genes to use as the one drug.
        collection: Measure against all these diseases; not needed when only one collection is loaded.
        disease: Measure against only these diseases.
        module: Measure against the modules of this run, or the one named RUN:ID.
        seeds: Measure against the genes in this file.
        min_genes: Leave out diseases or modules with fewer genes in the network.
        draws: Random draws for the z-scores and p-values; 0 for distances only.
        fdr: The false discovery rate at which a pair counts as close.

    Examples:
        interloom proximity --disease asthma
        interloom proximity --module lsd --drugs reactome
    """
    import numpy as np
    import pandas as pd

    from interloom.analytics.disease.proximity import largest_component
    from interloom.analytics.disease.proximity import proximity as measure
    from interloom.api.evidence import placing

    graph = largest_component(study.network(network))
    sources, remarks = _drugs(study, graph, drugs, drug, targets)
    subjects, more, warnings = _subjects(study, graph, collection, disease, module, seeds)
    noun, against = (sets["label"].iloc[0].lower() or "list" for sets in (sources, subjects))
    sources, lost = placing.usable(sources, graph, 1, noun, _WHERE)
    subjects, lost_too = placing.usable(subjects, graph, min_genes, against, _WHERE)
    subject = subjects["name" if len(subjects) == 1 else "run"].iloc[0]
    study.claim(slug("proximity", subject), slug("proximity", subject, sources["run"].iloc[0], graph.name))

    genes = study.with_symbols(pd.DataFrame({"gene": graph.genes}, dtype=str))
    labels = genes["symbol"].fillna(genes["gene"]).to_numpy(dtype=object)
    pairs = measure(graph, sources["positions"].tolist(), subjects["positions"].tolist(), draws, rng_seed, labels)
    pairs = pairs.sort_values(["disease", "z", "distance"], kind="stable", ignore_index=True)
    pairs.insert(2, "rank", np.tile(np.arange(1, len(sources) + 1), len(subjects)))
    ends = pairs["drug"].to_numpy(), pairs["disease"].to_numpy()
    table = pairs.assign(drug=placing.shown_names(sources)[ends[0]], disease=placing.shown_names(subjects)[ends[1]])
    close = table[table["padj"] <= fdr]
    headline = (
        f"Measured {counted(len(sources), noun)} against {counted(len(subjects), against)}. At a false discovery rate "
        f"of {fdr * 100:g}%, {len(close):,} of {counted(len(table), 'pair')} lie closer than their degrees explain"
    )
    if len(close):
        headline += f"; in {(close['overlap'] > 0).sum():,} of them a target is itself a gene of the {against}"
    if not draws:
        headline = headline.partition(". At")[0]
    summary = [headline + ".", *remarks, *more, *lost, *lost_too]
    stats = {"drugs": len(sources), "diseases": len(subjects), "pairs": len(table), "close": len(close), "fdr": fdr}
    scores = pairs[["rank", "distance", "z", "pvalue", "padj", "nearest"]]
    stored = Graph(relationships=placing.relationships("PROXIMITY", sources, subjects, ends, scores))
    return Result(table, summary, warnings, stats, graph=stored)


def _at_most_one(**given: object) -> None:
    if len(used := [f"--{key}" for key, value in given.items() if value is not None]) > 1:
        raise InputError(f"{' and '.join(used)} do not go together. Give one of them.")


def _listed(study: "Study", graph: "Network", genes: Genes) -> tuple["pd.DataFrame", list[str]]:
    from interloom.api.evidence.placing import as_rows
    from interloom.api.seeds import choose_seeds

    found = choose_seeds(study, graph, {"seeds": genes})
    return as_rows([found]), found.notes


def _drugs(
    study: "Study", graph: "Network", drugs: str | None, drug: Sequence[str], targets: Genes | None
) -> tuple["pd.DataFrame", list[str]]:
    from interloom.api.evidence import placing

    _at_most_one(drugs=drugs, drug=drug or None, targets=targets)
    if targets is not None:
        return _listed(study, graph, targets)
    if drug:
        return placing.placed(graph, "Drug", placing.each_named(study, "Drug", "drug", drug)), []
    label = "Drug"
    if drugs is not None:
        known = {run: kind for kind in ("Module", "Disease", "Pathway", "Drug") for run in study.collections(kind)}
        matches = [run for run in known if run.casefold() == drugs.casefold()]
        if not matches:
            raise not_found("collection of drugs or gene sets", drugs, known)
        label = known.get(drugs, known[matches[0]])
    return placing.placed(graph, label, [placing.whole(study, label, "drugs", drugs)]), []


def _subjects(
    study: "Study",
    graph: "Network",
    collection: str | None,
    disease: Sequence[str],
    module: str | None,
    seeds: Genes | None,
) -> tuple["pd.DataFrame", list[str], list[str]]:
    """The sets to measure against, with notes and warnings."""
    from interloom.analytics.disease.evidence import NO_MODULE
    from interloom.api.evidence import placing

    _at_most_one(collection=collection, disease=disease or None, module=module, seeds=seeds)
    if seeds is not None:
        return *_listed(study, graph, seeds), []
    if module is None:
        named = placing.each_named(study, "Disease", "disease", disease)
        found = named or [placing.whole(study, "Disease", "collection", collection)]
        return placing.placed(graph, "Disease", found), [], []
    modules = placing.modules(study, module)
    failed = [f'"{each["name"]}"' for each in modules.sets.to_dict("records") if each.get("verdict") == NO_MODULE]
    warning = f"The seeds of {sample(failed, 3)} do not form a module, so closeness to the added genes means little."
    return placing.placed(graph, "Module", [modules]), [], [warning] if failed else []
