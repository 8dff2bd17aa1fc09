"""Enrichment, and distances between gene sets."""


class Commands:
    """The commands of this package, as methods of ``Database``."""
