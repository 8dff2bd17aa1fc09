"""Partitions as runs: what is stored, and how it is read back."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from interloom.analytics.communities import COMMUNITY_METHODS
from interloom.analytics.communities.partition import Partition, Settings
from interloom.analytics.communities.quality import describe, modularity
from interloom.api.study import Study
from interloom.api.topology.scope import Scope, scope_of
from interloom.model.errors import InputError, counted, not_found, sample
from interloom.model.genesets import GeneSets
from interloom.model.network import Network
from interloom.model.result import GENE, End, Graph, Nodes, Relationships, Result
from interloom.model.run import Run
from interloom.store.runs import all_runs

SET_LABELS = ("Module", "Pathway", "Disease")


class Recipe(NamedTuple):
    """How a partition was made, and of which graph."""

    method: str
    settings: Settings
    network: str | None
    module: str | None
    unweighted: bool

    @classmethod
    def of(cls, run: Run) -> Recipe:
        recipe = run.stats["recipe"]
        return cls(**recipe | {"settings": Settings(**recipe["settings"])})

    def scope(self, study: Study) -> Scope:
        return scope_of(study, self.network, self.module, self.unweighted)


def is_partition(run: Run) -> bool:
    return run.command in ("communities", "cut")


def figures(graph: Network, labels: np.ndarray, resolution: float = 1.0) -> dict[str, Any]:
    """The headline numbers of a partition; None where there is no such number."""
    sizes = np.unique(labels, return_counts=True)[1]
    return {
        "genes": graph.n_genes,
        "communities": len(sizes),
        "largest": int(sizes.max(initial=0)),
        "median_size": float(np.median(sizes)) if len(sizes) else None,
        "singletons": int((sizes == 1).sum()),
        "modularity": modularity(graph, labels, resolution) if graph.weights.any() else None,
    }


def as_result(
    study: Study, scope: Scope, found: Partition, recipe: Recipe, wanted: int | None, max_size: int | None
) -> Result:
    name, settings, graph = study.name, recipe.settings, scope.graph
    resolution = settings.resolution if settings.objective == "modularity" else 1.0
    nodes = describe(graph, found, resolution)
    nodes.insert(0, "community", nodes.index + 1)
    members = pd.DataFrame(
        {
            "gene": np.r_[graph.genes, graph.genes[found.overlaps[:, 0]]],
            "community": np.r_[found.labels, found.overlaps[:, 1]] + 1,
        }
    )
    if settings.overlap:
        members["overlap"] = members.index >= graph.n_genes
    about = {"network": graph.name, "method": recipe.method, "approximate": settings.approximate}
    keys = nodes["community"].astype(str)
    links = members.rename(columns={"gene": "start", "community": "end"}).astype({"end": str})
    stored = Graph(
        nodes=[Nodes("Module", nodes.assign(id=keys, name=f"{name} " + keys, **about))],
        relationships=[Relationships("IN_MODULE", GENE, End("Module"), links)],
        gene_scores=pd.DataFrame({name: found.labels + 1}, graph.genes),
    )
    tables = {"communities": nodes}
    if found.dendrogram is not None:
        leaves = found.dendrogram.table(graph, resolution)
        tables["dendrogram"] = leaves.assign(community=found.labels[found.dendrogram.order] + 1)
    stats = figures(graph, found.labels, resolution) | about
    if settings.cut == "branch" and stats["modularity"] is not None:
        stats["level_modularity"] = tables["dendrogram"]["modularity"].max()
    stats |= {"edges": graph.n_edges, "resolution": resolution, "digest": graph.digest}
    stats |= {
        "height": COMMUNITY_METHODS[recipe.method].height,
        "recipe": recipe._asdict() | {"settings": asdict(settings)},
    }
    table = study.with_symbols(members.sort_values(["community", "gene"], ignore_index=True))
    warnings = scope.warnings + _warnings(found, nodes, recipe, None if max_size else wanted)
    return Result(table, _summary(scope, found, recipe, stats), warnings, stats, tables, stored)


def _summary(scope: Scope, found: Partition, recipe: Recipe, stats: dict[str, Any]) -> list[str]:
    lines = [
        f"{recipe.method} divided {scope} into "
        f"{counted(stats['communities'], 'community', 'communities')}: the largest has "
        f"{counted(stats['largest'], 'gene')}, and {stats['singletons']:,} of them only one."
    ]
    if stats["modularity"] is None:
        return [*lines, "There are no edges, so modularity is not defined."]
    lines.append(f"Modularity is {stats['modularity']:.4f} at resolution {stats['resolution']:g}.")
    if recipe.settings.approximate:
        lines.append("The result is approximate: large components had sampled scores and lost edges in batches.")
    if recipe.settings.cut == "branch":
        lines.append(
            f"Each branch was cut at its own depth; the best single level has {stats['level_modularity']:.4f}."
        )
    if len(found.overlaps):
        lines.append(f"Kept {counted(len(found.overlaps), 'further membership')}; the gene property is the main one.")
    return lines


def _warnings(found: Partition, nodes: pd.DataFrame, recipe: Recipe, wanted: int | None) -> list[str]:
    lines = []
    if wanted and found.dendrogram is not None and wanted != len(nodes):
        levels = found.dendrogram.levels
        if wanted < levels[0] and recipe.method != "louvain":
            why = f"The graph has {levels[0]:,} components; {levels[0] + wanted - 1:,} would make that many splits."
        else:
            why = f"The levels have {sample(levels)}." if wanted < levels[-1] else "There are no more genes."
        lines.append(f"No level has {wanted:,} communities; the nearest has {len(nodes):,}. {why}")
    if len(broken := nodes.loc[~nodes["connected"], "community"]):
        lines.append(f"Communities that are not connected inside: {sample(broken)}. Use leiden if that matters.")
    if recipe.settings.objective == "cpm" and len(nodes) == len(found.labels):
        lines.append("Every gene is alone. With cpm, --resolution is the least density of a community: try 0.05.")
    return lines


def find_sets(study: Study, name: str) -> tuple[str, GeneSets]:
    """The label and the gene sets of a run of modules, pathways or diseases."""
    runs = {key: run for key, run in all_runs(study.store).items() if set(run.owned.labels) & set(SET_LABELS)}
    if name not in runs:
        raise not_found("run of modules, pathways or diseases", name, runs)
    label = next(label for label in SET_LABELS if label in runs[name].owned.labels)
    return label, study.sets(label, name)


def memberships(study: Study, name: str) -> pd.DataFrame:
    """``set`` and ``gene`` of a stored partition, a gene once: from a run's groups, or else from a gene property."""
    run = all_runs(study.store).get(name)
    if run and is_partition(run) and not run.stats["genes"]:
        return pd.DataFrame({"set": [], "gene": []}, dtype=str)
    if run is None or not set(run.owned.labels) & set(SET_LABELS):
        values = study.gene_property(name)
        if values.empty:
            raise not_found("partition or gene property", name, study.collections("Module"))
        return pd.DataFrame({"set": values.astype(str).to_numpy(), "gene": values.index})
    members = find_sets(study, name)[1].members[["set", "gene"]]
    several = members["gene"].duplicated(keep=False)
    if several.any() and is_partition(run):
        members = members[~several | (members["gene"].map(study.gene_property(name).astype(str)) == members["set"])]
    elif several.any():
        genes = sample(members.loc[several, "gene"].unique(), 3)
        raise InputError(f'"{name}" is not a partition: {genes} belong to several groups. Give disjoint groups.')
    return members


def labels_in(graph: Network, members: pd.DataFrame) -> tuple[np.ndarray, int]:
    """A label for each gene of the graph, and the number of genes that are in no group and so stand alone."""
    labels = pd.factorize(members.set_index("gene")["set"].reindex(graph.genes))[0]
    alone = labels < 0
    labels[alone] = labels.max(initial=-1) + 1 + np.arange(alone.sum())
    return labels, int(alone.sum())
