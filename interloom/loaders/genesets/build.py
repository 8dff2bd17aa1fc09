"""From the rows that a reader found to ``GeneSets``."""

from dataclasses import replace
from typing import Any

import pandas as pd

from interloom.loaders.files import File, shown
from interloom.loaders.tally import Tally
from interloom.model.genesets import GeneSets
from interloom.model.identifiers import clean_ids
from interloom.model.limits import MAX_KEY_LENGTH


def gene_sets(file: File, rows: pd.DataFrame, dropped: dict[str, int] | None = None, **fields: Any) -> GeneSets:
    """Collect rows of ``set`` and ``gene``, which is one id or a list of them, and optionally ``score``.

    Any other column, such as ``name``, is a property of the set.
    """
    rows = rows.explode("gene", ignore_index=True)
    rows["gene"] = clean_ids(rows["gene"].to_numpy(dtype=object))
    tally = Tally(len(rows), dropped)
    tally.drop(rows["set"].isna().to_numpy(), "rows with a missing set")
    named = rows["set"].nunique()
    tally.drop(rows["gene"].isna().to_numpy(), "rows with a missing gene")
    tally.require(file, "genes")
    rows = rows[tally.keep].astype({"set": str, "gene": str})
    membership = [column for column in ("gene", "score") if column in rows]
    sets = rows.drop(columns=membership).drop_duplicates("set").rename(columns={"set": "id"})
    sets["name"] = sets["name"].fillna(sets["id"]).astype(str) if "name" in sets else sets["id"]
    for values in (sets["id"], sets["name"], rows["gene"]):
        if len(long := values[values.str.len() > MAX_KEY_LENGTH]):
            raise file.error(None, f"{shown(long.iloc[0])} has over {MAX_KEY_LENGTH:,} characters, the limit.")
    sets = sets[["id", "name", *sets.columns.drop(["id", "name"])]]
    found = GeneSets(sets, rows[["set", *membership]], **fields).simplified()
    counts = {"repeated memberships": len(rows) - len(found.members), "sets with no genes": named - len(sets)}
    return replace(found, dropped=tally.dropped | {reason: count for reason, count in counts.items() if count})
