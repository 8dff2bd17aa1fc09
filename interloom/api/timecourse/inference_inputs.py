"""What ``infer`` reads: contexts, the antibody map, the prior and a gold standard."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from interloom.analytics.inference.contexts import Context, split_contexts
from interloom.analytics.inference.scoring import score_descendants, score_edges
from interloom.api.naming import slug
from interloom.api.timecourse import courses as shared
from interloom.loaders.timecourses.antibodies import read_antibodies
from interloom.loaders.timecourses.gold import read_descendants, read_true_edges
from interloom.model.errors import InputError, counted, left_out, not_found, sample
from interloom.model.genesets import Topology

if TYPE_CHECKING:
    from interloom.api.study import Study
    from interloom.api.timecourse.options import CourseOptions
    from interloom.model.result import Result
    from interloom.model.timecourses import TimeCourses

_CONTEXTS = ("cell_line", "stimulus", "ligand", "context")
_PERTURBATIONS = ("inhibitor", "perturbation", "treatment", "condition")


@dataclass(frozen=True, eq=False)
class Data:
    contexts: list[Context]
    courses: list[TimeCourses]
    """A file each."""
    origin: dict[str, TimeCourses]
    """The file of each context."""
    notes: list[str]
    warnings: list[str]

    @property
    def probes(self) -> np.ndarray:
        return pd.unique(np.concatenate([each.genes for each in self.courses]))


def read_contexts(
    files: Sequence[Any], options: CourseOptions, by: Sequence[str], varied: Sequence[str], exclude: Sequence[str]
) -> Data:
    every = [shared.read(file, options, [*by, *varied]) for file in files]
    contexts: list[Context] = []
    unusable: list[str] = []
    warnings, origin, dropped = [], {}, Counter[str]()
    for courses in every:
        named = set(map(courses.find, [*by, *varied]))
        mine = varied or [name for name in map(courses.find, _PERTURBATIONS) if name and name not in named]
        if not mine:
            there = sample(courses.samples, 12) or "only times"
            raise InputError(
                f"Name the column of perturbations, such as inhibitors, with --perturbation. There are {there}."
            )
        split = by or [name for name in map(courses.find, _CONTEXTS) if name and name not in named]
        found, poor, lost = split_contexts(courses, split, mine)
        for each in found:
            if each.name in origin:
                raise InputError(
                    f'Two contexts are named "{each.name}". Give each file its own cell line, or join them.'
                )
            origin[each.name] = courses
        contexts, unusable, dropped = contexts + found, unusable + poor, dropped + lost
        warnings += shared.pooled(courses, [*split, *mine], "See --context, --perturbation and --where.")
    unwanted = {shared.level(np.array([*origin, *unusable], dtype=object), name) for name in exclude}
    contexts = sorted((each for each in contexts if each.name not in unwanted), key=lambda each: each.name)
    if not contexts:
        raise InputError(
            "No context has two perturbations that share two times after 0. See --context and --perturbation."
        )
    notes = [*(note for courses in every for note in courses.notes), *left_out(dropped)]
    if unusable:
        notes.append(
            f"Left out {counted(len(unusable), 'context')} with too few perturbations or times: {sample(unusable)}."
        )
    if pairs := [each.name for each in contexts if each.cube.shape[2] == 2]:
        warnings.append(f"With two perturbations any probe explains any other, so distrust {sample(pairs)}.")
    return Data(contexts, every, origin, notes, list(dict.fromkeys(warnings)))


def read_targets(antibodies: Any, data: Data) -> tuple[pd.DataFrame, list[str]]:
    """An ``antibody`` and a ``gene`` a row. A probe that nothing maps stands for the gene of its name."""
    known = [each.targets for each in data.courses if each.targets is not None]
    known = known if antibodies is None else [read_antibodies(antibodies, data.probes)]
    mapped = {name for pairs in known for name in pairs["antibody"]}
    rest = [probe for probe in data.probes if probe not in mapped]
    targets = pd.concat([*known, pd.DataFrame({"antibody": rest, "gene": rest}, dtype=str)]).drop_duplicates()
    note = f"No gene is given for {counted(len(rest), 'probe')}, so each stands for itself: {sample(rest)}."
    return targets, [note] if known and rest else []


def network_names(run: str, contexts: Sequence[Context]) -> list[str]:
    names = pd.Series([f"{run}_{slug('x', each.name)[2:]}" if any(each.labels) else run for each in contexts])
    number = names.groupby(names).cumcount()
    return names.where(number == 0, names + "__" + (number + 1).astype(str)).tolist()


class Prior:
    """The heat between the genes of an antibody map, over a stored collection of pathways."""

    def __init__(self, study: Study, collection: str | None, targets: pd.DataFrame, rule: str) -> None:
        from interloom.analytics.inference.prior import combine, pathway_heat

        sets, stored = study.sets("Pathway", collection), study.topology(collection)
        if stored.edges.empty:
            raise InputError(f'The pathways "{sets.collection}" are only sets. Load SIF, BioPAX, KGML or GPML files.')
        self.rule = rule
        self._detects = pd.crosstab(targets["antibody"].to_numpy(), study.resolve(targets["gene"])).clip(upper=1)
        genes = self._detects.columns.tolist()
        order = sets.sets.sort_values([key for key in ("source", "id") if key in sets.sets])["id"].tolist()
        heat = pathway_heat(Topology(stored.nodes.assign(gene=stored.nodes["gene_id"]), stored.edges), genes, order)
        if heat.empty:
            theirs = sample(stored.nodes["gene_id"].dropna().unique()[:3])
            raise InputError(
                f'No pathway of "{sets.collection}" links two measured genes. These have ids such as '
                f'{sample(genes[:3])}; it has {theirs}. See --antibodies and "interloom load genes".'
            )
        self._matrix = combine(heat, len(genes), rule)
        self.notes = [
            f"The prior ({rule}) links {int(self._matrix.any(axis=1).sum()):,} of {counted(len(genes), 'gene')} "
            f'through {counted(heat["pathway"].nunique(), "pathway")} of "{sets.collection}".'
        ]

    def between(self, probes: np.ndarray) -> np.ndarray:
        from interloom.analytics.inference.prior import between_probes

        return between_probes(self._matrix, self._detects.loc[probes].to_numpy(dtype=float))


@dataclass(frozen=True, eq=False)
class Gold:
    """Either true ``edges``, or by context the true ``descendants`` of ``source``."""

    notes: list[str]
    edges: pd.DataFrame | None = None
    descendants: dict[str, pd.Series] | None = None
    source: str = ""

    def areas(self, context: str, matrices: dict[str, pd.DataFrame]) -> dict[str, float]:
        """The AUROC of the combined scores, and of each part alone."""
        keys = {"auroc": "combined", "auroc_prior": "prior", "auroc_granger": "granger"}
        return {key: self._area(context, matrices[part].abs()) for key, part in keys.items() if part in matrices}

    def _area(self, context: str, scores: pd.DataFrame) -> float:
        if self.descendants is None:
            return score_edges(scores, self.edges)
        return (
            score_descendants(scores, self.descendants[context], self.source) if context in self.descendants else np.nan
        )

    def report(self, result: Result, overview: pd.DataFrame, combined: Sequence[pd.DataFrame]) -> None:
        """Add the scores to a result's sentences and figures."""
        scored = overview.dropna(subset="auroc")
        if len(scored) < len(overview):
            lacking = sample(overview["context"][overview["auroc"].isna()])
            result.warnings.append(f"The gold standard lacks true or false cases for {lacking}.")
        if scored.empty:
            return
        means = {key: float(value) for key, value in scored.filter(like="auroc").mean().items()}
        lines = [f"Mean AUROC {means['auroc']:.4f} over {counted(len(scored), 'context')}"]
        if "auroc_prior" in means:
            lines[0] += f" (prior alone {means['auroc_prior']:.4f}, Granger alone {means['auroc_granger']:.4f})"
        lines[0] += f": {sample((f'{row.context} {row.auroc:.4f}' for row in scored.itertuples()), 40)}."
        if self.edges is not None and len(combined) > 1:
            mean = pd.concat(combined).groupby(level=0).mean()
            means["auroc_consensus"] = score_edges(mean[mean.index].fillna(0), self.edges)
            lines.append(f"The mean of the contexts' scores has an AUROC of {means['auroc_consensus']:.4f}.")
        result.summary[1:1] = [*lines, *self.notes]
        result.stats |= means


def read_gold(source: Any, descendants_of: str | None, data: Data) -> Gold:
    if descendants_of is None:
        edges, notes = read_true_edges(source, data.probes)
        return Gold(notes, edges)
    if descendants_of not in data.probes:
        raise InputError(str(not_found("probe", descendants_of, data.probes)))
    contexts = {each.name: (each.labels, data.origin[each.name].genes) for each in data.contexts}
    found, notes = read_descendants(source, contexts, all(each.targets is not None for each in data.courses))
    if not found:
        raise InputError(f"The gold standard has none of the contexts, such as {sample(contexts, 3)}.")
    return Gold(notes, None, found, descendants_of)
