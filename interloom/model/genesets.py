"""Named sets of genes: diseases, pathways, drug targets."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from interloom.model.digest import digest


@dataclass(frozen=True, eq=False)
class Topology:
    """The graphs of pathways, as their files draw them.

    ``nodes`` has ``set``, ``id`` (unique within the set), ``name`` as in the file, ``kind`` (protein, complex,
    compound and so on) and ``gene``, missing where the node is not one gene. ``edges`` has ``set``, ``source`` and
    ``target`` (node ids) and ``relation``; self-loops and repeats are kept.
    """

    nodes: pd.DataFrame
    edges: pd.DataFrame


@dataclass(frozen=True, eq=False)
class GeneSets:
    """A collection of gene sets.

    ``sets`` has a row a set: a unique ``id``, ``name`` and any other properties. ``members`` has a row a
    membership: ``set`` (an id), ``gene`` and optionally ``score``. ``dropped`` counts, by reason, what a loader
    left out; ``notes`` are choices it made. ``taxon`` is the NCBI taxon, where the file tells it. ``hierarchy`` has
    the set ids ``child`` and ``parent``. With a ``topology``, each set has a ``source``, its file's name, and may
    have no members.
    """

    sets: pd.DataFrame
    members: pd.DataFrame
    collection: str = ""
    dropped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    taxon: int | None = None
    hierarchy: pd.DataFrame | None = None
    topology: Topology | None = None

    @classmethod
    def from_dict(cls, genes_by_name: Mapping[str, Iterable[str]]) -> GeneSets:
        names = list(genes_by_name)
        rows = [(name, gene) for name, genes in genes_by_name.items() for gene in genes]
        sets = pd.DataFrame({"id": names, "name": names}, dtype=str)
        return cls(sets, pd.DataFrame(rows, columns=["set", "gene"], dtype=str)).simplified()

    def simplified(self) -> GeneSets:
        """Sorted, with each membership once, at its highest score."""
        members = self.members
        if "score" in members:
            members = members.sort_values("score", ascending=False, kind="stable")
        members = members.drop_duplicates(["set", "gene"]).sort_values(["set", "gene"], ignore_index=True)
        return replace(self, sets=self.sets.sort_values("id", ignore_index=True), members=members)

    @cached_property
    def genes_of(self) -> dict[str, np.ndarray]:
        """The gene ids of each set, by the set's id."""
        genes = self.members["gene"].to_numpy(dtype=object)
        rows = self.members.groupby("set").indices
        return {key: genes[rows.get(key, [])] for key in self.sets["id"]}

    @cached_property
    def digest(self) -> str:
        return digest(self.sets[["id", "name"]], self.members)
