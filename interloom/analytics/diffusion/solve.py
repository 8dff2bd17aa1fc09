"""Linear systems in a network's Laplacian, by conjugate gradients on blocks of right-hand sides."""

import numpy as np

from interloom.analytics.compiled import kernel
from interloom.analytics.diffusion.operator import ROUGH, strength
from interloom.analytics.parallel import map_chunks
from interloom.analytics.topology.lanes import WIDTH, aligned_zeros, below, load, store, where, zero
from interloom.analytics.topology.sweeps import unsigned
from interloom.model.errors import InputError
from interloom.model.network import Network

TOLERANCE = 1e-11
MAX_STEPS = 20_000


def solve_laplacian(
    network: Network, block: np.ndarray, leak: float | np.ndarray = 0.0, rough: bool = False
) -> np.ndarray:
    """Solve (L + diag(leak)) x = y for each column y.

    Without a leak the network must be connected and each column must sum to 0; x is then known up to a constant.
    """
    indptr, indices = unsigned(network.adjacency)
    weights, diagonal = network.undirected().weights[network.adjacency.edge], strength(network) + leak
    size, solution = network.n_genes, np.empty(block.shape)

    def work(part: slice) -> None:
        x, residual, direction, image = np.split(aligned_zeros(4 * size), 4)
        width = part.stop - part.start
        residual[:, :width] = block[:, part]
        if not _descend(
            indptr, indices, weights, diagonal, x, residual, direction, image, ROUGH if rough else TOLERANCE
        ):
            raise InputError(
                f"The solver did not converge in {MAX_STEPS:,} steps: the network has very long chains or very "
                "uneven weights. Use --unweighted, or work inside a --module."
            )
        solution[:, part] = x[:, :width]

    list(map_chunks(work, block.shape[1], WIDTH))
    return solution


@kernel
def _descend(
    indptr: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
    diagonal: np.ndarray,
    x: np.ndarray,
    residual: np.ndarray,
    direction: np.ndarray,
    image: np.ndarray,
    tolerance: float,
) -> bool:
    # The diagonal as preconditioner removes the hubs' large eigenvalues. A lane stops moving once it has converged,
    # so it does not depend on the lanes beside it.
    error = zero(x)
    for gene in range(len(x)):
        store(direction, gene, load(residual, gene) * (1 / diagonal[gene]))
        error += load(residual, gene) * load(direction, gene)
    goal = error * tolerance**2
    for _ in range(MAX_STEPS):
        moving = below(goal, error)
        if not moving:
            return True
        curvature = zero(x)
        for gene in range(len(x)):
            inflow = zero(x)
            for at in range(indptr[gene], indptr[gene + 1]):
                inflow += weights[at] * load(direction, indices[at])
            store(image, gene, diagonal[gene] * load(direction, gene) - inflow)
            curvature += load(image, gene) * load(direction, gene)
        step, before, error = where(moving, error / curvature, 0.0), error, zero(x)
        for gene in range(len(x)):
            store(x, gene, load(x, gene) + step * load(direction, gene))
            left = load(residual, gene) - step * load(image, gene)
            store(residual, gene, left)
            error += left * (left * (1 / diagonal[gene]))
        turn = where(moving, error / before, 0.0)
        for gene in range(len(x)):
            store(direction, gene, load(residual, gene) * (1 / diagonal[gene]) + turn * load(direction, gene))
    return False
