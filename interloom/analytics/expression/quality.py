"""How samples relate to each other, on a log scale."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from interloom.model.errors import sample

_MOST_VARIABLE = 500


class Quality(NamedTuple):
    components: pd.DataFrame
    explained: list[float]
    """The share of the variance in each of ``components``."""
    distances: pd.DataFrame
    warnings: list[str]


def assess(logs: np.ndarray, samples: np.ndarray) -> Quality:
    """Principal components of the most variable genes, and root-mean-square distances over all complete ones."""
    logs = logs[~np.isnan(logs).any(axis=1)]
    centred = logs - logs.mean(axis=1, keepdims=True)
    products = centred.T @ centred / max(len(centred), 1)
    distances = np.sqrt(np.maximum(np.diag(products)[:, None] + np.diag(products) - 2 * products, 0))
    top = centred[np.argsort(-(centred**2).sum(axis=1), kind="stable")[:_MOST_VARIABLE]]
    variances, axes = np.linalg.eigh(top.T @ top)
    variances, axes = np.maximum(variances[::-1], 0), axes[:, ::-1][:, :2]
    scores = axes * np.sqrt(variances[:2]) * np.where(axes[0] < 0, -1, 1)
    copies = [f"{samples[a]} and {samples[b]}" for a, b in np.argwhere(np.triu(distances < 1e-6 * distances.max(), 1))]
    warnings = [f"{sample(copies)} hold the same values. Copies are not replicates."] if copies else []
    table = pd.DataFrame(distances, columns=samples)
    table.insert(0, "sample" if "sample" not in samples else "", samples)
    explained = variances[:2] / (variances.sum() or 1)
    return Quality(pd.DataFrame(scores, columns=["pc1", "pc2"][: len(explained)]), explained.tolist(), table, warnings)
