"""Transcription-factor activity from signed targets, by a univariate linear model (Badia-i-Mompel et al. 2022)."""

import numpy as np
import pandas as pd
from scipy import special

from interloom.analytics.nulls import benjamini_hochberg


def activities(scores: pd.Series, edges: pd.DataFrame, min_size: int = 5) -> pd.DataFrame:
    """For each ``source`` with enough measured targets, the t-value of all genes' scores regressed on its weights.

    ``edges`` has ``source``, ``target`` and a signed ``weight``; a gene that is no target has a weight of 0.
    """
    edges = edges[edges["target"].isin(scores.index)]
    genes, centred = len(scores), scores - scores.mean()
    weight = edges["weight"].to_numpy(dtype=float)
    terms = {"targets": 1, "sum": weight, "squares": weight**2, "product": weight * centred[edges["target"]].to_numpy()}
    sums = pd.DataFrame(terms).groupby(edges["source"].to_numpy()).sum()
    sums = sums[sums["targets"] >= min_size]
    r = sums["product"] / np.sqrt((sums["squares"] - sums["sum"] ** 2 / genes) * (centred**2).sum())
    t = (r * np.sqrt((genes - 2) / (1 - r**2).clip(1e-15))).to_numpy()
    pvalue = 2 * special.stdtr(genes - 2, -np.abs(t))
    table = pd.DataFrame({"gene": sums.index, "targets": sums["targets"].to_numpy(), "activity": t, "pvalue": pvalue})
    return table.assign(padj=benjamini_hochberg(pvalue))
