"""Text in figures."""

from collections.abc import Iterable

from matplotlib.figure import Figure

from interloom.plots.canvas import INK


def clipped(names: Iterable[object], most: int = 48) -> list[str]:
    return [text if len(text := str(name)) <= most else text[: most - 1] + "…" for name in names]


def only_say(figure: Figure, sentence: str) -> None:
    """What a figure shows when there is nothing to draw."""
    figure.set_size_inches(8, 1)
    figure.text(0.5, 0.5, sentence, ha="center", va="center", color=INK)
