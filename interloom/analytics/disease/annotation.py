"""Gene sets and a contrast, lined up with a network's genes."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from interloom.analytics.diffusion.operator import Operator
from interloom.analytics.disease.ranking import Options
from interloom.analytics.remembered import remembered
from interloom.model.genesets import GeneSets
from interloom.model.network import Network


class Membership(NamedTuple):
    """The sets with at least two genes in the network, as a matrix of ones and its transpose."""

    sets: pd.DataFrame
    """A row a set: ``collection``, ``id``, ``name``, and ``source``, the number of its collection."""
    genes_of: Operator
    sets_of: Operator
    by_collection: list[Operator]
    """``sets_of``, split into one matrix a collection."""

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.genes_of.indptr)

    @property
    def counts(self) -> np.ndarray:
        """How many sets hold each gene."""
        return np.diff(self.sets_of.indptr)


@remembered
def membership(network: Network, *collections: GeneSets) -> Membership:
    """The sets of all the collections. Neither their order nor naming one twice makes a difference."""
    tables: list[pd.DataFrame] = []
    pairs, offset = [np.empty(0, dtype=np.int64)], 0
    by_content = {collection.digest: collection for collection in collections}
    for _, collection in sorted(by_content.items()):
        sets = collection.sets[["id", "name"]].sort_values("id")
        row, gene = (
            pd.Index(sets["id"]).get_indexer(collection.members["set"]),
            network.positions(collection.members["gene"]),
        )
        row, gene = np.divmod(np.unique((row * network.n_genes + gene)[gene >= 0]), network.n_genes)
        useful = np.bincount(row, minlength=len(sets)) >= 2
        if useful.any():
            pairs.append(((offset + np.cumsum(useful) - 1)[row] * network.n_genes + gene)[useful[row]])
            tables.append(sets[useful].assign(collection=collection.collection, source=len(tables)))
            offset += useful.sum()
    row, gene = np.divmod(np.concatenate(pairs), network.n_genes)
    table = (
        pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=["id", "name", "collection", "source"])
    )
    source = table["source"].to_numpy()[row]
    split = [_ones(gene[source == each], row[source == each], network.n_genes) for each in range(len(tables))]
    return Membership(table, _ones(row, gene, offset), _ones(gene, row, network.n_genes), split)


def _ones(rows: np.ndarray, columns: np.ndarray, height: int) -> Operator:
    indptr = np.concatenate([[0], np.cumsum(np.bincount(rows, minlength=height))]).astype(np.int32)
    return Operator(indptr, columns[np.argsort(rows, kind="stable")].astype(np.int32), np.ones(len(rows), np.float32))


@remembered
def response(network: Network, options: Options) -> np.ndarray:
    """How strongly each gene responds in the contrast: the rank of |statistic| scaled to −½…½, and 0 if unmeasured."""
    if options.expression is None:
        return np.zeros(network.n_genes)
    ranks = options.expression.abs().groupby(level=0).max().reindex(network.genes).rank()
    return ((ranks - 0.5) / ranks.count() - 0.5).fillna(0).to_numpy()
