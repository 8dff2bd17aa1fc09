"""Mappings, which are stored as two tables of their run, and the species of the database."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from interloom.model.catalogue import Catalogue
from interloom.model.mapping import Mapping
from interloom.model.run import Run
from interloom.model.species import Origin
from interloom.store.runs import all_runs, read_table
from interloom.store.store import Store

_TABLES = {"mapping_genes": "genes", "mapping_names": "names"}


def mapping_tables(mappings: Sequence[Mapping]) -> dict[str, pd.DataFrame]:
    return {
        table: pd.concat([getattr(each, part).assign(file=at) for at, each in enumerate(mappings)], ignore_index=True)
        for table, part in _TABLES.items()
    }


def mapping_stats(mappings: Sequence[Mapping], position: int) -> dict[str, Any]:
    """What the run's ``stats`` must hold beside the tables."""
    return {"mappings": [{"source": each.source, "format": each.format} for each in mappings], "position": position}


def is_mapping(run: Run) -> bool:
    return _TABLES.keys() <= set(run.owned.tables)


def mapping_runs(store: Store) -> list[Run]:
    """In the order in which they resolve ids. A run that is replaced keeps its place."""
    return sorted(filter(is_mapping, all_runs(store, ["Gene"]).values()), key=lambda run: run.stats["position"])


def read_mappings(store: Store) -> dict[str, list[Mapping]]:
    """The mappings of each run, in order."""

    def of(run: Run) -> list[Mapping]:
        tables = [read_table(store, run.name, table) for table in _TABLES]
        return [
            Mapping(genes=genes, names=names, **about)
            for at, about in enumerate(run.stats["mappings"])
            for genes, names in [[table[table["file"] == at].drop(columns="file") for table in tables]]
        ]

    return store.read(lambda: {run.name: of(run) for run in mapping_runs(store)}, ["Gene"], "mappings")


def catalogue_of(mappings: dict[str, list[Mapping]]) -> Catalogue:
    return Catalogue([each for own in mappings.values() for each in own])


def read_catalogue(store: Store) -> Catalogue:
    return store.read(lambda: catalogue_of(read_mappings(store)), ["Gene"], "catalogue")


def read_origins(store: Store, without: str | None = None) -> dict[str, Origin]:
    """The runs that knew their species; failing those, the runs whose symbols hint at it."""
    found = {name: run.stats for name, run in all_runs(store, ["Gene"]).items() if name != without}
    origins = {name: Origin(stats.get("taxon"), stats.get("symbols_in")) for name, stats in found.items()}
    known = {name: origin for name, origin in origins.items() if origin.taxon}
    return known or {name: origin for name, origin in origins.items() if origin.symbols}


def origin_stats(origin: Origin) -> dict[str, Any]:
    return {"taxon": origin.taxon} if origin.taxon else {"symbols_in": origin.symbols} if origin.symbols else {}
