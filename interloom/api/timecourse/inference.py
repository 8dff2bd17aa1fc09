"""The command that infers directed networks from perturbed time courses."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, Unpack

from interloom.api.command import command
from interloom.api.naming import slug, stem
from interloom.api.parameters import Share, Source
from interloom.api.timecourse.options import CourseOptions
from interloom.model.errors import InputError, counted, sample
from interloom.model.result import Graph, NetworkGraph, Result

if TYPE_CHECKING:
    from interloom.api.study import Study


@command("infer", figure="interloom.plots.inference:draw")
def infer(
    study: "Study",
    files: Sequence[Source],
    *,
    pathways: str | None = None,
    antibodies: Source | None = None,
    combine: Literal["balanced", "sum", "mean", "max", "last"] | None = None,
    context: Sequence[str] = (),
    perturbation: Sequence[str] = (),
    exclude: Sequence[str] = (),
    solver: Literal["descent", "exact"] | None = None,
    min_score: Share = 0.0,
    gold: Source | None = None,
    descendants_of: str | None = None,
    **options: Unpack[CourseOptions],
) -> Result:
    """Infer who regulates whom, from time courses under several perturbations and from known pathways.

    Prophetic Granger regression and a heat-diffusion prior are averaged, as by the winner of the HPN-DREAM challenge.
    Each context becomes a directed network.

    Args:
        files: Time courses: MIDAS, the challenge's tables, or long or wide ones.
        pathways: The stored pathways, with their topology, that make the prior.
        antibodies: A table of the genes that each antibody detects; by default what the data say, or the same names.
        combine: How pathways that share a pair are combined; balanced by default. "last" is the winner's, and depends
            on the order of the pathways' file names and of the data's columns.
        context: A column whose values each get a network; by default the cell line and the stimulus.
        perturbation: A column whose values are the samples of the regressions; by default the inhibitor.
        exclude: A context to leave out, such as BT20_Insulin.
        solver: The winner's cut-off coordinate descent (the default), or the exact LASSO (the default for large data).
        min_score: The lowest combined score of an edge to keep.
        gold: True edges to score against, or with --descendants-of the true descendants in each context.
        descendants_of: The probe whose descendants --gold lists.

    Examples:
        interloom infer MCF7_main.csv --pathways pid --antibodies antibodies.tsv --name dream
        interloom centrality pagerank --network dream_mcf7_egf
    """
    import pandas as pd

    from interloom.analytics.inference.edges import gene_network, probe_edges, score_matrices
    from interloom.analytics.inference.granger import choose_solver, prophetic_granger
    from interloom.analytics.parallel import map_chunks
    from interloom.api.genes.joining import join
    from interloom.api.timecourse import inference_inputs as inputs

    if descendants_of and gold is None:
        raise InputError("--descendants-of says what a gold standard lists. Give that with --gold.")
    data = inputs.read_contexts(files, options, context, perturbation, exclude)
    truth = None if gold is None else inputs.read_gold(gold, descendants_of, data)
    contexts = data.contexts if combine == "last" else [each.by_name() for each in data.contexts]
    chosen = choose_solver([each.cube.shape for each in contexts], solver)
    targets, notes = inputs.read_targets(antibodies, data)
    prior = None
    if pathways or combine or (antibodies is not None and study.collections("Pathway")):
        prior = inputs.Prior(study, pathways, targets, combine or "balanced")
    name = study.claim(slug("infer", stem(files[0], "") if len(files) == 1 else ""))

    def score(part: slice) -> dict[str, pd.DataFrame]:
        one = contexts[part.start]
        known = prior.between(one.probes) if prior else None
        return score_matrices(one.probes, prophetic_granger(one.cube, chosen), known)

    matrices = list(map_chunks(score, len(contexts), 1, "Inferring networks"))
    targets = targets[targets["antibody"].isin(data.probes)]
    joined = join(study, targets["gene"], species=options.get("species"))
    targets = targets.assign(gene=joined.genes).drop_duplicates()
    edges, networks, rows = {}, [], []
    for one, scores, network_name in zip(contexts, matrices, inputs.network_names(name, contexts), strict=True):
        edges[one.name] = probe_edges(scores, min_score)
        network, properties = gene_network(edges[one.name], targets[targets["antibody"].isin(one.probes)], network_name)
        areas = truth.areas(one.name, scores) if truth else {}
        networks.append(NetworkGraph(network, {"context": one.name, "auroc": areas.get("auroc")}, properties))
        sizes = dict(zip(["times", "probes", "perturbations"], one.cube.shape, strict=True))
        rows.append({"context": one.name, "network": network_name, **sizes, "edges": network.n_edges, **areas})
    overview = pd.DataFrame(rows)
    table = pd.concat(edges, names=["context"]).reset_index(level=0).reset_index(drop=True)

    summary = [
        f"Inferred {counted(len(rows), 'network')} with {counted(int(overview['edges'].sum()), 'edge')} between genes "
        f"in all ({chosen} solver): {sample(overview['network'], 4)}.",
        *(prior.notes if prior else []),
        *data.notes,
        *notes,
        *joined.notes,
    ]
    warnings = [*data.warnings, *joined.warnings]
    if prior is None:
        warnings.append("There is no prior, and the regression alone is little better than chance. See --pathways.")
    stats = {**joined.stats, "contexts": len(rows), "solver": chosen, "combine": prior and prior.rule}
    result = Result(table, summary, warnings, stats, {"contexts": overview}, Graph(joined.rows, networks))
    if truth:
        truth.report(result, overview, [scores["combined"] for scores in matrices])
    return result
