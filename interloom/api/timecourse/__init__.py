"""Time courses and network inference."""


class Commands:
    """The commands of this package, as methods of ``Database``."""
