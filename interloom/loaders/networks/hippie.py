"""HIPPIE: a UniProt entry name and an Entrez id for each partner, a score and the evidence."""

import numpy as np
import pandas as pd

from interloom.loaders.files import File
from interloom.loaders.networks.build import coded, edge_list, unweighted, weights
from interloom.loaders.published import Column, locate, names_of
from interloom.loaders.table import read_table
from interloom.loaders.tally import Tally
from interloom.model.network import EdgeList

_NAME, _ENTREZ = r".*_[A-Z0-9]+", r"[0-9][0-9,. ]*(e\+[0-9]+)?"
_COLUMNS = {
    "the name of A": Column(0, _NAME, ("UniProt A", "UniProt 1", "name A", "protein A", "protein 1")),
    "the Entrez id of A": Column(1, _ENTREZ, ("Entrez A", "Entrez 1", "gene A", "gene 1")),
    "the name of B": Column(2, _NAME, ("UniProt B", "UniProt 2", "name B", "protein B", "protein 2")),
    "the Entrez id of B": Column(3, _ENTREZ, ("Entrez B", "Entrez 2", "gene B", "gene 2")),
    "the score": Column(4, r"[01]([.,][0-9]*)?|.*(e.[0-9]+|%)", ("score", "confidence")),
}


def recognises(file: File) -> bool:
    table = read_table(file)
    return table.width in (5, 6) and any(map(_is_row, table.head))


def _is_row(row: list[str]) -> bool:
    names = [at for at, cell in enumerate(row) if cell.endswith("_HUMAN")]
    return names == [0, 2] or (len(names) == 2 and any(cell.startswith("experiments:") for cell in row))


def read(file: File, *, weight: str | int | None = None) -> EdgeList:
    table = read_table(file, known=names_of(_COLUMNS))
    at = locate(table, "HIPPIE", _COLUMNS)
    ids = ((table.ids(at[f"the Entrez id of {side}"]), table.ids(at[f"the name of {side}"])) for side in "AB")
    source, target = (coded(np.where(pd.isna(entrez), name, entrez)) for entrez, name in ids)
    scores = None
    if not unweighted(weight):
        scores = weights(table, table.column(weight, default=at["the score"], option="--weight"))
    return edge_list(file, source, target, Tally(len(table)), scores, notes=table.notes, taxon=9606)
