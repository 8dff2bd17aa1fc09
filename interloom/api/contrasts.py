"""Storing a table of tested genes as a ``Contrast``."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from interloom.api.genes.joining import join
from interloom.api.study import Study
from interloom.model.errors import counted
from interloom.model.measurements import one_row_a_gene
from interloom.model.result import GENE, End, Graph, Nodes, Relationships, Result

_STORED = ("log2fc", "stat", "pvalue", "padj", "mean")


def contrast_result(
    study: Study,
    table: pd.DataFrame,
    properties: Mapping[str, Any],
    taxon: int | None = None,
    *,
    species: str | int | None = None,
    orthologs: Any = None,
    extra: Sequence[str] = (),
) -> Result:
    """The result of a claimed run whose ``table`` has a row a ``gene``, by the ids of its source.

    The table keeps all its rows and columns; the graph gets a gene's strongest row. ``properties``, such as
    ``numerator``, ``reference`` and ``method``, go on the node, and ``extra`` columns on the relationships.
    """
    joined = join(study, table["gene"].tolist(), taxon, species=species, orthologs=orthologs)
    rows = table[[key for key in (*_STORED, *extra) if key in table]].assign(gene=joined.genes).dropna(subset="gene")
    kept = one_row_a_gene(rows)
    notes = joined.notes
    if len(kept) < len(rows):
        shared = counted(len(rows) - len(kept), "row")
        notes = [*notes, f"The graph leaves out {shared} whose gene has another with a lower p-value."]
    node = pd.DataFrame([{**properties, "id": study.name, "name": study.name}])
    measured = kept.rename(columns={"gene": "start"}).assign(end=study.name)
    graph = Graph(
        joined.rows,
        nodes=[Nodes("Contrast", node)],
        relationships=[Relationships("MEASURED_IN", GENE, End("Contrast"), measured)],
    )
    return Result(table, notes, joined.warnings, joined.stats, graph=graph)
