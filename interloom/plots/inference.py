"""An inferred network's scores, and how each context does against a gold standard."""

import numpy as np
from matplotlib.figure import Figure

from interloom.model.result import Result
from interloom.plots.canvas import BLUE, GREY, INK, ORANGE

_MOST_PROBES = 50


def draw(result: Result, figure: Figure) -> None:
    """The first context's matrices, among the probes of its strongest edges; below them the AUROCs."""
    contexts = result.tables["contexts"]
    name = contexts["context"].iloc[0]
    edges = result.table[result.table["context"] == name]
    probes = sorted(
        list(dict.fromkeys(edges[["source", "target"]].to_numpy().ravel()))[:_MOST_PROBES], key=str.casefold
    )
    parts = [key for key in ("prior", "granger", "combined") if edges[key].notna().any()]
    scored = "auroc" in contexts
    figure.set_size_inches(max(4.8 * len(parts), 6), 8.2 if scored else 5.2)
    grid = figure.add_gridspec(1 + scored, max(len(parts), 1), height_ratios=[5, 2][: 1 + scored])
    for at, key in enumerate(parts):
        axes = figure.add_subplot(grid[0, at])
        matrix = edges.pivot(index="source", columns="target", values=key).reindex(index=probes, columns=probes)
        signed = key == "granger"
        image = axes.imshow(matrix.fillna(0), cmap="RdBu_r" if signed else "Blues", vmin=-1 if signed else 0, vmax=1)
        labels = [probe[:18] for probe in probes]
        axes.set_xticks(range(len(probes)), labels, rotation=90, fontsize=5)
        axes.set_yticks(range(len(probes)), labels, fontsize=5)
        axes.set(title=f"{key.capitalize()}, {name[:30]}", xlabel="Target", ylabel="" if at else "Source")
        figure.colorbar(image, shrink=0.5)
    if scored:
        axes, places = figure.add_subplot(grid[1, :]), np.arange(len(contexts))
        axes.axhline(0.5, color=GREY, linewidth=0.8)
        marks = (("auroc_granger", "Granger", ORANGE), ("auroc_prior", "prior", BLUE), ("auroc", "combined", INK))
        for key, label, colour in (mark for mark in marks if mark[0] in contexts):
            axes.plot(
                places, contexts[key], "o", color=colour, markersize=4, label=f"{label}, {contexts[key].mean():.3f}"
            )
        axes.set_xticks(places, contexts["context"], rotation=45, ha="right", fontsize=7)
        axes.set(title="Against the gold standard", ylabel="AUROC")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
