"""One network from several."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from interloom.model.network import EdgeList, Network


def combine(networks: Sequence[Network], how: str) -> tuple[Network, np.ndarray]:
    """The "union", "intersection" or "difference", and for each of its edges how many of the networks have it.

    It is directed only if all are. A union has an edge's highest weight, or no weights if one network has none; an
    intersection has its lowest; a difference keeps the first network's weights and signs.
    """
    if not all(network.directed for network in networks):
        networks = [network.undirected() for network in networks]
    whole = EdgeList.joined(networks).simplified()
    pairs = whole.source.astype(np.int64) * whole.n_genes + whole.target
    support, lowest = np.zeros(whole.n_edges, np.int64), np.full(whole.n_edges, np.inf)
    places = []
    for network in networks:
        position = whole.positions(network.genes)
        places.append(np.searchsorted(pairs, position[network.source] * whole.n_genes + position[network.target]))
        support[places[-1]] += 1
        if network.weight is not None:
            lowest[places[-1]] = np.minimum(lowest[places[-1]], network.weight)
    if how == "union":
        return whole, support
    if how == "difference":
        alone = support[places[0]] == 1
        return networks[0].with_edges(alone), support[places[0]][alone]
    shared = support == len(networks)
    weighted = any(network.weight is not None for network in networks)
    return replace(whole, weight=lowest if weighted else None).with_edges(shared), support[shared]
