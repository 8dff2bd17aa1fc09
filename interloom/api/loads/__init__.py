"""Loading files into the graph, and exporting from it."""

from interloom.api.loads import genesets, networks


class Commands:
    """The commands of this package, as methods of ``Database``."""

    load_network = networks.load_network
    load_diseases = genesets.load_diseases
