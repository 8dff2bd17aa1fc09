"""Running any community method, with what they share: the number of communities and the size cap."""

from dataclasses import replace

import numpy as np

from interloom.analytics.communities import COMMUNITY_METHODS
from interloom.analytics.communities.dendrogram import Dendrogram
from interloom.analytics.communities.partition import Partition, Settings, groups
from interloom.model.network import Network
from interloom.model.progress import Watcher, progress, watched_by

FINER = 1.25
"""The factor by which the resolution rises until a stubborn community splits."""


def find_communities(
    network: Network, method: str, settings: Settings, communities: int | None = None, max_size: int | None = None
) -> Partition:
    """Divide an undirected network whose weights are above 0. Communities are numbered from 0, largest first."""
    found = _run(network, method, settings)
    if not settings.overlap:
        found = Partition(found.labels, found.dendrogram)
    return shaped(network, found, method, settings, communities, max_size)


def shaped(
    network: Network, found: Partition, method: str, settings: Settings, communities: int | None, max_size: int | None
) -> Partition:
    """Cut at the level nearest ``communities``, then split every community of more than ``max_size`` genes."""
    tree = found.dendrogram
    if tree is not None and communities:
        found = replace(found, labels=tree.cut(communities))
    if tree is not None and max_size and COMMUNITY_METHODS[method].descends:
        found = replace(found, labels=tree.limited(found.labels, max_size))
    elif max_size:
        found = _capped(network, found, method, settings, max_size)
    return found.numbered()


def _run(network: Network, method: str, settings: Settings) -> Partition:
    if network.n_edges:
        return COMMUNITY_METHODS[method].load()(network, settings)
    alone = np.arange(network.n_genes)
    return Partition(alone, Dendrogram.from_levels([alone]) if COMMUNITY_METHODS[method].height else None)


def _capped(network: Network, found: Partition, method: str, settings: Settings, max_size: int) -> Partition:
    labels, fresh = found.labels.copy(), found.labels.max(initial=0) + 1
    pending = [(genes, network.subgraph(genes)) for genes in groups(labels) if len(genes) > max_size]
    with progress("Splitting large communities", sum(len(genes) for genes, _ in pending)) as advance:
        while pending:
            genes, part = pending.pop()
            with watched_by(Watcher()):
                pieces = _split(part, method, settings)
            for piece in pieces:
                if len(piece) > max_size:
                    pending.append((genes[piece], part.subgraph(piece)))
                else:
                    labels[genes[piece]], fresh = fresh, fresh + 1
                    advance(len(piece))
    # A further membership is kept only while its community stays within the cap.
    other = found.overlaps[:, 1]
    sizes = np.bincount(np.r_[labels, other], minlength=fresh)
    return replace(found, labels=labels, overlaps=found.overlaps[sizes[other] <= max_size])


def _split(network: Network, method: str, settings: Settings) -> list[np.ndarray]:
    """At least two pieces: by the method itself, or else by Leiden at the lowest resolution that parts them."""
    pieces, resolution = groups(_run(network, method, settings).labels), 1.0
    while len(pieces) == 1:
        pieces = groups(_run(network, "leiden", Settings(resolution, rng_seed=settings.rng_seed)).labels)
        resolution *= FINER
    return pieces
