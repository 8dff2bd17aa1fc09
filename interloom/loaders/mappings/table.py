"""Any table in which a row has ids of one gene: BioMart and UniProt exports, array annotations, two columns."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from interloom.loaders.files import File, shown
from interloom.loaders.mappings.build import Names, bare_ids, mapping
from interloom.loaders.species import keep_species, taxa_of
from interloom.loaders.table import Table, read_table
from interloom.loaders.tally import Tally
from interloom.model.errors import sample
from interloom.model.identifiers import MISSING, UNIPROT, bare_id, clean_id
from interloom.model.mapping import Level, Mapping
from interloom.model.species import origin_of

_ROLES = {
    "entrez": (
        *("entrez", "entrez_id", "entrez_gene", "entrez_gene_id", "ncbi_gene_id", "ncbi_id", "ncbi_gene"),
        *("NCBI gene (formerly Entrezgene) ID", "NCBI Gene ID(supplied by NCBI)"),
    ),
    "ensembl": ("ensembl", "ensembl_id", "ensembl_gene", "ensembl_gene_id", "gene_stable_id"),
    "symbol": (
        *("symbol", "approved_symbol", "gene_symbol", "hgnc_symbol", "mgi_symbol", "official_symbol"),
        *("external_gene_name", "Gene Names (primary)", "preferred_name", "gene_name"),
    ),
    "uniprot": ("uniprot", "uniprot_id", "uniprot_ids", "uniprot_accession", "UniProtKB/Swiss-Prot ID", "entry"),
    "previous": ("prev_symbol", "previous_symbol", "previous_symbols", "previous", "old_symbol"),
    "alias": ("alias", "aliases", "alias_symbol", "alias_symbols", "synonym", "synonyms", "gene_synonym", "gene_names"),
    "name": ("approved_name", "description", "gene_description", "gene_title", "full_name", "gene_name", "name"),
    "location": ("location", "map_location", "cytoband", "chromosomal_location"),
    "chromosome": ("chromosome", "chromosome_name", "Chromosome/scaffold name", "chr", "chrom"),
    "species": ("tax_id", "taxon", "taxon_id", "species", "Organism (ID)"),
    "gene": ("gene_id", "gene", "to", "new", "new_id", "target"),
}
_ACCESSIONS = ("hgnc_id", "mgi_id", "entry_name", "locus_tag", "orf", "refseq_accession", "refseq_ids", "mane_select")
_SOURCES = ("id", "from", "old", "old_id", "source", "probe", "probe_id", "probe_set_id", "tx_id", "transcript_id")
KNOWN = (*(name for names in _ROLES.values() for name in names), *_ACCESSIONS, *_SOURCES)

_CONTENT = {"entrez": r"\d+", "ensembl": r"ENS[A-Z]*G\d{11}|FBgn\d+|WBGene\d+", "uniprot": UNIPROT}
_ACCESSION = r"ENS[A-Z]*\d{11}|[NX][MRP]_\d+|" + UNIPROT
_PROSE = ("name", "location", "chromosome")
_JOINED = re.compile(r"\s*(?:[|;,]|/{3})\s*")


def read(
    file: File,
    *,
    gene_column: str | int | None = None,
    id_columns: Sequence[str | int] | None = None,
    header: bool | None = None,
    species: str | int | None = None,
) -> Mapping:
    chosen = [str(name) for name in (gene_column, *(id_columns or ())) if name]
    table = read_table(file, header=header, known=[*KNOWN, *chosen])
    if table.width < 2:
        raise file.error(None, "it has one column. A mapping has at least two: an id, and the gene that it names.")
    roles = find_roles(table)
    if gene_column is not None:
        roles["gene"] = table.column(gene_column, option="--gene-column")
        if roles.get("entrez") != roles["gene"] and "entrez" in roles:
            roles["other"] = roles.pop("entrez")
    elif not roles.keys() & {"entrez", "ensembl", "gene", "symbol"}:
        if table.width > 2:
            table.column(None, "entrez", "ensembl", "symbol", option="--gene-column")
        roles["gene"] = 1
    free = [at for at in range(table.width) if at not in roles.values()]
    sources = [table.column(choice, option="--id-columns") for choice in id_columns or ()]
    sources += [at for at in free if table.width == 2 or at == table.find(*_SOURCES) or (not at and _is_key(table))]
    sources += [roles.pop("other")] if "other" in roles else []
    accessions = [at for at in free if at in map(table.find, _ACCESSIONS) or _holds(table, at, _ACCESSION)]
    notes, tally, taxon = list(table.notes), Tally(len(table)), None
    if "species" in roles:
        taxon = keep_species(file, tally, species, notes, taxa_of(*table.codes(roles["species"])))
    used = sorted({*roles.values(), *sources, *accessions})
    if len(used) < 2:
        raise file.error(None, f"only {table.label(used[0])} is known to hold ids. Name others with --id-columns.")
    notes.append(f"Read {sample(map(table.label, used), 12)}.")
    if len(used) < table.width:
        notes.append(f"Passed over {sample(table.label(at) for at in free if at not in used)}; see --id-columns.")
    return from_columns(table, tally, roles, sources, accessions, notes=notes, taxon=taxon)


def find_roles(table: Table) -> dict[str, int]:
    """The column that has each kind of value, by its name or else by its content."""
    roles: dict[str, int] = {}
    for role, names in _ROLES.items():
        found = (at for at in map(table.find, names) if at is not None and at not in roles.values())
        if (at := next(found, None)) is not None:
            roles[role] = at
    if "name" in roles and table.width == 2:
        del roles["name"]
    for role, pattern in _CONTENT.items():
        free = [at for at in range(table.width) if at not in roles.values() or at == roles.get("gene")]
        if role == "entrez" and table.has_header and (table.width > 2 or "gene" in roles):
            # Numbers under any other name may be positions, lengths or another database's ids.
            free = [at for at in free if at == roles.get("gene")]
        fitting = [at for at in free if _holds(table, at, pattern)]
        if role not in roles and fitting and (role != "entrez" or len(fitting) == 1 or table.width == 2):
            roles[role] = fitting[-1]
    if not table.has_header and table.width == 2 and roles.keys() in ({"entrez"}, {"ensembl"}):
        (at,) = roles.values()
        once = len({row[at] for row in table.head}) == len(table.head)
        if once and origin_of(row[1 - at] for row in table.head).symbols:
            roles["symbol"] = 1 - at
    return roles


def _holds(table: Table, at: int, pattern: str) -> bool:
    cells = [bare_id(parts[0]) for row in table.head if (parts := _parts(row[at]))]
    return bool(cells) and all(re.fullmatch(pattern, cell) for cell in cells)


def _is_key(table: Table) -> bool:
    """Whether the first column has ids of some kind, and not row numbers or prose."""
    return _holds(table, 0, r"\S*[A-Za-z_]\S*")


def _parts(cell: str) -> list[str]:
    if cell.isascii() and cell.isalnum():
        return [] if cell in MISSING else [cell]
    whole = clean_id(cell) or ""
    return [part for part in map(clean_id, _JOINED.split(bare_id(whole) if "|" in whole else whole)) if part]


def check_ncbi_ids(table: Table, column: int, cells: pd.Series) -> None:
    """``cells`` has an id or a list of ids for each row. ``7,157`` may be one id or two."""
    ids = cells.explode().dropna()
    wrong = table.matches(column, r"\d{1,3}(,\d{3})+")
    wrong[ids.index[~bare_ids(ids).str.isdigit().to_numpy()]] = True
    if wrong.any():
        problem = f"{shown(table.text(column)[wrong.argmax()])} in {table.label(column)} is not an NCBI Gene id."
        raise table.error(wrong.argmax(), f"{problem} Save such ids as plain numbers, and join several with |.")


def from_columns(
    table: Table, tally: Tally, roles: dict[str, int], sources: list[int], accessions: list[int], **fields: object
) -> Mapping:
    """A row is about the gene of its NCBI id, or else of its first other id. With several, its ids are tied."""

    def lists(at: int) -> pd.Series:
        codes, cells = table.codes(at)
        return pd.Series(np.fromiter((_parts(cell) or None for cell in cells), dtype=object)[codes])

    cells = {at: lists(at) for at in {*(at for role, at in roles.items() if role not in _PROSE), *sources, *accessions}}
    if "entrez" in roles:
        check_ncbi_ids(table, roles["entrez"], cells[roles["entrez"]])
    keys = [roles[role] for role in ("entrez", "gene", "ensembl", "hgnc", "symbol") if role in roles]
    genes = cells[keys[0]]
    for at in keys[1:]:
        # A row without an NCBI id may share its next id with a row that has one.
        other = cells[at].str[0] if cells[at].notna().any() else cells[at]
        genes = genes.fillna(genes.groupby(other).transform("first")).fillna(cells[at])
    tally.drop(genes.isna().to_numpy(), "rows with no gene")
    tally.require(table.file, "genes")
    several = genes[tally.keep].str.len() > 1
    genes = genes[tally.keep].explode()
    at_rows, alone = genes.index.to_numpy(), ~several[genes.index].to_numpy()
    rows = pd.DataFrame({"id": bare_ids(genes.to_numpy())})
    names: list[Names] = [(Level.ID, rows["id"], cells[at].to_numpy()[at_rows]) for at in sources]
    names += [(Level.ACCESSION, rows["id"], cells[at].to_numpy()[at_rows]) for at in accessions]
    levels = {
        "gene": Level.ID,
        "symbol": Level.APPROVED_SYMBOL,
        "previous": Level.PREVIOUS_SYMBOL,
        "alias": Level.ALIAS,
    }
    for role, at in roles.items():
        if role in _PROSE:
            rows[role] = pd.Series(table.text(at)[at_rows], dtype=str).map(clean_id).where(alone)
        elif role not in ("entrez", "species"):
            values = cells[at].to_numpy()[at_rows]
            # Which of "A /// B" is which of the row's genes, the row does not say.
            plain = alone | np.array([value is not None and len(value) == 1 for value in values])
            names.append((levels.get(role, Level.ACCESSION), rows["id"][plain], values[plain]))
            first = [value[0] if value and single else None for value, single in zip(values, alone, strict=True)]
            rows[role] = pd.Series(first, dtype=str) if role == "symbol" else bare_ids(first)
    return mapping(table.file, rows, names, dropped=tally.dropped, **fields)
