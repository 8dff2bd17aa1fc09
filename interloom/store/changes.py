"""Saving, replacing and dropping runs, with the checks that protect what belongs to others."""

import json
from collections.abc import Collection, Iterable
from dataclasses import asdict
from itertools import chain

import pandas as pd

from interloom.model.errors import ConflictError, DatabaseError, InputError, ProtectedError, sample
from interloom.model.result import Graph
from interloom.model.run import Owned, Run
from interloom.schema import EDGE_KEYS, GENE_KEYS
from interloom.store.adding import adding_steps
from interloom.store.columns import plain_name
from interloom.store.describing import forgetting_steps
from interloom.store.journal import Change, Step
from interloom.store.mappings import is_mapping
from interloom.store.networks import list_networks
from interloom.store.removing import attachments, removing_steps, unrestoring_steps, unused_genes_step
from interloom.store.runs import all_runs, get_run, record_step, table_steps, to_json
from interloom.store.state import read_state
from interloom.store.store import Store


def check_keys(store: Store, run: str, gene_keys: Collection[str], edge_keys: dict[str, list[str]]) -> None:
    """Refuse score names that Cypher cannot take unquoted, that are reserved, or that someone else wrote."""
    keys = [*gene_keys, *chain.from_iterable(edge_keys.values())]
    if not keys:
        return
    for key in keys:
        if not plain_name(key):
            raise InputError(f'"{key}" cannot name a property. Give --name as letters, digits and _, a letter first.')
        if (key in gene_keys and key in GENE_KEYS) or (key in EDGE_KEYS):
            raise ConflictError(f'The property "{key}" is reserved. Choose another --name.')
    runs = all_runs(store)
    own = runs.pop(run).owned if run in runs else Owned()
    used = {key for (key,) in store.rows("CALL db.propertyKeys()")}
    places: list[tuple[str, str | None, Collection[str]]] = [("MATCH (n:Gene) WHERE", None, gene_keys)]
    places += [("MATCH ()-[n:INTERACTS|REGULATES]->() WHERE n.network = $network AND", *at) for at in edge_keys.items()]
    for match, network, wanted in places:
        for key in sorted(set(wanted) - set(_keys_in(own, network))):
            owner = next((name for name, other in runs.items() if key in _keys_in(other.owned, network)), None)
            cypher = f"{match} n[$key] IS NOT NULL RETURN 1 LIMIT 1"
            if owner or (key in used and store.rows(cypher, network=network, key=key)):
                by = f'run "{owner}"' if owner else "someone's own Cypher"
                raise ConflictError(f'The property "{key}" was written by {by}. Choose another --name.')


def _keys_in(owned: Owned, network: str | None) -> list[str]:
    if network is None:
        return owned.gene_keys
    return owned.edge_keys.get(network, []) + owned.networks.get(network, {}).get("keys", [])


def protect(store: Store, run: Run, force: bool) -> list[str]:
    """Refuse to remove a run that others built on, unless forced. Returns the runs that would lose a part."""
    runs = all_runs(store)
    found = store.read(lambda: attachments(store, run, runs))
    owners = {each.owner for each in found}
    if found and not force:
        listed = sample((f'{what} of run "{owner}"' if owner else f"{what} from Cypher" for what, owner in found), 6)
        raise ProtectedError(f'Removing "{run.name}" would also delete {listed}.\nAdd --force to go ahead.', owners)
    return sorted(owner for owner in owners if owner)


def _clearing_steps(store: Store, run: Run, force: bool) -> list[Step]:
    losers = protect(store, run, force)
    steps = list(removing_steps(run.name, run.owned, list_networks(store) if run.owned.edge_keys else {}))
    if losers:
        cypher = "MATCH (r:Run) WHERE r.name IN $losers SET r.lost = $run"
        steps.append(Step(cypher, {"losers": losers, "run": run.name}))
    return steps


def _touched(run: str, *all_owned: Owned) -> list[str]:
    return sorted({run, *(name for owned in all_owned for name in (*owned.labels, *owned.networks))})


def saving(
    store: Store,
    run: Run,
    graph: Graph,
    tables: dict[str, pd.DataFrame],
    force: bool,
    more: Iterable[Step] | None = None,
) -> Change:
    """The change that stores a run, in place of any of that name. ``more`` steps may change anything."""
    runs = all_runs(store)
    old = runs.pop(run.name, None)
    for other in runs.values():
        for network in other.owned.networks.keys() & run.owned.networks.keys():
            raise ConflictError(f'Run "{other.name}" has a network named "{network}". Choose another --name.')
    check_keys(store, run.name, run.owned.gene_keys, run.owned.edge_keys)
    if old and is_mapping(old) and not is_mapping(run):
        raise ConflictError(f'"{run.name}" is a mapping of genes. Drop it first, or choose another --name.')
    steps = chain(
        _clearing_steps(store, old, force) if old else (),
        adding_steps(store, run.name, graph),
        table_steps(run.name, tables),
        more or (),
        [unused_genes_step()] if old else (),
        [record_step(run)],
    )
    touches = _touched(run.name, run.owned, *([old.owned] if old else []))
    undo = to_json([asdict(each.owned) for each in (run, old) if each])
    return Change(run.name, steps, touches if more is None else None, undo)


def _ending_steps(name: str) -> list[Step]:
    return [unused_genes_step(), Step("MATCH (r:Run {name: $name}) DETACH DELETE r", {"name": name})]


def dropping(store: Store, name: str, force: bool) -> Change:
    run = get_run(store, name)
    forgetting = forgetting_steps(store, name) if is_mapping(run) else []
    steps = chain(_clearing_steps(store, run, force), forgetting, _ending_steps(name))
    return Change(name, steps, None if is_mapping(run) else _touched(name, run.owned), to_json([asdict(run.owned)]))


def abandon(store: Store, names: Collection[str]) -> str | None:
    """If the journal of one of these runs cannot be applied, remove all there is of that run instead, and name it."""
    try:
        store.settled()
    except DatabaseError:
        state = read_state(store.connection)
        if (name := state.pending) is None or name not in names:
            raise
        undo = store.rows("MATCH (s:Store {app: 'interloom'}) RETURN s.undo")[0][0]
        removals = (removing_steps(name, Owned(**owned), {}) for owned in json.loads(undo or "[]"))
        if store.attempt(Change(name, chain(*removals, unrestoring_steps(), _ending_steps(name)), None, undo), state):
            return name
    return None
