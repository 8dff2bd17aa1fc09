"""How the ids of a file meet the genes that are stored. Every command that brings genes passes its ids through here."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from interloom.api.study import Study
from interloom.store.genes import read_genes


@dataclass(frozen=True, eq=False)
class Joined:
    genes: np.ndarray
    """The gene of each id, in the order given."""
    rows: pd.DataFrame
    """For ``Graph.genes``."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def join(study: Study, ids: Iterable[str], taxon: int | None = None) -> Joined:
    loaded = list(ids)
    index = read_genes(study.store)
    genes = index.resolve(loaded)
    study.loaded.update(zip(loaded, genes, strict=True))
    return Joined(genes, index.rows(loaded))
