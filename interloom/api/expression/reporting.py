"""A comparison as a stored contrast, with its tables for quality control."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from interloom.analytics.expression.design import Design
from interloom.analytics.expression.differential import Comparison
from interloom.analytics.expression.quality import assess
from interloom.api.contrasts import contrast_result
from interloom.api.study import Study
from interloom.model.errors import counted
from interloom.model.matrix import Matrix
from interloom.model.result import Result
from interloom.store.genes import read_genes
from interloom.store.mappings import read_catalogue


def add_quality(result: Result, logs: np.ndarray, samples: np.ndarray, facts: pd.DataFrame) -> None:
    """The tables ``samples`` and ``distances``."""
    quality = assess(logs, samples)
    result.tables["samples"] = pd.concat([pd.DataFrame({"sample": samples}), facts, quality.components], axis=1)
    result.tables["distances"] = quality.distances
    result.stats["explained"] = quality.explained
    result.warnings.extend(quality.warnings)


def comparison_result(
    study: Study,
    matrix: Matrix,
    design: Design,
    found: Comparison,
    genes: np.ndarray | None,
    properties: dict[str, Any],
    alpha: float,
    species: str | int | None,
    orthologs: Any,
) -> Result:
    """``genes`` has each row's gene where the rows are probes. The graph gets the rows with a fold change."""
    table = found.table.assign(**({} if genes is None else {"probe": matrix.genes}))
    table.insert(0, "gene", pd.array(matrix.genes if genes is None else genes, dtype=str))
    tested = table[table["log2fc"].notna()]
    properties = properties | {"factor": design.factor, "numerator": design.numerator, "reference": design.reference}
    shrunk = ["log2fc_shrunk"]
    result = contrast_result(
        study, tested.dropna(subset="gene"), properties, species=species, orthologs=orthologs, extra=shrunk
    )
    index = read_genes(study.store)
    result.table = table
    if index.symbol_of or read_catalogue(study.store).mappings:
        symbols = index.symbols(index.resolve(table["gene"].fillna("")))
        result.table = table if symbols.isna().all() else table.assign(symbol=symbols)

    changes = table["log2fc"][table["padj"] < alpha]
    up, down, adjusted = int((changes > 0).sum()), int((changes < 0).sum()), int(table["padj"].notna().sum())
    headline = (
        f"{design.factor}: {design.numerator} against {design.reference}, by {properties['method']} on "
        f"{counted(len(matrix.samples), 'sample')}. At padj < {alpha:g}, {up:,} of "
        f"{counted(adjusted, 'gene' if genes is None else 'probe')} "
        f"are higher in {design.numerator} and {down:,} lower."
    )
    notes = [*matrix.remarks, *design.notes, *found.notes]
    if design.reduced is not None:
        notes.append("The p-values test every term that --reduced leaves out; log2fc is the contrast's alone.")
    if unnamed := int(tested["gene"].isna().sum()):
        notes.append(f"The graph leaves out {counted(unnamed, 'probe')} with no gene or several.")
    result.summary = [headline, *notes, *result.summary]
    result.warnings = [*design.warnings, *found.warnings, *result.warnings]
    result.stats |= properties | found.stats | {"alpha": alpha, "tested": adjusted, "up": up, "down": down}
    result.tables["dispersions"] = pd.concat([table[["gene"]], found.spread], axis=1).dropna(subset="final")
    result.tables["pvalues"] = pd.DataFrame(
        {"from": np.arange(20) / 20, "genes": np.histogram(table["pvalue"][table["padj"].notna()], 20, (0, 1))[0]}
    )
    add_quality(
        result, found.logs, matrix.samples, pd.concat([pd.Series(design.groups, name="group"), found.samples], axis=1)
    )
    return result
