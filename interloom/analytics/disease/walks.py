"""Rankers that diffuse the seeds over the network."""

from collections.abc import Sequence

from interloom.analytics.diffusion.heat import heat as heat_kernel
from interloom.analytics.diffusion.walk import restart_walk
from interloom.analytics.disease.ranking import Options, Ranking, Seeds, highest, seed_block
from interloom.model.network import Network

HEAT_NOISE = 1e-11
"""A smaller share is within the error of the series."""


def rwr(network: Network, seeds: Sequence[Seeds], size: int, options: Options) -> list[Ranking]:
    """Score each gene by the share of its time that a walker restarting at the seeds spends there."""
    visits = restart_walk(network, seed_block(network, seeds), options.restart, options.symmetric)
    return highest(visits / visits.T.copy().sum(axis=1), seeds, size)


def heat(network: Network, seeds: Sequence[Seeds], size: int, options: Options) -> list[Ranking]:
    """Score each gene by its share of the seeds' heat after ``options.time``, under the Laplacian D − A."""
    warmth = heat_kernel(network, seed_block(network, seeds), options.time)
    return highest(warmth / [len(genes) for genes, _ in seeds], seeds, size, HEAT_NOISE)
