"""What ``enrich`` does with all of a contrast's genes: GSEA and transcription-factor activity."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import special

from interloom.api.naming import slug
from interloom.api.study import Study
from interloom.model.errors import InputError, counted, sample
from interloom.model.genesets import GeneSets
from interloom.model.result import End, Graph, Relationships, Result

_CAVEAT = "P-values treat genes as independent, so they flatter sets whose genes vary together."


def gsea(
    study: Study,
    *,
    contrast: str,
    pathways: str | None,
    min_size: int = 15,
    max_size: int = 500,
    permutations: int = 10_000,
    rng_seed: int = 0,
) -> Result:
    from interloom.analytics.enrichment import gsea as method

    measured, collection = study.one("Contrast", contrast), study.sets("Pathway", pathways)
    study.claim(slug("gsea", measured.collection), slug("gsea", measured.collection, collection.collection))
    scores, ranked_by = _ranking(measured)
    places = collection.members.assign(place=scores.index.get_indexer(collection.members["gene"])).query("place >= 0")
    every = {key: rows.to_numpy() for key, rows in places.groupby("set")["place"]}
    sets = {key: rows for key, rows in every.items() if min_size <= len(rows) <= min(max_size, len(scores) - 1)}
    if not sets:
        hint = (
            "Change the limits."
            if every
            else f"They share no gene: {_mapping_hint(scores, collection.members['gene'])}"
        )
        raise InputError(
            f'No set of "{collection.collection}" has {min_size} to {max_size} of the contrast\'s genes. {hint}'
        )
    found = method.gsea(scores.to_numpy(), list(sets.values()), permutations, rng_seed)

    symbols = study.with_symbols(pd.DataFrame({"gene": scores.index}))
    labels = symbols["symbol"].fillna(symbols["gene"]).to_numpy(dtype=object)
    names = collection.sets.set_index("id")["name"][list(sets)].to_numpy()
    table = pd.DataFrame({"pathway": list(sets), "name": names, "size": [len(rows) for rows in sets.values()]})
    table = table.join(found.drop(columns="leading"))
    table = table.assign(overlap=found["leading"].map(len), genes=[" ".join(labels[rows]) for rows in found["leading"]])
    table = table.iloc[np.lexsort((-table["nes"].abs(), table["pvalue"]))].reset_index(drop=True)
    hits = table[table["padj"] < 0.05]
    up, down = int((hits["es"] > 0).sum()), int((hits["es"] < 0).sum())
    summary = [
        f"At padj < 0.05, {up:,} of {counted(len(table), 'pathway')} are up{_direction(measured)} and {down:,} down.",
        f"Ranked {counted(len(scores), 'gene')} by {ranked_by}. {len(collection.sets) - len(sets):,} pathways have "
        f"under {min_size} or over {max_size} of them, and were not tested.",
        _CAVEAT,
    ]
    rows = hits[["overlap", "pvalue", "padj", "es", "nes"]].assign(
        start=measured.sets["id"].iloc[0], end=hits["pathway"], circular=False
    )
    ends = End("Contrast", measured.collection), End("Pathway", collection.collection)
    stats = {"method": "gsea", "tested": len(table), "up": up, "down": down, "genes": len(scores)}
    return Result(table, summary, stats=stats, graph=Graph(relationships=[Relationships("ENRICHED_FOR", *ends, rows)]))


def activity(study: Study, *, contrast: str, network: str | None, min_size: int = 5) -> Result:
    from interloom.analytics.enrichment.activity import activities

    measured, graph = study.one("Contrast", contrast), study.network(network, keep_direction=True)
    if not graph.directed or graph.sign is None:
        raise InputError(
            f'The network "{graph.name}" has no directed, signed edges. Load one of factors and their targets, '
            "such as DoRothEA or TRRUST, and name it with --network."
        )
    defaults = slug("activity", measured.collection), slug("activity", measured.collection, graph.name)
    name = study.claim(*defaults, keys=lambda name: [name])
    scores, ranked_by = _ranking(measured)
    weight = graph.sign * graph.weights
    edges = pd.DataFrame({"source": graph.genes[graph.source], "target": graph.genes[graph.target], "weight": weight})
    table = activities(scores, edges[weight != 0], min_size)
    if table.empty:
        hint = (
            "Lower --min-size." if edges["target"].isin(scores.index).any() else _mapping_hint(scores, edges["target"])
        )
        raise InputError(f'No factor of "{graph.name}" has {min_size} signed targets in the contrast. {hint}')
    table = table.sort_values("activity", key=np.abs, ascending=False, kind="stable", ignore_index=True)
    hits = table["activity"][table["padj"] < 0.05]
    up, down = int((hits > 0).sum()), int((hits < 0).sum())
    summary = [
        f"At padj < 0.05, {up:,} of {counted(len(table), 'factor')} are more active{_direction(measured)} and {down:,} less.",
        f"Scored {counted(len(scores), 'gene')} by {ranked_by}. Left out {counted(int((weight == 0).sum()), 'edge')} of "
        f"unknown sign and {counted(edges['source'].nunique() - len(table), 'factor')} with under {min_size} targets.",
        _CAVEAT,
    ]
    stats = {"method": "activity", "tested": len(table), "up": up, "down": down, "genes": len(scores)}
    stored = Graph(gene_scores=table.set_index("gene")["activity"].rename(name).to_frame())
    return Result(study.with_symbols(table), summary, stats=stats, graph=stored)


def _ranking(contrast: GeneSets) -> tuple[pd.Series, str]:
    """A signed score for each gene that was tested, highest first and ties by id, and what the score is."""
    name, rows = contrast.collection, contrast.members.set_index("gene")
    if contrast.sets.iloc[0].get("cut"):
        raise InputError(
            f'Contrast "{name}" holds only top rows, and this method ranks all genes. Load the whole table.'
        )
    if "padj" in rows:
        rows = rows[rows["padj"].notna()]
    both = rows.reindex(columns=["stat", "log2fc"]).dropna()
    # The χ² or F of a likelihood-ratio test has no direction.
    if "stat" in rows and (rows["stat"] < 0).any() and not (both["stat"] * both["log2fc"] < 0).mean() > 0.25:
        scores, what = rows["stat"], "their test statistic"
    elif "log2fc" in rows and "pvalue" in rows:
        size = -special.ndtri(rows["pvalue"].clip(1e-300) / 2)
        scores, what = np.sign(rows["log2fc"]) * size, "their p-value as a z-score, signed by the fold change"
    elif "log2fc" in rows:
        scores, what = rows["log2fc"], "their fold change"
    else:
        raise InputError(f'Contrast "{name}" has no fold change or signed statistic to rank genes by.')
    scores = scores[np.isfinite(scores)].sort_values(ascending=False, kind="stable")
    if scores.nunique() < 3:
        raise InputError(f'Contrast "{name}" has too few different values to rank genes by.')
    return scores, what


def _direction(contrast: GeneSets) -> str:
    numerator = contrast.sets.iloc[0].get("numerator")
    return f" in {numerator}" if isinstance(numerator, str) else ""


def _mapping_hint(scores: pd.Series, others: pd.Series) -> str:
    return f"Its ids ({sample(scores.index[:2])}) differ from theirs ({sample(others[:2])}); join them with load genes."
