import networkx as nx
import numpy as np
import pandas as pd
import pytest

from tests.conftest import cleared


@pytest.fixture(scope="module")
def graph(simulated):
    """The network "sim", with weights."""
    network, graph = simulated.network, nx.Graph()
    weights = np.random.default_rng(0).uniform(0.2, 1, network.n_edges)
    graph.add_nodes_from(network.genes)
    graph.add_weighted_edges_from(
        zip(network.genes[network.source], network.genes[network.target], weights, strict=True)
    )
    return graph


@pytest.fixture(scope="module")
def stocked(shared_database, simulated, graph):
    """Shared by a file's tests: "sim", its diseases, the modules "one" and "two", and a decoy over the same genes."""
    db, genes = cleared(shared_database), simulated.network.genes
    db.load_network(nx.to_pandas_edgelist(graph), name="sim")
    db.load_network(pd.DataFrame({"a": genes[1:], "b": genes[:-1]}), name="decoy")
    db.load_diseases(simulated.known.members.rename(columns={"set": "disease"}), name="diseases")
    for number, name in enumerate(("one", "two"), 1):
        db.module(
            disease=f"simulated disease {number}", network="sim", method="rwr", size=40, evidence=False, name=name
        )
    return db


@pytest.fixture(scope="module")
def members(stocked):
    return {
        name: set(stocked.query(named="module_genes", parameters={"module": name}).table["gene"])
        for name in ("one", "two")
    }


@pytest.fixture(scope="module")
def stored(stocked):
    """``stored("g", key)`` or ``stored("r", key)``: a property by gene or by pair, as Cypher sees it."""

    def read(kind, key):
        if kind == "g":
            return dict(stocked.store.rows(f"MATCH (g:Gene) WHERE g.{key} IS NOT NULL RETURN g.id, g.{key}"))
        rows = stocked.store.rows(f"MATCH (a)-[r]->(b) WHERE r.{key} IS NOT NULL RETURN a.id, b.id, r.{key}")
        assert len({frozenset(row[:2]) for row in rows}) == len(rows)
        return {frozenset((a, b)): value for a, b, value in rows}

    return read
