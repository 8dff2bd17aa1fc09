"""Co-expression across interactions, and whether a module's genes are co-expressed (Tornow and Mewes 2003)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from interloom.analytics.compiled import kernel
from interloom.analytics.expression.normalise import size_factors
from interloom.analytics.nulls import benjamini_hochberg, empirical_p, generator, matched_sets, z_score
from interloom.analytics.parallel import map_chunks
from interloom.model.errors import InputError, counted
from interloom.model.matrix import Matrix

MIN_SAMPLES = 4
MIN_READS = 10
MIN_GENES = 3


def profiles(matrix: Matrix) -> tuple[pd.DataFrame, list[str]]:
    """The rows that can be correlated, on a scale fit for it, and what was done to get them.

    Raw counts would make all genes follow the sequencing depth, so they are normalised and logged.
    """
    values, notes, samples = matrix.values, [], len(matrix.samples)
    if samples < MIN_SAMPLES:
        raise InputError(f"{matrix.name} has {counted(samples, 'sample')}; correlation needs at least {MIN_SAMPLES}.")
    kept = np.ones(len(values), dtype=bool)
    if matrix.is_counts:
        kept = (values >= MIN_READS).sum(axis=1) >= 2
        values = np.log2(1 + values / size_factors(np.nan_to_num(values[kept]))) if kept.any() else values
        notes.append("Counts were divided by each sample's size factor and turned into log2(1 + x).")
        if not kept.all():
            notes.append(f"Left out {counted((~kept).sum(), 'gene')} without {MIN_READS} reads in two samples.")
    elif matrix.scale == "abundance" or (np.nanmin(values, initial=0) >= 0 and np.nanmax(values, initial=0) > 100):
        values = np.log2(1 + values)
        notes.append("The values are on a linear scale, and were turned into log2(1 + x).")
    frame = pd.DataFrame(values[kept], matrix.genes[kept])
    usable = (frame.count(axis=1) >= max(MIN_SAMPLES, samples / 2)) & (frame.max(axis=1) > frame.min(axis=1))
    if not usable.all():
        notes.append(f"Left out {counted((~usable).sum(), 'gene')} with a constant value or too many missing.")
    return frame[usable], notes


def pair_correlation(values: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Pearson's r of the rows ``one[i]`` and ``other[i]`` over the samples that both have; NaN under four of them."""
    values = np.ascontiguousarray(values)
    return np.concatenate(
        [np.empty(0), *map_chunks(lambda part: _pairs(values, one[part], other[part]), len(one), 8192)]
    )


def functional_modules(values: np.ndarray, modules: Sequence[np.ndarray], draws: int, rng_seed: int) -> pd.DataFrame:
    """Each module's mean pairwise correlation against that of random rows of the same number.

    A missing value counts as its gene's mean, in modules and random sets alike. Modules of under three rows are
    not tested.
    """
    unit = np.nan_to_num(values - np.nanmean(values, axis=1, keepdims=True))
    unit = np.ascontiguousarray(unit / np.linalg.norm(unit, axis=1, keepdims=True))
    measured = np.array([len(rows) for rows in modules], dtype=np.int64)
    sizes = np.unique(measured[measured >= MIN_GENES])
    longest, bins = np.arange(sizes.max(initial=0)), np.zeros(len(unit), dtype=np.int64)

    def draw(part: slice) -> np.ndarray:
        drawn = matched_sets(bins, longest, part.stop - part.start, generator(rng_seed, part.start))
        return _mean_correlations(unit, drawn, sizes)

    null = np.concatenate(list(map_chunks(draw, draws, 250, "Drawing random sets")), axis=1)
    found = np.full((len(modules), 4), np.nan)
    for size, chance in zip(sizes, null, strict=True):
        these = np.flatnonzero(measured == size)
        rows = np.array([modules[at] for at in these.tolist()], dtype=np.int32)
        seen = _mean_correlations(unit, rows, np.array([size]))[0]
        spread = chance if size < len(unit) else np.zeros(1)  # All rows: the draws differ only by rounding.
        figures = seen, np.full(len(seen), chance.mean()), z_score(seen, spread), empirical_p(seen, chance)
        found[these] = np.column_stack(figures)
    table = pd.DataFrame(found, columns=["correlation", "expected", "z", "pvalue"])
    table.insert(0, "measured", measured)
    return table.assign(padj=benjamini_hochberg(table["pvalue"].to_numpy()))


@kernel
def _pairs(values: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    found = np.full(len(one), np.nan)
    for pair in range(len(one)):
        x, y = values[one[pair]], values[other[pair]]
        count, x0, y0, sx, sy, sxx, syy, sxy = 0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
        for at in range(len(x)):
            if not np.isnan(x[at] + y[at]):
                if count == 0:  # Measured from the first value, the sums do not cancel.
                    x0, y0 = x[at], y[at]
                a, b = x[at] - x0, y[at] - y0
                count, sx, sy, sxx, syy, sxy = count + 1, sx + a, sy + b, sxx + a * a, syy + b * b, sxy + a * b
        if count >= MIN_SAMPLES and sxx > 0 and syy > 0:
            r = (count * sxy - sx * sy) / np.sqrt((count * sxx - sx * sx) * (count * syy - sy * sy))
            found[pair] = max(-1.0, min(1.0, r))
    return found


@kernel
def _mean_correlations(unit: np.ndarray, sets: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    # The squared length of a sum of unit rows is their number plus all their correlations, and the first genes of a
    # random set are a random set, so one running sum serves every size.
    found = np.empty((len(sizes), len(sets)))
    for draw in range(len(sets)):
        total, done = np.zeros(unit.shape[1]), 0
        for at, size in enumerate(sizes):
            for gene in sets[draw, done:size]:
                for sample in range(len(total)):
                    total[sample] += unit[gene, sample]
            found[at, draw], done = ((total**2).sum() - size) / (size * (size - 1)), size
    return found
