"""Check 1: do the seeds lie closer together than random genes, and than random genes of the same degrees?"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from interloom.analytics.disease.cohesion import Cohesion, cohesion
from interloom.analytics.nulls import close_bins, empirical_p, generator, matched_sets, z_score
from interloom.analytics.parallel import map_chunks
from interloom.model.network import Network

CHUNK = 1000
MOST_DRAWS = 10_000
GENES_DRAWN = 500_000
"""Large seed sets get fewer draws, down to one chunk, so that about this many genes are drawn for each null."""


class Clustering(NamedTuple):
    figures: dict[str, float]
    null: pd.DataFrame
    """Histograms: the number of ``draws`` of each ``value``, by ``statistic`` and ``null``, and the ``observed``."""


def clustering(network: Network, seeds: np.ndarray, rng_seed: int = 0) -> Clustering:
    """Compare the seeds' largest component, nearest-seed distance and links with those of random sets.

    ``cluster_pvalue`` joins the three against the degree-matched sets: it is the share of sets whose best p-value is
    as small as the seeds' (Westfall and Young's minP), so it is calibrated however the three are correlated.
    """
    draws = min(MOST_DRAWS, max(1, GENES_DRAWN // len(seeds) // CHUNK) * CHUNK)
    own = _measured(network, seeds[None])
    observed = dict(zip(("lcc", "links", "distance"), own[:3, 0].tolist(), strict=True))
    figures = {"lcc": int(observed["lcc"]), "links": int(observed["links"]), "distance": observed["distance"]}
    uniform = _drawn(network, seeds, np.zeros(network.n_genes, dtype=np.int16), draws, rng_seed)
    matched = _drawn(network, seeds, close_bins(network.degree, seeds), draws, rng_seed)
    histograms = []
    for name, suffix, null in ("uniform", "_uniform", uniform), ("degree-matched", "", matched):
        for (statistic, value), values in zip(observed.items(), null, strict=False):
            values = values[~np.isnan(values)]
            if len(values):
                sign = -1 if statistic == "distance" else 1
                figures[f"{statistic}_expected{suffix}"] = float(values.mean())
                figures[f"{statistic}_z{suffix}"] = float(z_score(value, values))
                figures[f"{statistic}_pvalue{suffix}"] = float(empirical_p(sign * value, sign * values))
            levels, counts = np.unique(values.round(3), return_counts=True)
            columns = {"statistic": statistic, "null": name, "value": levels, "draws": counts, "observed": value}
            histograms.append(pd.DataFrame(columns))
    component, _, distance, surplus = np.hstack([own, matched])
    best = np.min([_as_high(each) for each in (component, -np.nan_to_num(distance, nan=np.inf), surplus)], axis=0)
    figures |= {"cluster_pvalue": float(np.mean(best <= best[0])), "draws": draws}
    return Clustering(figures, pd.concat(histograms, ignore_index=True))


def _drawn(network: Network, seeds: np.ndarray, bins: np.ndarray, draws: int, rng_seed: int) -> np.ndarray:
    def work(part: slice) -> np.ndarray:
        return _measured(network, matched_sets(bins, seeds, CHUNK, generator(rng_seed, seeds, part.start)))

    return np.hstack(list(map_chunks(work, draws, CHUNK)))


def _measured(network: Network, sets: np.ndarray) -> np.ndarray:
    """The rows of ``Cohesion``, then the links beyond those that the set's exact degrees lead one to expect."""
    measures: Cohesion = cohesion(network, sets)
    degree = network.degree[sets].astype(np.float64)
    expected = (degree.sum(axis=1) ** 2 - (degree**2).sum(axis=1)) / max(4 * network.n_edges, 1)
    surplus = np.where(measures.links > 0, np.sqrt(measures.links) - np.sqrt(expected), -np.inf)
    return np.vstack([*measures, surplus])


def _as_high(values: np.ndarray) -> np.ndarray:
    """How many values are at least as high as each."""
    return len(values) - np.searchsorted(np.sort(values), values)
