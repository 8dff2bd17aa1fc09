"""What ``enrich`` does with all of a contrast's genes: GSEA and transcription-factor activity."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from interloom.api.evidence.placing import pathway_collections
from interloom.api.naming import slug
from interloom.api.study import Study
from interloom.model.errors import InputError, counted, sample
from interloom.model.genesets import GeneSets
from interloom.model.result import End, Graph, Relationships, Result

MAX_DRAWS = 1_000_000
_CAVEAT = "P-values treat genes as independent, so they flatter sets whose genes vary together."


def gsea(
    study: Study,
    *,
    contrast: str,
    pathways: Sequence[str] = (),
    min_size: int = 15,
    max_size: int = 500,
    fdr: float = 0.05,
    draws: int = 5_000,
    rng_seed: int = 0,
) -> Result:
    """The table has the pathways within ``fdr``, and the extra table ``all`` every one that was tested."""
    from interloom.analytics.enrichment import gsea as method

    if not 100 <= draws <= MAX_DRAWS:
        raise InputError(f"--draws is {draws:,}. Give 100 to {MAX_DRAWS:,}; small p-values are refined in any case.")
    measured, collections = study.one("Contrast", contrast), pathway_collections(study, pathways)
    source = measured.collection
    study.parameters |= {"min_size": min_size, "max_size": max_size, "draws": draws}
    study.claim(slug("gsea", source), slug("gsea", source, *(each.collection for each in collections)))
    scores, ranked_by = _ranking(measured)
    members = pd.concat(each.members.assign(collection=each.collection) for each in collections)
    members["place"] = scores.index.get_indexer(members["gene"])
    every = {
        key: rows.to_numpy() for key, rows in members[members["place"] >= 0].groupby(["collection", "set"])["place"]
    }
    sets = {key: rows for key, rows in every.items() if min_size <= len(rows) <= min(max_size, len(scores) - 1)}
    if not sets:
        hint = "Change --min-size or --max-size." if every else _mapping_hint(scores, members["gene"])
        raise InputError(f"No pathway has {min_size} to {max_size} of the contrast's genes. {hint}")
    found = method.gsea(scores.to_numpy(), list(sets.values()), draws, rng_seed)

    symbols = study.with_symbols(pd.DataFrame({"gene": scores.index}))
    labels = symbols["symbol"].fillna(symbols["gene"]).to_numpy(dtype=object)
    names = {(each.collection, key): name for each in collections for key, name in each.sets[["id", "name"]].to_numpy()}
    described = [(*key, names[key], len(rows)) for key, rows in sets.items()]
    table = pd.DataFrame(described, columns=["collection", "pathway", "name", "size"]).join(
        found.drop(columns="leading")
    )
    table = table.assign(overlap=found["leading"].map(len), genes=[" ".join(labels[rows]) for rows in found["leading"]])
    table = table.iloc[np.lexsort((-table["nes"].abs(), table["pvalue"]))].reset_index(drop=True)
    hits = table[table["padj"] <= fdr].reset_index(drop=True)
    up, down = int((hits["es"] > 0).sum()), int((hits["es"] < 0).sum())
    summary = [
        f"At padj ≤ {fdr:g}, {up:,} of {counted(len(table), 'pathway')} are up{_direction(measured)} "
        f"and {down:,} down.",
        f"Ranked {counted(len(scores), 'gene')} by {ranked_by}. Left out {counted(len(names) - len(sets), 'pathway')} "
        f"with under {min_size} or over {max_size} of them.",
        _CAVEAT,
    ]
    links = hits[["overlap", "pvalue", "padj", "es", "nes"]]
    links = links.assign(start=measured.sets["id"].iloc[0], end=hits["pathway"], circular=False)
    stored = [
        Relationships("ENRICHED_FOR", End("Contrast", source), End("Pathway", collection), rows)
        for collection, rows in links.groupby(hits["collection"])
    ]
    stats = {"method": "gsea", "fdr": fdr, "tested": len(table), "up": up, "down": down, "genes": len(scores)}
    return Result(hits, summary, stats=stats, tables={"all": table}, graph=Graph(relationships=stored))


def activity(
    study: Study, *, contrast: str, network: str | None = None, min_size: int = 5, fdr: float = 0.05
) -> Result:
    """The table has every factor with enough targets; ``fdr`` only decides what the summary counts."""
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
    hits = table["activity"][table["padj"] <= fdr]
    too_small = edges["source"].nunique() - len(table)
    up, down = int((hits > 0).sum()), int((hits < 0).sum())
    summary = [
        f"At padj ≤ {fdr:g}, {up:,} of {counted(len(table), 'factor')} are more active{_direction(measured)} "
        f"and {down:,} less.",
        f"Scored {counted(len(scores), 'gene')} by {ranked_by}. Left out {counted(int((weight == 0).sum()), 'edge')} "
        f"of unknown sign and {counted(too_small, 'factor')} with under {min_size} measured targets.",
        _CAVEAT,
    ]
    stats = {"method": "activity", "fdr": fdr, "tested": len(table), "up": up, "down": down, "genes": len(scores)}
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
