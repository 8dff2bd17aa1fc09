"""Sets within sets: Reactome's relations and the terms of an ontology."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from interloom.loaders.files import Source
from interloom.loaders.table import read_table
from interloom.model.genesets import GeneSets


def read_relations(source: Source) -> pd.DataFrame:
    """Rows of parent and child, as in ReactomePathwaysRelation.txt."""
    table = read_table(source, known=("parent", "child"))
    child, parent = (table.ids(table.column(None, name, default=at)) for name, at in (("child", 1), ("parent", 0)))
    return pd.DataFrame({"child": child, "parent": parent}, dtype=str).dropna()


def ancestors(relations: pd.DataFrame, sets: Iterable[str]) -> pd.DataFrame:
    """A row for each ``set`` and ``ancestor``, of which it is one itself."""
    parents = defaultdict(list)
    for child, parent in zip(relations["child"].tolist(), relations["parent"].tolist(), strict=True):
        parents[child].append(parent)
    rows = []
    for start in sets:
        seen, waiting = {start}, [start]
        while waiting:
            new = set(parents[waiting.pop()]) - seen
            seen |= new
            waiting += new
        rows += [(start, ancestor) for ancestor in seen]
    return pd.DataFrame(rows, columns=["set", "ancestor"], dtype=str)


def propagated(members: pd.DataFrame, relations: pd.DataFrame) -> pd.DataFrame:
    """Each ``set`` and ``gene``, and the gene in every set above."""
    members = members[["set", "gene"]].dropna().astype(str).drop_duplicates()
    above = members.merge(ancestors(relations, members["set"].unique()), on="set")
    return above[["ancestor", "gene"]].rename(columns={"ancestor": "set"}).drop_duplicates(ignore_index=True)


def with_hierarchy(found: GeneSets, relations: pd.DataFrame) -> GeneSets:
    """The sets with the relations among them."""
    ids = found.sets["id"]
    among = relations[relations["child"].isin(ids) & relations["parent"].isin(ids)].drop_duplicates()
    notes = [*found.notes, f"{len(among):,} of the hierarchy's {len(relations):,} relations join sets of this file."]
    return replace(found, hierarchy=among.sort_values(["child", "parent"], ignore_index=True), notes=notes)
