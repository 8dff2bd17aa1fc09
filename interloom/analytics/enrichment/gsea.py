"""Preranked gene set enrichment analysis (Subramanian et al. 2005), against random sets of the same size.

One draw of genes serves every size, as its first members. P-values too small for those draws come from multilevel
splitting (Korotkevich et al. 2021).
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from interloom.analytics.compiled import kernel
from interloom.analytics.nulls import benjamini_hochberg, generator
from interloom.analytics.parallel import map_chunks

SMALLEST_PVALUE = 1e-10
_FEW_HITS, _POPULATION = 10, 41


def gsea(scores: np.ndarray, sets: Sequence[np.ndarray], permutations: int = 5_000, rng_seed: int = 0) -> pd.DataFrame:
    """``es``, ``nes``, ``pvalue``, ``padj`` and the ``leading`` edge of each set of positions in ``scores``.

    ``scores`` falls from first to last, and a set holds fewer than all genes. A p-value is relative to the random
    sets whose score has the same sign.
    """
    weights, genes = np.abs(scores) + 1e-300, len(scores)
    members = [np.sort(each).astype(np.int64) for each in sets]
    extremes = np.array([_extremes(each, weights, genes) for each in members]).reshape(-1, 4)
    up = extremes[:, 0] > -extremes[:, 1]
    es = np.where(up, extremes[:, 0], extremes[:, 1])
    sizes, size_of = np.unique([len(each) for each in members], return_inverse=True)

    def draw(part: slice) -> np.ndarray:
        rng = generator(rng_seed, part.start)
        drawn = np.array([rng.choice(genes, sizes.max(), replace=False) for _ in range(part.start, part.stop)])
        null = _null_scores(drawn, sizes, weights)[:, size_of] * np.where(up, 1, -1)
        return np.array([(null >= np.abs(es)).sum(axis=0), (null >= 0).sum(axis=0), np.maximum(null, 0).sum(axis=0)])

    hits, alike, total = np.zeros((3, len(es))) + sum(map_chunks(draw, permutations * bool(sets), 250, "Permuting"))
    pvalue = (1 + hits) / (1 + alike)
    rare = pd.DataFrame({"size": sizes[size_of], "up": up})[hits < _FEW_HITS]
    ladders = list(rare.groupby(["size", "up"]).groups.items())

    def refine(part: slice) -> None:
        (size, rising), rows = ladders[part.start]
        rng, side = generator(rng_seed, size, int(rising)), weights if rising else weights[::-1].copy()
        tail = _tail(np.abs(es[rows]), size, side, rng)
        pvalue[rows] = np.clip(tail * (1 + permutations) / (1 + alike[rows]), SMALLEST_PVALUE, 1)

    list(map_chunks(refine, len(ladders), 1, "Refining small p-values"))
    leading = [
        each[: int(top) + 1] if rising else each[int(bottom) :][::-1]
        for each, rising, (_, _, top, bottom) in zip(members, up, extremes, strict=True)
    ]
    nes = es * alike / np.where(total > 0, total, np.nan)
    table = pd.DataFrame({"es": es, "nes": nes, "pvalue": pvalue, "padj": benjamini_hochberg(pvalue)})
    return table.assign(leading=pd.Series(leading, dtype=object))


def _tail(targets: np.ndarray, size: int, weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """How often a random set's running sum reaches each target: halve the population's tail, mix it, and repeat."""
    population = np.sort([rng.choice(len(weights), size, replace=False) for _ in range(_POPULATION)])
    heights = np.array([_extremes(each, weights, len(weights))[0] for each in population])
    found, share = np.zeros(len(targets)), 1.0
    while share > SMALLEST_PVALUE / 4:
        level = np.median(heights)
        reached = (found == 0) & (targets <= level)
        found[reached] = share * (heights >= targets[reached, None]).mean(axis=1)
        above = np.flatnonzero(heights > level)
        if found.all() or not len(above):
            break
        share *= np.exp(special.digamma(len(above) + 1) - special.digamma(_POPULATION + 1))
        population = population[np.resize(above, _POPULATION)]
        heights = _mix(population, weights, level, rng.random((_POPULATION, 20 + size // 2, 2)))
    return np.where(found > 0, found, share)


@kernel
def _extremes(members: np.ndarray, weights: np.ndarray, genes: int) -> tuple[float, float, int, int]:
    """The running sum's highest and lowest values, and the members at which it reaches them."""
    total = 0.0
    for gene in members:
        total += weights[gene]
    rise, fall, gathered = 1 / total, 1 / (genes - len(members)), 0.0
    high, low, top, bottom = 0.0, 0.0, 0, 0
    for at in range(len(members)):
        missed = (members[at] - at) * fall
        if gathered - missed < low:
            low, bottom = gathered - missed, at
        gathered += weights[members[at]] * rise
        if gathered - missed > high:
            high, top = gathered - missed, at
    return high, low, top, bottom


@kernel(inline=True)
def _put(members: np.ndarray, at: int, gene: int) -> int:
    """Put a gene in the place of another, keeping the order. Returns where it went."""
    while at > 0 and members[at - 1] > gene:
        members[at], at = members[at - 1], at - 1
    while at + 1 < len(members) and members[at + 1] < gene:
        members[at], at = members[at + 1], at + 1
    members[at] = gene
    return at


@kernel
def _null_scores(drawn: np.ndarray, sizes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    null, members = np.empty((len(drawn), len(sizes))), np.empty(drawn.shape[1], np.int64)
    for row in range(len(drawn)):
        column = 0
        for size in range(1, drawn.shape[1] + 1):
            _put(members[:size], size - 1, drawn[row, size - 1])
            if size == sizes[column]:
                high, low, _, _ = _extremes(members[:size], weights, len(weights))
                null[row, column] = high if high > -low else low
                column += 1
    return null


@kernel
def _mix(population: np.ndarray, weights: np.ndarray, level: float, uniform: np.ndarray) -> np.ndarray:
    """Swap members for random genes wherever the set stays above ``level``. Returns the new heights."""
    genes, size = len(weights), population.shape[1]
    heights = np.empty(len(population))
    for row in range(len(population)):
        members = population[row]
        _, _, top, _ = _extremes(members, weights, genes)
        edge, total, gathered = members[top], 0.0, 0.0
        for at in range(size):
            total += weights[members[at]]
            gathered += weights[members[at]] * (at <= top)
        for step in range(uniform.shape[1]):
            at, new = int(uniform[row, step, 0] * size), int(uniform[row, step, 1] * genes)
            old = members[at]
            to = _put(members, at, new)
            if (to > 0 and members[to - 1] == new) or (to + 1 < size and members[to + 1] == new):
                _put(members, to, old)
                continue
            # The sum at the last known peak is a lower bound, which settles most swaps without a pass over the set.
            new_total = total + weights[new] - weights[old]
            new_gathered = gathered + weights[new] * (new <= edge) - weights[old] * (old <= edge)
            new_top = top + (new <= edge) - (old <= edge)
            if not new_gathered / new_total - (edge - new_top) / (genes - size) > level + 1e-9:
                high, _, new_top, _ = _extremes(members, weights, genes)
                if high <= level:
                    _put(members, to, old)
                    continue
                edge = members[new_top]
                new_gathered = (high + (edge - new_top) / (genes - size)) * new_total
            top, total, gathered = new_top, new_total, new_gathered
        heights[row] = _extremes(members, weights, genes)[0]
    return heights
