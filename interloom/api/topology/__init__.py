"""Topology, centralities and diffusion."""

from interloom.api.topology import centralities, diffusion, shape


class Commands:
    """The commands of this package, as methods of ``Database``."""

    topology = shape.topology
    centrality = centralities.centrality
    diffuse = diffusion.diffuse
