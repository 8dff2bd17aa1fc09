from itertools import combinations, pairwise

import igraph
import numpy as np
import pytest

from interloom.model.network import Network


def _random(genes, edges, weights=None):
    rng = np.random.default_rng(genes)
    pairs = (genes * rng.random((edges, 2)) ** 1.5).astype(int).tolist()
    pairs += [("x", "y"), ("y", "z"), ("p", "q")]
    return Network.from_pairs(pairs, weights and weights(rng, len(pairs)), genes=["alone"])


SHAPES = {
    "random": lambda: _random(150, 400),
    "weighted": lambda: _random(140, 400, lambda rng, count: rng.uniform(0.1, 1, count)),
    "tied weights": lambda: _random(90, 300, lambda rng, count: rng.choice([10 / 3, 5, 10], count)),
    "path": lambda: Network.from_pairs(pairwise(range(70))),
    "grid": lambda: Network.from_pairs(igraph.Graph.Lattice([9, 8], circular=False).get_edgelist()),
    "clique": lambda: Network.from_pairs(combinations(range(6), 2)),
    "one edge": lambda: Network.from_pairs([("a", "b")], [0.5]),
    "no edges": lambda: Network.from_pairs([], genes="abc"),
    "empty": lambda: Network.from_pairs([]),
}


@pytest.fixture(scope="package", params=SHAPES)
def network(request):
    return SHAPES[request.param]()


@pytest.fixture(scope="package")
def graph(network):
    return igraph.Graph(network.n_genes, np.column_stack([network.source, network.target]).tolist())


@pytest.fixture(scope="package")
def lengths(network):
    return None if network.weight is None else list(1 / network.weight)


@pytest.fixture(scope="package", params=["unweighted", "weighted"])
def large(request):
    """Big enough for several chunks, sparse elimination and sampling."""
    return _random(1500, 6000, (lambda rng, count: rng.uniform(0.1, 1, count)) if request.param == "weighted" else None)
