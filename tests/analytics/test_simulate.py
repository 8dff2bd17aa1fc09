import numpy as np

from interloom.analytics.simulate import simulate_study


def test_the_seed_decides_the_study():
    assert simulate_study(1).network.digest == simulate_study(1).network.digest != simulate_study(2).network.digest


def test_modules_are_planted_in_a_heavy_tailed_network():
    study = simulate_study()
    network = study.network
    assert network.degree.max() > 20 * np.median(network.degree)
    for name, known in study.known.genes_of.items():
        module = network.subgraph(network.positions([*known, *study.hidden.genes_of[name]]))
        assert (len(known), module.n_genes) == (40, 60)
        assert module.degree.mean() > 4
