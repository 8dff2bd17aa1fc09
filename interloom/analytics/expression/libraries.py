"""Preparing counts for voom: which genes have enough reads, and each library's effective size."""

import numpy as np
import pandas as pd


def expressed(counts: np.ndarray, design: np.ndarray, least: float = 10) -> np.ndarray:
    """Genes with ``least`` reads, at the median depth, in as many samples as the smallest group (Chen et al. 2016)."""
    group = 1 / np.max(np.sum(np.linalg.qr(design)[0] ** 2, axis=1))
    group = min(group, 10 + 0.7 * (group - 10))
    depth = counts.sum(axis=0)
    enough = (counts / depth >= least / np.median(depth)).sum(axis=1) >= group - 1e-9
    return enough & (counts.sum(axis=1) >= 1.5 * least)


def tmm_factors(counts: np.ndarray) -> np.ndarray:
    """The trimmed mean of M values (Robinson and Oshlack 2010), with a geometric mean of 1."""
    counts = counts[counts.any(axis=1)]
    depth = counts.sum(axis=0)
    upper = np.quantile(counts, 0.75, axis=0) / depth
    base = np.abs(upper - upper.mean()).argmin() if np.median(upper) > 0 else np.sqrt(counts).sum(axis=0).argmax()
    logs = np.zeros(len(depth))
    for at in range(len(depth)):
        pair = counts[:, [at, base]]
        pair = pair[pair.all(axis=1)]
        shares = pair / depth[[at, base]]
        ratio = np.log2(shares[:, 0] / shares[:, 1])
        middle = _middle(ratio, 0.3) & _middle(np.log2(shares).sum(axis=1), 0.05)
        if middle.any():
            logs[at] = np.average(ratio[middle], weights=1 / ((1 - shares) / pair).sum(axis=1)[middle])
    return 2 ** (logs - logs.mean())


def _middle(values: np.ndarray, trim: float) -> np.ndarray:
    ranks, cut = pd.Series(values).rank().to_numpy(), int(len(values) * trim)
    return (ranks >= cut + 1) & (ranks <= len(values) - cut)


def length_scaled(counts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The counts that each library would have if a gene were equally long in all samples."""
    scaled = counts / lengths * lengths.mean(axis=1, keepdims=True)
    return scaled * (counts.sum(axis=0) / scaled.sum(axis=0))
