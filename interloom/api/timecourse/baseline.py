"""The command that fits a skew-t to expression at the start of a time course."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Literal, Unpack

from interloom.api.command import command
from interloom.api.naming import slug, stem
from interloom.api.parameters import Option, Source
from interloom.api.timecourse.options import CourseOptions, Scale
from interloom.model.errors import InputError, counted, sample
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.api.study import Study


@command("basal", figure="interloom.plots.timecourse:draw_basal")
def basal(
    study: "Study",
    matrix: Source,
    *,
    family: Literal["both", "azzalini", "fernandez-steel"] = "both",
    at: str = "0",
    tail: Annotated[float, Option(least=0, most=0.5)] = 0.025,
    scale: Scale | None = None,
    **options: Unpack[CourseOptions],
) -> Result:
    """Fit a skew-t to the genes' log2 expression at time 0, and flag the genes in its tails.

    Args:
        matrix: Genes by samples, or a long, wide or MIDAS table.
        family: Which skew-t. With both, the one of higher likelihood gives the p-values.
        at: The time to take.
        tail: The probability in each tail.
        scale: Counts are normalised and, like intensities, get log2; by default the values tell.

    Examples:
        interloom basal counts.tsv --samples samples.tsv --time minute --name resting
        interloom module --contrast resting --padj 1 --direction up --top 100
    """
    import numpy as np
    import pandas as pd

    from interloom.analytics.nulls import benjamini_hochberg
    from interloom.analytics.timecourse.skewt import fit_skew_t
    from interloom.api.timecourse import courses as shared
    from interloom.loaders.timecourses.times import SECONDS, parse_time

    study.claim(slug("basal", stem(matrix, "")))
    courses = shared.read(matrix, options)
    warnings = shared.pooled(courses, [], "See --where.")
    if (asked := parse_time(at)) is None or (asked.amount and asked.unit and not courses.unit):
        raise InputError(f'--at is "{at}". Give a number{", or a time such as 5min" if courses.unit else ""}.')
    time = asked.amount * SECONDS.get(asked.unit or courses.unit, 1) / SECONDS.get(courses.unit, 1)
    if not (chosen := np.isclose(courses.time, time, atol=0)).any():
        there = sample((f"{each:g}{courses.unit}" for each in np.unique(courses.time)), 8)
        raise InputError(f"No sample has the time {at}. Choose one of {there} with --at.")
    scale = shared.scale_of(courses, scale)
    start = courses.where(chosen)
    logs, changed = shared.on_log_scale(start, scale)
    # Genes without reads would pile up at one value, which no smooth density describes.
    usable = ~np.isnan(logs).all(axis=1) & ((np.nan_to_num(logs) > 0).any(axis=1) | (scale == "as-is"))
    values = np.nanmean(logs[usable], axis=1)
    if scale == "counts":  # Adding 1 before the logarithm would heap the rarely read genes against 0.
        values = np.log2((np.exp2(logs[usable]) - 1).mean(axis=1))
        changed = ["Took log2 of the mean of the counts over their size factors."]
    fits = [fit_skew_t(values, name) for name in (("azzalini", "fernandez-steel") if family == "both" else (family,))]
    likelihood = {fit: float(fit.log_density(values).sum()) for fit in fits}
    fits.sort(key=lambda fit: -likelihood[fit])
    tails = [fit.tails(values) for fit in fits]
    ranks = np.argsort(values)
    steps = (np.arange(len(values)) + 0.5) / len(values)
    misfit = [float(np.abs(lower[ranks] - steps).max() + 0.5 / len(values)) for lower, _ in tails]

    lower, upper = tails[0]
    pvalue = np.minimum(2 * np.minimum(lower, upper), 1)
    table = pd.DataFrame({"gene": courses.genes[usable], "mean": values, "log2fc": values - np.median(values)}).assign(
        p_lower=lower,
        p_upper=upper,
        pvalue=pvalue,
        padj=benjamini_hochberg(pvalue),
        tail=np.select([lower < tail, upper < tail], ["low", "high"], "none"),
    )
    for fit, sides in zip(fits, tails, strict=True) if family == "both" else ():
        table[[f"{side}_{slug(fit.family)}" for side in ("p_lower", "p_upper")]] = np.column_stack(sides)
    table = table[[*table.columns[:8], *sorted(table.columns[8:])]].sort_values(["pvalue", "gene"], ignore_index=True)
    described = [{**asdict(fit), "loglik": likelihood[fit], "ks": ks} for fit, ks in zip(fits, misfit, strict=True)]
    node = {"method": "basal", "numerator": "gene", "reference": "median gene", **described[0]}
    result = shared.as_contrasts(study, table, {"": table}, node, options.get("species"))

    low, high = (int((table["tail"] == side).sum()) for side in ("low", "high"))
    result.summary[:0] = [
        f"Of {counted(len(table), 'gene')}, averaged over {counted(int(chosen.sum()), 'sample')}, {low:,} lie in the "
        f"lowest {100 * tail:g}% of the {fits[0].family} fit and {high:,} in the highest.",
        *(
            f"{fit.family}: ξ = {fit.xi:.4g}, ω = {fit.omega:.4g}, {'α' if fit.family == 'azzalini' else 'γ'} = "
            f"{fit.skew:.4g}, ν = {fit.nu:.4g}; log-likelihood {likelihood[fit]:.3f}."
            for fit in fits
        ),
        *([f"Left out {counted(int((~usable).sum()), 'gene')} without expression at that time."] * (not usable.all())),
        *courses.notes,
        *changed,
    ]
    result.warnings += warnings
    if misfit[0] > max(0.02, 1 / len(values) ** 0.5):
        result.warnings.append(
            f"The fitted distribution is up to {misfit[0]:.1%} of the genes away from the observed one, so take the "
            "tail probabilities as ranks. --plot shows where."
        )
    result.stats |= {"genes": len(table), "low": low, "high": high, "tail": tail, "fits": described}
    grid = np.linspace(values.min(), values.max(), 300)
    density = pd.DataFrame({"value": grid, **{fit.family: np.exp(fit.log_density(grid)) for fit in fits}})
    result.tables = {"fits": pd.DataFrame(described), "density": density}
    return result
