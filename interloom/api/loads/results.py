"""The command that loads a table of differential expression."""

from dataclasses import replace
from typing import TYPE_CHECKING, Literal, Unpack

from interloom.api.command import command
from interloom.api.loads.options import LoadOptions, for_join
from interloom.api.naming import stem
from interloom.api.parameters import Source
from interloom.model.errors import InputError, counted, left_out
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.api.study import Study


@command("load expression", figure="interloom.plots.loads:draw_expression")
def load_expression(
    study: "Study",
    file: Source,
    *,
    numerator: str | None = None,
    reference: str | None = None,
    gene_column: str | int | None = None,
    log2fc_column: str | int | None = None,
    stat_column: str | int | None = None,
    pvalue_column: str | int | None = None,
    padj_column: str | int | None = None,
    probes: Literal["best", "median"] = "best",
    shared: Literal["drop", "first", "all"] = "drop",
    cut: bool | None = None,
    **options: Unpack[LoadOptions],
) -> Result:
    """Load the results of a comparison of expression as a contrast.

    Args:
        file: A table from DESeq2, edgeR, limma or GEO2R, or any with named columns.
        numerator: The group in which a positive log2fc is higher. A table does not say, so it is unknown by default.
        reference: The group that it was compared with.
        gene_column: The column of genes, by name or number.
        log2fc_column: The column of log2 fold changes, or "none".
        stat_column: The column of signed test statistics, or "none".
        pvalue_column: The column of p-values, or "none".
        padj_column: The column of adjusted p-values, or "none".
        probes: Of a gene's several rows, keep the one with the lowest p-value or the one with the median.
        shared: Which genes a row such as "A /// B" counts for.
        cut: Whether the table holds only top rows, and so is no background. By default, if no p-value reaches 0.5.

    Examples:
        interloom load expression deseq2_results.csv --numerator treated --reference control --name dex
    """
    import pandas as pd

    from interloom.api.contrasts import contrast_result
    from interloom.loaders.results import read_results

    if (numerator is None) != (reference is None) or (numerator is not None and numerator == reference):
        raise InputError("Give --numerator and --reference together, as two different groups.")
    name = study.claim(stem(file, "contrast"))
    found = read_results(
        file,
        gene_column=gene_column,
        log2fc_column=log2fc_column,
        stat_column=stat_column,
        pvalue_column=pvalue_column,
        padj_column=padj_column,
        probes=probes,
        shared=shared,
    )
    cut = found.cut if cut is None else cut
    properties = {"numerator": numerator, "reference": reference, "method": found.method, "cut": cut}
    result = contrast_result(study, found.rows, properties, **for_join(options))
    measured = result.graph.relationships[0].rows
    stats = {"genes": len(measured)}
    lines = [f"Loaded {counted(len(measured), 'gene')}."]
    if "padj" in measured:
        stats |= {"tested": int(measured["padj"].count()), "significant": int((measured["padj"] < 0.05).sum())}
        lines = [
            f"{lines[0][:-1]}; {stats['significant']:,} of the {stats['tested']:,} with a padj have it below 0.05."
        ]
    if numerator is not None:
        lines.append(f"A positive log2fc is higher in {numerator} than in {reference}.")
    elif "log2fc" in measured:
        lines.append("Which group is the numerator is unknown; declare it with --numerator and --reference.")
    if cut:
        lines.append(
            "The table holds only top rows, so it gives no background for enrichment (--no-cut if it is whole)."
        )
    lines += [*left_out(found.dropped), *found.notes, *result.summary]
    table = pd.DataFrame([{"contrast": name, **stats}])
    genes = study.with_symbols(measured.drop(columns="end").rename(columns={"start": "gene"}))
    recorded = stats | properties | {"alpha": 0.05, "left_out": found.dropped} | result.stats
    return replace(result, table=table, summary=lines, stats=recorded, tables={"genes": genes})
