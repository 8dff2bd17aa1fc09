"""Each centrality as a function of one job, so that those asked for together share their sweeps."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from interloom.analytics.budget import Cost
from interloom.analytics.diffusion import operator
from interloom.analytics.diffusion.walk import restart_walk
from interloom.analytics.topology import clustering as triangles
from interloom.analytics.topology.betweenness import brandes
from interloom.analytics.topology.components import component_labels
from interloom.analytics.topology.current import edge_current_flow, gene_current_flow
from interloom.analytics.topology.disjoint import disjoint_path_importance
from interloom.analytics.topology.distances import Reach, reach
from interloom.analytics.topology.eigenvector import eigenvector_centrality
from interloom.analytics.topology.lengths import edge_lengths
from interloom.analytics.topology.markov import markov_centrality
from interloom.analytics.topology.resistance import SMALL
from interloom.analytics.topology.sweeps import sample_sources
from interloom.model.network import Network

Columns = tuple[np.ndarray, ...]

_DISTANCES = ("closeness", "scaled-closeness", "harmonic")
_DENSE = ("current-flow", "random-walk", "markov")


@dataclass(eq=False)
class Job:
    """An undirected network, the ``methods`` that will be asked of it, and their settings.

    ``seeds`` has a weight for every gene, 0 for those that are not seeds.
    """

    network: Network
    methods: tuple[str, ...] = ()
    seeds: np.ndarray | None = None
    samples: int | None = None
    rng_seed: int = 0
    damping: float = 0.85
    steps: int = 3
    decay: float = 2.0

    @cached_property
    def components(self) -> np.ndarray:
        return component_labels(self.network)

    @cached_property
    def sources(self) -> np.ndarray | None:
        return sample_sources(self.network.n_genes, self.samples, self.rng_seed)

    @cached_property
    def reach(self) -> Reach:
        return reach(self.network, self.sources)

    @cached_property
    def others(self) -> np.ndarray:
        """For each gene, the number of sources other than itself, and at least 1."""
        genes = np.arange(self.network.n_genes)
        sources = genes if self.sources is None else self.sources
        return np.maximum(len(sources) - np.isin(genes, sources), 1)

    @cached_property
    def paths(self) -> Columns:
        edges = "edge-betweenness" in self.methods
        lengths, sampled = edge_lengths(self.network), self.sources is not None
        return brandes(self.network.adjacency, lengths, self.sources, edges, "Betweenness", ramp=sampled)

    @cached_property
    def currents(self) -> np.ndarray:
        return edge_current_flow(self.network, self.samples, self.rng_seed)

    def approximates(self, method: str) -> bool:
        if method in _DENSE:
            return self.samples is not None and int(np.count_nonzero(self.components == 0)) > SMALL
        return self.sources is not None and method in (*_DISTANCES, "betweenness", "edge-betweenness")

    def cost(self, method: str) -> Cost:
        """From nanoseconds a visit to an edge, measured on interactomes."""
        network, weighted = self.network, self.network.weight is not None
        visits = (2 * network.n_edges + 4 * network.n_genes) * 1e-9
        sweeps = min(self.samples or network.n_genes, network.n_genes) * visits
        seeds = 0 if self.seeds is None else np.count_nonzero(self.seeds)
        if method in _DISTANCES:
            return Cost(sweeps * (1.0 if weighted else 0.05))
        if method.endswith("betweenness"):
            return Cost(sweeps * (2.5 if weighted else 1.0))
        if method == "disjoint-paths":
            return Cost(seeds * visits * 10 * 3.0 ** (min(self.steps, 6) - 2))
        if method not in _DENSE:
            return Cost()
        if self.approximates(method):
            return Cost((self.samples or 0) * visits * 15)
        size = float(np.count_nonzero(self.components == 0))
        sorting = 0 if method == "markov" else size * network.n_edges * 20e-9
        return Cost(size**3 * 5e-12 + sorting, 9 * size**2)


def degree(job: Job) -> Columns:
    return (job.network.degree.astype(np.int64),)


def strength(job: Job) -> Columns:
    return (operator.strength(job.network).astype(np.float64),)


def clustering(job: Job) -> Columns:
    return (triangles.clustering(job.network),)


def weighted_clustering(job: Job) -> Columns:
    return (triangles.clustering(job.network, weighted=True),)


def closeness(job: Job) -> Columns:
    return (job.reach.sources / np.where(job.reach.sources > 0, job.reach.distance, np.nan),)


def scaled_closeness(job: Job) -> Columns:
    return (np.nan_to_num(closeness(job)[0]) * job.reach.sources / job.others,)


def harmonic(job: Job) -> Columns:
    return (job.reach.inverse / job.others,)


def eigenvector(job: Job) -> Columns:
    return (eigenvector_centrality(job.network),)


def pagerank(job: Job) -> Columns:
    start = np.ones(job.network.n_genes) if job.seeds is None else job.seeds
    visits = np.maximum(restart_walk(job.network, start[:, None], 1 - job.damping)[:, 0], 0)
    return (visits / visits.sum(),)


def betweenness(job: Job) -> Columns:
    return job.paths[:1]


def edge_betweenness(job: Job) -> Columns:
    return job.paths[1:]


def coreness(job: Job) -> Columns:
    return (np.array(_graph(job.network).coreness(), np.int64),)


def articulation(job: Job) -> Columns:
    return (np.isin(np.arange(job.network.n_genes), _graph(job.network).articulation_points()),)


def current_flow(job: Job) -> Columns:
    return gene_current_flow(job.network, job.currents), job.currents


def markov(job: Job) -> Columns:
    return (markov_centrality(job.network, job.seeds, job.samples, job.rng_seed),)


def disjoint_paths(job: Job) -> Columns:
    assert job.seeds is not None
    return (disjoint_path_importance(job.network, job.seeds, job.steps, job.decay),)


def seed_distance(job: Job) -> Columns:
    """Over the seeds that have a path to the gene; a seed is at distance 0 from itself."""
    assert job.seeds is not None
    seed = job.seeds > 0
    found = reach(job.network, np.flatnonzero(seed))
    count = np.where(found.sources + seed > 0, found.sources + seed, np.nan)
    return np.where(seed, 0, np.where(found.sources > 0, found.nearest, np.nan)), found.distance / count


def _graph(network: Network) -> Any:
    import igraph

    return igraph.Graph(network.n_genes, np.column_stack([network.source, network.target]))
