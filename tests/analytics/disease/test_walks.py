import numpy as np
from scipy.linalg import expm

from interloom.analytics.disease.ranking import Options, rank


def test_heat_equals_the_matrix_exponential(study, seed_sets):
    adjacency = study.network.matrix().toarray()
    exact = expm(-0.2 * (np.diag(adjacency.sum(axis=1)) - adjacency))[:, seed_sets[0]].mean(axis=1)
    exact[seed_sets[0]] = 0
    [found] = rank(study.network, seed_sets[:1], "heat", 50, Options(time=0.2))
    np.testing.assert_allclose(found.score, exact[found.genes], rtol=1e-7)
    np.testing.assert_allclose(found.score, np.sort(exact)[::-1][:50], rtol=1e-7)
