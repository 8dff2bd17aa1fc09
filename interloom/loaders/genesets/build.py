"""From the rows that a reader found to ``GeneSets``."""

from dataclasses import replace
from typing import Any

import pandas as pd

from interloom.loaders.files import File, shown
from interloom.loaders.numbers import formatted_numbers
from interloom.loaders.tally import Tally
from interloom.model.genesets import GeneSets
from interloom.model.identifiers import clean_ids
from interloom.model.limits import MAX_KEY_LENGTH


def gene_sets(file: File, rows: pd.DataFrame, dropped: dict[str, int] | None = None, **fields: Any) -> GeneSets:
    """Collect rows of ``set`` and ``gene``, which is one id or a list of them, and optionally ``score``.

    Any other column, such as ``name``, is a property of the set.
    """
    membership = [column for column in ("gene", "score") if column in rows]
    sets = rows.drop(columns=membership).dropna(subset="set").groupby("set", as_index=False).first()
    sets = sets.rename(columns={"set": "id"}).astype({"id": str})
    sets["name"] = sets["name"].astype(str).fillna(sets["id"]) if "name" in sets else sets["id"]
    rows = rows[["set", *membership]].explode("gene", ignore_index=True)
    rows["gene"] = clean_ids(rows["gene"].to_numpy(dtype=object))
    genes = pd.unique(rows["gene"].to_numpy(dtype=object))
    if len(rounded := genes[formatted_numbers(genes)]):
        raise file.error(None, f"{shown(rounded[0])} is a formatted number, not an id. Save the genes as text.")
    tally = Tally(len(rows), dropped)
    tally.drop(rows["set"].isna().to_numpy(), "rows with a missing set")
    tally.drop(rows["gene"].isna().to_numpy(), "missing genes")
    tally.require(file, "genes")
    rows = rows[tally.keep].astype({"set": str, "gene": str})
    check_lengths(file, sets["id"], sets["name"], rows["gene"])
    filled = sets.loc[sets["id"].isin(rows["set"].unique()), ["id", "name", *sets.columns.drop(["id", "name"])]]
    found = GeneSets(filled, rows, **fields).simplified()
    counts = {"repeated memberships": len(rows) - len(found.members), "sets with no genes": len(sets) - len(filled)}
    return replace(found, dropped=with_counts(tally.dropped, counts))


def with_counts(dropped: dict[str, int], counts: dict[str, int]) -> dict[str, int]:
    """``dropped`` with more counts added, leaving out those of 0."""
    return dropped | {reason: dropped.get(reason, 0) + int(count) for reason, count in counts.items() if count}


def check_lengths(file: File, *columns: pd.Series) -> None:
    for values in columns:
        if len(long := values[values.str.len() > MAX_KEY_LENGTH]):
            raise file.error(None, f"{shown(long.iloc[0])} has over {MAX_KEY_LENGTH:,} characters, the limit.")


def at_least(file: File, found: GeneSets, score: float) -> GeneSets:
    """The memberships with that score or more, and their sets."""
    if "score" not in found.members:
        raise file.error(None, "it has no scores for --min-score. Choose a column with --score-column.")
    members = found.members[found.members["score"] >= score].reset_index(drop=True)
    if members.empty:
        highest = found.members["score"].max()
        raise file.error(None, f"no gene scores {score:g}; the highest is {highest:g}. Lower --min-score.")
    sets = found.sets[found.sets["id"].isin(members["set"])].reset_index(drop=True)
    counts = {
        f"memberships with a score below {score:g}": len(found.members) - len(members),
        "sets with no genes": len(found.sets) - len(sets),
    }
    return replace(found, sets=sets, members=members, dropped=with_counts(found.dropped, counts))
