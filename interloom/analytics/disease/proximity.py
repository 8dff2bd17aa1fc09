"""Network proximity: do a drug's targets lie closer to a disease's genes than their degrees explain?"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from interloom.analytics.compiled import kernel
from interloom.analytics.disease.setdistances import Members, check_effort, standardised
from interloom.analytics.nulls import benjamini_hochberg, degree_bins, generator, matched_sets
from interloom.analytics.parallel import map_chunks
from interloom.analytics.topology.components import component_labels
from interloom.analytics.topology.distances import BITS, nearest_hops
from interloom.model.network import Network

COLUMNS = ["drug", "disease", "distance", "expected", "z", "pvalue", "padj"]
COLUMNS += ["targets", "overlap", "nearest", "nearest_distance"]

NEAREST = 5
"""The most targets named for a pair."""


def largest_component(network: Network) -> Network:
    network = network.undirected()
    return network.subgraph(component_labels(network) == 0)


def proximity(
    network: Network,
    drugs: Sequence[np.ndarray],
    diseases: Sequence[np.ndarray],
    draws: int = 1000,
    rng_seed: int = 0,
    labels: np.ndarray | None = None,
) -> pd.DataFrame:
    """For each disease and drug, the mean steps from a target to the nearest disease gene, on a connected network.

    ``z`` compares it with draws in which both sets are replaced by genes of the same degree bins. That distribution
    is far from normal for a few targets, and a count of draws cannot fall low enough to survive thousands of tests.
    So ``pvalue`` is computed, not drawn: the chance that targets picked from the same bins lie as close to the real
    disease genes. ``padj`` corrects it over all pairs.

    ``drug`` and ``disease`` index the sets, whose genes are distinct positions; no set may be empty. ``nearest``
    gives the ``labels`` (by default the ids) of the closest targets.

    Guney, Menche, Vidal and Barabási, Nat Commun 2016.
    """
    check_effort(len(drugs) * len(diseases), draws, "Name diseases with --disease, or raise --min-genes.")
    if not len(drugs) or not len(diseases):
        return pd.DataFrame(columns=COLUMNS)
    targets, bins = Members.of(drugs), degree_bins(network.degree)
    indptr, columns, _ = targets.matrix
    names = (network.genes if labels is None else labels)[targets.genes[columns]]

    def measure(part: slice) -> pd.DataFrame:
        hops = nearest_hops(network, diseases[part])[0].astype(np.int64)
        own, levels = hops[targets.genes[columns]], hops.max() + 1
        counts = np.bincount(bins * levels + hops, minlength=(int(bins.max()) + 1) * levels).reshape(-1, levels)
        total, least = np.add.reduceat(own, indptr[:-1]), np.minimum.reduceat(own, indptr[:-1])
        closest = np.flatnonzero(own == np.repeat(least, targets.sizes))
        listed, cuts = names[closest].tolist(), np.searchsorted(closest, indptr).tolist()
        return pd.DataFrame(
            {
                "drug": np.arange(len(drugs)),
                "disease": part.start,
                "distance": total / targets.sizes,
                "pvalue": _as_close(indptr, bins[targets.genes[columns]], counts / counts.sum(axis=1)[:, None], total),
                "targets": targets.sizes,
                "overlap": np.add.reduceat((own == 0).astype(np.int64), indptr[:-1]),
                "nearest_distance": least,
                "nearest": [", ".join(sorted(listed[a:b])[:NEAREST]) for a, b in pairwise(cuts)],
            }
        )

    table = pd.concat(map_chunks(measure, len(diseases), 1), ignore_index=True)
    distance = table["distance"].to_numpy().reshape(len(diseases), len(drugs))
    expected, z = standardised(distance, _moments(network, bins, targets, diseases, distance, draws, rng_seed))
    padj = benjamini_hochberg(table["pvalue"].to_numpy())
    return table.assign(expected=expected.ravel(), z=z.ravel(), padj=padj)[COLUMNS]


def _moments(
    network: Network,
    bins: np.ndarray,
    targets: Members,
    diseases: Sequence[np.ndarray],
    distance: np.ndarray,
    draws: int,
    rng_seed: int,
) -> np.ndarray:
    # A draw shuffles the genes within their bins, once for all drugs and once for all diseases. One search then
    # serves every drug, 64 draws share a search, and a pair's z-score does not depend on the other sets.
    moments, everyone = np.zeros((3, *distance.shape)), np.arange(network.n_genes)

    def work(part: slice) -> np.ndarray:
        rng, lanes = generator(rng_seed, part.start), part.stop - part.start
        for_diseases, for_drugs = (matched_sets(bins, everyone, lanes, rng) for _ in range(2))
        cells = for_drugs[:, targets.genes] + network.n_genes * np.arange(lanes)[:, None]

        def diseases_in(group: slice) -> list[list[np.ndarray]]:
            sums = []
            for genes, observed in zip(diseases[group], distance[group], strict=True):
                hops = nearest_hops(network, list(for_diseases[:, genes]))
                offset = targets.sums(hops.take(cells)) / targets.sizes - observed
                sums.append([np.full(len(observed), lanes), offset.sum(axis=0), (offset**2).sum(axis=0)])
            return sums

        return np.concatenate(list(map_chunks(diseases_in, len(diseases), 16))).transpose(1, 0, 2)

    return sum(map_chunks(work, draws, BITS, "Drawing random genes"), moments)


@kernel
def _as_close(indptr: np.ndarray, bins: np.ndarray, share: np.ndarray, total: np.ndarray) -> np.ndarray:
    """P(sum ≤ total) for each drug, where a target of bin b lies at d steps with probability ``share[b, d]``."""
    chance = np.empty(len(total))
    for drug in range(len(total)):
        mass = np.zeros(total[drug] + 1)
        mass[0] = 1.0
        for target in range(indptr[drug], indptr[drug + 1]):
            for steps in range(total[drug], -1, -1):
                arriving = 0.0
                for own in range(min(steps + 1, share.shape[1])):
                    arriving += mass[steps - own] * share[bins[target], own]
                mass[steps] = arriving
        chance[drug] = min(mass.sum(), 1.0)
    return chance
