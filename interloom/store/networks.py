"""Reading networks."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from interloom.model.errors import InputError, not_found
from interloom.model.network import EdgeList, Network
from interloom.model.progress import progress
from interloom.schema import EDGE_TYPES
from interloom.store.connection import Connection
from interloom.store.store import Store

_PART = 200_000
"""Edges in one part of a reading."""
_MOST_AT_ONCE = 3_000_000
_READERS = 4

# A record a gene, and partners by their internal number: that spares a string lookup for every edge.
_RECORD = "RETURN id(a), partners, CASE WHEN any(w IN weights WHERE w <> 1.0) THEN weights END, signs"

_Edges = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
"""Sources and targets by their internal numbers, weights, and signs if they are directed."""


def list_networks(store: Store, about: list[str] | None = None) -> dict[str, dict[str, Any]]:
    """The properties of every ``Network`` node, by name."""
    cypher = "MATCH (n:Network) WHERE n.run IS NOT NULL RETURN properties(n) ORDER BY n.id"
    rows = store.read(lambda: store.rows(cypher), about or ["Network"], "networks")
    return {node["id"]: node for (node,) in rows}


def read_network(store: Store, name: str) -> Network:
    """The network as it is now, with any edits made in Cypher."""

    def read() -> Network:
        known = list_networks(store, [name])
        if name not in known:
            raise not_found("network", name, known)
        return _read(store.connection, known[name])

    return store.read(read, [name], ("network", name))


def _read(connection: Connection, node: dict[str, Any]) -> Network:
    name, directed = node["id"], bool(node.get("directed"))
    reader = _by_index
    if isinstance(size := node.get("edges"), int) and size > _PART:
        ((total,),) = connection.rows(f"MATCH ()-[r:{EDGE_TYPES[directed]}]->() RETURN count(r)")
        reader = _by_gene if size > min(total / 3, _MOST_AT_ONCE) else _by_index
    parts = list(reader(connection, name, directed))
    source, target, weight, sign = map(np.concatenate, zip(_edges([]), *parts, strict=True))
    ((members,),) = connection.rows(
        "MATCH (:Network {run: $run, id: $name})<-[:IN_NETWORK]-(g) RETURN collect(id(g))", run=node["run"], name=name
    )
    codes, wanted = pd.factorize(np.concatenate([source, target, np.array(members, np.int64)]))
    ((ids,),) = connection.rows(
        "UNWIND range(0, size($wanted) - 1) AS i MATCH (g:Gene) WHERE id(g) = $wanted[i] "
        "WITH g ORDER BY i RETURN collect(toString(g.id))",
        wanted=wanted.tolist(),
    )
    if len(ids) < len(wanted):
        raise InputError(f'Network "{name}" has edges to nodes that are not a Gene with an id. Correct it in Cypher.')
    if not (np.isfinite(weight) & (weight >= 0)).all():
        raise InputError(f'Network "{name}" has negative or infinite weights. Correct them in Cypher.')
    source, target, _ = np.split(codes, [len(source), 2 * len(source)])
    edges = EdgeList(np.array(ids, dtype=object), source, target, weight, sign if directed else None, directed)
    return as_stored(edges.simplified(name))


def _by_index(connection: Connection, name: str, directed: bool) -> Iterator[_Edges]:
    """In one statement, whose time does not depend on the other networks. The server holds all its edges at once."""
    kind = EDGE_TYPES[directed]
    cypher = (
        f"MATCH (a)-[r:{kind} {{network: $name}}]->(b) USING INDEX SEEK r:{kind}(network) "
        f"WITH a, {_collected(directed)} {_RECORD}"
    )
    yield connection.retrying(lambda session: _edges(session.run(cypher, name=name)))


def _by_gene(connection: Connection, name: str, directed: bool) -> Iterator[_Edges]:
    """In parts, which fit any heap and run on several of the server's cores. It also visits other networks' edges."""
    kind = EDGE_TYPES[directed]
    degrees = f"MATCH (a) WITH a, COUNT {{ (a)-[:{kind}]->() }} AS n WHERE n > 0 RETURN collect(id(a)), collect(n)"
    starts, counts = (np.array(each, np.int64) for each in connection.rows(degrees)[0])
    parts = np.split(starts, np.flatnonzero(np.diff(np.cumsum(counts) // _PART)) + 1)
    # r['network'], unlike r.network, keeps the planner from seeking the whole index for every gene.
    cypher = (
        "UNWIND $starts AS start MATCH (a) WHERE id(a) = start "
        f"CALL (a) {{ MATCH (a)-[r:{kind}]->(b) WHERE r['network'] = $name RETURN {_collected(directed)} }} {_RECORD}"
    )

    def read(part: np.ndarray) -> _Edges:
        return connection.retrying(lambda session: _edges(session.run(cypher, name=name, starts=part.tolist())))

    pool = ThreadPoolExecutor(_READERS)
    try:
        with progress(f'Reading "{name}"', len(parts)) as advance:
            for edges in pool.map(read, parts):
                yield edges
                advance(1)
    finally:
        pool.shutdown(cancel_futures=True)


def _collected(directed: bool) -> str:
    signs = "collect(sign(coalesce(toFloatOrNull(r.sign), 0)))" if directed else "[]"
    return f"collect(id(b)) AS partners, collect(coalesce(toFloatOrNull(r.weight), 1.0)) AS weights, {signs} AS signs"


def _edges(records: Iterable[Any]) -> _Edges:
    starts, targets, weights, signs = [], [np.empty(0, np.int64)], [np.empty(0)], [np.empty(0, np.int8)]
    for start, partners, weight, sign in records:
        starts.append(start)
        targets.append(np.array(partners, np.int64))
        weights.append(np.ones(len(partners)) if weight is None else np.array(weight))
        signs.append(np.array(sign, np.int8))
    source = np.repeat(np.array(starts, np.int64), [len(each) for each in targets[1:]])
    return source, np.concatenate(targets), np.concatenate(weights), np.concatenate(signs)


def as_stored(network: Network) -> Network:
    """The graph cannot tell weights of 1 from none, nor signs of 0 from none; only directed edges have signs."""
    weight = None if (network.weights == 1).all() else network.weight
    sign = network.sign if network.directed and network.sign is not None and network.sign.any() else None
    return replace(network, weight=weight, sign=sign)
