"""HIPPIE: a UniProt entry name and an Entrez id for each partner, a score and the evidence."""

import numpy as np
import pandas as pd

from interloom.loaders.files import File
from interloom.loaders.networks.build import coded, edge_list, unweighted, weights
from interloom.loaders.table import read_table
from interloom.loaders.tally import Tally
from interloom.model.network import EdgeList


def recognises(file: File) -> bool:
    table = read_table(file)
    return table.width in (5, 6) and any(row[0].endswith("_HUMAN") and row[2].endswith("_HUMAN") for row in table.head)


def read(file: File, *, weight: str | int | None = None) -> EdgeList:
    table = read_table(file)
    source, target = (coded(np.where(pd.isna(table.ids(at + 1)), table.ids(at), table.ids(at + 1))) for at in (0, 2))
    scores = None if unweighted(weight) else weights(table, table.column(weight, default=4, option="--weight"))
    return edge_list(file, source, target, Tally(len(table)), scores, notes=table.notes, taxon=9606)
