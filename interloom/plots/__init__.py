"""Results to figures. Importing this package imports nothing heavy."""

FIGURE_FORMATS = ("png", "svg", "pdf")
