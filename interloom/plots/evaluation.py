"""The figure of ``evaluate``."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from interloom.model.result import Result
from interloom.plots.canvas import COLOURS, GREY, INK


def draw(result: Result, figure: Figure) -> None:
    """Recall by depth; recall at k with its interval and its rewired control; and recall by degree band."""
    methods, k, bands = result.table, result.stats["k"], result.tables["bands"]
    curves, overall, by_degree = figure.subplots(1, 3)
    figure.set_size_inches(12, 4)
    width = 0.8 / len(methods)
    for at, row in enumerate(methods.to_dict("records")):
        name = row["method"]
        colour = GREY if name == "degree" else COLOURS[at % len(COLOURS)]
        curve = result.tables["curves"][result.tables["curves"]["method"] == name]
        curves.plot(curve["k"], curve["recall"], "-" if at < len(COLOURS) else "--", color=colour, label=name)
        overall.barh(at, row[f"recall@{k}"], 0.6, color=colour)
        overall.plot([row[f"recall@{k}_low"], row[f"recall@{k}_high"]], [at, at], color=INK)
        own = bands[bands["method"] == name]
        by_degree.bar(np.arange(len(own)) - 0.4 + (at + 0.5) * width, own["recall"], width, color=colour)
    if "recall_rewired" in methods:
        overall.plot(methods["recall_rewired"], range(len(methods)), "x", color=INK, label="on rewired networks")
        overall.legend(loc="lower right")
    curves.axvline(k, color=GREY, linewidth=0.6, zorder=0)
    curves.set(title="Held-out genes recovered", xlabel="Genes added", ylabel="Recall", xlim=0, ylim=0)
    curves.legend()
    overall.set(title=f"Recall at {k:,}, with 95% interval", xlabel="Recall")
    overall.set_yticks(range(len(methods)), methods["method"])
    overall.invert_yaxis()
    by_degree.set(title=f"Recall at {k:,} by the gene's degree", xlabel="Partners")
    by_degree.set_xticks(range(len(own)), [f"{a:,}–{b:,}" for a, b in own[["least_degree", "most_degree"]].to_numpy()])
    for axis in curves.yaxis, overall.xaxis, by_degree.yaxis:
        axis.set_major_formatter(PercentFormatter(1))
