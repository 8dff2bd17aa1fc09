"""The look that all figures share, and the one place that turns a drawing into a file's bytes."""

import io
import threading
from pkgutil import resolve_name
from typing import Any

import matplotlib
from cycler import cycler
from matplotlib.figure import Figure
from matplotlib.text import Text

from interloom.model.result import Result

BLUE, ORANGE, GREEN, PURPLE, SKY, AMBER = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#56B4E9", "#E69F00"
"""Okabe and Ito's colours, which colour-blind readers can tell apart."""
COLOURS = (BLUE, ORANGE, GREEN, PURPLE, SKY, AMBER)
GREY, INK = "#B4BCC6", "#1F2933"

_STYLE: Any = {
    "axes.edgecolor": "#7B8794",
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "font.size": 9,
    "legend.frameon": False,
    "svg.hashsalt": "interloom",
    "text.color": INK,
    "xtick.color": "#52606D",
    "ytick.color": "#52606D",
}
_drawing = threading.Lock()  # Matplotlib's settings are global.


def render(drawing: str, result: Result, kind: str) -> bytes:
    """Call ``drawing``, the ``module:function`` of a ``(result, figure) -> None``, and give the figure as a file."""
    with _drawing, matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(10, 4), layout="constrained")
        resolve_name(drawing)(result, figure)
        for axes in figure.axes:
            axes.get_xticklabels(), axes.get_yticklabels()  # This makes the labels.
        for text in figure.findobj(Text):
            # Users' names may hold dollar signs; only Matplotlib's own powers of ten are formulas.
            text.set_parse_math(text.get_text().startswith(r"$\mathdefault") or "$" not in text.get_text())
        figure.savefig(data := io.BytesIO(), format=kind, dpi=200)
    return data.getvalue()
