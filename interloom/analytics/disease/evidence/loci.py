"""Genes that lie together on a chromosome. A GWAS hit lists all of them, and they recover each other."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

_BAND = re.compile(r"(\d+|[XY])[pq]\d+")


def loci_of(locations: Iterable[str | None]) -> np.ndarray | None:
    """A number for each gene, shared by the genes of one band; None if no location names a band.

    >>> loci_of(["6p21.32", "6p21.1", None, "6p22.1", "mitochondria"]).tolist()
    [0, 0, 1, 2, 3]
    """
    bands = [_BAND.match(place) if isinstance(place, str) else None for place in locations]
    if not any(bands):
        return None
    return pd.factorize(np.array([band[0] if band else at for at, band in enumerate(bands)], dtype=object))[0]
