"""One comparison of expression by each method: the checks on its input, the test, and what to tell about it."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from interloom.analytics.expression import libraries
from interloom.analytics.expression.design import Design, contrast_first
from interloom.analytics.expression.limma import LimmaOptions, Moderated, limma, voom
from interloom.analytics.expression.normalise import quantile_normalise, scale_normalise
from interloom.model.errors import InputError, counted, sample
from interloom.model.matrix import Matrix

LEAST_GENES = 10
_LOGS_END = 50
"""No measurement reaches 2⁵⁰, so a larger value is not a logarithm."""
_DAMPING = 5
"""Added to normalised counts before the logarithm that quality control works on, to damp the noise of low ones."""


@dataclass(eq=False)
class Comparison:
    """``table``, ``spread`` and ``logs`` have a row a gene, though ``logs`` only for those that were tested."""

    table: pd.DataFrame
    spread: pd.DataFrame
    """``mean``, then the gene's ``own`` dispersion or standard deviation, the ``trend``, and the ``final`` one."""
    samples: pd.DataFrame
    logs: np.ndarray
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    stats: dict[str, Any] = field(default_factory=dict)


def with_deseq2(
    matrix: Matrix, design: Design, *, alpha: float = 0.1, beta_prior: bool = False, as_counts: bool = False
) -> Comparison:
    from interloom.analytics.expression import deseq2
    from interloom.analytics.expression.shrinkage import shrunken

    _require_counts(matrix, as_counts)
    model = deseq2.fit_counts(matrix.values, design.matrix, design.contrast, matrix.lengths)
    read = model.counts[:, design.compared].any(axis=1)
    change, error = np.where(read, model.fit.beta @ design.contrast, 0), model.fit.error
    shrunk, shrunk_error = shrunken(model, design)
    shrunk = np.where(read, shrunk, 0)
    if design.reduced is None:
        stat = shrunk / shrunk_error if beta_prior else change / error
        pvalue = 2 * special.ndtr(-np.abs(stat))
    else:
        stat, pvalue = deseq2.deviance_test(model, design.reduced)
    table = deseq2.results(model, stat, pvalue, alpha)
    change, error, shrunk, shrunk_error = (
        model.spread(each / math.log(2)) for each in (change, error, shrunk, shrunk_error)
    )
    table.insert(0, "log2fc", change)
    table = table.assign(se=error, log2fc_shrunk=shrunk, se_shrunk=shrunk_error)
    own, trend, final = map(model.spread, model.dispersions[:3])

    counts = {
        "no reads": int((~model.seen).sum()),
        "an outlying count": int(model.untestable.sum()),
        "too few reads": int((table["padj"].isna() & table["pvalue"].notna()).sum()),
    }
    reasons = ", ".join(f"{count:,} with {reason}" for reason, count in counts.items() if count)
    notes = [f"Without a padj: {reasons}."] if reasons else []
    if replaced := int(model.refitted.sum()):
        notes.append(f"Replaced outlying counts in {counted(replaced, 'gene')}.")
    if model.dispersions.prior.kind == "local":
        notes.append("The dispersions do not follow a + b / mean, so their trend is a local regression.")
    if not matrix.values.all(axis=1).any():
        notes.append("No gene has reads in every sample, so size factors come from the positive counts.")
    if matrix.lengths is not None:
        notes.append("Genes' effective lengths in each sample serve as offsets.")
    return Comparison(
        table,
        pd.DataFrame({"mean": table["mean"], "own": own, "trend": trend, "final": final}),
        _libraries(matrix).assign(size_factor=model.sizes),
        np.log2(model.counts / model.factors + _DAMPING),
        notes,
        stats={"outliers": counts["an outlying count"], "replaced": replaced, "filtered": counts["too few reads"]},
    )


def with_voom(
    matrix: Matrix,
    design: Design,
    options: LimmaOptions,
    *,
    normalise: str = "tmm",
    min_count: float = 10,
    as_counts: bool = False,
) -> Comparison:
    _require_counts(matrix, as_counts)
    counts = matrix.values if matrix.lengths is None else libraries.length_scaled(matrix.values, matrix.lengths)
    keep = libraries.expressed(counts, design.matrix, min_count)
    _require_genes(int(keep.sum()), "have enough reads (see --min-count)")
    counts = counts[keep]
    sizes = counts.sum(axis=0) * (libraries.tmm_factors(counts) if normalise == "tmm" else 1)
    samples = _libraries(matrix).assign(size_factor=sizes / np.exp(np.log(sizes).mean()))
    notes = [] if keep.all() else [f"Not tested: {counted(int((~keep).sum()), 'gene')} with too few reads."]
    return _linear(voom(counts, sizes, contrast_first(design), options), keep, samples, notes)


def with_limma(
    matrix: Matrix, design: Design, options: LimmaOptions, *, normalise: str = "none", log: bool | None = None
) -> Comparison:
    """``log`` says whether to take log2(x + 1) first; by default, values that cannot be logarithms get it."""
    keep = ~np.isnan(matrix.values).all(axis=1)
    _require_genes(int(keep.sum()), "have values")
    values, notes = matrix.values[keep], []
    if (empty := np.isnan(values).all(axis=0)).any():
        raise InputError(
            f"{matrix.name} has no values for {sample(matrix.samples[empty])}. Take that out of the sheet."
        )
    if log is None and matrix.is_counts:
        raise InputError(
            f"{matrix.name} holds counts. Use --method voom or deseq2; if they are rounded intensities, add --log."
        )
    if log or (log is None and (matrix.scale == "abundance" or np.nanmax(values) > _LOGS_END)):
        negative = f", with {counted(int((values < 0).sum()), 'negative value')} as 0" if (values < 0).any() else ""
        notes.append(f"Took log2(x + 1) of the values{negative}; --no-log leaves them as they are.")
        values = np.log2(np.maximum(values, 0) + 1)
    if normalise != "none":
        values = quantile_normalise(values) if normalise == "quantile" else np.log2(scale_normalise(2**values))
    if options.weights is not None:
        options = replace(options, weights=options.weights[keep])
    medians = np.nanmedian(values, axis=0)
    samples = pd.DataFrame({"median": medians, "missing": np.isnan(values).sum(axis=0)})
    found = _linear(limma(values, contrast_first(design), options), keep, samples, notes)
    if untested := int(found.table["pvalue"].isna().sum()):
        notes.append(f"Not tested: {counted(untested, 'gene')} with too many missing values.")
    if normalise == "none" and np.ptp(medians) > 1:
        found.warnings.append(f"The samples' medians differ by up to {np.ptp(medians):.1f} (log2). See --normalise.")
    return found


def _linear(fit: Moderated, keep: np.ndarray, samples: pd.DataFrame, notes: list[str]) -> Comparison:
    rows = fit.table.set_axis(np.flatnonzero(keep)).reindex(range(len(keep)))
    spread = rows[["mean", "own", "trend", "final"]]
    stats = {"prior_freedom": fit.prior_freedom if np.isfinite(fit.prior_freedom) else None}
    if fit.correlation is not None:
        stats["correlation"] = fit.correlation
        notes.append(f"The correlation within blocks is {fit.correlation:.2f}.")
    if fit.sample_weights is not None:
        samples = samples.assign(weight=fit.sample_weights)
    return Comparison(rows.drop(columns=["own", "trend", "final"]), spread, samples, fit.values, notes, stats=stats)


def _libraries(matrix: Matrix) -> pd.DataFrame:
    return pd.DataFrame({"reads": matrix.values.sum(axis=0), "detected": np.count_nonzero(matrix.values, axis=0)})


def _require_genes(count: int, what: str) -> None:
    if count < LEAST_GENES:
        raise InputError(f"Only {counted(count, 'gene')} {what}; the method needs {LEAST_GENES}. Give the whole table.")


def _require_counts(matrix: Matrix, vouched: bool) -> None:
    values = matrix.values

    def first(bad: np.ndarray) -> str:
        gene, column = np.argwhere(bad)[0]
        value = "empty" if np.isnan(values[gene, column]) else f"{values[gene, column]:g}"
        return f"{matrix.genes[gene]} is {value} in {matrix.samples[column]}"

    start, remedy = f"{matrix.name} does not hold raw counts", "Give the counts, or use --method limma"
    if matrix.scale == "abundance":
        raise InputError(f"{start} but TPM. {remedy}.")
    if (bad := ~(values >= 0) | (values > 2**31)).any():
        raise InputError(f"{start}: {first(bad)}. {remedy}.")
    depth = values.sum(axis=0)
    if matrix.scale != "counts" and not vouched:
        remedy += ". If they are read counts after all, such as Salmon's estimates, add --as-counts."
        if (np.abs(depth / 1e6 - 1) < 0.005).all():
            raise InputError(f"{start}: every sample sums to a million, as TPM and CPM do. {remedy}")
        if (bad := values != np.rint(values)).any():
            raise InputError(f"{start}: {first(bad)}, so the values look normalised. {remedy}")
    if (empty := ~(values > 0.5).any(axis=0)).any():
        raise InputError(f"{matrix.name} has no reads for {sample(matrix.samples[empty])}. Take that out of the sheet.")
    _require_genes(int(values.any(axis=1).sum()), "have reads")
