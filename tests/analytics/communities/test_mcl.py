import shutil
import subprocess
from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from sklearn.metrics import adjusted_rand_score

from interloom.analytics.communities.find import find_communities
from interloom.analytics.communities.partition import Settings
from interloom.model.network import Network


@pytest.mark.parametrize(("expansion", "inflation"), [(2, 2), (2, 1.4), (3, 2), (2, 4), (2, 30)])
def test_dense_matrix_powers_give_the_same_clusters(planted, expansion, inflation):
    network = planted(weighted=True)
    flow = network.matrix().toarray()
    np.fill_diagonal(flow, np.where(flow.any(axis=0), flow.max(axis=0), 1))
    for _ in range(100):
        flow = np.linalg.matrix_power(flow / flow.sum(axis=0), expansion) ** inflation
    ours = find_communities(network, "mcl", Settings(expansion=expansion, inflation=inflation)).labels
    assert adjusted_rand_score(ours, connected_components(flow / flow.sum(axis=0) > 1e-6)[1]) == 1


@pytest.mark.skipif(not shutil.which("mcl"), reason="the mcl program is not installed")
@pytest.mark.parametrize(
    ("file", "inflation"),
    [("yeast_collins2007.txt.gz", 2), ("yeast_krogan2006_extended.txt.gz", 2), ("yeast_gavin2006.txt", 3.2)],
)
def test_the_mcl_program_agrees(public, file, inflation):
    network = public(file)
    rows = "".join(f"{a}\t{b}\t{w}\n" for a, b, w in zip(network.source, network.target, network.weights, strict=True))
    words = ["mcl", "-", "--abc", "-I", str(inflation), "-o", "-"]
    clusters = subprocess.run(words, input=rows, capture_output=True, text=True, check=True).stdout
    theirs = np.zeros(network.n_genes)
    for number, line in enumerate(clusters.splitlines()):
        theirs[[int(gene) for gene in line.split()]] = number
    assert adjusted_rand_score(find_communities(network, "mcl", Settings(inflation=inflation)).labels, theirs) > 0.99


def test_the_middle_of_a_path_overlaps_only_on_request():
    path = Network.from_pairs(pairwise("abcdefg"))
    plain, kept = (find_communities(path, "mcl", Settings(overlap=overlap)) for overlap in (False, True))
    assert plain.labels.tolist() == kept.labels.tolist() == [0, 0, 0, 0, 1, 1, 1]
    assert (plain.overlaps.tolist(), kept.overlaps.tolist()) == ([], [[3, 1]])


def test_a_star_with_more_leaves_than_a_column_keeps_is_one_community():
    star = Network.from_pairs(("z", leaf) for leaf in range(3000))
    assert not find_communities(star, "mcl", Settings()).labels.any()
