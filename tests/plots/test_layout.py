import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from interloom.plots.layout import HEIGHT, WIDTH, points


@given(st.integers(0, 25), st.lists(st.tuples(st.integers(0, 24), st.integers(0, 24)), max_size=60))
def test_genes_lie_apart_and_on_the_page(count, pairs):
    placed = np.array(points([str(gene) for gene in range(count)], [(str(a), str(b)) for a, b in pairs])).reshape(-1, 2)
    assert len(placed) == count and ((placed >= 0) & (placed <= [WIDTH + 0.1, HEIGHT + 0.1])).all()
    assert (pdist(placed) > 15).all()


def test_planted_modules_are_drawn_together(simulated):
    network = simulated.network
    groups = [
        [*simulated.known.genes_of[name], *simulated.hidden.genes_of[name]] for name in simulated.known.sets["id"]
    ]
    edges = zip(network.genes[network.source], network.genes[network.target], strict=True)
    placed = np.array(points([gene for group in groups for gene in group], edges))
    assert all(pdist(group).mean() < 0.75 * pdist(placed).mean() for group in np.split(placed, len(groups)))
