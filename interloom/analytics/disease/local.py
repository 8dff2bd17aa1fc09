"""Rankers that look no further than a gene's partners."""

from collections.abc import Sequence

import numpy as np

from interloom.analytics.diffusion.operator import normalised_adjacency, root_strength
from interloom.analytics.disease.ranking import Options, Ranking, Seeds, highest, seed_block
from interloom.model.network import Network


def degree(network: Network, seeds: Sequence[Seeds], size: int, options: Options) -> list[Ranking]:
    """Score each gene by its number of partners. A ranker that does no better has learnt nothing from the seeds."""
    return highest(np.broadcast_to(network.degree[:, None], (network.n_genes, len(seeds))), seeds, size)


def partners(network: Network, seeds: Sequence[Seeds], size: int, options: Options) -> list[Ranking]:
    """Sum over the seeds of the resource-allocation index: a partner of degree d shared with a seed adds 1/d.

    With weights this is A D⁻¹ A y. Zhou, Lü and Zhang, Eur Phys J B 2009.
    """
    step, root = normalised_adjacency(network), root_strength(network)[:, None]
    return highest(root * step.times(step.times(root * seed_block(network, seeds))), seeds, size)
