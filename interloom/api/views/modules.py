"""A module as a page shows it: its evidence, its genes with all that is known of them, and their picture."""

from contextlib import suppress
from typing import Any

import pandas as pd

from interloom.api.finding import find_set
from interloom.api.stored import stored_result
from interloom.api.views.runs import figure, methods, one_module
from interloom.exporters.tables import plain, records
from interloom.model.errors import InterloomError
from interloom.model.result import Result
from interloom.plots.layout import MAX_DRAWN, points
from interloom.schema import GENE_KEYS
from interloom.store import browsing
from interloom.store.positions import read_positions
from interloom.store.runs import all_runs, get_run
from interloom.store.store import Store

_PATHWAYS, _DISEASES = 60, 2_000
_MEMBER_KEYS = ("gene", "symbol", "rank", "seed", "score", "pvalue", "stability")

View = dict[str, Any]


def place(store: Store, run: str, module: str | None) -> tuple[str, str]:
    """The run and id of a module. The id may be left out where the run has only one."""
    found = [node["id"] for node in store.read(lambda: browsing.nodes_of(store, "Module", run, module), [run])]
    return (run, found[0]) if len(found) == 1 else find_set(store, "Module", f"{run}:{module}" if module else run)


def module_view(store: Store, run: str, module: str) -> View:
    def read() -> View:
        record = get_run(store, run)
        (node,) = browsing.nodes_of(store, "Module", run, module)
        result = one_module(stored_result(store, run), module)
        view = _view(store, node, browsing.members_of(store, "Module", run, module), result)
        saved = read_positions(store, run, module)
        for gene in view["genes"]:
            if gene["gene"] in saved and "at" in gene:
                gene["at"] = saved[gene["gene"]]
        alone = sum(each["count"] for each in record.owned.nodes if each["label"] == "Module") == 1
        words = {"summary": record.summary, "warnings": record.warnings} if alone else {}
        return view | {"run": run, "command": record.command, "methods": methods(store, record), **words}

    return store.read(read, [run], ("module view", run, module))


def rehearse(store: Store) -> None:
    """Search, and view the newest module, so that Neo4j has planned these statements before a page needs them."""
    with suppress(InterloomError):
        browsing.search(store, "a")
        runs = [each.name for each in all_runs(store, []).values() if each.command == "module"]
        if runs and (nodes := browsing.nodes_of(store, "Module", runs[-1])):
            module_view(store, runs[-1], nodes[0]["id"])
            figure(store, runs[-1], nodes[0]["id"], "png")


def unsaved_view(store: Store, result: Result) -> View:
    """The first module of a result that was not stored."""
    node = next(records(each.rows)[0] for each in result.graph.nodes if each.label == "Module")
    members = records(result.table[result.table["module"] == node["name"]].filter(_MEMBER_KEYS))
    view = _view(store, node, members, one_module(result, node["id"]))
    return view | {"command": "module", "summary": result.summary, "warnings": result.warnings}


def _view(store: Store, node: dict[str, Any], members: list[dict[str, Any]], result: Result) -> View:
    ids = [member["gene"] for member in members]
    known = browsing.gene_properties(store, ids)
    scores: dict[str, dict[str, float]] = {}
    for gene, properties in known.items():
        for key, value in properties.items():
            if key not in GENE_KEYS and isinstance(value, int | float) and not isinstance(value, bool):
                scores.setdefault(key, {})[gene] = value
    reasons: dict[str, list[dict[str, Any]]] = {}
    for row in records(result.tables.get("explanations", pd.DataFrame())):
        reasons.setdefault(row.pop("gene"), []).append(row)
    genes = [
        {**member, "name": known.get(member["gene"], {}).get("name"), "why": reasons.get(member["gene"], [])}
        for member in members
    ]
    edges = browsing.edges_among(store, node.get("network") or "", ids[:MAX_DRAWN])
    for drawn, point in zip(genes, points(ids[:MAX_DRAWN], edges), strict=False):
        drawn["at"] = point
    return plain(
        {
            **{"module": node, "genes": genes, "edges": edges, "scores": dict(sorted(scores.items()))},
            "partitions": [
                key
                for run in all_runs(store, []).values()
                if "Module" in run.owned.labels
                for key in run.owned.gene_keys
            ],
            "changes": browsing.fold_changes(store, ids),
            "pathways": browsing.memberships(store, "Pathway", ids, _PATHWAYS),
            "diseases": browsing.memberships(store, "Disease", ids, _DISEASES),
            **{"summary": [], "warnings": []},
        }
    )


def pair_view(store: Store, first: tuple[str, str], second: tuple[str, str]) -> list[View]:
    """Two modules laid out as one, so that the genes they share stand in the same places."""
    views = [module_view(store, *each) for each in (first, second)]
    drawn = (gene["gene"] for view in views for gene in view["genes"][: MAX_DRAWN // 2])
    ids = list(dict.fromkeys(drawn))
    point = dict(zip(ids, points(ids, [edge for view in views for edge in view["edges"]]), strict=True))
    return [view | {"genes": [gene | {"at": point.get(gene["gene"])} for gene in view["genes"]]} for view in views]
