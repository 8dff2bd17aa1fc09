"""BioGRID's TAB2 and TAB3."""

import numpy as np
import pandas as pd

from interloom.loaders.files import File
from interloom.loaders.networks.build import coded, edge_list, keep_interactions
from interloom.loaders.species import keep_species, taxa_of
from interloom.loaders.table import read_table
from interloom.loaders.tally import Tally
from interloom.model.network import EdgeList

_KNOWN = ("Entrez Gene Interactor A", "Entrez Gene Interactor B", "Experimental System Type")


def recognises(file: File) -> bool:
    return read_table(file, known=_KNOWN).has(*_KNOWN)


def read(file: File, *, species: str | int | None = None, interactions: str = "physical") -> EdgeList:
    table = read_table(file, header=True, known=_KNOWN)
    tally, notes = Tally(len(table)), list(table.notes)
    keep_interactions(tally, table.matches("Experimental System Type", "genetic"), interactions)
    ends, taxa = [], []
    for side in "AB":
        genes = table.ids(f"Entrez Gene Interactor {side}")
        if table.has(symbols := f"Official Symbol Interactor {side}"):
            genes = np.where(pd.isna(genes), table.ids(symbols), genes)
        ends.append(coded(genes))
        organism = table.find(f"Organism ID Interactor {side}", f"Organism Interactor {side}")
        taxa.append(np.zeros(len(table), dtype=int) if organism is None else taxa_of(*table.codes(organism)))
    taxon = keep_species(file, tally, species, notes, *taxa)
    return edge_list(file, ends[0], ends[1], tally, notes=notes, taxon=taxon)
