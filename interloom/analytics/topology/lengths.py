"""The one place where a confidence becomes a length."""

import numpy as np

from interloom.model.errors import InputError
from interloom.model.network import Network

MAX_SPREAD = 1e9
"""Past this ratio of weights, a short edge vanishes in the rounding of a long path."""


def edge_lengths(network: Network) -> np.ndarray | None:
    """1 / weight for each edge, which gives a file's costs back; None without weights. No path uses a weight of 0."""
    weight = network.undirected().weight
    if weight is None:
        return None
    positive = weight[weight > 0]
    if len(positive) and positive.max() > MAX_SPREAD * positive.min():
        raise InputError(
            f"The weights run from {positive.min():g} to {positive.max():g}, too far apart to add up along a path. "
            "Rescale them, or use --unweighted."
        )
    with np.errstate(divide="ignore"):
        return 1 / weight
