"""Figures of a network's shape, and of scores on its genes and edges."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from interloom.model.result import Result
from interloom.plots.canvas import BLUE, GREEN, GREY, INK, ORANGE

MODELS = {
    "erdos_renyi": ("Erdős–Rényi", BLUE),
    "barabasi_albert": ("Barabási–Albert", ORANGE),
    "duplication_divergence": ("Duplication–divergence", GREEN),
    "rewired": ("Same degrees, rewired", GREY),
}
SHOWN = 15
PANELS_A_ROW = 3


def draw_shape(result: Result, figure: Figure) -> None:
    """The degree distribution, clustering and path length, each beside the random graphs'."""
    panels = figure.subplot_mosaic([["degree", "clustering"], ["degree", "mean_path_length"]], width_ratios=[3, 2])
    axes, degrees = panels["degree"], result.tables["degrees"].set_index("degree")
    axes.set(title="Degree distribution", xlabel="Partners", ylabel="Share of genes with at least so many")
    if result.stats["edges"]:
        axes.set(xscale="log", yscale="log")
        for column, (label, colour) in {"genes": ("This network", INK), **MODELS}.items():
            if column in degrees:
                counts = degrees[column][degrees[column] > 0]
                tail = (counts[::-1].cumsum() / counts.sum()).drop(0, errors="ignore")
                axes.plot(tail.index, tail, "." if column == "genes" else "-", color=colour, label=label, markersize=4)
        axes.legend()
    models = result.tables["models"]
    looks = [("This network", INK), *(MODELS[model] for model in models["model"])]
    for key, title in (("clustering", "Mean clustering"), ("mean_path_length", "Mean path length, in steps")):
        values = [result.stats[key] or 0, *models[key]]
        bars = panels[key].barh([label for label, _ in looks], values, color=[colour for _, colour in looks])
        panels[key].bar_label(bars, fmt="%.3g", padding=3)
        panels[key].set(title=title, xmargin=0.15, yinverted=True)
        panels[key].locator_params(axis="x", nbins=4)


def draw_scores(result: Result, figure: Figure) -> None:
    """The first genes or edges by each score. For a diffusion, those of its first input that are not seeds.

    Scores that compare genes only within a component are shown for the largest.
    """
    table, scores, note = result.table, result.stats["scores"], ""
    if "input" in table and len(table):
        note = f": {table['input'].iloc[0]}"
        table = table[table["input"] == table["input"].iloc[0]]
        if (table["value"] == 0).mean() > 0.5:
            table, note = table[table["value"] == 0], f"{note}, without the seeds"
    rows = -(-len(scores) // PANELS_A_ROW)
    figure.set_figheight(3.6 * rows)
    figure.suptitle(f"{'Estimated' if result.stats['approximate'] else 'Leading'} scores{note}", x=0.01, ha="left")
    for place, score in enumerate(scores, 1):
        axes = figure.add_subplot(rows, min(len(scores), PANELS_A_ROW), place)
        values = table[score].astype(float).dropna()
        if score in ("closeness", "markov") and "minor_components" in result.tables:
            values = values[~table["gene"].isin(result.tables["minor_components"]["gene"])[values.index]]
        _bars(axes, table, values.nsmallest(SHOWN) if score.startswith("seed_distance") else values.nlargest(SHOWN))
        axes.set_title(score)


def _bars(axes: Axes, table: pd.DataFrame, values: pd.Series) -> None:
    rows = table.loc[values.index]
    if "gene" in rows:
        names = rows["symbol"].fillna(rows["gene"])
    else:
        names = rows["source_symbol"].fillna(rows["source"]) + " – " + rows["target_symbol"].fillna(rows["target"])
    axes.barh(np.arange(len(values)), values, color=BLUE)
    axes.set_yticks(np.arange(len(values)), [name[:32] for name in names])
    axes.invert_yaxis()
