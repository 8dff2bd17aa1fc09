"""Figures of loaded files."""

from dataclasses import replace

from matplotlib.figure import Figure

from interloom.model.result import Result
from interloom.plots.expression import draw_contrast


def draw_expression(result: Result, figure: Figure) -> None:
    """A load prints its counts, and keeps the rows to draw in a table of their own."""
    draw_contrast(replace(result, table=result.tables["genes"]), figure)
