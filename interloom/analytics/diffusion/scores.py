"""Diffusion scores measured against what permuted input would give.

If y is shuffled within a group of n genes, the score Σ Kᵢⱼ yⱼ has the mean n K̄ᵢ ȳ and the variance
Σ (Kᵢⱼ − K̄ᵢ)² Σ (yⱼ − ȳ)² / (n − 1), with sums and means over the group. Groups shuffled apart add up.

Picart-Armada et al., Bioinformatics 2018.
"""

from typing import NamedTuple

import numpy as np

from interloom.analytics.diffusion.kernel import Kernel
from interloom.analytics.nulls import degree_bins, generator
from interloom.analytics.parallel import map_chunks
from interloom.analytics.topology.lanes import WIDTH

BIN_SIZE = 20
ROUGH_FROM = 2000
"""Genes from which the variances are computed in single precision."""
NO_SPREAD = 1e-9
"""A standard deviation under this share of the largest input is rounding, and gives no z-score."""


class Scores(NamedTuple):
    """A row a gene and a column an input. A z-score is NaN where shuffling would change nothing."""

    score: np.ndarray
    z: np.ndarray
    """Against the input shuffled over all measured genes."""
    z_degree: np.ndarray
    """Against the input shuffled among measured genes of like degree."""


def like_degree(degree: np.ndarray) -> np.ndarray:
    """Groups numbered from 0: degrees within a factor of √2, joined upwards until a group has ``BIN_SIZE`` genes."""
    return degree_bins(np.floor(np.log2(np.maximum(degree, 0.5) ** 2.0)), BIN_SIZE)


def probe_count(kernel: Kernel, inputs: np.ndarray, samples: int | None) -> int:
    """How many times ``z_scores`` applies the kernel to find the variances."""
    sizes = [np.bincount(like_degree(kernel.network.degree[measured])) for measured, _ in _backgrounds(inputs)]
    return int(sum(np.minimum(each, samples or each).sum() for each in sizes))


def z_scores(kernel: Kernel, inputs: np.ndarray, samples: int | None = None, rng_seed: int = 0) -> Scores:
    """Diffuse each column, in which NaN marks a gene that was not measured: it gives nothing and is never shuffled.

    The means are always exact. The variances take an input a measured gene, shared by all columns; with ``samples``,
    that many inputs of random signs a degree group, which leaves a z-score off by at most about 1 / √(2 samples).
    """
    score = kernel(np.nan_to_num(inputs))
    z, z_degree = np.empty_like(score), np.empty_like(score)
    for measured, columns in _backgrounds(inputs):
        groups = np.full(len(inputs), -1)
        groups[measured] = like_degree(kernel.network.degree[measured])
        member = (groups[:, None] == np.arange(groups.max(initial=-1) + 1)).astype(np.float64)
        sizes = member.sum(axis=0)
        means = kernel(member) / sizes
        squares = _squares(kernel, groups, means, samples, rng_seed)
        values, raw = np.nan_to_num(inputs[:, columns]), score[:, columns]
        z_degree[:, columns] = _standardised(raw, values, member, means, squares)
        mean = (means @ sizes / max(sizes.sum(), 1))[:, None]
        pooled = (squares + sizes * (means - mean) ** 2).sum(axis=1, keepdims=True)
        z[:, columns] = _standardised(raw, values, measured[:, None].astype(np.float64), mean, pooled)
    return Scores(score, z, z_degree)


def _backgrounds(inputs: np.ndarray) -> list[tuple[np.ndarray, list[int]]]:
    """Each distinct mask of measured genes, with the columns that have it."""
    found: dict[bytes, tuple[np.ndarray, list[int]]] = {}
    for column, measured in enumerate(~np.isnan(inputs.T)):
        found.setdefault(measured.tobytes(), (measured, []))[1].append(column)
    return list(found.values())


def _standardised(
    raw: np.ndarray, values: np.ndarray, member: np.ndarray, means: np.ndarray, squares: np.ndarray
) -> np.ndarray:
    sizes, totals = member.sum(axis=0)[:, None], member.T @ values
    variances = member.T @ (values - member @ (totals / np.maximum(sizes, 1))) ** 2 / np.maximum(sizes - 1, 1)
    spread = np.sqrt(squares @ variances)
    return (raw - means @ totals) / np.where(spread > NO_SPREAD * abs(values).max(axis=0, initial=0), spread, np.nan)


def _squares(kernel: Kernel, groups: np.ndarray, means: np.ndarray, samples: int | None, rng_seed: int) -> np.ndarray:
    """Σ (Kᵢⱼ − K̄ᵢ)² over each group, for every gene i."""
    size, members = len(groups), [np.flatnonzero(groups == group) for group in range(means.shape[1])]
    counts = [min(len(genes), samples or size) for genes in members]
    jobs = [(group, first) for group, count in enumerate(counts) for first in range(0, count, WIDTH)]

    def work(part: slice) -> np.ndarray:
        group, first = jobs[part.start]
        genes, width = members[group], min(WIDTH, counts[group] - first)
        probes = np.zeros((size, width))
        if counts[group] == len(genes):
            probes[genes[first : first + width], np.arange(width)] = 1
        else:
            probes[genes] = (
                generator(rng_seed, group, first).choice([-1, 1], (len(genes), width)) / counts[group] ** 0.5
            )
        spread = kernel(probes, rough=size >= ROUGH_FROM)
        spread -= np.outer(means[:, group], probes[genes].sum(axis=0))
        return np.einsum("ij,ij->i", spread, spread)

    squares = np.zeros(means.shape, order="F")
    for (group, _), found in zip(jobs, map_chunks(work, len(jobs), 1, "Null variances"), strict=True):
        squares[:, group] += found
    return squares
