"""The command that fits the impulse model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

from interloom.api.command import command
from interloom.api.naming import slug, stem
from interloom.api.parameters import Source
from interloom.api.timecourse.options import CourseOptions, Scale
from interloom.model.errors import InputError, counted
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.api.study import Study


@command("impulse", figure="interloom.plots.timecourse:draw_curves")
def impulse(
    study: "Study",
    matrix: Source,
    *,
    condition: str | None = None,
    scale: Scale | None = None,
    show: Sequence[str] = (),
    **options: Unpack[CourseOptions],
) -> Result:
    """Fit each gene's rise and fall: three levels, two times and two slopes.

    A fit is flagged where the data do not determine its parameters. Each condition is stored as a contrast.

    Args:
        matrix: Genes by samples, or a long, wide or MIDAS table.
        condition: A column whose groups are fitted apart.
        scale: Counts are normalised and, like intensities, get log2; by default only counts are changed.
        show: A gene to draw, in place of the clearest.

    Examples:
        interloom impulse counts.tsv --samples samples.tsv --time minute --where strain=wt --name stress
        interloom query --named switch_on_first -p module=asthma -p contrast=stress
    """
    import numpy as np
    import pandas as pd

    from interloom.analytics.timecourse import impulse as model
    from interloom.api.timecourse import courses as shared

    study.claim(slug("impulse", stem(matrix, "")))
    courses = shared.read(matrix, options, [condition])
    labels = shared.conditions(courses, condition)
    labels = np.full(len(courses.time), "", dtype=object) if labels is None else labels
    scale = shared.scale_of(courses, scale, logs=False)
    values, changed = shared.on_log_scale(courses, scale)
    shared.to_draw(courses, pd.Series(), show)
    parts = {}
    for name in sorted(set(labels)):
        time = courses.time[labels == name]
        if (distinct := len(np.unique(time))) < model.FEWEST_TIMES:
            raise InputError(
                f"{f'Condition {name}' if name else 'The table'} has {counted(distinct, 'distinct time')}. An impulse "
                f'needs {model.FEWEST_TIMES} to be drawn and 7 to be determined; "interloom timecourse" needs 2.'
            )
        parts[name] = model.fit_impulses(values[:, labels == name], time).assign(gene=courses.genes)
    table = pd.concat(parts, names=["condition"]).reset_index(level=0)
    table = table[["gene", *table.columns.drop("gene")]].sort_values(
        ["pvalue", "rmse", "gene", "condition"], ignore_index=True
    )
    shown = table if len(parts) > 1 else table.drop(columns="condition")
    node = {"method": "impulse", "numerator": "peak", "reference": "first time", "unit": courses.unit or None}
    result = shared.as_contrasts(study, shown, parts, node, options.get("species"))

    fitted, sure, found = (
        int(flags.sum()) for flags in (table["h0"].notna(), table["identifiable"], table["padj"] < 0.05)
    )
    problems = table["problem"].value_counts()
    result.summary[:0] = [
        f"Fitted {counted(fitted, 'curve')} of {len(table):,}; {found:,} change at padj < 0.05, and {sure:,} have "
        f"identifiable parameters.{f' Times are in {courses.unit}.' if courses.unit else ''}",
        *(
            [f"Not identifiable: {'; '.join(f'{why}: {count:,}' for why, count in problems.items())}."]
            * bool(len(problems))
        ),
        *([f"The contrasts are {', '.join(result.graph.nodes[0].rows['id'])}."] * (len(parts) > 1)),
        *courses.notes,
        *changed,
    ]
    if problems.get("too few times") == len(table):
        result.warnings.append(
            "Seven parameters need 7 distinct times and 8 values, so many others would fit as well. "
            "Order genes by half_time, which the data bracket, and not by t1."
        )
    result.warnings += shared.pooled(courses, [condition or "condition"], "See --condition and --where.")
    result.stats |= {"fitted": fitted, "significant": found, "identifiable": sure, "unit": courses.unit, "scale": scale}

    rows = shared.to_draw(courses, table["gene"], show)
    curves = []
    for name, fits in parts.items():
        times = np.unique(courses.time[labels == name])
        grid = np.interp(np.linspace(0, len(times) - 1, 200), np.arange(len(times)), times)
        fitted_values = model.impulse(fits[model.PARAMETERS].to_numpy()[rows], grid)
        curves.append(shared.points(courses.genes[rows], name, grid, fitted_values))
    observed = shared.points(courses.genes[rows], labels, courses.time, values[rows])
    result.tables = {"observed": observed, "curves": pd.concat(curves, ignore_index=True)}
    return result
