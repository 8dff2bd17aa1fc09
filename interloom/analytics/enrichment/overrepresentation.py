"""Over-representation: do the picked genes fall in a set more often than others that could have been picked?"""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from interloom.analytics.compiled import kernel
from interloom.analytics.nulls import benjamini_hochberg, close_bins
from interloom.model.errors import InputError
from interloom.model.genesets import GeneSets

MIN_SIZE, MAX_SIZE = 5, 500


class Catalogue(NamedTuple):
    """Sets cut to a list of genes. Membership ``i`` puts the gene at position ``gene[i]`` in row ``row[i]`` of
    ``sets``, which has ``collection``, ``id`` and ``name``. Memberships are sorted by row."""

    sets: pd.DataFrame
    row: np.ndarray
    gene: np.ndarray


def catalogue(genes: np.ndarray, *collections: GeneSets) -> Catalogue:
    """The sets of the collections, cut to the distinct ids ``genes``."""
    tables, rows, members, offset = [], [], [], 0
    index = pd.Index(genes, dtype=object)
    for collection in sorted(collections, key=lambda each: each.collection):
        sets = collection.sets[["id", "name"]].sort_values("id").assign(collection=collection.collection)
        tables.append(sets[["collection", "id", "name"]])
        rows.append(offset + _positions(pd.Index(sets["id"]), collection.members["set"]))
        members.append(_positions(index, collection.members["gene"]))
        offset += len(sets)
    row, gene = np.concatenate(rows), np.concatenate(members)
    pairs = np.sort((row * len(genes) + gene)[gene >= 0])
    row, gene = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], max(len(genes), 1))
    return Catalogue(pd.concat(tables, ignore_index=True), row, gene)


def _positions(index: pd.Index, ids: pd.Series) -> np.ndarray:
    codes, distinct = ids.factorize()  # Ids repeat many times over, so each is looked up once.
    return index.get_indexer(distinct)[codes]


def strata(
    n_genes: int, picked: np.ndarray, degree: np.ndarray | None = None, without: np.ndarray | None = None
) -> np.ndarray:
    """The stratum of each gene: its degree bin if degrees are given, and -1 for the genes ``without``."""
    inside = np.ones(n_genes, dtype=bool)
    if without is not None:
        inside[without] = False
    result = np.where(inside, 0, -1)
    if degree is not None:
        result[inside] = close_bins(degree[inside], (np.cumsum(inside) - 1)[picked[inside[picked]]])
    return result


def overrepresentation(
    sets: Catalogue, picked: np.ndarray, stratum: np.ndarray, min_size: int = MIN_SIZE, max_size: int = MAX_SIZE
) -> pd.DataFrame:
    """Test each set that has ``min_size`` to ``max_size`` genes in the background, the genes of a stratum from 0.

    The null picks as many genes from each stratum as ``picked`` has, so the overlap is a sum of hypergeometric
    variables, and its tail is exact. With one stratum this is Fisher's one-sided test. ``padj`` counts every set
    tested, also those without overlap. Rows keep the catalogue's order and index.
    """
    if not 1 <= min_size <= max_size:
        raise InputError(f"No set has from {min_size} to {max_size} genes. Make --min-size from 1 up to --max-size.")
    chosen = np.zeros(len(stratum), dtype=bool)
    chosen[picked] = True
    inside = stratum >= 0
    population = np.bincount(stratum[inside], minlength=1)
    draws = np.bincount(stratum[inside & chosen], minlength=len(population))
    size = np.bincount(sets.row[inside[sets.gene]], minlength=len(sets.sets))
    tested = (size >= min_size) & (size <= max_size)
    kept = inside[sets.gene] & tested[sets.row]
    row, gene = (np.cumsum(tested) - 1)[sets.row[kept]], sets.gene[kept]
    count = int(tested.sum())
    marked = np.bincount(row * len(population) + stratum[gene], minlength=count * len(population))
    marked = marked.reshape(count, len(population))
    overlap = np.bincount(row[chosen[gene]], minlength=count)
    expected = (marked * (draws / np.maximum(population, 1))).sum(axis=1)
    pvalue = _tails(overlap, marked, draws, population)
    return sets.sets[tested].assign(
        size=size[tested],
        overlap=overlap,
        expected=expected,
        fold=overlap / np.where(expected > 0, expected, np.nan),
        pvalue=pvalue,
        padj=benjamini_hochberg(pvalue),
    )


def overlapping(sets: Catalogue, picked: np.ndarray, rows: np.ndarray, labels: np.ndarray) -> list[list[str]]:
    """For each of the catalogue's ``rows``, the sorted labels of the picked genes in it."""
    hit = np.isin(sets.gene, picked)
    row, names = sets.row[hit], labels[sets.gene[hit]].tolist()
    return [sorted(names[a:b]) for a, b in zip(*np.searchsorted(row, [rows, rows + 1]).tolist(), strict=True)]


@kernel
def _tails(overlap: np.ndarray, marked: np.ndarray, draws: np.ndarray, population: np.ndarray) -> np.ndarray:
    # Strata are convolved one by one. Counts from the observed overlap up share the last cell, which keeps the
    # vectors short and sums the tail directly, so that tiny p-values stay accurate.
    log_factorial = np.zeros(population.max() + 1)
    for n in range(len(log_factorial)):
        log_factorial[n] = math.lgamma(n + 1.0)
    tails = np.ones(len(overlap))
    for row in range(len(overlap)):
        top = overlap[row]
        if top == 0:
            continue
        mass = np.ones(1)
        for at in range(len(draws)):
            n, m, k = population[at], marked[row, at], draws[at]
            if m == 0 or k == 0:
                continue
            base = log_factorial[m] + log_factorial[n - m] + log_factorial[k] + log_factorial[n - k] - log_factorial[n]
            following = np.zeros(min(len(mass) + min(m, k), top + 1))
            for x in range(max(0, m + k - n), min(m, k) + 1):
                cells = log_factorial[x] + log_factorial[m - x] + log_factorial[k - x] + log_factorial[n - m - k + x]
                chance = math.exp(base - cells)
                for have in range(len(mass)):
                    following[min(have + x, top)] += mass[have] * chance
            mass = following
        tails[row] = min(mass[top], 1.0)
    return tails
