import numpy as np
import pytest
from scipy.stats import ks_2samp

from interloom.analytics.topology.summary import MODELS, degree_distance, shape
from interloom.loaders.networks import read_network


def test_equals_igraph(network, graph, lengths):
    found = shape(network, draws=1)
    assert found.degrees["genes"].sum() == network.n_genes
    if network.n_edges:
        graph = graph.copy()
        graph.es["length"] = lengths or 1
        giant = graph.connected_components().giant()
        expected = {
            "density": graph.density(),
            "components": len(graph.connected_components()),
            "assortativity": graph.assortativity_degree(),
            "clustering": graph.transitivity_avglocal_undirected(mode="zero"),
            "transitivity": graph.transitivity_undirected(),
            "mean_path_length": giant.average_path_length(),
            "diameter": giant.diameter(),
        }
        if lengths:
            expected["weighted_mean_path_length"] = giant.average_path_length(weights="length")
        assert {key: found.measures[key] for key in expected} == pytest.approx(expected, rel=1e-9, nan_ok=True)


def test_menche_has_its_published_figures(data):
    found = shape(read_network(data / "interactomes/menche2015_DataS1_interactome.tsv.gz").simplified(), draws=1)
    assert found.measures["largest_component_genes"] == 13_329
    assert round(found.measures["clustering"], 3) == 0.173
    assert round(found.measures["mean_path_length"], 4) == 3.5823
    assert found.measures["random_clustering"] == pytest.approx(found.measures["density"], rel=0.15)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("genes", "edges"), [(2, 1), (50, 10), (50, 49), (40, 150), (2000, 9000)])
def test_models_have_the_size_asked_for(model, genes, edges):
    graph = MODELS[model](genes, edges, np.random.default_rng(0))
    assert (graph.n_genes, graph.n_edges) == (genes, edges)


@pytest.mark.parametrize("model", MODELS)
def test_a_model_is_nearest_to_its_own_kind(model):
    found = shape(MODELS[model](3000, 15_000, np.random.default_rng(7))).models
    assert found[found["model"] != "rewired"].set_index("model")["distance"].idxmin() == model


def test_degree_distance_equals_scipy():
    one, other = np.random.default_rng(0).poisson([[4], [5]], (2, 300))
    assert degree_distance(one, other) == pytest.approx(ks_2samp(one, other).statistic)
