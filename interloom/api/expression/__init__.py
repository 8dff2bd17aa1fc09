"""From counts and arrays to contrasts."""


class Commands:
    """The commands of this package, as methods of ``Database``."""
