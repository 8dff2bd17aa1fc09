"""Stored gene sets placed in a network, and relationships between them.

They are kept in a frame with a row a set: the ``label``, ``run``, ``id`` and ``name`` of its node (a list that is not
stored has only a name), the ``positions`` of its genes, and the ids that are ``missing`` from the network.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from interloom.api.seeds import SeedSet, no_overlap, seed_sets
from interloom.api.study import Study
from interloom.model.errors import InputError, counted, sample
from interloom.model.genesets import GeneSets
from interloom.model.network import Network
from interloom.model.result import End, Relationships

NODE = ["label", "run", "id"]


class Usable(NamedTuple):
    sets: pd.DataFrame
    notes: list[str]


def as_rows(sets: Iterable[SeedSet]) -> pd.DataFrame:
    rows = [(*(each.origin or ("", "", "")), each.name, each.positions, each.missing) for each in sets]
    return pd.DataFrame(rows, columns=[*NODE, "name", "positions", "missing"])


def placed(network: Network, label: str, collections: Iterable[GeneSets]) -> pd.DataFrame:
    """Each set once, in order of run and id."""
    rows = as_rows(each for sets in collections for each in seed_sets(network, sets, label))
    return rows.drop_duplicates(NODE).sort_values(NODE, ignore_index=True)


def each_named(study: Study, label: str, option: str, names: Iterable[str]) -> list[GeneSets]:
    """The sets that a repeated option names. The run records them as they are stored."""
    found = [study.one(label, name) for name in names]
    study.parameters[option] = sorted({f"{each.collection}:{each.sets['id'].iloc[0]}" for each in found})
    return found


def whole(study: Study, label: str, option: str, name: str | None) -> GeneSets:
    """The collection that an option names, or the only one."""
    if name is None and len(known := study.collections(label)) > 1:
        raise InputError(f"Several {label.lower()} collections are stored: {sample(known, 8)}. Add --{option}.")
    sets = study.sets(label, name)
    study.parameters[option] = sets.collection
    return sets


def pathway_collections(study: Study, names: Sequence[str]) -> list[GeneSets]:
    """The collections that ``--pathways`` names, each once, or the only one."""
    asked: Sequence[str | None] = names or [None]
    by_name = {sets.collection: sets for sets in (whole(study, "Pathway", "pathways", name) for name in asked)}
    study.parameters["pathways"] = sorted(by_name)
    return [by_name[name] for name in sorted(by_name)]


def modules(study: Study, name: str) -> GeneSets:
    """All the modules of a run, or the one that the name means."""
    runs = [run for run in study.collections("Module") if run.casefold() == name.casefold()]
    return study.sets("Module", name) if runs else study.one("Module", name)


def usable(sets: pd.DataFrame, network: Network, least: int, noun: str, where: str = "the network") -> Usable:
    """The sets with at least ``least`` genes in the network, and a count of all that is left out."""
    sizes = sets["positions"].map(len)
    missing = list(dict.fromkeys(gene for ids in sets["missing"] for gene in ids))
    if not sizes.any() and missing:
        raise no_overlap(network, missing, f"{noun} genes")
    if not (sizes >= least).any():
        raise InputError(f"No {noun} has {counted(least, 'gene')} in {where}: the most is {max(sizes, default=0):,}.")
    notes = []
    if missing:
        notes.append(f"Left out {counted(len(missing), f'{noun} gene')} not in {where}: {sample(missing)}.")
    if len(small := sets["name"][sizes < least]):
        how_many = "no gene" if least == 1 else f"fewer than {least:,} genes"
        names = sample((f'"{name}"' for name in small), 3)
        notes.append(f"Left out {counted(len(small), noun)} with {how_many} in {where}: {names}.")
    return Usable(sets[sizes >= least].reset_index(drop=True), notes)


def shown_names(sets: pd.DataFrame) -> np.ndarray:
    """The sets' names, with the run and the id where names repeat."""
    qualified = sets["name"] + " (" + sets["run"] + ":" + sets["id"] + ")"
    return sets["name"].where(~sets["name"].duplicated(keep=False), qualified).to_numpy(dtype=object)


def relationships(
    kind: str, starts: pd.DataFrame, ends: pd.DataFrame, rows: tuple[np.ndarray, np.ndarray], properties: pd.DataFrame
) -> list[Relationships]:
    """A relationship for each row of ``properties``, between those ``rows`` of the sets, where both are stored."""
    start, end = rows
    links = properties.assign(start=starts["id"].array.take(start), end=ends["id"].array.take(end))
    found = []
    for one, own in starts.groupby(["label", "run"]).indices.items():
        for other, theirs in ends.groupby(["label", "run"]).indices.items():
            if one[0] and other[0] and (between := np.isin(start, own) & np.isin(end, theirs)).any():
                found.append(Relationships(kind, End(*one), End(*other), links[between]))
    return found
