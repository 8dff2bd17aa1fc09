"""Gene identifiers, and downloads from public sources."""


class Commands:
    """The commands of this package, as methods of ``Database``."""
