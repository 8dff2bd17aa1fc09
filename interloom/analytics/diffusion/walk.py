"""Random walk with restart."""

import numpy as np

from interloom.analytics.diffusion.operator import normalised_adjacency, root_strength
from interloom.model.errors import InputError
from interloom.model.network import Network

TOLERANCE = 1e-10
MIN_RESTART = 0.001


def restart_walk(
    network: Network, inputs: np.ndarray, restart: float = 0.4, symmetric: bool = False, rough: bool = False
) -> np.ndarray:
    """The steady state r (I − (1 − r) P)⁻¹ y of a walk that restarts with probability r, for each column y.

    P is A D⁻¹ of the weighted network, or D^(−½) A D^(−½) if ``symmetric``, which favours hubs less. The result is
    linear in the input. A walker on a gene without edges is lost; divide a column by its sum to send it back to the
    input instead, which gives personalised PageRank with damping 1 − r.

    Köhler et al., Am J Hum Genet 2008.
    """
    scale = 1 if symmetric else root_strength(network)[:, None]
    return scale * normalised_adjacency(network).chebyshev(walk_series(restart), inputs / scale, rough)


def walk_series(restart: float) -> np.ndarray:
    """The Chebyshev coefficients of r / (1 − (1 − r) x)."""
    if not MIN_RESTART <= restart <= 1:
        raise InputError(f"The restart probability is {restart}. Choose one from {MIN_RESTART} to 1.")
    # On [−1, 1], 1 / (1 − ax) = (1 + 2 Σ qᵏ Tₖ(x)) / √(1 − a²), and q is much smaller than the power series' a.
    root = np.sqrt(1 - (1 - restart) ** 2)
    q = (1 - restart) / (1 + root)
    terms = int(np.log(TOLERANCE) / np.log(max(q, TOLERANCE))) + 2
    coefficients = 2 * restart / root * q ** np.arange(terms)
    coefficients[0] /= 2
    return coefficients
