"""A module's evidence: its seeds against random sets, recovery against the controls, and its genes' stability."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from interloom.model.result import Result
from interloom.plots.canvas import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, SKY
from interloom.plots.labels import clipped, only_say

_CURVES = {
    "ranker": ("This ranker", BLUE, "-"),
    "network_only": ("From the network alone", SKY, "-"),
    "degree": ("Degree alone", PURPLE, "-"),
    "rewired": ("Rewired networks", GREEN, "-"),
    "chance": ("Chance", INK, ":"),
}
_MOST_MODULES = 80


def draw(result: Result, figure: Figure) -> None:
    """One module's checks; for several, each one's recovery against its controls."""
    tables = result.tables
    if "null" not in tables or tables["null"].empty:
        only_say(figure, "There is no evidence to draw: the controls were not run.")
    elif "recall" in tables and tables["recall"]["module"].nunique() > 1:
        names = result.tables["modules"].set_index("module")
        _overview(tables["recall"], names["name"] + " (" + names["verdict"] + ")", figure)
    else:
        _one(tables, figure)


def _one(tables: Mapping[str, pd.DataFrame], figure: Figure) -> None:
    null = tables["null"][tables["null"]["module"] == tables.get("recall", tables["null"])["module"].iloc[0]]
    held_out = "recall" in tables and not tables["recall"].empty
    figure.set_size_inches(10, 6.4 if held_out else 3.2)
    axes = figure.subplots(1 + held_out, 2, squeeze=False)
    _null(axes[0, 0], null[null["statistic"] == "lcc"], whole=True)
    axes[0, 0].set(title="Do the seeds connect?", xlabel="Seeds in the largest connected group")
    _null(axes[0, 1], null[null["statistic"] == "distance"], whole=False)
    axes[0, 1].set(title="Do the seeds lie close together?", xlabel="Mean steps to the nearest other seed")
    if held_out:
        _recall(axes[1, 0], tables["recall"])
        _stability(axes[1, 1], tables["stability"])


def _null(axes: Axes, rows: pd.DataFrame, whole: bool) -> None:
    if rows.empty:
        return
    observed = rows["observed"].iloc[0]
    if whole:
        edges = np.arange(rows["value"].min() - 0.5, rows["value"].max() + 1)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    else:
        edges = _edges(rows)
    for name, colour, filled in ("degree-matched", GREY, True), ("uniform", INK, False):
        own = rows[rows["null"] == name]
        shares = np.histogram(own["value"], edges, weights=own["draws"] / own["draws"].sum())[0]
        axes.stairs(shares, edges, fill=filled, color=colour, label=f"Random genes, {name}")
    axes.axvline(observed, color=ORANGE, linewidth=2, label="The seeds")
    axes.set(ylabel="Share of random sets", ylim=(0, axes.get_ylim()[1] * 1.35))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(loc="upper center", frameon=True, edgecolor="none")


def _edges(rows: pd.DataFrame) -> np.ndarray:
    """Bins a whole number of steps wide, since a mean over n seeds mostly takes multiples of 1/n."""
    common = np.sort(rows.groupby("value")["draws"].sum().nlargest(8).index.to_numpy())
    low, high = rows["value"].min(), rows["value"].max()
    step = float(np.median(np.diff(common))) if len(common) > 1 else 1.0
    width = step * np.ceil(max(high - low, step) / step / 40)
    first = common[0] - step / 2 - width * np.ceil((common[0] - low) / width)
    return np.arange(first, high + 2 * width, width)


def _recall(axes: Axes, curves: pd.DataFrame) -> None:
    for key, (label, colour, style) in _CURVES.items():
        if key in curves and curves[key].notna().any():
            axes.plot(curves["k"], curves[key], style, color=colour, label=label)
    axes.set(title="Are held-out seeds recovered?", xlabel="Genes added", ylabel="Held-out seeds found")
    axes.set_ylim(0, max(axes.get_ylim()[1], 0.1))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend()


def _stability(axes: Axes, genes: pd.DataFrame) -> None:
    axes.scatter(genes["rank"], genes["stability"], s=10, color=BLUE, linewidths=0)
    axes.set(title="Which genes stay when seeds are left out?", xlabel="Rank", ylabel="Inclusion rate", ylim=(0, 1.04))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _overview(curves: pd.DataFrame, labels: pd.Series, figure: Figure) -> None:
    k = min(100, curves.groupby("module")["k"].max().min())
    every = curves[curves["k"] == k].sort_values("ranker", kind="stable")
    rows = every.iloc[np.unique(np.linspace(0, len(every) - 1, _MOST_MODULES).round().astype(int))]
    figure.set_size_inches(9, 1.4 + 0.15 * len(rows))
    axes = figure.subplots()
    at = np.arange(len(rows))
    axes.hlines(at, 0, rows["ranker"], color=GREY, linewidth=0.8, zorder=0)
    for key in "degree", "rewired", "ranker":
        axes.scatter(rows[key], at, s=16, color=_CURVES[key][1], label=_CURVES[key][0], linewidths=0)
    shown = f" ({len(rows)} of {len(every):,} modules, evenly spaced)" if len(rows) < len(every) else ""
    axes.set(title=f"Held-out seeds found in the top {k}{shown}", ylim=(-1, len(rows)))
    axes.set_yticks(at, clipped(labels[rows["module"]], 64), fontsize=7)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(loc="lower right")
