"""Communities, co-expression and comparisons of runs."""


class Commands:
    """The commands of this package, as methods of ``Database``."""
