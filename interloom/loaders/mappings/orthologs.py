"""Tables of orthologs: two columns, BioMart and HCOP exports, NCBI's gene_orthologs, and MGI's homology classes."""

import re
from collections.abc import Callable, Collection

import pandas as pd

from interloom.loaders.files import Source, open_source
from interloom.loaders.mappings.build import bare_ids
from interloom.loaders.species import taxa_of
from interloom.loaders.table import Table, read_table
from interloom.model.errors import sample
from interloom.model.identifiers import bare_id
from interloom.model.species import Origin, origin_of

_CLASSES = ("DB Class Key", "HomoloGene ID")
_TAXA = ("NCBI Taxon ID", "tax_id")
_KNOWN = (*_CLASSES, *_TAXA, "human", "mouse", "rat", "symbol", "gene_name", "gene_stable_id", "human_symbol")
_NOT_IDS = re.compile(r"tax|%|confidence|score|type|start|end\b|chr|class|support|omim|homologene", re.IGNORECASE)


def read_orthologs(
    source: Source, ids: Collection[str], held: Origin, known: Callable[[Collection[str]], int]
) -> tuple[dict[str, list[str]], list[str]]:
    """The orthologs of each of ``ids`` that has any, and notes on how the table was read.

    One column is found by holding the most of ``ids``. The other is the one that fits the species ``held``, and of
    whose values the database has ``known`` the most.
    """
    table = read_table(open_source(source), known=_KNOWN)
    usable = [at for at in range(table.width) if not _NOT_IDS.search(table.columns[at])]
    left = right = pd.DataFrame({at: bare_ids(table.ids(at)) for at in usable})
    if by_class := table.find(*_CLASSES) is not None:
        left, right = _by_class(table, left, held)
    elif table.has("tax_id", "GeneID", "Other_tax_id", "Other_GeneID"):
        left, right = _by_taxon(table, left, held)
    wanted = pd.DataFrame({"id": list(ids), "bare": [bare_id(each) for each in ids]}, dtype=str)
    bare = set(wanted["bare"].tolist())
    matches = {at: len(bare.intersection(left[at].tolist())) for at in left}
    if not any(matches.values()):
        raise table.file.error(None, f"no column has any of the ids to be mapped ({sample(sorted(ids), 3)}).")
    start = max(matches, key=lambda at: matches[at])
    rows = left[start].isin(bare)
    foreign = origin_of(ids)
    fits = {}
    for at in right:
        values = set(right[at][rows].dropna().tolist())
        origin = origin_of(values)
        # Mouse symbols would resolve in a human database, since letter case is ignored.
        if values and (by_class or at != start) and not origin.clashes(held) and (origin != foreign or not any(origin)):
            fits[at] = known(values)
    if not fits or (len(fits) > 1 and not any(fits.values())):
        problem = f"which column has the orthologs of {table.label(start)} is not evident"
        raise table.file.error(None, f'{problem}. Run "interloom load genes" first, or keep only the two columns.')
    end = max(fits, key=lambda at: fits[at])
    pairs = wanted.merge(pd.DataFrame({"bare": left[start], "to": right[end]}).dropna().drop_duplicates(), on="bare")
    found: dict[str, list[str]] = {}
    for each, ortholog in sorted(zip(pairs["id"].tolist(), pairs["to"].tolist(), strict=True)):
        found.setdefault(each, []).append(ortholog)
    return found, [*table.notes, f"Orthologs run from {table.label(start)} to {table.label(end)} of {table.name}."]


def _held(table: Table, held: Origin) -> int:
    if held.taxon is None:
        raise table.file.error(None, 'the species of the database is not known yet. Run "interloom load genes" first.')
    return held.taxon


def _by_class(table: Table, rows: pd.DataFrame, held: Origin) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row is one gene; genes of one class are orthologs."""
    ours = taxa_of(*table.codes(table.column(None, *_TAXA))) == _held(table, held)
    classes = pd.DataFrame({"class": table.ids(table.column(None, *_CLASSES)), "row": rows.index}).dropna()
    pairs = classes[~ours[classes["row"]]].merge(classes[ours[classes["row"]]], on="class")
    return rows.iloc[pairs["row_x"]].reset_index(drop=True), rows.iloc[pairs["row_y"]].reset_index(drop=True)


def _by_taxon(table: Table, rows: pd.DataFrame, held: Origin) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each pair stands once, with either species first."""
    one, other = (table.column(None, name) for name in ("GeneID", "Other_GeneID"))
    first, second = (taxa_of(*table.codes(name)) == _held(table, held) for name in ("tax_id", "Other_tax_id"))
    theirs, ours = rows[other].where(first, rows[one]), rows[one].where(first, rows[other])
    return pd.DataFrame({other: theirs[first | second]}), pd.DataFrame({one: ours[first | second]})
