from dataclasses import replace

import igraph
import networkx as nx
import numpy as np
import pytest

from interloom.loaders.networks import read_network
from interloom.model.network import Network


@pytest.fixture(scope="session")
def planted():
    """``planted(seed, weighted)``: four groups of 15 genes, named in order, and two stray components."""

    def make(seed=0, weighted=False, strays=True):
        pairs = [(f"g{a:02}", f"g{b:02}") for a, b in nx.planted_partition_graph(4, 15, 0.6, 0.03, seed).edges]
        pairs += [("x1", "x2"), ("x2", "x3")] * strays
        network = Network.from_pairs(pairs, genes=["y"] * strays)
        weight = np.random.default_rng(seed).uniform(0.4, 1, network.n_edges)
        return replace(network, weight=weight) if weighted else network

    return make


@pytest.fixture(scope="session")
def as_igraph():
    return lambda network: igraph.Graph(
        network.n_genes, np.column_stack([network.source, network.target]), edge_attrs={"weight": network.weights}
    )


@pytest.fixture(scope="session")
def public(data):
    return lambda file: read_network(data / "interactomes" / file).simplified()
