"""The tables and sentences of ``compare``."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from interloom.analytics.communities.agreement import agreement, match_reference
from interloom.analytics.communities.changes import overlap, rank_changes
from interloom.api.communities.partitions import Recipe, figures, find_sets, labels_in, memberships
from interloom.api.stored import staleness
from interloom.api.study import Study
from interloom.model.errors import InputError, counted, sample
from interloom.model.genesets import GeneSets
from interloom.model.result import Result
from interloom.store.runs import all_runs

SHOWN = 10
"""Pairs that the summary spells out."""


def compare_partitions(study: Study, names: Sequence[str], reference: str | None, default_name: str) -> Result:
    runs = {name: study.run(name) for name in names}
    recipes = {name: Recipe.of(run) for name, run in runs.items()}
    # Values of Q can be compared only if all count the weights or none does.
    unweighted = all(recipe.unweighted for recipe in recipes.values())
    graphs = {name: recipe._replace(unweighted=unweighted).scope(study).graph for name, recipe in recipes.items()}
    labels = {
        name: pd.Series(labels_in(graph, memberships(study, name))[0], graph.genes) for name, graph in graphs.items()
    }
    known = None if reference is None else find_sets(study, reference)[1].members
    found = {name: study.sets("Module", name).members for name in names if reference and graphs[name].n_genes}
    study.claim(default_name)

    def agree(a: str, b: str) -> dict[str, Any]:
        one, other = labels[a].align(labels[b], "inner")
        return {"a": a, "b": b, "genes": len(one), **agreement(one.to_numpy(), other.to_numpy())}

    rows, warnings = [], []
    for name, graph in graphs.items():
        row: dict[str, Any] = {"run": name, "method": recipes[name].method, "network": graph.name}
        row |= figures(graph, labels[name].to_numpy()) | {"seconds": runs[name].seconds}
        row |= {key: value for key, value in agree(names[0], name).items() if key in ("ari", "nmi")}
        if known is not None and name in found:
            row |= match_reference(found[name], known, graph.genes)
            if not row["references"]:
                warnings.append(f'No group of "{reference}" has 3 genes in "{graph.name}". Do their ids agree?')
        rows.append(row)
        warnings += [f'"{name}" is stale: {reason}.' for reason in staleness(study.store, runs[name])]
        if recipes[name].settings.approximate:
            warnings.append(f'"{name}" is approximate.')
    table = pd.DataFrame(rows).astype({"modularity": float, "median_size": float})
    pairs = pd.DataFrame([agree(*pair) for pair in combinations(names, 2)], columns=["a", "b", "genes", "ari", "nmi"])
    summary = [
        f'"{a}" and "{b}" share {counted(genes, "gene")}: adjusted Rand index {ari:.3f}, mutual information {nmi:.3f}.'
        if genes
        else f'"{a}" and "{b}" share no gene.'
        for a, b, genes, ari, nmi in pairs.head(SHOWN).itertuples(index=False)
    ]
    if len({graph.digest for graph in graphs.values()}) > 1:
        warnings.append("The partitions are of different graphs, so their modularities cannot be compared.")
    for column, what in ("modularity", "has the highest modularity"), ("mmr", f'matches "{reference}" best, by mmr'):
        if column in table and table[column].notna().any() and len(table) > 1:
            summary.append(f'"{table["run"][table[column].idxmax()]}" {what}: {table[column].max():.3f}.')
    sizes = pd.concat({name: each.value_counts().rename("size") for name, each in labels.items()}, names=["run"])
    tables = {"agreement": pairs, "sizes": sizes.reset_index("run").reset_index(drop=True)}
    return Result(table, summary, list(dict.fromkeys(warnings)), {"kind": "partitions", "runs": len(names)}, tables)


def read_modules(study: Study, name: str) -> GeneSets:
    """All modules of a run, or one module."""
    runs = all_runs(study.store)
    if name in runs and "Module" not in runs[name].owned.labels:
        raise InputError(f'"{name}" was made by "{runs[name].command}". Give runs of communities or of module.')
    modules = study.sets("Module", name) if name in runs else study.one("Module", name)
    study.run(modules.collection)  # Its verdicts are no part of the modules' digest.
    return modules


def compare_modules(study: Study, modules: dict[str, GeneSets], top: int | None, genes: bool) -> Result:
    rows, changes, warnings = [], [], []
    members = {name: _ranked(each, top) for name, each in modules.items()}
    for a, b in combinations(modules, 2):
        matched = list(_matched(modules[a], modules[b]))
        if not matched:
            raise InputError(f'"{a}" and "{b}" have no module of the same name. Give one module of each, as RUN:ID.')
        if left := len(modules[a].sets) + len(modules[b].sets) - 2 * len(matched):
            warnings.append(f'Left out {counted(left, "module")} that only one of "{a}" and "{b}" has.')
        for one, other in matched:
            key = {"a": a, "b": b, "module": " / ".join(dict.fromkeys([one["name"], other["name"]]))}
            moved = rank_changes(members[a][one["id"]], members[b][other["id"]])
            before, after = (None if pd.isna(each.get("verdict")) else each["verdict"] for each in (one, other))
            verdicts = {
                "verdict_a": before,
                "verdict_b": after,
                "changed": before != after if before and after else None,
            }
            rows.append(key | overlap(moved) | verdicts)
            changes.append(moved.assign(**key)[[*key, *moved]])
    table = pd.DataFrame(rows).astype({"verdict_a": "str", "verdict_b": "str", "changed": "boolean"})
    ranks = study.with_symbols(pd.concat(changes, ignore_index=True))
    if (table["added_a"] != table["added_b"]).any() and top is None:
        warnings.append("The modules differ in size, which lowers the Jaccard index. --top compares equal numbers.")
    summary = [line for _, pair in list(table.groupby(["a", "b"], sort=False))[:SHOWN] for line in _sentences(pair)]
    stats = {"kind": "modules", "pairs": len(table), "changed_verdicts": int(table["changed"].sum())}
    return Result(ranks if genes else table, summary, warnings, stats, {"overlap": table, "ranks": ranks})


def _ranked(modules: GeneSets, top: int | None) -> dict[str, pd.DataFrame]:
    """Each module's genes with their ranks. Genes without one, as in a community, tie for first place."""
    members = modules.members.reindex(columns=["set", "gene", "rank", "seed"])
    members["rank"] = members["rank"].fillna(1).mask(members["seed"] == 1, 0)
    members = members[members["rank"] <= (top or np.inf)]
    rows = members.groupby("set").indices
    return {key: members.iloc[rows.get(key, [])] for key in modules.sets["id"]}


def _matched(one: GeneSets, other: GeneSets) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Two lone modules, whatever their names; otherwise those of the same id, or else of the same name."""
    first, second = (each.sets.to_dict("records") for each in (one, other))
    by_both = {(node["id"], node["name"].casefold()): node for node in second}
    by_name = {node["name"].casefold(): node for node in second}
    for node in first:
        name = node["name"].casefold()
        if match := second[0] if len(first) == len(second) == 1 else by_both.get((node["id"], name), by_name.get(name)):
            yield node, match


def _sentences(pairs: pd.DataFrame) -> Iterator[str]:
    row, changed = pairs.iloc[0], pairs[pairs["changed"].fillna(False)]
    both = f'"{row["a"]}" and "{row["b"]}"'
    if len(pairs) == 1:
        yield f"{both} add {row['added_a']:,} and {row['added_b']:,} genes, {row['shared']:,} of them the same."
    else:
        median = pairs["shared"].median()
        yield f"{both} have {len(pairs):,} modules in common, which share a median of {median:g} added genes."
    if len(changed):
        moves = (f"{each.module} ({each.verdict_a} to {each.verdict_b})" for each in changed.itertuples())
        yield f"{counted(len(changed), 'verdict')} changed: {sample(moves)}."
    elif pairs["changed"].notna().any():
        yield "No verdict changed."
