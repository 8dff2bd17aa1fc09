"""What a file of identifiers says: which genes there are, and the ids that name them."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from interloom.model.identifiers import bare_id, is_date
from interloom.model.species import Origin, origin_of

DESCRIPTION = ("symbol", "name", "entrez", "ensembl", "uniprot", "location", "chromosome", "sequence")
"""The gene properties that mappings write."""


class Level(IntEnum):
    """How firmly an id names a gene. The lowest level that has the id decides."""

    ID = 0
    APPROVED_SYMBOL = 1
    ACCESSION = 2
    PREVIOUS_SYMBOL = 3
    ALIAS = 4

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")


class Hit(NamedTuple):
    """The genes that an id names at its best level. More than one is a tie."""

    level: int
    genes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Mapping:
    """``genes`` has a unique ``id`` and the columns of ``DESCRIPTION``. ``names`` has ``name``, ``gene`` and ``level``.

    A gene's ``id`` is its NCBI Gene id where the file has one. ``source`` is the file's name, ``format`` its format.
    """

    genes: pd.DataFrame
    names: pd.DataFrame
    source: str = ""
    format: str = ""
    taxon: int | None = None
    dropped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @cached_property
    def origin(self) -> Origin:
        """Its taxon, or else what its symbols or other names show."""
        if self.taxon:
            return Origin(self.taxon)
        others = self.names["name"][self.names["name"] != self.names["gene"]]
        shown = (origin_of(ids.dropna().tolist()) for ids in (self.genes["symbol"], self.genes["id"], others))
        return next(filter(any, shown), Origin())

    @cached_property
    def _keys(self) -> pa.Array:
        return pc.utf8_upper(pa.array(self.names["name"], pa.large_string()))

    def find(self, ids: Collection[str]) -> dict[str, Hit]:
        """The ids that this mapping knows. Letter case only breaks ties: fly has both ``dl`` and ``Dl``."""
        bare = [bare_id(each) for each in ids]
        keys = pc.utf8_upper(pa.array(bare, pa.large_string()))
        wanted = pc.is_in(self._keys, value_set=keys)
        rows = self.names[wanted.to_numpy(zero_copy_only=False)]
        candidates: dict[str, list[tuple[int, str, str]]] = {}
        columns = (rows[column].tolist() for column in ("level", "name", "gene"))
        for key, row in zip(self._keys.filter(wanted).to_pylist(), zip(*columns, strict=True), strict=True):
            candidates.setdefault(key, []).append(row)
        hits = {}
        for each, spelled, key in zip(ids, bare, keys.to_pylist(), strict=True):
            if found := candidates.get(key):
                best = min((level, name != spelled) for level, name, _ in found)
                # Oct-1 is an alias of POU2F1, and also what a spreadsheet makes of OCT1, an alias of SLC22A1.
                if best[0] <= Level.APPROVED_SYMBOL or not is_date(each):
                    genes = {gene for level, name, gene in found if (level, name != spelled) == best}
                    hits[each] = Hit(best[0], tuple(sorted(genes)))
        return hits
