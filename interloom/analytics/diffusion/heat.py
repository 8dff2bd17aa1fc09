"""The heat kernel and the regularised Laplacian."""

import numpy as np

from interloom.analytics.diffusion.operator import Operator, normalised_adjacency, root_strength, strength
from interloom.analytics.diffusion.solve import solve_laplacian
from interloom.analytics.remembered import remembered
from interloom.model.errors import InputError
from interloom.model.network import Network

TOLERANCE = 1e-12
MAX_EXPONENT = 1e6
"""Time times the Laplacian's largest eigenvalue, at which the series has about 5,000 terms."""


def heat(
    network: Network, inputs: np.ndarray, time: float = 0.1, normalised: bool = False, rough: bool = False
) -> np.ndarray:
    """exp(−tL) y for each column y: where the heat y is after time t.

    L is D − A of the weighted network, which conserves heat, or I − D^(−½) A D^(−½) if ``normalised``. A gene without
    edges keeps its input.

    Kondor and Lafferty, ICML 2002.
    """
    coefficients = heat_series(network, time, normalised)
    if not normalised:
        return _shifted_laplacian(network)[0].chebyshev(coefficients, inputs, rough)
    spread = normalised_adjacency(network).chebyshev(coefficients, inputs, rough)
    return np.where(strength(network)[:, None] > 0, spread, inputs)


def regularised_laplacian(
    network: Network, inputs: np.ndarray, time: float = 1.0, normalised: bool = False, rough: bool = False
) -> np.ndarray:
    """(I + tL)⁻¹ y for each column y: the heat kernel averaged over exponentially distributed times of mean t.

    Smola and Kondor, COLT 2003.
    """
    _check(time)
    if not normalised:
        return solve_laplacian(network, inputs / time, 1 / time, rough)
    root = root_strength(network)[:, None]
    return root * solve_laplacian(network, root * inputs / time, root[:, 0] ** 2 / time, rough)


def heat_series(network: Network, time: float, normalised: bool) -> np.ndarray:
    """The Chebyshev coefficients of exp(−tL) in I − L / h, where L's eigenvalues lie in [0, 2h]."""
    _check(time)
    exponent = time * (1.0 if normalised else _shifted_laplacian(network)[1])
    if 2 * exponent > MAX_EXPONENT:
        raise InputError(
            f"A time of {time:g} is too long for this network's weights. Choose one under "
            f"{time * MAX_EXPONENT / (2 * exponent):.2g}, or use --normalised or --unweighted."
        )
    # They are the cosine transform of exp(z (cos θ − 1)), and fall off as exp(−k² / 2z).
    points = 32 + int(10 * np.sqrt(exponent))
    values = np.exp(-2 * exponent * np.sin(np.pi * np.arange(2 * points) / (2 * points)) ** 2)
    coefficients = np.fft.rfft(values).real / points
    coefficients[0] /= 2
    return coefficients[: np.flatnonzero(coefficients > TOLERANCE)[-1] + 1]


def _check(time: float) -> None:
    if not 0 < time < np.inf:
        raise InputError(f"The diffusion time is {time}. Choose a number above 0.")


@remembered
def _shifted_laplacian(network: Network) -> tuple[Operator, float]:
    """I − L / h, and h."""
    indptr, indices, edge = network.adjacency
    weights, total = network.undirected().weights[edge], strength(network)
    # No eigenvalue exceeds a gene's strength plus its partners' mean strength (Merris 1998). That is about half of
    # the usual bound, twice the greatest strength, and so saves three terms in ten.
    around = np.bincount(np.repeat(np.arange(len(total)), network.degree), weights * total[indices], len(total))
    half = float((total + around / root_strength(network) ** 2).max(initial=0)) / 2 or 1.0
    data = np.insert(weights / half, indptr[:-1], 1 - total / half)
    genes = np.arange(len(indptr), dtype=indptr.dtype)
    return Operator(indptr + genes, np.insert(indices, indptr[:-1], genes[:-1]), data), half
