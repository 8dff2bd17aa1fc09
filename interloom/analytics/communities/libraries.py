"""Leiden as igraph and leidenalg have it."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

import igraph
import numpy as np

from interloom.analytics.communities.partition import Partition, Settings
from interloom.model.network import Network
from interloom.model.progress import progress

_igraph_state = Lock()


def library_leiden(network: Network, settings: Settings) -> Partition:
    """Repeated until nothing improves."""
    graph = igraph.Graph(network.n_genes, np.column_stack([network.source, network.target]))
    weights, cpm = None if network.weight is None else network.weight.tolist(), settings.objective == "cpm"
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


@contextmanager
def _seeded(rng_seed: int) -> Iterator[None]:
    """igraph has one generator for the whole process."""
    with _igraph_state:
        igraph.set_random_number_generator(random.Random(rng_seed))
        try:
            yield
        finally:
            igraph.set_random_number_generator(random)
