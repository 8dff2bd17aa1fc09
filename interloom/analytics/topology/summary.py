"""A network's shape in a few figures, beside those of random graphs of its size."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from interloom.analytics.nulls import generator, rewired
from interloom.analytics.parallel import map_chunks
from interloom.analytics.topology.clustering import clustering
from interloom.analytics.topology.components import component_labels
from interloom.analytics.topology.distances import reach
from interloom.analytics.topology.models import barabasi_albert, duplication_divergence, erdos_renyi
from interloom.analytics.topology.sweeps import sample_sources
from interloom.model.network import Network

MODELS = {
    "erdos_renyi": erdos_renyi,
    "barabasi_albert": barabasi_albert,
    "duplication_divergence": duplication_divergence,
}
REWIRED = "rewired"
MODEL_SOURCES = 512
"""Sources from which a random graph's mean path length is estimated."""


@dataclass(frozen=True, eq=False)
class Shape:
    measures: dict[str, float]
    """NaN where the network is too small to have one."""
    genes: pd.DataFrame
    """``degree``, ``clustering`` and ``component`` (from 1, largest first), a row a gene."""
    degrees: pd.DataFrame
    """For each ``degree``, the number of ``genes`` that have it, and the mean number in each model."""
    models: pd.DataFrame
    """A row a ``model``, with means over its draws."""


def shape(network: Network, samples: int | None = None, draws: int = 3, rng_seed: int = 0) -> Shape:
    """Measure an undirected network. Paths are those of the largest component, from ``samples`` sources or all."""
    size, degree, labels = network.n_genes, network.degree.astype(np.int64), component_labels(network)
    local, largest = clustering(network), network.subgraph(labels == 0)
    pairs, ends = degree * (degree - 1.0), (degree[network.source], degree[network.target])
    both = np.concatenate(ends)
    measures = {
        "genes": size,
        "edges": network.n_edges,
        "density": _ratio(2 * network.n_edges, size * (size - 1)),
        "components": len(np.unique(labels)),
        "isolated_genes": np.count_nonzero(degree == 0),
        "largest_component_genes": largest.n_genes,
        "largest_component_edges": largest.n_edges,
        "mean_degree": _ratio(degree.sum(), size),
        "median_degree": np.median(degree) if size else np.nan,
        "max_degree": degree.max(initial=0),
        "assortativity": _ratio(((ends[0] - both.mean()) * (ends[1] - both.mean())).mean(), both.var())
        if len(both)
        else np.nan,
        "clustering": _ratio(local.sum(), size),
        "transitivity": _ratio(local @ pairs, pairs.sum()),
    }
    measures["mean_path_length"], measures["diameter"] = _paths(replace(largest, weight=None), samples, rng_seed)
    if network.weight is not None:
        measures["weighted_clustering"] = _ratio(clustering(network, weighted=True).sum(), size)
        measures["weighted_mean_path_length"], measures["weighted_diameter"] = _paths(largest, samples, rng_seed)
    models, counts = _models(replace(network, weight=None), draws if network.n_edges else 0, rng_seed)
    for model in models.itertuples():
        if model.model in ("erdos_renyi", REWIRED):
            prefix = "" if model.model == "erdos_renyi" else f"{REWIRED}_"
            measures[f"{prefix or 'random_'}clustering"] = model.clustering
            measures[f"{prefix or 'random_'}mean_path_length"] = model.mean_path_length
            ratio = _ratio(measures["clustering"], model.clustering)
            measures[f"{prefix}small_world"] = ratio * model.mean_path_length / measures["mean_path_length"]
    measures |= {f"{row.model}_distance": row.distance for row in models.itertuples() if row.model in MODELS}
    degrees = pd.DataFrame({"genes": pd.Series(degree).value_counts(), **counts}).fillna(0).sort_index()
    return Shape(
        {name: value if isinstance(value, int) else np.asarray(value).item() for name, value in measures.items()},
        pd.DataFrame({"degree": degree, "clustering": local, "component": labels + 1}, index=network.genes),
        degrees.astype({"genes": np.int64}).rename_axis("degree").reset_index(),
        models,
    )


def degree_distance(one: np.ndarray, other: np.ndarray) -> float:
    """The Kolmogorov–Smirnov distance between two lists of degrees: the widest gap between their distributions."""
    top = max(one.max(), other.max()) + 1
    gaps = np.bincount(one, minlength=top) / len(one) - np.bincount(other, minlength=top) / len(other)
    return float(abs(gaps.cumsum()).max())


def _ratio(above: float, below: float) -> float:
    return above / below if below else np.nan


def _paths(connected: Network, samples: int | None, rng_seed: int) -> tuple[float, float]:
    found = reach(connected, sample_sources(connected.n_genes, samples, rng_seed))
    return _ratio(found.distance.sum(), found.sources.sum()), found.farthest.max() if connected.n_edges else np.nan


def _models(network: Network, draws: int, rng_seed: int) -> tuple[pd.DataFrame, dict[str, pd.Series]]:
    jobs = [(name, draw) for name in (*MODELS, REWIRED) for draw in range(draws)]

    def work(part: slice) -> tuple[list[object], np.ndarray]:
        name, draw = jobs[part.start]
        if name == REWIRED:
            graph = rewired(network, rng_seed, draw)
        else:
            graph = MODELS[name](network.n_genes, network.n_edges, generator(rng_seed, draw))
        # Sums over the largest component's genes from sources within it need no subgraph.
        inside = np.flatnonzero(component_labels(graph) == 0)
        chosen = sample_sources(len(inside), MODEL_SOURCES, rng_seed)
        found = reach(graph, inside if chosen is None else inside[chosen], label=None)
        length = _ratio(found.distance.sum(), found.sources.sum())
        distance = degree_distance(network.degree, graph.degree)
        return [name, graph.n_edges, graph.degree.max(), clustering(graph).mean(), length, distance], graph.degree

    done = list(map_chunks(work, len(jobs), 1, "Random graphs"))
    columns = ["model", "edges", "max_degree", "clustering", "mean_path_length", "distance"]
    table = pd.DataFrame([row for row, _ in done], columns=columns).groupby("model", sort=False, as_index=False).mean()
    counts = {
        name: pd.Series(np.concatenate([degree for row, degree in done if row[0] == name])).value_counts() / draws
        for name in MODELS
        if draws
    }
    return table, counts
