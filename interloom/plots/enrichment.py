"""The strongest results of an enrichment."""

import numpy as np
from matplotlib.figure import Figure

from interloom.model.result import Result
from interloom.plots.canvas import BLUE, GREY, INK
from interloom.plots.expression import draw_ranked
from interloom.plots.labels import clipped, only_say

_SHOWN = 20


def draw(result: Result, figure: Figure) -> None:
    """Effect and significance side by side. Among many modules, each shows its best set."""
    if "method" in result.stats:
        draw_ranked(result, figure)
        return
    rows = result.table.sort_values("pvalue", kind="stable")
    if rows.empty:
        only_say(figure, "No gene set is enriched.")
        return
    several = rows["subject"].nunique() > 1
    rows = (rows.drop_duplicates("subject") if several else rows).head(_SHOWN)[::-1]
    names = clipped(rows["name"], 60)
    if several:
        names = [f"{subject}: {name}" for subject, name in zip(clipped(rows["subject"], 28), names, strict=True)]
    circular = rows["circular"].to_numpy(dtype=bool)
    colours = np.where(circular, GREY, BLUE)
    figure.set_size_inches(10, 1.3 + 0.22 * len(rows))
    left, right = figure.subplots(1, 2, sharey=True)
    at = np.arange(len(rows))
    left.barh(at, rows["fold"], color=colours)
    left.set_yticks(at, names)
    left.set(xlabel="Genes found / expected", title="Effect (grey: circular)" if circular.any() else "Effect")
    right.barh(at, -np.log10(rows["padj"].clip(lower=1e-300)), color=colours)
    if 0 < (fdr := result.stats["fdr"]) < 1:
        right.axvline(-np.log10(fdr), color=INK, linestyle=":", linewidth=1)
    right.set(xlabel="−log10 adjusted p", title="Significance", ylim=(-0.7, len(rows) - 0.3))
