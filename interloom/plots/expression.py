"""Contrasts and their quality control."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from interloom.model.result import Result
from interloom.plots.canvas import BLUE, COLOURS, GREY, INK, ORANGE

_NAMED_SAMPLES = 40


def draw_contrast(result: Result, figure: Figure) -> None:
    """Whichever panels the result has the numbers for, so that a loaded table is drawn too."""
    table, counts = result.table, result.stats.get("method") in ("deseq2", "voom")
    has = {column for column in table if table[column].notna().any()}
    panels = [_volcano] if "log2fc" in has and has & {"pvalue", "padj"} else []
    panels += [_ma] if {"log2fc", "mean"} <= has else []
    panels += [_pvalues] if "pvalue" in has else []
    if "samples" in result.tables:
        panels += [_dispersions, _libraries if counts else _medians, _components, _distances]
    columns = min(max(len(panels), 1), 4)
    figure.set_size_inches(4 * columns, 3.8 * (1 + (len(panels) > 4)))
    if not panels:
        figure.text(0.5, 0.5, "The contrast has no p-values or means to draw.", ha="center")
    for at, panel in enumerate(panels, 1):
        panel(result, figure.add_subplot(1 + (len(panels) > 4), columns, at))


def draw_arrays(result: Result, figure: Figure) -> None:
    figure.set_size_inches(16, 4)
    for panel, axes in zip((_medians, _relative, _components, _distances), figure.subplots(1, 4), strict=True):
        panel(result, axes)


def draw_ranked(result: Result, figure: Figure) -> None:
    """The strongest pathways of a GSEA, or the most changed transcription factors."""
    gsea = result.stats["method"] == "gsea"
    score = "nes" if gsea else "activity"
    top = result.tables.get("all", result.table).head(20).sort_values(score)
    fdr = result.stats["fdr"]
    labels = top["name"] if gsea else _labels(top)
    figure.set_size_inches(9, 1.2 + 0.24 * len(top))
    axes = figure.subplots()
    colours = np.where(top["padj"] <= fdr, np.where(top[score] > 0, ORANGE, BLUE), GREY)
    axes.barh(range(len(top)), top[score], color=colours)
    axes.set_yticks(range(len(top)), [label if len(label) <= 60 else label[:59] + "…" for label in labels])
    axes.axvline(0, color=INK, linewidth=0.6)
    axes.set(xlabel="normalised enrichment score" if gsea else "activity (t)", title=f"Coloured at padj ≤ {fdr:g}")


def _labels(rows: pd.DataFrame) -> pd.Series:
    return rows.get("symbol", rows["gene"]).fillna(rows["gene"]).fillna(rows.get("probe", ""))


def _genes(result: Result, axes: Axes, x: pd.Series, y: pd.Series) -> None:
    table, alpha = result.table, result.stats.get("alpha", 0.1)
    found = table["padj"] < alpha if "padj" in table else pd.Series(False, table.index)
    axes.plot(x[~found], y[~found], ".", color=GREY, markersize=2, rasterized=True)
    for rows, colour, word in ((table["log2fc"] > 0, ORANGE, "up"), (table["log2fc"] < 0, BLUE, "down")):
        label = f"{(rows & found).sum():,} {word}"
        axes.plot(x[rows & found], y[rows & found], ".", color=colour, markersize=2, rasterized=True, label=label)


def _change_label(result: Result) -> str:
    numerator, reference = result.stats.get("numerator"), result.stats.get("reference")
    return f"log2 ({numerator} / {reference})" if numerator and reference else "log2 fold change"


def _volcano(result: Result, axes: Axes) -> None:
    table = result.table
    column = "pvalue" if "pvalue" in table and table["pvalue"].notna().any() else "padj"
    height = -np.log10(table[column].clip(1e-300))
    _genes(result, axes, table["log2fc"], height)
    free = np.inf
    for row, label in _labels(table.loc[height.nlargest(8).index]).items():
        if height[row] <= free:  # A name that would cover the last one is left out.
            axes.annotate(label, (table["log2fc"][row], height[row]), (3, 0), textcoords="offset points", fontsize=7)
            free = height[row] - 0.04 * height.max()
    if "padj" in table:
        axes.legend(title=f"padj < {result.stats.get('alpha', 0.1):g}", markerscale=4, loc="upper left")
    axes.set(title="Volcano", xlabel=_change_label(result), ylabel=f"−log10 {column}")


def _ma(result: Result, axes: Axes) -> None:
    table = result.table
    linear = table["mean"].max() > 50 or result.stats.get("method") == "deseq2"
    _genes(result, axes, table["mean"].where(table["mean"] > 0) if linear else table["mean"], table["log2fc"])
    axes.axhline(0, color=INK, linewidth=0.6)
    axes.set(title="MA", xscale="log" if linear else "linear", ylabel=_change_label(result))
    axes.set_xlabel("mean normalised count" if linear else "mean log2 expression")


def _pvalues(result: Result, axes: Axes) -> None:
    table = result.table
    adjusted = "padj" in table and table["padj"].notna().any()
    axes.hist(
        (table["pvalue"][table["padj"].notna()] if adjusted else table["pvalue"]).dropna(), 20, range=(0, 1), rwidth=0.9
    )
    axes.set(title="P-values", xlabel="p-value", ylabel="genes")


def _dispersions(result: Result, axes: Axes) -> None:
    rows, counts = result.tables["dispersions"].sort_values("mean"), result.stats["method"] == "deseq2"
    axes.plot(rows["mean"], rows["own"].clip(1e-4), ".", color=GREY, markersize=1.5, rasterized=True, label="own")
    axes.plot(rows["mean"], rows["final"], ".", color=BLUE, markersize=1.5, rasterized=True, label="shrunk")
    axes.plot(rows["mean"], rows["trend"], color=ORANGE, rasterized=True, label="prior")
    axes.legend(markerscale=5, loc="upper right")
    axes.set(title="Dispersion" if counts else "Residual deviation", xscale="log" if counts else "linear", yscale="log")
    axes.set_xlabel("mean normalised count" if counts else "mean log2 expression")


def _groups(samples: pd.DataFrame) -> dict[str, str]:
    """A colour for each group, unless there are too many."""
    groups = sorted(set(samples.get("group", [])))
    return dict(zip(groups, COLOURS, strict=False)) if len(groups) <= len(COLOURS) else {}


def _bars(result: Result, axes: Axes, column: str, scale: float = 1) -> None:
    samples = result.tables["samples"]
    colours = _groups(samples)
    axes.bar(range(len(samples)), samples[column] / scale, color=samples["group"].map(colours) if colours else BLUE)
    if len(samples) <= _NAMED_SAMPLES:
        axes.set_xticks(range(len(samples)), samples["sample"].str[-20:], rotation=90, fontsize=6)


def _libraries(result: Result, axes: Axes) -> None:
    _bars(result, axes, "reads", 1e6)
    axes.set(title="Library sizes", ylabel="million reads")


def _medians(result: Result, axes: Axes) -> None:
    _bars(result, axes, "median")
    axes.set(title="Median intensity", ylabel="log2")


def _relative(result: Result, axes: Axes) -> None:
    _bars(result, axes, "rle_iqr")
    axes.set(title="Spread around the median array", ylabel="interquartile range, log2")


def _components(result: Result, axes: Axes) -> None:
    samples = result.tables["samples"]
    samples, colours = samples.assign(pc2=samples.get("pc2", 0.0)), _groups(samples)
    for group, rows in samples.groupby("group") if colours else [("", samples)]:
        axes.plot(rows["pc1"], rows["pc2"], "o", color=colours.get(group, BLUE), markersize=5)
    if colours:
        axes.legend(axes.lines, list(colours))
    for row in samples.itertuples() if len(samples) <= 16 else ():
        axes.annotate(row.sample[-20:], (row.pc1, row.pc2), (0, 4), textcoords="offset points", fontsize=6, ha="center")
    first, second = [*result.stats["explained"], 0][:2]
    axes.margins(0.15)
    axes.set(title="Principal components", xlabel=f"PC1, {first:.0%}", ylabel=f"PC2, {second:.0%}")


def _distances(result: Result, axes: Axes) -> None:
    samples = result.tables["samples"]
    order = samples.sort_values([key for key in ("group", "sample") if key in samples]).index.to_numpy()
    image = axes.imshow(result.tables["distances"].iloc[:, 1:].to_numpy()[np.ix_(order, order)], cmap="Blues_r")
    axes.figure.colorbar(image, ax=axes, shrink=0.7, label="RMS difference, log2")
    names = samples["sample"].str[-20:][order] if len(samples) <= _NAMED_SAMPLES else []
    axes.set_yticks(range(len(names)), names, fontsize=6)
    axes.set(title="Sample distances", xticks=[])
