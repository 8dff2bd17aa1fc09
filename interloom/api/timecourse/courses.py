"""What the time-course commands share: reading, putting values on a scale, and storing a row a gene."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from interloom.api.contrasts import contrast_result
from interloom.loaders.timecourses.tables import read_time_courses
from interloom.model.errors import InputError, counted, left_out, not_found, sample
from interloom.model.result import Result
from interloom.model.timecourses import TimeCourses

if TYPE_CHECKING:
    from interloom.api.study import Study
    from interloom.api.timecourse.options import CourseOptions, Scale

PANELS = 12
SUBJECTS = re.compile(r"(?i)(?:individual|subject|patient|donor|animal|mouse)[ _]?(?:id)?")
_REPLICATES = re.compile(r"(?i)(?:bio|tech)?[ _]?(?:replicate|rep|batch|lane|run)[ _]?(?:id)?")
_LARGEST_LOG = 50
_FEWEST_TO_NORMALISE = 50


def read(source: Any, options: CourseOptions, described: Iterable[str | None] = ()) -> TimeCourses:
    """The time course, cut to ``--where``, with all that the reader has to say in ``notes``."""
    wanted: dict[str, list[str]] = {}
    for term in options.get("where") or ():
        column, equals, value = term.partition("=")
        if not equals:
            raise InputError(f'--where is "{term}". Write it as COLUMN=VALUE.')
        wanted.setdefault(column.strip(), []).append(value.strip())
    courses = read_time_courses(
        source,
        options.get("samples"),
        time=options.get("time"),
        gene_column=options.get("gene_column"),
        value_column=options.get("value_column"),
        sample_column=options.get("sample_column"),
        described=[*wanted, *filter(None, described)],
    )
    dropped = dict(courses.dropped)
    if wanted:
        picks = [(courses.labels(column), values) for column, values in wanted.items()]
        keep = np.all([np.isin(labels, [level(labels, value) for value in values]) for labels, values in picks], axis=0)
        if not keep.any():
            raise InputError("No sample meets every --where.")
        courses, dropped["samples by --where"] = courses.where(keep), int((~keep).sum())
    return replace(courses, dropped={}, notes=[*courses.notes, *left_out(dropped)])


def level(labels: np.ndarray, name: str) -> str:
    """A value of a column as the samples spell it."""
    levels = sorted(set(labels))
    found = [name] if name in levels else [each for each in levels if each.casefold() == name.casefold()]
    if len(found) != 1:
        raise InputError(str(not_found("group of samples", name, levels)))
    return found[0]


def conditions(courses: TimeCourses, column: str | None) -> np.ndarray | None:
    """Each sample's value in that column, or else in one named ``condition``."""
    if (column := column or courses.find("condition")) is None:
        return None
    labels = courses.labels(column)
    if empty := int((labels == "").sum()):
        raise InputError(f'Column "{column}" is empty for {counted(empty, "sample")}. Fill it in, or use --where.')
    return labels


def pooled(courses: TimeCourses, used: Iterable[str | None], remedy: str) -> list[str]:
    """A warning for each unused column that seems to hold conditions: a few groups, each over several times."""
    taken = {courses.find(name) for name in used if name}
    warnings = []
    for name in (name for name in courses.samples if name not in taken):
        spans = pd.Series(courses.time).groupby(courses.labels(name)).nunique()
        if len(spans) > 1 and spans.max() > 2 and not (SUBJECTS.fullmatch(name) or _REPLICATES.fullmatch(name)):
            warnings.append(
                f'Samples that differ in "{name}" ({sample(filter(None, spans.index), 3)}) are pooled. {remedy}'
            )
    return warnings


def scale_of(courses: TimeCourses, given: Scale | None, logs: bool = True) -> Scale:
    """Whole numbers from 0 are counts. Where ``logs`` are needed, values too large to be any are intensities."""
    if given is None and courses.is_counts:
        if len(courses.genes) < _FEWEST_TO_NORMALISE:
            raise InputError(
                f"The values are whole numbers, but {counted(len(courses.genes), 'gene')} cannot tell the samples' "
                "sequencing depths. Say what they are with --scale counts, intensities or as-is."
            )
        given = "counts"
    if given == "counts" and not (courses.values >= 0).all():
        raise InputError("Counts cannot be missing or negative. Fill them in, or give --scale intensities or as-is.")
    linear = courses.scale == "abundance" or np.nanmax(courses.values) > _LARGEST_LOG
    return given or ("intensities" if logs and linear else "as-is")


def on_log_scale(courses: TimeCourses, scale: Scale) -> tuple[np.ndarray, list[str]]:
    """The values to fit, and a sentence if they were changed."""
    if scale == "as-is":
        return courses.values, []
    values, what = courses.values, "the values"
    if scale == "counts":
        from interloom.analytics.expression.normalise import count_factors

        values, what = values / count_factors(values, courses.lengths)[1], "the counts over their size factors"
    if negative := int((values < 0).sum()):
        what += f", with {counted(negative, 'negative value')} as 0"
    note = f"Took log2(x + 1) of {what}; --scale as-is leaves them as they are."
    return np.log2(np.maximum(values, 0) + 1), [note]


def to_draw(courses: TimeCourses, ranked: pd.Series, show: Sequence[str]) -> np.ndarray:
    """The rows of the genes that were asked for, or else of the first of ``ranked``."""
    names = list(dict.fromkeys(show)) or ranked.drop_duplicates().head(PANELS).tolist()
    rows = pd.Index(courses.genes).get_indexer(names)
    if (rows < 0).any():
        raise InputError(str(not_found("gene of the table", names[rows.argmin()], courses.genes)))
    return rows[: 3 * PANELS]


def points(genes: np.ndarray, condition: np.ndarray | str, time: np.ndarray, values: np.ndarray) -> pd.DataFrame:
    """Genes by samples as the long table that figures are drawn from."""
    columns = np.broadcast_arrays(genes[:, None], np.asarray(condition, dtype=object), time, values)
    return pd.DataFrame(dict(zip(["gene", "condition", "time", "value"], map(np.ravel, columns), strict=True))).dropna()


def as_contrasts(
    study: Study,
    table: pd.DataFrame,
    parts: Mapping[str, pd.DataFrame],
    properties: Mapping[str, Any],
    species: str | None,
) -> Result:
    """A result with a ``Contrast`` for each part, by condition. Parts share their genes; all columns are kept."""
    nodes, measured = [], []
    for part, rows in parts.items():
        extra = rows.columns.difference(["gene", "log2fc", "stat", "pvalue", "padj", "mean"]).tolist()
        result = contrast_result(study, rows, properties, species=species, extra=extra)
        name = study.name if len(parts) == 1 else f"{study.name}_{part}"
        nodes.append(result.graph.nodes[0].rows.assign(id=name, name=name, condition=part or None))
        measured.append(result.graph.relationships[0].rows.assign(end=name))
    result.graph.nodes = [replace(result.graph.nodes[0], rows=pd.concat(nodes, ignore_index=True))]
    result.graph.relationships = [replace(result.graph.relationships[0], rows=pd.concat(measured, ignore_index=True))]
    return replace(result, table=table, summary=[*result.summary], warnings=[*result.warnings], stats={**result.stats})
