"""Topology, centralities and diffusion."""


class Commands:
    """The commands of this package, as methods of ``Database``."""
