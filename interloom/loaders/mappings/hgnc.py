"""HGNC's complete set, and the custom downloads of its site."""

from interloom.loaders.files import File
from interloom.loaders.mappings.table import KNOWN, find_roles, from_columns
from interloom.loaders.table import read_table
from interloom.loaders.tally import Tally
from interloom.model.mapping import Mapping
from interloom.model.species import HUMAN


def recognises(file: File) -> bool:
    table = read_table(file, known=KNOWN)
    return table.has("hgnc_id", "approved_symbol") or table.has("hgnc_id", "symbol", "locus_group")


def read(file: File) -> Mapping:
    table = read_table(file, header=True, known=KNOWN)
    roles = find_roles(table) | {"hgnc": table.column(None, "hgnc_id")}
    if "location" not in roles and "chromosome" in roles:
        # A custom download has the band under "Chromosome".
        roles["location"] = roles.pop("chromosome")
    tally = Tally(len(table))
    if table.has("status"):
        tally.drop(table.matches("status", ".*withdrawn.*"), "withdrawn entries")
    accessions = [at for at in map(table.find, ("refseq_accession", "refseq_ids", "mane_select")) if at is not None]
    return from_columns(table, tally, roles, [], accessions, notes=list(table.notes), taxon=HUMAN)
