"""Stored runs as results again, and whether what they read has changed since."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from interloom.model.digest import digest
from interloom.model.errors import InputError, NotFoundError
from interloom.model.result import Result
from interloom.model.run import Input, Run
from interloom.schema import MEMBERSHIPS
from interloom.store.genes import read_genes
from interloom.store.networks import read_network
from interloom.store.properties import read_gene_property
from interloom.store.runs import MAIN_TABLE, get_run, read_table
from interloom.store.sets import read_sets
from interloom.store.store import Store
from interloom.store.topologies import read_topology

RESOLVED_IDS = "resolved_ids"
"""The table of a run that holds the ids it was given, with the genes they named then."""


def read_input(store: Store, kind: str, name: str, part: str | None = None) -> tuple[Any, Input]:
    """Stored data as it is now, and the record by which a run knows it again."""
    value: Any
    if kind == "Network":
        value = read_network(store, name)
        mark = value.digest
    elif kind in MEMBERSHIPS:
        value = read_sets(store, kind, name, part)
        mark = value.digest
    elif kind == "Topology":
        value = read_topology(store, name, part)
        mark = digest(value.nodes, value.edges)
    elif kind == "Property":
        value = read_gene_property(store, name)
        if part is not None:
            value = value[read_network(store, part).positions(value.index) >= 0]
        mark = digest(value.reset_index())
    else:
        value = get_run(store, name)
        mark = value.fingerprint
    return value, Input(kind, name, part, mark)


def changed(store: Store, inputs: Iterable[Input]) -> list[str]:
    """In words, each input that is no longer as it was read."""
    found = []
    for each in inputs:
        what = f'{each.kind.lower()} "{each.name}{f":{each.part}" if each.part else ""}"'
        try:
            if read_input(store, *each[:3])[1] != each:
                found.append(f"{what} has changed")
        except (NotFoundError, InputError):
            found.append(f"{what} is gone")
    return found


def resolve_alike(store: Store, resolved: pd.DataFrame) -> bool:
    """Whether each ``id`` still names its ``gene``."""
    return resolved.empty or list(read_genes(store).resolve(resolved["id"])) == resolved["gene"].tolist()


def staleness(store: Store, run: Run) -> list[str]:
    """Why repeating the run might give another result; nothing if it is fresh."""
    reasons = changed(store, run.inputs)
    if RESOLVED_IDS in run.owned.tables and not resolve_alike(store, read_table(store, run.name, RESOLVED_IDS)):
        reasons.append("its ids now name other genes")
    if run.lost:
        reasons.append(f'a part of it was removed with "{run.lost}"')
    return reasons


def with_symbols(store: Store, table: pd.DataFrame) -> pd.DataFrame:
    """The table with today's ``symbol`` of each ``gene``, in the column after it."""
    symbols = read_genes(store).symbols(table["gene"])
    table = table.drop(columns="symbol", errors="ignore")
    table.insert(list(table).index("gene") + 1, "symbol", symbols)
    return table


def stored_result(store: Store, name: str) -> Result:
    def read() -> Result:
        run = get_run(store, name)
        tables = {key: read_table(store, name, key) for key in run.owned.tables if key != RESOLVED_IDS}
        for key, table in tables.items():
            if {"gene", "symbol"} <= set(table) and table["symbol"].hasnans:
                tables[key] = table.assign(symbol=table["symbol"].fillna(with_symbols(store, table)["symbol"]))
        return Result(tables.pop(MAIN_TABLE), run.summary[:], run.warnings[:], run.stats, tables, run=name)

    return store.read(read, [name])
