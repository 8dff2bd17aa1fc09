"""Reactome's tab-delimited interactions."""

import numpy as np

from interloom.loaders.files import File
from interloom.loaders.networks.build import edge_list
from interloom.loaders.species import keep_species, taxa_of
from interloom.loaders.table import read_table
from interloom.loaders.tally import Tally
from interloom.model.network import EdgeList

_KNOWN = ("Interactor 1 uniprot id", "Interactor 2 uniprot id")


def recognises(file: File) -> bool:
    return read_table(file, known=_KNOWN).has(*_KNOWN)


def read(file: File, *, species: str | int | None = None) -> EdgeList:
    table = read_table(file, header=True, known=_KNOWN)
    tally, notes, taxon, ends = Tally(len(table)), list(table.notes), None, []
    for column in _KNOWN:
        tally.drop(table.matches(column, "(?!uniprot).*:.*"), "rows with a partner that is not a gene")
        codes, ids = table.id_codes(column)
        ends.append((codes, np.array([gene and (gene.split(":")[-1] or None) for gene in ids], dtype=object)))
    if table.has("Interaction context"):
        codes, contexts = table.codes("Interaction context")
        organisms = np.array([context.partition("R-")[2][:3] for context in contexts], dtype=object)
        taxon = keep_species(file, tally, species, notes, taxa_of(codes, organisms))
    return edge_list(file, ends[0], ends[1], tally, notes=notes, taxon=taxon)
