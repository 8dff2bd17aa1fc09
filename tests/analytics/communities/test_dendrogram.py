import networkx as nx
import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score

from interloom.analytics.communities.dendrogram import Dendrogram
from interloom.analytics.communities.find import find_communities
from interloom.analytics.communities.partition import Settings
from interloom.analytics.communities.quality import modularity
from interloom.model.network import Network


@pytest.mark.parametrize("method", ["louvain", "greedy", "hierarchical", "divisive"])
def test_each_level_has_the_modularity_that_igraph_gives_its_cut(planted, as_igraph, method):
    network = planted(weighted=True)
    table = find_communities(network, method, Settings()).dendrogram.table(network)
    tree, graph = Dendrogram.from_table(table, network), as_igraph(network)
    for count, quality in tree.modularity(network, 1.5).items():
        labels = tree.cut(count)
        assert len(set(labels)) == count
        assert quality == pytest.approx(graph.modularity(labels, "weight", 1.5), abs=1e-12)


@pytest.mark.parametrize("seed", range(4))
def test_greedy_equals_networkx(seed):
    graph = nx.powerlaw_cluster_graph(700, 5, 0.3, seed)
    nx.set_edge_attributes(graph, dict(zip(graph.edges, np.random.default_rng(seed).random(9999), strict=False)), "w")
    network = Network.from_pairs(graph.edges, [weight for *_, weight in graph.edges(data="w")])
    labels = find_communities(network, "greedy", Settings()).labels
    ours = {frozenset(map(int, network.genes[labels == label])) for label in set(labels)}
    assert ours == set(nx.community.greedy_modularity_communities(graph, "w"))


def test_greedy_cuts_are_those_of_igraph(planted, as_igraph):
    network = planted(weighted=True)
    theirs = as_igraph(network).community_fastgreedy("weight")
    for count in None, 4, 9, 30:
        ours = find_communities(network, "greedy", Settings(), count).labels
        assert adjusted_rand_score(ours, theirs.as_clustering(count).membership) == 1


@pytest.mark.parametrize("seed", range(3))
def test_hierarchical_is_scipys_average_linkage(planted, seed):
    network = planted(seed, weighted=True)
    a = network.matrix().toarray()
    distance = 1 - (a @ a + a) / (np.minimum.outer(a.sum(0), a.sum(0)) + 1 - a)
    theirs = linkage(squareform(distance, checks=False), "average")
    tree = find_communities(network, "hierarchical", Settings()).dendrogram
    assert np.sort(tree.height[tree.joined > 0]) == pytest.approx(theirs[theirs[:, 2] < 1, 2], abs=1e-12)
    for count in 3, 6, 20:
        assert adjusted_rand_score(tree.cut(count), fcluster(theirs, count, "maxclust")) == 1


@pytest.mark.parametrize("seed", range(5))
def test_the_branch_cut_is_the_best_of_all_cuts(seed):
    rng = np.random.default_rng(seed)
    network = Network.from_pairs(rng.integers(0, 12, (18, 2)), genes=range(12))
    merges = linkage(rng.random((12, 2)))[:, :2].astype(int)
    cuts = [[[[gene]]] for gene in range(12)]
    for left, right in merges:
        parted = [one + other for one in cuts[left] for other in cuts[right]]
        cuts.append([*parted, [[gene for group in parted[0] for gene in group]]])

    def quality(groups):
        label = {gene: number for number, group in enumerate(groups) for gene in group}
        return modularity(network, np.array([label[gene] for gene in range(12)]))

    found = Dendrogram.from_merges(12, merges, np.arange(11)).best(network, Settings(cut="branch"))
    assert modularity(network, found.labels) == pytest.approx(max(map(quality, cuts[-1])))
