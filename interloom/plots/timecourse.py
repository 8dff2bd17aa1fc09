"""Fitted curves, the basal distribution and outlying trajectories."""

import numpy as np
from matplotlib.figure import Figure

from interloom.model.result import Result
from interloom.plots.canvas import BLUE, COLOURS, GREY, INK, ORANGE


def _time_label(result: Result) -> str:
    return f"Time ({result.stats['unit']})" if result.stats["unit"] else "Time"


def draw_curves(result: Result, figure: Figure) -> None:
    """A panel a gene: its values and each condition's fit, dashed where the parameters are not identifiable."""
    observed, curves = result.tables["observed"], result.tables["curves"]
    genes = observed["gene"].unique()
    names = list(dict.fromkeys([*curves["condition"], *observed["condition"]]))
    across = max(min(len(genes), 4), 1)
    down = max(-(-len(genes) // across), 1)
    figure.set_size_inches(max(2.7 * across, 5), 2.2 * down + 0.8)
    handles = {}
    for number, gene in enumerate(genes):
        axes = figure.add_subplot(down, across, number + 1)
        rows = result.table[result.table["gene"] == gene]
        for at, name in enumerate(names):
            colour = COLOURS[at % len(COLOURS)]
            seen, line = (part[(part["gene"] == gene) & (part["condition"] == name)] for part in (observed, curves))
            fit = rows[rows["condition"] == name] if "condition" in rows else rows
            handles[name] = axes.scatter(seen["time"], seen["value"], s=12, color=colour, alpha=0.7, linewidths=0)
            sure = "identifiable" not in fit or fit["identifiable"].all()
            axes.plot(line["time"], line["value"], color=colour, linestyle="-" if sure else "--", linewidth=1.3)
            for half in fit.get("half_time", ()):
                axes.axvline(half, color=colour, linewidth=0.6, alpha=0.5)
        values = observed["value"][observed["gene"] == gene]
        margin = 0.25 * np.ptp(values) or 1
        axes.set_ylim(values.min() - margin, values.max() + margin)
        axes.set_title(gene[:22])
        if rows["padj"].notna().any():
            axes.set_title(f"padj {rows['padj'].min():.1g}", loc="right", fontsize=8, fontweight="normal")
    note = "; dashed: not identifiable; upright: half_time" if "identifiable" in result.table else ""
    figure.supxlabel(_time_label(result) + note, fontsize=9)
    figure.supylabel("Value" if result.stats["scale"] == "as-is" else "log2 expression", fontsize=9)
    if len(handles) > 1:
        figure.legend(list(handles.values()), list(handles), loc="outside upper right", ncols=min(len(names), 8))


def draw_basal(result: Result, figure: Figure) -> None:
    """The fitted densities over the genes' histogram, and the fitted tail probabilities against the observed ones."""
    table, density = result.table.sort_values("mean"), result.tables["density"]
    left, right = figure.subplots(1, 2, width_ratios=[3, 2])
    left.hist(table["mean"], bins=min(80, int(2 * len(table) ** 0.5)), density=True, color=GREY)
    for fit in result.stats["fits"]:
        left.plot(
            density["value"], density[fit["family"]], label=f"{fit['family']}, log-likelihood {fit['loglik']:,.1f}"
        )
    flagged = table["mean"][table["tail"] != "none"]
    left.plot(flagged, np.zeros(len(flagged)), "|", color=INK, label="genes in the tails")
    left.set(title="Basal expression", xlabel="log2 expression", ylabel="Density")
    left.margins(y=0.25)
    left.legend(loc="upper left")
    share = (np.arange(len(table)) + 0.5) / len(table)
    for name, observed, colour in (("lower", share, BLUE), ("upper", 1 - share, ORANGE)):
        half = observed <= 0.5
        right.loglog(observed[half], table[f"p_{name}"][half], color=colour, label=f"{name} tail")
    right.plot([share[0], 0.5], [share[0], 0.5], color=GREY, zorder=0)
    right.set(title="Fit of the tails", xlabel="Share of genes beyond", ylabel="Fitted probability")
    right.legend()


def draw_outliers(result: Result, figure: Figure) -> None:
    """The strongest strains against the wild types' band, both statistics of every well, and the calibration."""
    band, wells = result.tables["band"], result.tables["wells"]
    figure.set_size_inches(13, 4)
    traces, plane, check = figure.subplots(1, 3, width_ratios=[5, 3, 3])
    traces.fill_between(band["time"], band["low"], band["high"], color=GREY, alpha=0.5, label="95% of wild types", lw=0)
    for strain, rows in result.tables["traces"].groupby("strain", sort=False):
        traces.plot(rows["time"], rows["residual"], linewidth=1.2, label=strain[:20])
    traces.set(title="Strains that stand out most", xlabel=_time_label(result), ylabel="Difference from the wild types")
    traces.margins(y=0.25)
    traces.legend(ncols=4, fontsize=7, loc="upper left")
    wild, hit = wells["wild_type"], wells["padj"] < 0.05
    kinds = (("wild type, left out", wild, GREY), ("mutant", ~wild & ~hit, BLUE), ("padj < 0.05", hit, ORANGE))
    for label, rows, colour in kinds:
        plane.scatter(wells["whitened_mean"][rows], wells["mahalanobis"][rows], s=12, color=colour, label=label, lw=0)
    plane.set(title="Wells", xlabel="Whitened mean", ylabel="Mahalanobis distance")
    plane.legend(fontsize=7)
    for test in ("mean", "mahalanobis"):
        rate = result.stats[f"false_positives_{test}"]
        check.ecdf(wells[f"p_{test}"][wild].dropna(), label=f"{test}: {rate:.1%} under 0.05")
    check.plot([0, 1], [0, 1], color=GREY, zorder=0)
    check.set(title="Left-out wild types", xlabel="p-value", ylabel="Share at or below")
    check.legend(fontsize=7, loc="upper left")
