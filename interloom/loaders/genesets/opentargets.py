"""The targets of one disease, as the Open Targets site exports them."""

import pandas as pd

from interloom.loaders.files import File
from interloom.loaders.genesets.build import gene_sets
from interloom.loaders.table import read_table
from interloom.loaders.tally import Tally
from interloom.model.genesets import GeneSets

_SCORES = ("globalScore", "overallAssociationScore")


def recognises(file: File) -> bool:
    table = read_table(file, known=("symbol", *_SCORES))
    return table.has("symbol") and table.find(*_SCORES) is not None


def read(file: File, *, default_name: str, score_column: str | int | None = None) -> GeneSets:
    table = read_table(file, header=True, known=("symbol", *_SCORES))
    column = table.column(score_column, *_SCORES, option="--score-column")
    rows = pd.DataFrame({"set": default_name, "gene": table.ids("symbol"), "score": table.numbers(column)})
    tally = Tally(len(rows))
    tally.drop(rows["score"].isna().to_numpy(), "rows with no score")
    notes = [*table.notes, f"Scores come from {table.label(column)}."]
    return gene_sets(file, rows[tally.keep], tally.dropped, notes=notes, taxon=9606)
