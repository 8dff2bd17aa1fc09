"""Over-representation, the default method of ``enrich``."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from interloom.analytics.enrichment import overrepresentation as ora
from interloom.analytics.nulls import benjamini_hochberg
from interloom.analytics.parallel import map_chunks
from interloom.api.evidence import placing
from interloom.api.evidence.backgrounds import Question, about_genes, about_modules
from interloom.api.naming import slug
from interloom.api.study import Study
from interloom.model.errors import InputError, counted, sample
from interloom.model.genesets import GeneSets
from interloom.model.result import Graph, Result

FEWEST = 3
"""Among many modules, smaller ones are not tested: they would only add to the number of tests."""

_STORED = ["part", "overlap", "expected", "fold", "pvalue", "padj", "circular"]


def overlaps(
    study: Study,
    *,
    module: str | None = None,
    contrast: str | None = None,
    disease: str | None = None,
    seeds: Any = None,
    seed_set: str | None = None,
    padj: float | None = None,
    min_lfc: float | None = None,
    direction: str | None = None,
    top: int | None = None,
    pathways: Sequence[str] = (),
    part: str | None = None,
    network: str | None = None,
    background: Any = None,
    match_degree: bool = True,
    min_size: int = ora.MIN_SIZE,
    max_size: int = ora.MAX_SIZE,
    fdr: float = 0.05,
) -> Result:
    sources = {"contrast": contrast, "disease": disease, "seeds": seeds, "seed_set": seed_set}
    rule = {"padj": padj, "min_lfc": min_lfc, "direction": direction, "top": top}
    if sum(each is not None for each in (module, *sources.values())) != 1:
        raise InputError("Say what to test by exactly one of RUN, --contrast, --disease, --seeds and --seed-set.")
    if module is None and part is not None:
        raise InputError("--part picks genes of a module. Name a module, or leave it out.")
    if module is None:
        question = about_genes(study, sources | rule, network, background, match_degree)
    elif any(each is not None for each in rule.values()):
        raise InputError("--padj, --min-lfc, --direction and --top pick genes of a contrast. Leave them out.")
    else:
        question = about_modules(study, module, part, network, background, match_degree)
    collections = placing.pathway_collections(study, pathways)
    study.parameters.update(min_size=min_size, max_size=max_size)
    noun = "module" if module else "listed"
    sets, lost = placing.usable(
        question.sets, question.background, FEWEST if len(question.sets) > 1 else 1, noun, "the background"
    )
    subject = sets["run" if module else "name"].iloc[0]
    study.claim(slug("enrich", subject), slug("enrich", subject, *study.parameters["pathways"]))

    catalogue = ora.catalogue(question.background.genes, *collections)
    rows, tests = _tested(question, sets, catalogue, min_size, max_size)
    if not tests:
        raise _nothing_to_test(question, collections, catalogue, min_size, max_size)
    best = rows.nsmallest(1, "pvalue")
    rows = rows[rows["padj"] <= fdr].sort_values(["subject", "pvalue"], kind="stable")
    circular = _circular(question, sets, collections)
    rows = rows.assign(part=question.part, circular=rows["collection"].isin(circular))
    symbols = study.with_symbols(pd.DataFrame({"gene": question.background.genes}, dtype=str))
    labels = symbols["symbol"].fillna(symbols["gene"]).to_numpy(dtype=object)
    genes = [
        ", ".join(names)
        for at, own in rows.groupby("subject")
        for names in ora.overlapping(catalogue, sets["positions"][at], own.index.to_numpy(), labels)
    ]
    ends = rows["subject"].to_numpy(), rows.index.to_numpy()
    table = rows.assign(subject=placing.shown_names(sets)[ends[0]], genes=pd.array(genes, dtype="str"))
    columns = ["subject", "part", "collection", "id", "name", "size", *_STORED[1:], "genes"]
    table = table[columns].rename(columns={"id": "pathway"}).reset_index(drop=True)

    what = {"added": "added genes", "seeds": "seeds"}.get(question.part, "genes")
    whose = counted(len(sets), "module") if len(sets) > 1 else f'"{sets["name"].iloc[0]}"'
    summary = [
        f"Found {counted(len(table), 'enrichment')} for the {what} of {whose} in {counted(tests, 'test')}, at a false "
        f"discovery rate of {fdr * 100:g}%.",
        f"The background is the {counted(question.background.n_genes, 'gene')} {question.where}"
        f"{', apart from the seeds' if question.part == 'added' else ''}"
        f"{'' if question.degree is None else ', matched by degree'}; sets with {min_size:,} to {max_size:,} of them "
        "were tested.",
    ]
    if table.empty and len(best):
        summary.append(
            f'The best set, "{best["name"].iloc[0]}", has padj {best["padj"].iloc[0]:.2g}; --fdr 1 shows all.'
        )
    warnings = [
        f'The results for "{name}" are circular: those sets were used to pick these genes.' for name in circular
    ]
    stats = {"tests": tests, "enriched": len(table), "background": question.background.n_genes, "fdr": fdr}
    nodes = catalogue.sets.rename(columns={"collection": "run"}).assign(label="Pathway")
    stored = Graph(relationships=placing.relationships("ENRICHED_FOR", sets, nodes, ends, table[_STORED]))
    return Result(table, summary + question.notes + lost, warnings, stats, graph=stored)


def _tested(
    question: Question, sets: pd.DataFrame, catalogue: ora.Catalogue, min_size: int, max_size: int
) -> tuple[pd.DataFrame, int]:
    """The tests with any overlap, corrected for the number of all, and that number."""

    def work(part: slice) -> tuple[pd.DataFrame, int]:
        picked, without = sets["positions"][part.start], sets["without"][part.start]
        stratum = ora.strata(question.background.n_genes, picked, question.degree, without)
        rows = ora.overrepresentation(catalogue, picked, stratum, min_size, max_size)
        return rows[rows["overlap"] > 0].assign(subject=part.start), len(rows)

    parts, counts = zip(*map_chunks(work, len(sets), 1, "Testing modules" if len(sets) > 1 else None), strict=True)
    rows = pd.concat(parts)
    return rows.assign(padj=benjamini_hochberg(rows["pvalue"].to_numpy(), sum(counts))), sum(counts)


def _nothing_to_test(
    question: Question, collections: list[GeneSets], catalogue: ora.Catalogue, min_size: int, max_size: int
) -> InputError:
    if len(catalogue.row):
        return InputError(
            f"No set has {min_size} to {max_size} genes in the background. Change --min-size or --max-size."
        )
    return InputError(
        f"The pathways share no gene with the background. They have ids such as "
        f"{sample(collections[0].members['gene'][:3])}; it has {sample(question.background.genes[:3])}.\n"
        'If these are different kinds of id, join them with "interloom load genes".'
    )


def _circular(question: Question, sets: pd.DataFrame, collections: list[GeneSets]) -> list[str]:
    """The collections that had a hand in picking the genes, under whatever name they were loaded."""
    names, digests = set(sets["run"]), set()
    if run := question.made_by:
        ranked_with = {name.casefold() for name in run.parameters.get("with") or () if question.part != "seeds"}
        used = [
            each for each in run.inputs if each.kind == "Pathway" and (each.part or each.name.casefold() in ranked_with)
        ]
        names |= {each.name for each in used}
        digests = {each.digest for each in used}
    return [each.collection for each in collections if each.collection in names or each.digest in digests]
