"""Whether conditions follow different curves: a curve each against one shared (Mar and Quackenbush 2009)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtrc

from interloom.analytics.nulls import benjamini_hochberg
from interloom.model.errors import InputError


@dataclass(frozen=True, eq=False)
class Design:
    """The two nested models. ``condition`` numbers each sample's from 0, the reference.

    With one condition, the full model is its curve and the reduced one is flat. ``nuisance`` columns go into both.
    """

    time: np.ndarray
    condition: np.ndarray
    degree: int = 3
    spline: bool = False
    nuisance: np.ndarray | None = None

    def basis(self, at: np.ndarray) -> np.ndarray:
        """``degree`` functions of time, each 0 at the first time."""
        times = np.unique(self.time)
        x, known = ((2 * value - times[0] - times[-1]) / np.ptp(times) for value in (np.append(at, times[0]), times))
        if self.spline:
            from scipy.interpolate import CubicSpline

            knots = np.quantile(known, np.linspace(0, 1, self.degree + 1))
            columns = CubicSpline(knots, np.eye(self.degree + 1), bc_type="natural")(x)
        else:
            columns = np.polynomial.legendre.legvander(x, self.degree)
        return columns[:-1, 1:] - columns[-1, 1:]

    def rows(self, time: np.ndarray, condition: np.ndarray, nuisance: np.ndarray) -> np.ndarray:
        """All columns of the full model, those of the reduced one first."""
        curve = np.column_stack([np.ones(len(time)), self.basis(time)])
        own = [curve * (condition == level)[:, None] for level in range(1, self.condition.max() + 1)]
        return np.column_stack([curve[:, 0], nuisance, curve[:, 1:], *own])


@dataclass(frozen=True, eq=False)
class Fits:
    table: pd.DataFrame
    """A row a gene: ``log2fc``, ``stat``, ``pvalue``, ``padj``, ``peak_time`` and ``mean``."""
    coefficients: np.ndarray
    design: Design
    columns: list[int]
    nuisance: np.ndarray
    df: tuple[int, int]
    """Of the test and of the residuals, for a gene without gaps."""

    def curve(self, level: int, time: np.ndarray, genes: np.ndarray | slice = slice(None)) -> np.ndarray:
        """A condition's fitted values, at the mean nuisance of its samples."""
        usual = np.tile(self.nuisance[self.design.condition == level].mean(axis=0), (len(time), 1))
        return self.coefficients[genes] @ self.design.rows(time, np.full(len(time), level), usual)[:, self.columns].T


def compare_curves(
    values: np.ndarray, design: Design, test: str = "f", lengths: np.ndarray | None = None, counts: bool = False
) -> Fits:
    """Test every gene: by ``f`` or ``chi2`` on log2 values, or by a negative-binomial likelihood ratio on counts.

    ``log2fc`` is the widest gap between a fitted curve and the reference's at a time that both were measured over;
    with one condition, between the curve and its start.
    """
    samples = len(design.time)
    nuisance = np.empty((samples, 0)) if design.nuisance is None else design.nuisance
    every = design.rows(design.time, design.condition, nuisance)
    shared = 1 + nuisance.shape[1] + (design.degree if design.condition.any() else 0)
    columns: list[int] = []
    for column in range(every.shape[1]):
        if np.linalg.matrix_rank(every[:, [*columns, column]], rtol=1e-9) > len(columns):
            columns.append(column)
    full, reduced = every[:, columns], every[:, [column for column in columns if column < shared]]
    df = (full.shape[1] - reduced.shape[1], samples - full.shape[1])
    if not df[0]:
        raise InputError("The other terms already explain all that the conditions could. Adjust for less.")
    if df[1] < 1:
        raise InputError(
            f"The full model has {every.shape[1]} parameters and needs more samples than that; there are {samples}. "
            "Lower --degree."
        )
    if counts:
        from interloom.analytics.expression.deseq2 import likelihood_ratio

        table, coefficients = likelihood_ratio(values, full, reduced, lengths)
    else:
        table, coefficients = _least_squares(values, full, reduced, test)
    fits = Fits(table, coefficients, design, columns, nuisance, df)
    change, peak = _widest_gap(fits)
    table.insert(0, "log2fc", change)
    table.insert(4, "peak_time", peak)
    return fits


def misfit(values: np.ndarray, fits: Fits) -> float:
    """The share of genes whose replicates reject the curves, at p < 0.01, in favour of a free mean at each time."""
    design = fits.design
    full = design.rows(design.time, design.condition, fits.nuisance)[:, fits.columns]
    cell = np.unique(np.stack([design.time, design.condition]), axis=1, return_inverse=True)[1].ravel()
    basis, sizes, _ = np.linalg.svd(np.column_stack([np.eye(cell.max() + 1)[cell], full]), full_matrices=False)
    pvalue = _least_squares(values, basis[:, sizes > 1e-9 * sizes[0]], full, "f")[0]["pvalue"].dropna()
    return float((pvalue < 0.01).mean()) if len(pvalue) else 0.0


def _widest_gap(fits: Fits) -> tuple[np.ndarray, np.ndarray]:
    design, times = fits.design, np.unique(fits.design.time)
    if design.condition.any():
        spans = [design.time[design.condition == level] for level in range(design.condition.max() + 1)]
        within = [(times >= span.min()) & (times <= span.max()) for span in spans]
        pairs = [(level, at) for level in range(1, len(spans)) for at in times[within[0] & within[level]]]
        if not pairs:
            raise InputError(
                "The conditions were measured over times that do not overlap, so no curves can be compared."
            )
        level, at = map(np.array, zip(*pairs, strict=True))
        base = at
    else:
        level, at, base = np.zeros(len(times), int), times, np.full(len(times), times[0])
    none = np.zeros((len(at), fits.nuisance.shape[1]))
    gaps = fits.coefficients @ (design.rows(at, level, none) - design.rows(base, 0 * level, none))[:, fits.columns].T
    widest = np.abs(gaps).argmax(axis=1)
    change = gaps[np.arange(len(gaps)), widest]
    return change, np.where(np.isnan(change), np.nan, at[widest])


def _least_squares(
    values: np.ndarray, full: np.ndarray, reduced: np.ndarray, test: str
) -> tuple[pd.DataFrame, np.ndarray]:
    known = ~np.isnan(values)
    n = known.sum(axis=1)
    with np.errstate(all="ignore"):
        mean = np.where(known, values, 0).sum(axis=1) / n
        centred = np.where(known, values - mean[:, None], 0)
        coefficients, fitted, rank = _project(centred, known, full)
        _, shared, lower = _project(centred, known, reduced)
        coefficients[:, 0] += mean
        coefficients[rank < full.shape[1]] = np.nan
        gain, rss = ((fitted - shared) ** 2).sum(axis=1), ((centred - fitted) ** 2).sum(axis=1)
        # Where the reduced model is already exact, as for a constant gene, both sums are rounding error.
        testable = (n > rank) & (rank > lower) & (gain + rss > 1e-24 * (n * mean**2 + (centred**2).sum(axis=1)))
        ratio = np.where(testable, gain / rss, np.nan)
        if test == "chi2":
            stat = n * np.log1p(ratio)
            pvalue = chdtrc(rank - lower, stat)
        else:
            stat = ratio * (n - rank) / (rank - lower)
            pvalue = fdtrc(rank - lower, n - rank, stat)
    table = pd.DataFrame({"stat": stat, "pvalue": pvalue, "padj": benjamini_hochberg(pvalue), "mean": mean})
    return table, coefficients


def _project(values: np.ndarray, known: np.ndarray, design: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Coefficients, fitted values and ranks: one factorisation for all complete genes, and one for each other gene."""
    coefficients = values @ np.linalg.pinv(design).T
    fitted, rank = coefficients @ design.T, np.full(len(values), design.shape[1])
    gapped = np.flatnonzero(~known.all(axis=1))
    for rows in np.array_split(gapped, 1 + len(gapped) * design.size // 2**22):
        u, sizes, vt = np.linalg.svd(known[rows, :, None] * design, full_matrices=False)
        kept = sizes > 1e-9 * sizes[:, :1]
        scores = np.einsum("gs,gsk->gk", values[rows], u) * kept
        fitted[rows], rank[rows] = np.einsum("gk,gsk->gs", scores, u), kept.sum(axis=1)
        coefficients[rows] = np.einsum("gk,gkp->gp", scores / np.where(kept, sizes, 1), vt)
    return coefficients, fitted, rank
