"""Grown modules as tables, sentences and graph."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from interloom.analytics.disease.growing import Grown, Plan
from interloom.api.seeds import SeedSet
from interloom.api.study import Study
from interloom.model.errors import counted, sample
from interloom.model.result import GENE, End, Graph, Nodes, Relationships, Result
from interloom.store.genes import read_genes

COLUMNS = ["module", "rank", "gene", "seed", "score", "pvalue", "stability"]


def module_result(
    study: Study, plan: Plan, ids: Sequence[str], seeds: Sequence[SeedSet], grown: Sequence[Grown]
) -> Result:
    """The result for the modules that get these ids. Every extra table has a ``module`` column of them."""
    nodes: list[dict[str, Any]] = [
        {"id": key, "name": own.name, "network": plan.network.name, "method": plan.method}
        | {"size": len(each.ranking.genes), "seeds": len(own.positions)}
        for key, own, each in zip(ids, seeds, grown, strict=True)
    ]
    tables = [
        {"explanations": each.explanations}
        | ({} if each.ranking.importances is None else {"importances": each.ranking.importances})
        for each in grown
    ]
    stabilities = [np.full(len(each.ranking.genes), np.nan) for each in grown]
    summary, warnings = [], []
    if plan.evidence:
        from interloom.analytics.disease.evidence.assess import conclude
        from interloom.analytics.disease.evidence.wording import overview

        verdicts = conclude([each.checks for each in grown if each.checks])
        for node, extra, verdict in zip(nodes, tables, verdicts, strict=True):
            node |= verdict.properties
            extra |= verdict.tables
        stabilities = [verdict.stability for verdict in verdicts]
        summary, warnings = verdicts[0].sentences[:], verdicts[0].warnings
        if len(nodes) > 1:
            summary, warnings = overview(dict(zip(_names(nodes), (n["verdict"] for n in nodes), strict=True))), []

    rows = pd.concat(map(_members, [plan] * len(ids), ids, seeds, grown, stabilities), ignore_index=True)
    stacked = {
        name: pd.concat({key: own[name] for key, own in zip(ids, tables, strict=True) if name in own}, names=["module"])
        .reset_index("module")
        .reset_index(drop=True)
        for name in dict.fromkeys(name for own in tables for name in own)
    }
    stacked["explanations"] = _with_names(study, stacked["explanations"])
    # As objects, so that a count which one module lacks stays a whole number for the others.
    modules = pd.DataFrame(nodes, dtype=object)
    stacked["modules"] = modules.rename(columns={"id": "module"}).infer_objects()
    rows["module"] = rows["end"].map(dict(zip(ids, _names(nodes), strict=True)))
    added, where = int((~rows["seed"]).sum()), f" in {len(ids):,} modules" if len(ids) > 1 else ""
    using = f" with {sample(study.parameters['with'])}" if study.parameters["with"] else ""
    summary.append(
        f"Added {counted(added, 'gene')} to {counted(len(rows) - added, 'seed')}{where} by {plan.method}{using}."
    )
    summary += [note for own in seeds for note in own.notes]
    if rows["pvalue"].notna().any():
        summary.append("These p-values only order the genes. They are not calibrated significance.")
    if len(ids) == 1 and "importances" in stacked:
        summary.append(f"The features that mattered most: {sample(stacked['importances']['feature'][:3])}.")
    warnings += [line for own in seeds for line in own.warnings] + _remarks(_names(nodes), grown)
    stats = {"modules": len(ids), "added": added} | (nodes[0] if len(ids) == 1 else {})
    if plan.evidence:
        stats["verdicts"] = modules["verdict"].value_counts().to_dict()
    graph = _graph(modules, rows, stacked["explanations"], seeds)
    return Result(study.with_symbols(rows[COLUMNS]), summary, warnings, stats, stacked, graph)


def _names(nodes: Sequence[dict[str, Any]]) -> list[str]:
    """The modules' names, with the id where a name repeats."""
    repeated = pd.Index([node["name"] for node in nodes]).duplicated(keep=False)
    return [f"{n['name']} ({n['id']})" if again else n["name"] for n, again in zip(nodes, repeated, strict=True)]


def _members(plan: Plan, key: str, seeds: SeedSet, grown: Grown, stability: np.ndarray) -> pd.DataFrame:
    ranking, blank = grown.ranking, np.full(len(seeds.positions), np.nan)
    rank = np.append(np.zeros(len(blank), int), np.arange(1, len(ranking.genes) + 1))
    return pd.DataFrame(
        {
            "end": key,
            "gene": plan.network.genes[np.append(seeds.positions, ranking.genes)],
            "rank": rank,
            "seed": rank == 0,
            "score": np.append(blank, ranking.score),
            "pvalue": np.nan if ranking.pvalue is None else np.append(blank, ranking.pvalue),
            "stability": np.append(blank, stability),
        }
    )


def _with_names(study: Study, explanations: pd.DataFrame) -> pd.DataFrame:
    """A seed's ``name`` is its symbol, or else its id; a pathway's ``seeds`` become one line of such names."""
    is_seed, lists = explanations["kind"] == "seed", explanations["seeds"].dropna()
    genes = list({*explanations["source"][is_seed], *(gene for own in lists for gene in own)})
    symbols = read_genes(study.store).symbols(genes)
    shown = {gene: symbol if isinstance(symbol, str) else gene for gene, symbol in zip(genes, symbols, strict=True)}
    named = explanations.assign(
        name=explanations["name"].astype(object).mask(is_seed, explanations["source"].map(shown)),
        seeds=lists.map(lambda own: ", ".join(sorted(shown[gene] for gene in own))),
    )
    return study.with_symbols(
        named.astype(dict.fromkeys(("gene", "kind", "source", "name", "collection", "seeds"), str))
    )


def _remarks(names: Sequence[str], grown: Sequence[Grown]) -> list[str]:
    if len(grown) == 1:
        return grown[0].ranking.notes
    lines = [f'"{name}": {note}' for name, each in zip(names, grown, strict=True) for note in each.ranking.notes]
    return lines if len(lines) <= 5 else [*lines[:4], f"There are {len(lines) - 4:,} more such remarks."]


def _graph(modules: pd.DataFrame, rows: pd.DataFrame, explanations: pd.DataFrame, seeds: Sequence[SeedSet]) -> Graph:
    members = rows.drop(columns="module").rename(columns={"gene": "start"})
    for kind, column in ("seed", "source"), ("pathway", "name"):
        own = explanations.loc[explanations["kind"] == kind, ["module", "gene", column]]
        reasons: dict[tuple[str, str], list[str]] = {}
        for key, gene, reason in own.to_numpy(dtype=object):
            reasons.setdefault((key, gene), []).append(reason)
        members[f"via_{kind}s"] = [reasons.get(pair) for pair in zip(members["end"], members["start"], strict=True)]
    graph = Graph(
        nodes=[Nodes("Module", modules)], relationships=[Relationships("IN_MODULE", GENE, End("Module"), members)]
    )
    if (origin := seeds[0].origin) and origin[0] == "Disease":
        links = pd.DataFrame({"start": modules["id"], "end": [own.origin[2] for own in seeds if own.origin]}, dtype=str)
        graph.relationships.append(Relationships("MODULE_OF", End("Module"), End("Disease", origin[1]), links))
    return graph
