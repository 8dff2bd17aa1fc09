"""Tables of differential expression: DESeq2, edgeR, limma, GEO2R, or any with named columns."""

import re

import numpy as np
import pandas as pd

from interloom.loaders.files import Source, shown
from interloom.loaders.genelist import GENE_COLUMNS
from interloom.loaders.layout import is_number, key
from interloom.loaders.table import Table, read_table
from interloom.loaders.tally import Tally
from interloom.model.errors import InputError, counted, sample
from interloom.model.identifiers import MISSING, clean_id
from interloom.model.measurements import Measurements, one_row_a_gene

_NUMBERS = {
    "log2fc": (
        *("log2fc", "log2FoldChange", "logFC", "avg_log2FC", "log2_ratio", "lfc", "logfoldchanges", "log_fold_change"),
        "l2fc",
    ),
    "stat": ("stat", "t", "statistic", "test_stat", "wald_stat", "z"),
    "pvalue": ("pvalue", "p_val", "pvals", "p"),
    "padj": ("padj", "adj.P.Val", "FDR", "qvalue", "qval", "p_val_adj", "pvals_adj", "p.adjust", "adj_p", "adj_pvalue"),
    "mean": ("mean", "baseMean", "AveExpr", "logCPM"),
}
_UNSIGNED = ("F", "LR")
_METHODS = {
    "deseq2": ("baseMean", "log2FoldChange"),
    "edger": ("logCPM", "PValue"),
    "limma": ("P.Value", "adj.P.Val"),
}
_STABLE = ("entrez", "entrez_id", "entrez_gene_id", "gene_id", "ensembl_gene_id", "ensembl_gene", "ensgene")
_UNSPECIFIC = ("id", "row", "row.names", "rownames", "name", "names", "feature", "feature_id", "X", "Unnamed: 0")
_GENES = ("gene", *_STABLE, *(name for name in GENE_COLUMNS if not name.startswith("seed")), "external_gene_name")
_KNOWN = [*_GENES, *(name for names in _NUMBERS.values() for name in names if len(name) > 1)]
_PROBE = re.compile(r"\S+_(at|st)|A_\d\d_P\d+|ILMN_\d+")
_SHARED = re.compile(r"\s*(?:/{3}|;)\s*")


def read_results(
    source: Source,
    *,
    gene_column: str | int | None = None,
    log2fc_column: str | int | None = None,
    stat_column: str | int | None = None,
    pvalue_column: str | int | None = None,
    padj_column: str | int | None = None,
    probes: str = "best",
    shared: str = "drop",
) -> Measurements:
    """Read one comparison. Columns are found by the names that the usual programs give them.

    Args:
        probes: Of a gene's several rows keep the "best", with the lowest p-value, or the "median" one.
        shared: A row of several genes, as in ``A /// B``, counts for none ("drop"), the "first", or "all" of them.
            It never displaces a row of the gene's own.
    """
    if probes not in ("best", "median"):
        raise InputError(f"--probes is best or median, not {shown(probes)}.")
    if shared not in ("drop", "first", "all"):
        raise InputError(f"--shared is drop, first or all, not {shown(shared)}.")
    chosen = {"log2fc": log2fc_column, "stat": stat_column, "pvalue": pvalue_column, "padj": padj_column}
    named = [name for name in (gene_column, *chosen.values()) if isinstance(name, str) and not name.isdigit()]
    numbered = isinstance(gene_column, int) or str(gene_column).isdigit()
    table = read_table(source, header=None if numbered else True, known=_KNOWN + named)
    columns = _number_columns(table, chosen)
    genes = _gene_column(table, gene_column, set(columns.values()))
    sources = ", ".join(f"{name} from {table.label(at)}" for name, at in columns.items())
    notes = [*table.notes, f"Genes come from {table.label(genes)}, {sources}."]
    rows = pd.DataFrame({name: _numbers(table, name, at) for name, at in columns.items()})
    if "stat" not in rows and "log2fc" in rows and (at := table.find(*_UNSIGNED)) is not None and table.has("logCPM"):
        rows["stat"] = np.sign(rows["log2fc"]) * np.sqrt(np.maximum(table.numbers(at), 0))
        notes.append(f"stat is the square root of {table.label(at)}, with the sign of the change.")
    rows = _finite(rows, notes)[[name for name in _NUMBERS if name in rows]]
    cut = _is_cut(rows)

    tally, ids = Tally(len(table)), table.ids(genes)
    tally.drop(pd.isna(ids), "rows with no gene")
    tally.drop(rows.drop(columns="mean", errors="ignore").isna().all(axis=1).to_numpy(), "rows with no result")
    lists = [_genes_in(cell) for cell in ids]
    sizes = np.array([len(found) for found in lists], dtype=int)
    tally.drop(sizes == 0, "rows with no gene")
    if shared == "drop":
        tally.drop(sizes > 1, "rows of several genes")
    tally.require(table.file, "genes")
    rows.insert(0, "gene", [found[:1] if shared == "first" else found for found in lists])
    own, several = (rows[tally.keep & part].explode("gene") for part in (sizes == 1, sizes > 1))
    given = len(own) + len(several)
    rows = pd.concat([own, several[~several["gene"].isin(own["gene"])]]).astype({"gene": str})
    rows = one_row_a_gene(rows, middle=probes == "median")
    if given > len(rows):
        tally.dropped["further rows of a gene"] = given - len(rows)
        rule = "the lowest p-value, which flatters genes with many" if probes == "best" else "the median p-value"
        notes.append(f"A gene with several rows keeps the one with {rule}.")
    method = next((method for method, names in _METHODS.items() if table.has(*names)), None)
    return Measurements(rows, method, cut, tally.dropped, notes)


def _genes_in(cell: str | None) -> list[str]:
    if cell is None or not ("/" in cell or ";" in cell):
        return [cell] if cell else []
    return list(dict.fromkeys(filter(None, map(clean_id, _SHARED.split(cell)))))


def _number_columns(table: Table, chosen: dict[str, str | int | None]) -> dict[str, int]:
    found = {}
    for name, names in _NUMBERS.items():
        if (choice := chosen.get(name)) is None:
            at = table.find(*names)
        else:
            at = None if str(choice).casefold() == "none" else table.column(choice, option=f"--{name}-column")
        if at is not None:
            found[name] = at
    if "log2fc" not in found and chosen["log2fc"] is None:
        if table.find("foldchange", "fc") is not None:
            advice = "If it is a log2 ratio, name it with --log2fc-column; if not, take its log2 first."
            raise table.file.error(None, f"its fold change does not say whether it is a logarithm. {advice}")
        table.column(None, *_NUMBERS["log2fc"], option='--log2fc-column, or give "none"')
    if not found.keys() - {"mean"}:
        table.column(None, *_NUMBERS["pvalue"], option="--pvalue-column")
    for name, at in found.items():
        if chosen.get(name) is None and name != "mean" and table.columns.count(table.columns[at]) > 1:
            advice = f"Choose one comparison by its number with --{name}-column."
            raise table.file.error(None, f"several columns are named {shown(table.columns[at])}. {advice}")
    return found


def _gene_column(table: Table, choice: str | int | None, taken: set[int]) -> int:
    """Row names if they are Ensembl genes, as they are complete; else a column named for genes; else the row names."""
    if choice is not None:
        return table.column(choice, option="--gene-column")

    def cells(at: int) -> list[str]:
        return [row[at] for row in table.head if row[at] not in MISSING]

    def counts_rows(at: int) -> bool:
        found = cells(at)
        return len(found) > 1 and any(found == [str(start + n) for n in range(len(found))] for start in (0, 1))

    loose = [at for at, name in enumerate(table.columns) if key(name) in ("", *map(key, _UNSPECIFIC))]
    loose = [at for at in [*loose, 0] if at not in taken and cells(at) and not counts_rows(at)]
    loose = [at for at in loose if not all(is_number(cell) and not cell.isdigit() for cell in cells(at))]
    ensembl = [at for at in loose if all(re.match(r"ENS[A-Z]*G\d{11}", cell) for cell in cells(at))]
    named = [at for at in map(table.find, _GENES) if at is not None and at not in taken and cells(at)]
    for at in [*ensembl, *named, *loose]:
        if 2 * sum(bool(_PROBE.fullmatch(cell)) for cell in cells(at)) <= len(cells(at)):
            return at
    if not len(table):
        raise table.file.error(None, "there are no genes in it.")
    if loose:
        advice = "Add a column of genes, or name this one with --gene-column and map it with `load genes`."
        raise table.file.error(None, f"{table.label(loose[0])} holds probes ({sample(cells(loose[0])[:2])}). {advice}")
    raise table.file.error(None, "no column evidently holds genes. Save the row names too, or give --gene-column.")


def _numbers(table: Table, name: str, at: int) -> np.ndarray:
    advice = "" if name == "mean" else f"Choose another column with --{name}-column."
    values = table.numbers(at, advice=advice, infinite=name in ("log2fc", "stat"))
    if name in ("pvalue", "padj") and (bad := (values < 0) | (values > 1)).any():
        raise table.error(bad.argmax(), f"{values[bad][0]:g} in {table.label(at)} is not a p-value. {advice}")
    return values


def _finite(rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    if count := int(np.isinf(rows.to_numpy()).sum()):
        notes.append(f"Left {counted(count, 'infinite value')} empty.")
    return rows.replace([np.inf, -np.inf], np.nan)


def _is_cut(rows: pd.DataFrame) -> bool:
    """Among n genes some have no change, and their p-values reach 1: a table without any large one was filtered."""
    for name in ("pvalue", "padj"):
        if name in rows and rows[name].notna().any():
            return bool(rows[name].max() < 0.5)
    return False
