import networkx as nx
import numpy as np
import pytest

from interloom.analytics.disease.ranking import rank
from interloom.model.network import Network


@pytest.mark.parametrize("rng_seed", range(6))
def test_joins_the_seeds_no_worse_than_networkx(rng_seed):
    rng, graph = np.random.default_rng(rng_seed), nx.connected_watts_strogatz_graph(120, 4, 0.3, seed=rng_seed)
    weights = rng.uniform(0.2, 1, len(graph.edges))
    nx.set_edge_attributes(graph, dict(zip(graph.edges, 1 / weights, strict=True)), "weight")
    network, seeds = Network.from_pairs(graph.edges, weights), rng.choice(120, 12, replace=False).tolist()
    [found] = rank(network, [network.positions(map(str, seeds))], "steiner", 120)
    tree = nx.minimum_spanning_tree(graph.subgraph([*seeds, *map(int, network.genes[found.genes])]))
    theirs = nx.approximation.steiner_tree(graph, seeds, method="mehlhorn")
    assert nx.is_connected(tree) and not found.notes
    assert tree.size("weight") <= theirs.size("weight") + 1e-4


def test_scores_count_seed_pairs_and_limits_are_named():
    network = Network.from_pairs(["ah", "bh", "hx", "xc", "hy", "de", "ef"])
    seeds = [network.positions("abcdf")]
    [whole], [cut] = (rank(network, seeds, "steiner", size) for size in (10, 2))
    assert dict(zip(network.genes[whole.genes], whole.score, strict=True)) == {"h": 3, "x": 2, "e": 1}
    assert whole.notes == ["No path joins all the seeds: they lie in 2 components."]
    assert "takes 3 genes" in cut.notes[1]


def test_takes_the_confident_route_and_never_an_edge_of_weight_zero():
    network = Network.from_pairs(["ab", "ax", "xb", "ay", "yb"], [0, 0.2, 0.2, 0.9, 0.9])
    assert list(network.genes[rank(network, [network.positions("ab")], "steiner", 5)[0].genes]) == ["y"]
