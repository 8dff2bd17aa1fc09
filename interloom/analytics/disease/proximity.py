"""Network proximity: do a drug's targets lie closer to a disease's genes than their degrees explain?"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from interloom.analytics.compiled import kernel
from interloom.analytics.disease.setdistances import MAX_DRAWS, Members, check_effort, standardised
from interloom.analytics.nulls import benjamini_hochberg, degree_bins, generator, matched_sets
from interloom.analytics.parallel import map_chunks
from interloom.analytics.topology.components import component_labels
from interloom.analytics.topology.distances import BITS, hop_distances, nearest_hops
from interloom.model.network import Network

COLUMNS = ["drug", "disease", "distance", "expected", "z", "pvalue", "padj"]
COLUMNS += ["targets", "overlap", "nearest", "nearest_distance"]

NEAREST = 5
"""The most targets named for a pair."""

ENOUGH_HITS, BATCH = 10, 2000
GENES_DRAWN = 10_000_000
"""For a large disease, refining stops when this many genes have been drawn."""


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

    ``z`` compares it with draws in which both sets are replaced by genes of the same degree bins. It overstates drugs
    whose targets form one complex, since a single disease gene next to that is close to all of them. So ``pvalue`` is
    the larger of two: that of random targets against the real disease, which is computed exactly, and that of the
    real targets against random disease genes, which is drawn. ``padj`` corrects it over all pairs.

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
    distance, exact = (table[key].to_numpy().reshape(len(diseases), len(drugs)) for key in ("distance", "pvalue"))
    tallies = _tallies(network, bins, targets, diseases, distance, draws, rng_seed)
    expected, z = standardised(distance, tallies[:3])

    def refine(part: slice) -> np.ndarray:
        at = part.start
        return _pvalues(network, bins, drugs, diseases[at], distance[at], exact[at], tallies[3, at], draws, rng_seed)

    pvalue = np.full(len(table), np.nan)
    if draws:
        pvalue = np.concatenate(list(map_chunks(refine, len(diseases), 1, "Refining small p-values")))
    return table.assign(expected=expected.ravel(), z=z.ravel(), pvalue=pvalue, padj=benjamini_hochberg(pvalue))[COLUMNS]


def _tallies(
    network: Network,
    bins: np.ndarray,
    targets: Members,
    diseases: Sequence[np.ndarray],
    distance: np.ndarray,
    draws: int,
    rng_seed: int,
) -> np.ndarray:
    """The moments that ``standardised`` needs, and how often the real targets lie as close to random disease genes."""
    # A draw shuffles the genes within their bins, once for all drugs and once for all diseases. One search then
    # serves every drug, 64 draws share a search, and a pair's z-score does not depend on the other sets.
    nothing, everyone = np.zeros((4, *distance.shape)), np.arange(network.n_genes)

    def work(part: slice) -> np.ndarray:
        rng, lanes = generator(rng_seed, part.start), part.stop - part.start
        for_diseases, for_drugs = (matched_sets(bins, everyone, lanes, rng) for _ in range(2))
        cells = for_drugs[:, targets.genes] + network.n_genes * np.arange(lanes)[:, None]

        def diseases_in(group: slice) -> list[list[np.ndarray]]:
            sums = []
            for genes, observed in zip(diseases[group], distance[group], strict=True):
                hops = nearest_hops(network, list(for_diseases[:, genes]))
                offset = targets.sums(hops.take(cells)) / targets.sizes - observed
                hits = targets.sums(hops[:, targets.genes]) / targets.sizes <= observed
                sums.append([np.full(len(observed), lanes), *(each.sum(axis=0) for each in (offset, offset**2, hits))])
            return sums

        return np.concatenate(list(map_chunks(diseases_in, len(diseases), 16))).transpose(1, 0, 2)

    return sum(map_chunks(work, draws, BITS, "Drawing random genes"), nothing)


def _pvalues(
    network: Network,
    bins: np.ndarray,
    drugs: Sequence[np.ndarray],
    genes: np.ndarray,
    distance: np.ndarray,
    exact: np.ndarray,
    hits: np.ndarray,
    draws: int,
    rng_seed: int,
) -> np.ndarray:
    """One disease's p-values. Thousands of tests need smaller ones than ``draws`` can give, so a pair gets more draws
    until it has enough hits, or enough draws to show that the exact p-value is the larger (after Besag and Clifford,
    Biometrika 1991)."""
    hits, drawn = hits.copy(), np.full(len(drugs), draws)
    most = np.minimum(ENOUGH_HITS / np.maximum(exact, 1e-300), min(MAX_DRAWS, GENES_DRAWN // len(genes)))
    if (rare := np.flatnonzero((hits < ENOUGH_HITS) & (drawn < most))).size:
        targets, genes = Members.of([drugs[at] for at in rare.tolist()]), np.sort(genes)
        steps, rng = np.ascontiguousarray(hop_distances(network, targets.genes).T), generator(rng_seed, genes)
        while (unsettled := ((hits < ENOUGH_HITS) & (drawn < most))[rare]).any():
            means = targets.sums(_nearest(steps, matched_sets(bins, genes, BATCH, rng))) / targets.sizes
            hits[rare] += unsettled * (means <= distance[rare]).sum(axis=0)
            drawn[rare] += unsettled * BATCH
    return np.maximum(exact, (1 + hits) / (1 + drawn))


@kernel
def _nearest(steps: np.ndarray, sets: np.ndarray) -> np.ndarray:
    """The least of each set's rows of ``steps``. For a few targets this is far quicker than a search a set."""
    least = np.empty((len(sets), steps.shape[1]), steps.dtype)
    for row in range(len(sets)):
        for target in range(steps.shape[1]):
            least[row, target] = steps[sets[row, 0], target]
        for gene in sets[row]:
            for target in range(steps.shape[1]):
                least[row, target] = min(least[row, target], steps[gene, target])
    return least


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
