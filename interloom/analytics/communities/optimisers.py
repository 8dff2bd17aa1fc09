"""The modularity optimisers of igraph and leidenalg."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

import igraph
import numpy as np

from interloom.analytics.communities.dendrogram import Dendrogram
from interloom.analytics.communities.partition import Partition, Settings
from interloom.model.network import Network
from interloom.model.progress import progress

_igraph_state = Lock()


def library_leiden(network: Network, settings: Settings) -> Partition:
    """Leiden as igraph or leidenalg has it, repeated until nothing improves."""
    graph, weights, cpm = _graph(network), _weights(network), settings.objective == "cpm"
    with progress("Refining communities") as advance:
        if settings.library == "leidenalg":
            import leidenalg

            kind = leidenalg.CPMVertexPartition if cpm else leidenalg.RBConfigurationVertexPartition
            found = kind(graph, weights=weights, resolution_parameter=settings.resolution)
            optimiser = leidenalg.Optimiser()
            optimiser.set_rng_seed(settings.rng_seed % 2**31)
            while optimiser.optimise_partition(found, n_iterations=1) > 0:
                advance(1)
            return Partition(np.array(found.membership))
        membership, best = None, -np.inf
        with _seeded(settings.rng_seed):
            while True:
                found = graph.community_leiden(
                    settings.objective, weights, settings.resolution, initial_membership=membership, n_iterations=2
                )
                if found.quality <= best + 1e-12:
                    return Partition(np.array(found.membership))
                membership, best = found.membership, found.quality
                advance(2)


def greedy(network: Network, settings: Settings) -> Partition:
    """Join the pair of communities that raises modularity most, down to the components, and cut at the best Q."""
    with _reporting("Joining communities"):
        merges = _graph(network).community_fastgreedy(_weights(network)).merges
    tree = Dendrogram.from_merges(network.n_genes, np.array(merges), np.arange(1, len(merges) + 1))
    return tree.best(network, settings)


def _graph(network: Network) -> igraph.Graph:
    return igraph.Graph(network.n_genes, np.column_stack([network.source, network.target]))


def _weights(network: Network) -> list[float] | None:
    return None if network.weight is None else network.weight.tolist()


@contextmanager
def _seeded(rng_seed: int) -> Iterator[None]:
    """igraph has one generator for the whole process."""
    with _igraph_state:
        igraph.set_random_number_generator(random.Random(rng_seed))
        try:
            yield
        finally:
            igraph.set_random_number_generator(random)


@contextmanager
def _reporting(label: str) -> Iterator[None]:
    with _igraph_state, progress(label, 100) as advance:
        shown = 0

        def report(message: str, percent: float) -> None:
            nonlocal shown
            advance(int(percent) - shown)
            shown = int(percent)

        igraph.set_progress_handler(report)
        try:
            yield
        finally:
            igraph.set_progress_handler(None)
