from contextlib import contextmanager
from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from interloom.analytics.communities import COMMUNITY_METHODS
from interloom.analytics.communities.costs import afford_communities
from interloom.analytics.communities.find import find_communities
from interloom.analytics.communities.partition import Settings
from interloom.analytics.communities.quality import describe, modularity
from interloom.model.errors import CancelledError, InputError
from interloom.model.network import Network
from interloom.model.progress import Watcher, watched_by

VARIANTS = [(method, Settings()) for method in COMMUNITY_METHODS] + [
    ("leiden", Settings(library="leidenalg")),
    ("leiden", Settings(0.2, objective="cpm")),
    ("divisive", Settings(betweenness="current-flow")),
    ("divisive", Settings(approximate=True, cut="branch")),
]
every_method = pytest.mark.parametrize(("method", "settings"), VARIANTS)


@every_method
@pytest.mark.parametrize("weighted", [False, True])
def test_planted_groups_are_found_and_components_kept_apart(planted, method, settings, weighted):
    labels = find_communities(planted(1, weighted), method, settings).labels
    assert adjusted_rand_score(np.arange(60) // 15, labels[:60]) > 0.85
    assert not set(labels[:60]) & set(labels[60:])
    assert labels[-1] not in labels[:-1]
    assert (np.diff(np.bincount(labels)) <= 0).all()


@every_method
def test_row_order_and_threads_change_nothing(planted, monkeypatch, method, settings):
    network = planted(2, weighted=True, strays=False)
    order = np.random.default_rng(0).permutation(network.n_edges)
    pairs = zip(network.genes[network.target[order]], network.genes[network.source[order]], strict=True)
    first = find_communities(network, method, settings).labels
    monkeypatch.setenv("INTERLOOM_THREADS", "1")
    again = find_communities(Network.from_pairs(pairs, network.weight[order]), method, settings).labels
    assert first.tolist() == again.tolist()


@every_method
def test_empty_and_tiny_graphs(method, settings):
    def labels(*arguments, **named):
        return find_communities(Network.from_pairs(*arguments, **named), method, settings, max_size=5).labels.tolist()

    assert labels([]) == []
    assert labels([], genes="abc") == [0, 1, 2]
    assert labels(["ab"]) == [0, 0]


@every_method
def test_the_cap_splits_only_what_is_too_large(planted, method, settings):
    network = planted(3)
    free, capped = (find_communities(network, method, settings, max_size=size).labels for size in (None, 8))
    assert np.bincount(capped).max() <= 8
    assert len(set(zip(free, capped, strict=True))) == len(set(capped))
    assert len(set(capped[60:63])) == len(set(free[60:63]))


@every_method
@pytest.mark.parametrize("pairs", [list(combinations(range(12), 2)), [(0, leaf) for leaf in range(1, 30)]])
def test_the_cap_holds_for_cliques_and_stars(method, settings, pairs):
    assert np.bincount(find_communities(Network.from_pairs(pairs), method, settings, max_size=5).labels).max() <= 5


@pytest.mark.parametrize("method", COMMUNITY_METHODS)
def test_weights_decide(method):
    ring = [(gene, (gene + 1) % 8) for gene in range(8)]
    for shift in 0, 1:
        weights = [1.0 if (gene + shift) % 2 else 0.01 for gene in range(8)]
        labels = find_communities(Network.from_pairs(ring, weights), method, Settings()).labels
        assert [labels[a] == labels[b] for a, b in ring] == [weight == 1 for weight in weights]


@pytest.mark.parametrize("method", ["leiden", "greedy", "hierarchical", "divisive", "mcl"])
def test_a_watcher_can_cancel(planted, method):
    class Impatient(Watcher):
        @contextmanager
        def task(self, label, total):
            def advance(steps):
                raise CancelledError("stopped")

            yield advance

    with watched_by(Impatient()), pytest.raises(CancelledError):
        find_communities(planted(), method, Settings())


def test_modularity_on_menche(public):
    network = public("menche2015_DataS1_interactome.tsv.gz")
    louvain, leiden = (find_communities(network, method, Settings()) for method in ("louvain", "leiden"))
    assert modularity(network, louvain.labels) >= 0.52
    assert modularity(network, leiden.labels) >= 0.54
    assert describe(network, leiden)["connected"].all()
    finer = louvain.dendrogram.levels[1]
    assert find_communities(network, "louvain", Settings(), communities=finer + 1).labels.max() + 1 == finer


def test_only_exact_divisive_is_refused_on_menche(public):
    network = public("menche2015_DataS1_interactome.tsv.gz")
    for method in COMMUNITY_METHODS:
        afford_communities(network, method, Settings(approximate=True), 15)
    with pytest.raises(InputError, match=r"hours.*--approximate"):
        afford_communities(network, "divisive", Settings(), 15)


def test_a_job_beyond_memory_is_refused():
    genes = np.arange(1_000_000, dtype=np.int32)
    with pytest.raises(InputError, match=r"GB.*Use leiden"):
        afford_communities(Network(genes, genes[:-1], genes[1:]), "hierarchical", Settings(), 1e9)
