"""The start page, and the pages of a gene and of a gene set."""

from typing import Any

import pandas as pd

from interloom.api.views.runs import run_summary, table_view
from interloom.exporters.tables import plain
from interloom.model.errors import NotFoundError
from interloom.schema import MEMBERSHIPS
from interloom.store import browsing
from interloom.store.genes import read_genes
from interloom.store.networks import list_networks
from interloom.store.runs import all_runs
from interloom.store.store import Store


def overview(store: Store) -> dict[str, Any]:
    """It waits for no write: a run's record appears only when the run is whole."""
    runs = all_runs(store, [])
    networks = [node for node in list_networks(store, ["Run"]).values() if node["run"] in runs]
    return plain({"database": str(store.connection), "networks": networks, "runs": [*map(run_summary, runs.values())]})


def gene_view(store: Store, name: str) -> dict[str, Any]:
    def read() -> dict[str, Any]:
        found = browsing.gene_properties(store, [name]) or browsing.gene_properties(
            store, read_genes(store).look_up([name]).tolist()
        )
        if not found:
            raise NotFoundError(f'No gene is named "{name}".')
        ((gene, properties),) = found.items()
        links = {label: browsing.gene_links(store, gene, label) for label in MEMBERSHIPS}
        tables = {**links, "Partner": browsing.partners(store, gene)}
        return {"gene": plain(properties), "links": {k: table_view(pd.DataFrame(v)) for k, v in tables.items() if v}}

    return store.read(read)


def set_view(store: Store, label: str, run: str, part: str) -> dict[str, Any]:
    def read() -> dict[str, Any]:
        if not (nodes := browsing.nodes_of(store, label, run, part)):
            raise NotFoundError(f'"{run}" has no {label.lower()} "{part}".')
        members = pd.DataFrame(browsing.members_of(store, label, run, part))
        first = [key for key in ("gene", "symbol") if key in members]
        return {"set": plain(nodes[0]), "genes": table_view(members[[*first, *members.columns.drop(first)]])}

    return store.read(read, [run])
