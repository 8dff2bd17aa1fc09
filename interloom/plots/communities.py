"""Figures of partitions, their dendrograms, comparisons and co-expression."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from interloom.model.result import Result
from interloom.plots.canvas import BLUE, COLOURS, GREY, INK, ORANGE

LABELLED = 60
"""The most leaves or rows that get a name each."""


def draw_partition(result: Result, figure: Figure) -> None:
    """Community sizes; with a dendrogram, also the tree and the modularity of its levels."""
    leaves, sizes = result.tables.get("dendrogram"), result.tables["communities"]
    if leaves is None or not leaves["communities"].any():
        left, right = figure.subplots(1, 2)
        _sizes(left, sizes["size"])
        right.scatter(sizes["size"], sizes["conductance"], s=12, alpha=0.6, linewidths=0)
        right.set(title="Separation", xlabel="Genes", ylabel="Conductance (lower is better)", ylim=(-0.03, 1.03))
        right.set_xscale("log" if sizes["conductance"].notna().any() else "linear")
        return
    figure.set_size_inches(10, 7)
    axes = figure.subplot_mosaic([["tree", "tree"], ["quality", "sizes"]], height_ratios=[3, 2])
    _tree(axes["tree"], leaves)
    axes["tree"].set(title="Dendrogram, coloured by community", ylabel=result.stats["height"].capitalize())
    if len(leaves) <= LABELLED:
        genes = result.table.drop_duplicates("gene").set_index("gene").reindex(leaves["gene"])
        axes["tree"].set_xticks(range(len(leaves)), genes["symbol"].fillna(genes.index.to_series()), rotation=90)
    levels = leaves[leaves["communities"] > 0].drop_duplicates("communities").sort_values("communities")
    quality = axes["quality"]
    quality.plot(levels["communities"], levels["modularity"], marker="." if len(levels) < LABELLED else "")
    quality.plot(result.stats["communities"], result.stats["modularity"], "o", color=ORANGE, label="This partition")
    quality.set(title="Modularity of each level", xlabel="Communities", ylabel="Q", xscale="log")
    quality.legend()
    _sizes(axes["sizes"], sizes["size"])


def _tree(axes: Axes, leaves: pd.DataFrame) -> None:
    joined, height, community = (leaves[key].to_numpy() for key in ("communities", "height", "community"))
    turn = np.cumsum(np.diff(community, prepend=community[0]) != 0)
    # Each stretch of leaves is described at both its ends: its other end, and where the top of its branch is.
    branch = [(at, float(at), 0.0) for at in range(len(leaves))]
    lines, colours = [], []
    for at in np.argsort(-joined, kind="stable")[: np.count_nonzero(joined)].tolist():
        (start, left, low), (end, right, high) = branch[at - 1], branch[at]
        lines.append([(left, low), (left, height[at]), (right, height[at]), (right, high)])
        colours.append(COLOURS[turn[at] % len(COLOURS)] if turn[start] == turn[end] else GREY)
        branch[start], branch[end] = (end, (left + right) / 2, height[at]), (start, (left + right) / 2, height[at])
    axes.add_collection(LineCollection(lines, colors=colours, linewidths=0.9 if len(leaves) < 500 else 0.25))
    axes.set(xlim=(-1, len(leaves)), ylim=(0, 1.03 * np.nanmax(height) or 1), xticks=[])


def _sizes(axes: Axes, sizes: pd.Series, label: str | None = None) -> None:
    axes.plot(np.arange(1, len(sizes) + 1), np.sort(sizes)[::-1], marker=".", markersize=3, label=label)
    axes.set(title="Community sizes", xlabel="Community, largest first", ylabel="Genes")
    if len(sizes) > 30:
        axes.set(xscale="log", yscale="log")


def draw_comparison(result: Result, figure: Figure) -> None:
    (_compared_partitions if result.stats["kind"] == "partitions" else _compared_modules)(result, figure)


def _compared_partitions(result: Result, figure: Figure) -> None:
    table, names = result.table, result.table["run"].tolist()
    figure.set_size_inches(12, max(4, 0.35 * len(names)))
    scores, sizes, alike = figure.subplots(1, 3)
    shown = {key: label for key, label in (("modularity", "Q"), ("f1", "F1"), ("mmr", "MMR")) if key in table}
    for at, (key, label) in enumerate(shown.items()):
        offset = (at - (len(shown) - 1) / 2) * 0.8 / len(shown)
        scores.barh(np.arange(len(names)) + offset, table[key], 0.8 / len(shown), label=label)
    scores.set_yticks(range(len(names)), names)
    scores.set(title="Modularity and match" if len(shown) > 1 else "Modularity", ylim=(len(names) - 0.5, -0.5))
    scores.legend(ncols=3, loc="upper center", bbox_to_anchor=(0.5, -0.06))
    lines = []
    for name in names:
        _sizes(sizes, result.tables["sizes"].loc[result.tables["sizes"]["run"] == name, "size"])
        lines.append(sizes.lines[-1])
    sizes.legend(lines, names)
    grid = np.eye(len(names))
    for pair in result.tables["agreement"].itertuples():
        grid[names.index(pair.a), names.index(pair.b)] = grid[names.index(pair.b), names.index(pair.a)] = pair.ari
    alike.imshow(grid, cmap="Blues", vmin=0, vmax=1)
    alike.set_xticks(range(len(names)), names, rotation=45, ha="right")
    alike.set_yticks(range(len(names)), names)
    alike.set_title("Adjusted Rand index")
    for (row, column), value in np.ndenumerate(grid if len(names) <= 8 else grid[:0]):
        alike.text(column, row, f"{value:.2f}", ha="center", va="center", color="white" if value > 0.6 else INK)


def _compared_modules(result: Result, figure: Figure) -> None:
    pairs, ranks = result.tables["overlap"], result.tables["ranks"]
    a, b = pairs.loc[0, ["a", "b"]]
    left, right = figure.subplots(1, 2)
    if len(pairs) > 20:
        changed = pairs["changed"].fillna(False).to_numpy(bool)
        parts = [pairs.loc[rows, "jaccard"].dropna() for rows in (~changed, changed)]
        left.hist(parts, 20, (0, 1), stacked=True, label=["Other modules", "Verdict changed"])
        left.set(title="Overlap of added genes", xlabel="Jaccard index", ylabel="Modules")
    else:
        lone = len(pairs[["a", "b"]].drop_duplicates()) == len(pairs)
        shared, only_a = pairs["shared"], pairs["added_a"] - pairs["shared"]
        left.barh(pairs.index, only_a, color=ORANGE, label="First only")
        left.barh(pairs.index, shared, left=only_a, color=BLUE, label="Both")
        left.barh(pairs.index, pairs["added_b"] - shared, left=pairs["added_a"], color=GREY, label="Second only")
        left.set_yticks(pairs.index, pairs["a"] + "\n" + pairs["b"] if lone else pairs["module"].str[:40])
        left.set(title="Added genes", ylim=(max(len(pairs), 3) - 0.5, -0.5))
    left.legend(ncols=3, loc="upper center", bbox_to_anchor=(0.5, -0.12))
    kept = ranks[(ranks["a"] == a) & (ranks["b"] == b) & (ranks["status"] == "kept")]
    right.scatter(*(kept[key].astype(float) for key in ("rank_a", "rank_b")), s=10, alpha=0.6, linewidths=0)
    right.axline((1, 1), slope=1, color=GREY, linewidth=0.8)
    right.set(title="Ranks of the genes that both add", xlabel=a, ylabel=b)


def draw_coexpression(result: Result, figure: Figure) -> None:
    """Correlations of interacting and of random pairs; with modules, each one's mean by its size."""
    tested = "tested" in result.stats
    axes = figure.subplots(1, 1 + tested, squeeze=False)[0]
    bins = result.tables["distribution"]
    for key, label, colour in ("random", "Random pairs", GREY), ("edges", "Interacting pairs", BLUE):
        shares = bins[key] / max(bins[key].sum(), 1)
        axes[0].stairs(shares, [*bins["from"], 1], label=label, color=colour, fill=key == "random", linewidth=1.5)
    axes[0].set(title="Co-expression", xlabel="Correlation", ylabel="Share of pairs")
    axes[0].legend(loc="upper left")
    if tested and len(table := result.table.dropna(subset="pvalue")):
        for functional, label, colour in (False, "Others", GREY), (True, "Co-expressed", ORANGE):
            rows = table[table["functional"] == functional]
            axes[1].scatter(rows["measured"], rows["correlation"], s=14, color=colour, label=label, linewidths=0)
        axes[1].axhline(table["expected"].mean(), color=INK, linewidth=0.8, label="Random sets")
        axes[1].set(title="Modules", xlabel="Measured genes", ylabel="Mean pairwise correlation", xscale="log")
        axes[1].legend()
