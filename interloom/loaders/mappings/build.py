"""From the rows that a reader found to a ``Mapping``."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from interloom.loaders.files import File
from interloom.loaders.genesets.build import check_lengths
from interloom.model.identifiers import MISSING, bare_id, clean_id
from interloom.model.mapping import DESCRIPTION, Level, Mapping

Names = tuple[Level, Any, Any]
"""A level, a column of genes, and a column with a name of each, or a list of names."""

_LEVELS = {
    "id": Level.ID,
    "symbol": Level.APPROVED_SYMBOL,
    "ensembl": Level.ACCESSION,
    "uniprot": Level.ACCESSION,
}


def bare_ids(values: Iterable[object]) -> pd.Series:
    """Each id cleaned and without its version; missing where there is none."""
    ids = pd.Series(values, dtype=str).reset_index(drop=True)
    # Most ids are plain words, and finding those in bulk takes a tenth of the time.
    odd = ids.notna() & (~ids.str.fullmatch(r"(?:HGNC:)?\w+") | ids.str.match("(?i)LOC") | ids.isin(MISSING))
    codes, distinct = pd.factorize(ids[odd])
    bare = [bare_id(each) if (each := clean_id(value)) else None for value in distinct.tolist()]
    return ids.mask(odd, pd.Series(np.array(bare, dtype=object)[codes], ids.index[odd], dtype=str))


def mapping(file: File, rows: pd.DataFrame, names: Iterable[Names] = (), **fields: Any) -> Mapping:
    """Collect rows of ``id`` and any of ``DESCRIPTION``. Where rows share an id, the first value describes the gene."""
    rows = rows.reindex(columns=["id", *DESCRIPTION]).astype(str).dropna(subset="id")
    if rows.empty:
        raise file.error(None, "there are no genes in it.")
    rows["entrez"] = rows["id"].where(rows["id"].str.isdigit())
    band = rows["location"].str.replace("^mitochondria.*", "MT", regex=True)
    rows["chromosome"] = rows["chromosome"].fillna(band.str.extract(r"^(\d+|X|Y|MT)(?![a-bd-or-z\d])", expand=False))
    check_lengths(file, rows["id"], rows["symbol"].dropna())
    parts = []
    for level, genes, values in (*((level, rows["id"], rows[column]) for column, level in _LEVELS.items()), *names):
        part = pd.DataFrame({"name": np.asarray(values, dtype=object), "gene": np.asarray(genes, dtype=object)})
        parts.append(part.explode("name").dropna().assign(level=np.int8(level)))
    found = pd.concat(parts, ignore_index=True)
    found = found.assign(name=bare_ids(found["name"]), gene=found["gene"].astype(str)).dropna()
    # HGNC has aliases such as "156", which would capture the NCBI id of another gene.
    found = found[(found["level"] == Level.ID) | ~found["name"].str.isdigit()]
    # A gene's own id names that gene, even where another was once called so.
    own = found["name"][(found["level"] == Level.ID) & (found["name"] == found["gene"])]
    found = found[(found["name"] == found["gene"]) | (pd.Index(own.unique()).get_indexer(found["name"]) < 0)]
    found = found.sort_values(["name", "level", "gene"]).drop_duplicates(["name", "gene"], ignore_index=True)
    return Mapping(rows.groupby("id", as_index=False).first(), found, **fields)
