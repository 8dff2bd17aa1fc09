"""Reading networks."""

from dataclasses import replace
from typing import Any

import neo4j
import numpy as np
import pandas as pd

from interloom.model.errors import InputError, not_found
from interloom.model.network import EdgeList, Network
from interloom.schema import EDGE_TYPES
from interloom.store.store import Store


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
        return store.connection.transact(lambda tx: _read(tx, known[name]))

    return store.read(read, [name], ("network", name))


def _read(tx: neo4j.Transaction, node: dict[str, Any]) -> Network:
    name, directed = node["id"], bool(node.get("directed"))
    kind = EDGE_TYPES[directed]
    # A record a gene, and partners by their internal number: that spares a string lookup for every edge.
    records = tx.run(
        f"MATCH (a)-[r:{kind} {{network: $name}}]->(b) USING INDEX SEEK r:{kind}(network) "
        "WITH a, collect(id(b)) AS partners, collect(coalesce(toFloatOrNull(r.weight), 1.0)) AS weights"
        + (", collect(sign(coalesce(toFloatOrNull(r.sign), 0))) AS signs" if directed else ", [] AS signs")
        + " RETURN id(a), partners, CASE WHEN any(w IN weights WHERE w <> 1.0) THEN weights END, signs",
        name=name,
    )
    starts, targets, weights, signs = [], [np.empty(0, np.int64)], [np.empty(0)], [np.empty(0, np.int8)]
    for start, partners, weight, sign in records:
        starts.append(start)
        targets.append(np.array(partners, np.int64))
        weights.append(np.ones(len(partners)) if weight is None else np.array(weight))
        signs.append(np.array(sign, np.int8))
    source = np.repeat(np.array(starts, np.int64), [len(each) for each in targets[1:]])
    target, weight = np.concatenate(targets), np.concatenate(weights)
    members = tx.run(
        "MATCH (:Network {run: $run, id: $name})<-[:IN_NETWORK]-(g) RETURN collect(id(g))", run=node["run"], name=name
    ).value()[0]
    wanted = pd.unique(np.concatenate([np.array(members, np.int64), np.array(starts, np.int64), target]))
    numbers, ids = tx.run(
        "UNWIND $wanted AS number MATCH (g:Gene) WHERE id(g) = number AND g.id IS NOT NULL "
        "RETURN collect(number), collect(toString(g.id))",
        wanted=wanted.tolist(),
    ).values()[0]
    index = pd.Index(numbers, dtype=np.int64)
    source, target = index.get_indexer(source), index.get_indexer(target)
    if len(numbers) < len(wanted):
        raise InputError(f'Network "{name}" has edges to nodes that are not a Gene with an id. Correct it in Cypher.')
    if not (np.isfinite(weight) & (weight >= 0)).all():
        raise InputError(f'Network "{name}" has negative or infinite weights. Correct them in Cypher.')
    sign = np.concatenate(signs) if directed else None
    edges = EdgeList(np.array(ids, dtype=object), source, target, weight, sign, directed)
    return as_stored(edges.simplified(name))


def as_stored(network: Network) -> Network:
    """The graph cannot tell weights of 1 from none, nor signs of 0 from none; only directed edges have signs."""
    weight = None if (network.weights == 1).all() else network.weight
    sign = network.sign if network.directed and network.sign is not None and network.sign.any() else None
    return replace(network, weight=weight, sign=sign)
