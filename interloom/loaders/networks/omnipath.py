"""OmniPath's table of interactions: directed and signed."""

import numpy as np

from interloom.loaders.files import File
from interloom.loaders.networks.build import edge_list, unweighted, weights
from interloom.loaders.networks.edges import find_ends
from interloom.loaders.species import keep_species, taxa_of
from interloom.loaders.table import read_table
from interloom.loaders.tally import Tally
from interloom.model.network import EdgeList

_KNOWN = ("source", "target", "is_directed", "is_stimulation", "is_inhibition")
_TRUE = r"1([.,]0+)?(e\+00)?|true|yes|wahr"


def recognises(file: File) -> bool:
    return read_table(file, known=_KNOWN).has(*_KNOWN)


def read(
    file: File,
    *,
    source_column: str | int | None = None,
    target_column: str | int | None = None,
    weight: str | int | None = None,
    species: str | int | None = None,
    directed: bool | None = None,
) -> EdgeList:
    table = read_table(file, header=True, known=_KNOWN)
    tally, notes, taxon = Tally(len(table)), list(table.notes), None
    for side in ("source", "target"):
        other = table.matches(side, "COMPLEX:.*")
        if table.has(f"entity_type_{side}"):
            other |= table.matches(f"entity_type_{side}", "complex|small_molecule|drug")
        tally.drop(other, "rows with a partner that is not a gene")
    if table.has("ncbi_tax_id_source", "ncbi_tax_id_target"):
        taxa = (taxa_of(*table.codes(f"ncbi_tax_id_{side}")) for side in ("source", "target"))
        taxon = keep_species(file, tally, species, notes, *taxa)
    if directed is not False:
        tally.drop(~table.matches("is_directed", _TRUE), "rows with no direction")
    sign = np.zeros(len(table), dtype=np.int8)
    # Where sources report both signs, the consensus decides.
    for verdict in ("is", "consensus"):
        if table.has(up := f"{verdict}_stimulation", down := f"{verdict}_inhibition"):
            sign = np.where(sign, sign, table.matches(up, _TRUE).astype(np.int8) - table.matches(down, _TRUE))
    source, target = (table.id_codes(at) for at in find_ends(table, source_column, target_column))
    values = None if weight is None or unweighted(weight) else weights(table, table.column(weight, option="--weight"))
    return edge_list(file, source, target, tally, values, sign, directed=True, notes=notes, taxon=taxon)
