"""Which gene an id names."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from interloom.store.store import Store


@dataclass(frozen=True)
class GeneIndex:
    gene_of: dict[str, str]
    symbol_of: dict[str, str]

    def resolve(self, ids: Iterable[str]) -> np.ndarray:
        """The gene that each id names. An id that nothing maps names the gene of that id."""
        return np.array([self.gene_of.get(each, each) for each in ids], dtype=object)

    def symbols(self, genes: Iterable[str]) -> pd.api.extensions.ExtensionArray:
        return pd.array([self.symbol_of.get(gene) for gene in genes], dtype="str")

    def rows(self, ids: Iterable[str]) -> pd.DataFrame:
        """The genes that loading these ids brings, for ``Graph.genes``."""
        loaded = sorted(set(ids))
        return pd.DataFrame({"id": self.resolve(loaded), "loaded": loaded}, dtype=str)


def read_genes(store: Store) -> GeneIndex:
    def read() -> GeneIndex:
        rows = store.rows(
            "MATCH (g:Gene) WHERE g.id IS NOT NULL AND (g.symbol IS NOT NULL OR g.ids <> [g.id]) "
            "RETURN collect([toString(g.id), toStringOrNull(g.symbol), coalesce(g.ids, [])])"
        )
        genes = rows[0][0] if rows else []
        gene_of = {each: gene for gene, _, ids in genes for each in ids}
        return GeneIndex(gene_of, {gene: symbol for gene, symbol, _ in genes if symbol is not None})

    return store.read(read, ["Gene"], "genes")
