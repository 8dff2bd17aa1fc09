"""What each method will need, so that a job too large is refused before it starts."""

import numpy as np

from interloom.analytics.budget import Cost, afford
from interloom.analytics.communities.partition import Settings, components
from interloom.analytics.parallel import thread_count
from interloom.model.network import Network


def exact_seconds(genes: float, edges: float) -> float:
    """Roughly how long exact divisive clustering takes on one component, by any betweenness."""
    return 1e-9 * edges * (genes**2 + 3 * edges)


def afford_communities(network: Network, method: str, settings: Settings, max_minutes: float) -> None:
    genes, edges, remedy = network.n_genes, network.n_edges, "Use leiden"
    serial = thread_count()  # A cost is shared among the threads, and these methods use only one.
    cost = Cost()
    if method == "greedy":
        cost = Cost(serial * (5e-9 * genes**2 + 3e-7 * edges), 40 * edges)
    elif method == "hierarchical":
        cost = Cost(serial * 1e-8 * (genes**2 + (network.degree**2.0).sum()), 3 * genes**2)
    elif method == "mcl":
        cost = Cost(2e-5 * edges + 5e-9 * genes**2, 24 * genes * min(genes, 1400))
    elif method == "divisive" and settings.approximate:
        cost = Cost(edges * (2e-4 if settings.betweenness == "shortest-path" else 1e-3))
    elif method == "divisive" and edges:
        root = components(genes, network.source, network.target)
        sizes, links = np.bincount(root, minlength=genes), np.bincount(root[network.source], minlength=genes)
        seconds = sum(map(exact_seconds, sizes.tolist(), links.tolist()))
        cost, remedy = Cost(serial * seconds, 24 * sizes.max() ** 2), "Add --approximate"
    afford(f"{method} on {genes:,} genes and {edges:,} edges", cost, max_minutes, f"{remedy} or work inside a --module")
