"""The map of diseases by their separation, and drugs by their proximity."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import TwoSlopeNorm
from matplotlib.figure import Figure

from interloom.model.result import Result
from interloom.plots.canvas import BLUE, GREY, INK, ORANGE
from interloom.plots.labels import clipped, only_say

_SHOWN = 20
_MOST_LABELS = 80


def draw_separation(result: Result, figure: Figure) -> None:
    """All pairs as a clustered map; for only some pairs, the closest."""
    pairs, count = result.table.dropna(subset="separation"), result.stats["diseases"]
    if pairs.empty:
        only_say(figure, "No pair has a separation.")
    elif count > 2 and len(result.table) == count * (count - 1) // 2:
        _map(pairs, figure)
    else:
        closest = pairs.nsmallest(_SHOWN, "separation")
        names = [f"{a} – {b}" for a, b in zip(clipped(closest["a"], 36), clipped(closest["b"], 36), strict=True)]
        axes = _ranked(figure, names, closest["separation"], closest["separation"] < 0, pairs["separation"])
        axes.set(title="Closest pairs (orange: overlapping)", xlabel="Separation")


def draw_proximity(result: Result, figure: Figure) -> None:
    key = "z" if result.table["z"].notna().any() else "distance"
    closest, fdr = result.table.nsmallest(_SHOWN, key), result.stats["fdr"]
    names = clipped(closest["drug"], 36)
    if result.stats["diseases"] > 1:
        names = [f"{drug} – {disease}" for drug, disease in zip(names, clipped(closest["disease"], 36), strict=True)]
    axes = _ranked(figure, names, closest[key], closest["padj"] <= fdr, result.table[key].dropna())
    axes.set(title=f"Closest (orange: padj ≤ {fdr:g})", xlabel="Proximity z-score" if key == "z" else "Distance")


def _ranked(figure: Figure, names: list[str], values: pd.Series, marked: pd.Series, every: pd.Series) -> Axes:
    figure.set_size_inches(10, max(3, 1.3 + 0.22 * len(names)))
    left, right = figure.subplots(1, 2, width_ratios=[3, 2])
    left.barh(np.arange(len(names)), values, color=np.where(marked, ORANGE, BLUE))
    left.set_yticks(np.arange(len(names)), names)
    left.set_ylim(max(len(names), 5) - 0.3, -0.7)
    right.hist(every, bins=40, color=GREY)
    right.axvline(0, color=INK, linewidth=0.8)
    right.set(title="All pairs", ylabel="Pairs")
    return left


def _map(pairs: pd.DataFrame, figure: Figure) -> None:
    from scipy.cluster.hierarchy import leaves_list, linkage

    codes, names = pd.factorize(pd.concat([pairs["a"], pairs["b"]]), sort=True)
    a, b = codes.reshape(2, -1)
    matrix = np.full((len(names), len(names)), np.nan)
    matrix[a, b] = matrix[b, a] = pairs["separation"]
    low, high = pairs["separation"].min(), pairs["separation"].max()
    order = leaves_list(linkage(np.nan_to_num(matrix[np.triu_indices(len(names), 1)], nan=high) - low, "average"))
    figure.set_size_inches(10, 8.6)
    axes = figure.subplots()
    scale = TwoSlopeNorm(0, min(low, -0.1), max(high, 0.1))
    image = axes.imshow(matrix[np.ix_(order, order)], cmap="RdBu", norm=scale, interpolation="nearest")
    every = -(-len(names) // _MOST_LABELS)
    at, labels = np.arange(len(names))[::every], clipped(names[order][::every], 36)
    axes.set_yticks(at, labels, fontsize=6)
    axes.set_xticks(at, labels, fontsize=6, rotation=90)
    axes.set_title("Disease separation" + (f" (1 in {every} diseases is labelled)" if every > 1 else ""))
    figure.colorbar(image, shrink=0.5, label="Separation; below 0, neighbourhoods overlap")
