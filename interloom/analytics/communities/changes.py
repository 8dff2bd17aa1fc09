"""How one disease module differs from another."""

import numpy as np
import pandas as pd


def rank_changes(one: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    """A row for each gene of two modules, given as ``gene`` and ``rank`` (0 for a seed).

    ``change`` is the number of places that an added gene of both rose. ``status`` is ``kept``, ``gained`` or ``lost``
    for added genes, ``seed`` for a seed of both, and ``seed of a`` or ``seed of b`` otherwise.
    """
    rows = one[["gene", "rank"]].merge(other[["gene", "rank"]], "outer", "gene", suffixes=("_a", "_b"))
    a, b = rows["rank_a"], rows["rank_b"]
    cases = {
        "seed": (a == 0) & (b == 0),
        "seed of a": a == 0,
        "seed of b": b == 0,
        "gained": a.isna(),
        "lost": b.isna(),
    }
    rows["status"] = np.select(list(cases.values()), list(cases), "kept")
    rows["change"] = (a - b).where(rows["status"] == "kept")
    whole = dict.fromkeys(["rank_a", "rank_b", "change"], "Int64")
    return rows.sort_values(["rank_a", "rank_b", "gene"], ignore_index=True).astype(whole)


def overlap(changes: pd.DataFrame) -> dict[str, float]:
    """Figures over the added genes. Seeds are counted apart, because sharing them says nothing about a method."""
    a, b = (changes[key].to_numpy(float, na_value=np.nan) for key in ("rank_a", "rank_b"))
    both, either = (a > 0) & (b > 0), int(((a > 0) | (b > 0)).sum())
    return {
        "shared_seeds": int(((a == 0) & (b == 0)).sum()),
        "added_a": int((a > 0).sum()),
        "added_b": int((b > 0).sum()),
        "shared": int(both.sum()),
        "jaccard": both.sum() / either if either else np.nan,
        "rank_correlation": pd.DataFrame({0: a[both], 1: b[both]}).corr("spearman", min_periods=3).iat[0, 1],
    }
