"""The command that compares the time courses of conditions."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal, Unpack

from interloom.api.command import command
from interloom.api.naming import slug, stem
from interloom.api.parameters import Option, Source
from interloom.api.timecourse.options import CourseOptions, Scale
from interloom.model.errors import InputError, counted
from interloom.model.result import Result

if TYPE_CHECKING:
    import numpy as np

    from interloom.api.study import Study
    from interloom.model.timecourses import TimeCourses

_CONTROL = re.compile(r"(?i)control|ctrl|wt|wild[ _-]?type|untreated|mock|vehicle|dmso|placebo|normal|none")


@command("timecourse", figure="interloom.plots.timecourse:draw_curves")
def timecourse(
    study: "Study",
    matrix: Source,
    *,
    condition: str | None = None,
    reference: str | None = None,
    degree: Annotated[int, Option(least=1, most=12)] | None = None,
    spline: bool = False,
    adjust: Sequence[str] = (),
    test: Literal["f", "chi2"] | None = None,
    scale: Scale | None = None,
    show: Sequence[str] = (),
    **options: Unpack[CourseOptions],
) -> Result:
    """Find the genes whose course over time differs between conditions.

    A cubic for each condition is tested against one shared cubic. Without conditions, a cubic is tested against a
    flat line. The result is stored as a contrast.

    Args:
        matrix: Genes by samples, or a long, wide or MIDAS table.
        condition: The column of conditions.
        reference: The condition to compare with; by default one named like a control, or else the first.
        degree: The degree of the polynomial, or the spline's degrees of freedom; 3 by default.
        spline: Fit natural cubic splines.
        adjust: A column, such as a batch or an individual, whose groups each get a level of their own in both models.
        test: For values other than counts, the exact F test (the default) or the more liberal χ².
        scale: Counts get a negative-binomial test, and intensities log2; by default the values tell.
        show: A gene to draw, in place of the most significant.

    Examples:
        interloom timecourse counts.tsv --samples samples.tsv --time minute --condition strain --name stress
        interloom module --contrast stress
    """
    import numpy as np
    import pandas as pd

    from interloom.analytics.timecourse.curves import Design, compare_curves, misfit
    from interloom.api.timecourse import courses as shared

    study.claim(slug("timecourse", stem(matrix, "")))
    courses = shared.read(matrix, options, [condition, *adjust])
    labels = shared.conditions(courses, condition)
    levels = _levels(labels, reference, condition)
    group = np.zeros(len(courses.time), int) if labels is None else pd.Index(levels).get_indexer(labels)
    fewest = min(len(np.unique(courses.time[group == at])) for at in range(len(levels)))
    if fewest <= (degree or 1):
        raise InputError(
            f"A condition has {counted(fewest, 'distinct time')}, too few for a curve of degree {degree or 1}. "
            + ("Lower --degree." if fewest > 1 else 'Use "interloom de" to compare groups.')
        )
    notes = (
        [] if degree or fewest > 3 else [f"Lowered the degree to {fewest - 1}: a condition has only {fewest} times."]
    )
    degree = degree or min(3, fewest - 1)
    scale = shared.scale_of(courses, scale)
    counts = scale == "counts"
    if counts and test:
        raise InputError("Counts get a likelihood-ratio test. Leave out --test, or give --scale intensities.")
    logs, changed = shared.on_log_scale(courses, scale)
    groups = [pd.get_dummies(courses.labels(column), drop_first=True, dtype=float) for column in adjust]
    design = Design(courses.time, group, degree, spline, np.column_stack(groups) if groups else None)
    fits = compare_curves(courses.values if counts else logs, design, test or "f", courses.lengths, counts)

    table = fits.table.copy()
    table.insert(0, "gene", courses.genes)
    table = table.sort_values(["pvalue", "gene"], ignore_index=True)
    method = "negative-binomial likelihood ratio" if counts else "χ² test" if test == "chi2" else "F test"
    shape = f"spline with {degree} degrees of freedom" if spline else f"polynomial of degree {degree}"
    node = {"method": "timecourse", "numerator": ", ".join(levels[1:]) or "later", "unit": courses.unit or None}
    node["reference"] = levels[0] if levels[1:] else "first time"
    result = shared.as_contrasts(study, table, {"": table}, node, options.get("species"))

    tested, found = int(table["pvalue"].notna().sum()), int((table["padj"] < 0.05).sum())
    claim = f"follow another course in {node['numerator']} than in {levels[0]}" if levels[1:] else "change over time"
    result.summary[:0] = [
        f"{found:,} of {counted(tested, 'gene')} {claim} at padj < 0.05 "
        f"({shape}, {method}, {counted(len(group), 'sample')}).",
        *(
            [f"Not tested: {counted(len(table) - tested, 'gene')} without enough values or variation."]
            * (tested < len(table))
        ),
        *courses.notes,
        *notes,
        *([] if counts else changed),
    ]
    used = [condition or "condition", *adjust]
    result.warnings += shared.pooled(courses, used, "See --condition, --where and --adjust.")
    result.warnings += _repeated(courses, adjust)
    if (poor := misfit(logs, fits)) > 0.1:
        result.warnings.append(
            f"The replicates of {poor:.0%} of the genes reject these curves, and a poor fit hides differences. "
            f"--degree {min(fewest - 1, 12)} follows the times more closely."
        )
    if test == "chi2":
        result.warnings.append("The χ² test finds too much with few samples. The default F test is exact.")
    result.stats |= {"tested": tested, "significant": found, "df": list(fits.df), "unit": courses.unit, "scale": scale}

    rows = shared.to_draw(courses, table["gene"], show)
    curves = []
    for at, name in enumerate(levels):
        grid = np.linspace(courses.time[group == at].min(), courses.time[group == at].max(), 100)
        fitted = fits.curve(at, grid, rows)
        curves.append(shared.points(courses.genes[rows], name, grid, np.log2(2**fitted + 1) if counts else fitted))
    observed = shared.points(courses.genes[rows], np.array(levels, dtype=object)[group], courses.time, logs[rows])
    result.tables = {"observed": observed, "curves": pd.concat(curves, ignore_index=True)}
    return result


def _levels(labels: "np.ndarray | None", reference: str | None, column: str | None) -> list[str]:
    """The conditions, the reference first."""
    from interloom.api.timecourse.courses import level

    if labels is None:
        if reference:
            raise InputError("--reference is one of the conditions. Name their column with --condition.")
        return [""]
    levels = sorted(set(labels))
    if column and len(levels) < 2:
        raise InputError(f'Every sample has the condition "{levels[0]}". Leave out --condition to test for any change.')
    first = level(labels, reference) if reference else next(filter(_CONTROL.fullmatch, levels), levels[0])
    return [first, *(name for name in levels if name != first)]


def _repeated(courses: "TimeCourses", adjust: Sequence[str]) -> list[str]:
    from interloom.api.timecourse.courses import SUBJECTS

    return [
        f'Samples of one "{name}" are taken as independent, which overstates lasting differences. '
        f"--adjust {name} tests only the shape of the curves."
        for name in courses.samples
        if SUBJECTS.fullmatch(name)
        and name not in map(courses.find, adjust)
        and courses.samples[name].duplicated().any()
    ]
