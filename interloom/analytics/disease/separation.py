"""Network separation: do the genes of two diseases lie in one neighbourhood?"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from interloom.analytics.disease.cohesion import cohesion
from interloom.analytics.disease.setdistances import Members, check_effort, standardised
from interloom.analytics.nulls import degree_bins, generator, matched_sets
from interloom.analytics.parallel import map_chunks
from interloom.analytics.topology.distances import BITS, nearest_hops
from interloom.model.network import Network


def separation(
    network: Network, sets: Sequence[np.ndarray], focus: np.ndarray | None = None, draws: int = 100, rng_seed: int = 0
) -> pd.DataFrame:
    """s_AB = d_AB − (d_AA + d_BB) / 2 for every pair of ``sets``, or for the pairs with one of ``sets[focus]``.

    d_AB is the mean, over the genes of both sets, of the steps to the nearest gene of the other; d_AA is to the
    nearest other gene of the same set. Genes that reach none are skipped. Below 0, the neighbourhoods overlap.

    Shared genes and hubs both lower d_AB, so ``distance_z`` compares it with draws that keep both: all genes trade
    places within their degree bins. ``a`` and ``b`` index ``sets``, whose genes are distinct positions.

    Menche et al., Science 2015.
    """
    focus = np.arange(len(sets)) if focus is None else np.unique(focus)
    check_effort(
        len(focus) * (2 * len(sets) - len(focus) - 1) // 2, draws, "Name diseases with --disease, or raise --min-genes."
    )
    others = ~np.isin(np.arange(len(sets)), focus)
    row, b = np.nonzero((focus[:, None] < np.arange(len(sets))) | others)
    a = focus[row]
    every, chosen = Members.of(sets), Members.of([sets[int(at)] for at in focus])

    def between(place: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """d_AB and the number of shared genes, once each gene has moved to its ``place``."""
        moved = [place[genes] for genes in sets]
        outward = _sums(network, [moved[at] for at in focus], every, place)
        inward = (_sums(network, moved, chosen, place) if others.any() else outward)[:, b, row]
        total, reached, _ = outward[:, row, b] + inward
        return total / np.where(reached > 0, reached, np.nan), inward[2]

    distance, shared = between(np.arange(network.n_genes))
    bins = degree_bins(network.degree)

    def draw(part: slice) -> np.ndarray:
        place = matched_sets(bins, np.arange(network.n_genes), 1, generator(rng_seed, part.start))[0]
        offset = between(place)[0] - distance
        return np.nan_to_num([~np.isnan(offset), offset, offset**2])

    moments = sum(map_chunks(draw, draws if len(a) else 0, 1, "Drawing random genes"), np.zeros((3, len(a))))
    within = np.array([cohesion(network, genes[None]).distance[0] for genes in sets])
    return pd.DataFrame(
        {
            "a": a,
            "b": b,
            "separation": distance - (within[a] + within[b]) / 2,
            "distance": distance,
            "distance_z": standardised(distance, moments)[1],
            "within_a": within[a],
            "within_b": within[b],
            "genes_a": every.sizes[a],
            "genes_b": every.sizes[b],
            "shared": shared.astype(np.int64),
        }
    )


def _sums(network: Network, sources: Sequence[np.ndarray], members: Members, place: np.ndarray) -> np.ndarray:
    """For each source set and each set of ``members``: the steps in all, the genes reached, and those at 0 steps."""

    def work(part: slice) -> np.ndarray:
        hops = nearest_hops(network, sources[part])[:, place[members.genes]]
        return np.array([members.sums(values) for values in (np.maximum(hops, 0), hops >= 0, hops == 0)])

    return np.concatenate([np.empty((3, 0, len(members.sizes))), *map_chunks(work, len(sources), BITS)], axis=1)
