"""Making samples comparable. Rows are genes or probes and columns are samples."""

from __future__ import annotations

import numpy as np

from interloom.analytics.parallel import map_chunks


def size_factors(counts: np.ndarray) -> np.ndarray:
    """Each sample's median ratio to the genes' geometric means (Anders and Huber 2010).

    Where no gene has reads in every sample, zeros are left out of the products and of the medians.
    """
    complete = (counts > 0).all(axis=1)
    if complete.any():
        logs = np.log(counts[complete])
        return np.exp(np.median(logs - logs.mean(axis=1, keepdims=True), axis=0))
    logs = np.log(np.where(counts > 0, counts, np.nan))
    medians = np.nanmedian(logs - np.nansum(logs, axis=1, keepdims=True) / counts.shape[1], axis=0)
    return np.exp(medians - medians.mean())


def count_factors(counts: np.ndarray, lengths: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Size factors, and the divisor of each count, which also makes up for a gene's length varying between samples."""
    if lengths is None:
        sizes = size_factors(counts)
        return sizes, np.tile(sizes, (len(counts), 1))
    relative = _over_geometric_mean(lengths)
    sizes = size_factors(counts / relative)
    return sizes, _over_geometric_mean(relative * sizes)


def _over_geometric_mean(values: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(values / np.exp(np.log(values).mean(axis=1, keepdims=True)))


def quantile_normalise(values: np.ndarray) -> np.ndarray:
    """Give every sample the mean distribution (Bolstad et al. 2003). Ties share a value and NaN stays NaN."""
    rows, samples = values.shape
    grid = np.arange(rows, dtype=float)

    def ordered(part: slice) -> np.ndarray:
        column = values[:, part.start]
        known = column if _rises(column) else np.sort(column)[: rows - np.isnan(column).sum()]
        return known if len(known) == rows else np.interp(grid, np.linspace(0, rows - 1, len(known)), known)

    target = np.asarray(sum(map_chunks(ordered, samples, 1))) / samples
    normalised = np.empty((samples, rows))

    def assign(part: slice) -> None:
        column = values[:, part.start]
        order = slice(None) if _rises(column) else np.argsort(column)[: rows - np.isnan(column).sum()]
        edges = run_edges(column[order])
        ranks = (edges[:-1] + edges[1:] - 1) / 2 * ((rows - 1) / max(edges[-1] - 1, 1))
        normalised[part.start] = np.nan
        normalised[part.start, order] = np.repeat(np.interp(ranks, grid, target), np.diff(edges))

    list(map_chunks(assign, samples, 1))
    return normalised.T


def _rises(values: np.ndarray) -> bool:
    return bool((values[1:] >= values[:-1]).all())


def run_edges(ordered: np.ndarray) -> np.ndarray:
    """Where each run of equal values starts, and where the last one ends."""
    return np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]))


def scale_normalise(values: np.ndarray) -> np.ndarray:
    """Multiply linear values so that every sample has the same mean, leaving out the top and bottom 2%."""
    means = np.array([trimmed_mean(column[~np.isnan(column)], 0.02) for column in values.T])
    return values * (np.exp(np.log(means).mean()) / means)


def trimmed_mean(values: np.ndarray, share: float) -> np.ndarray:
    """Along the last axis, without that share of the values at each end."""
    count = values.shape[-1]
    cut = int(count * share)
    return np.sort(values, axis=-1)[..., cut : count - cut].mean(axis=-1)
