"""The steps that add a result's graph, and the record of what they write."""

import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from interloom.model.errors import InputError
from interloom.model.limits import MAX_KEY_LENGTH
from interloom.model.result import GENE, EdgeScores, End, Graph, NetworkGraph, Nodes, Relationships
from interloom.model.run import Owned
from interloom.schema import EDGE_TYPES, OWNED_LABELS
from interloom.store.genes import read_genes
from interloom.store.journal import BATCH, Step
from interloom.store.networks import as_stored
from interloom.store.store import Store

_NODE_BATCH = 20_000


def plain_name(name: str) -> bool:
    """Whether Cypher takes it unquoted. Only such names are ever written into a statement."""
    return re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) is not None


def ownership(run: str, graph: Graph, tables: list[str]) -> Owned:
    nodes, relationships = _parts(graph)
    return Owned(
        networks={
            each.network.name: {
                "type": EDGE_TYPES[each.network.directed],
                "keys": ["network", *_edge_columns(each)],
                "digest": as_stored(each.network).digest,
            }
            for each in graph.networks
        },
        nodes=[{"label": each.label, "keys": ["run", *each.rows], "count": len(each.rows)} for each in nodes],
        relationships=[
            {
                "type": each.type,
                "start": _placed(each.start, run),
                "end": _placed(each.end, run),
                "keys": ["run", *each.rows.columns.drop(["start", "end"])],
                "count": len(each.rows),
            }
            for each in relationships
        ],
        gene_keys=[] if graph.gene_scores is None else list(graph.gene_scores),
        edge_keys={each.network.name: list(each.scores) for each in graph.edge_scores},
        tables=tables,
    )


def adding_steps(store: Store, run: str, graph: Graph) -> Iterator[Step]:
    """Anything that Neo4j would refuse raises here instead, before the journal is committed."""
    nodes, relationships = _parts(graph)
    if graph.genes is not None:
        yield from _gene_steps(graph.genes, read_genes(store).ids_of)
    for each in nodes:
        yield from _node_steps(run, each)
    for links in relationships:
        (source, starts), (target, ends) = (pd.factorize(links.rows[side], sort=True) for side in ("start", "end"))
        for end, ids in ((links.start, starts), (links.end, ends)):
            if end != GENE and end.run is None:
                known = {key for each in nodes if each.label == end.label for key in each.rows["id"]}
                _require(known.issuperset(ids), f"{links.type} leads to a {end.label} that is not written")
        _require(bool((source >= 0).all() and (target >= 0).all()), f"{links.type} lacks an end")
        columns = links.rows.drop(columns=["start", "end"])
        sides = (
            (_placed(links.start, run), starts.to_numpy(), source),
            (_placed(links.end, run), ends.to_numpy(), target),
        )
        yield from _link_steps(links.type, *sides, {"run": run}, columns)
    for added in graph.networks:
        network = added.network
        sides = (GENE, network.genes, network.source), (GENE, network.genes, network.target)
        yield from _link_steps(EDGE_TYPES[network.directed], *sides, {"network": network.name}, _edge_columns(added))
    if graph.gene_scores is not None:
        yield from _gene_score_steps(graph.gene_scores)
    for scores in graph.edge_scores:
        yield from _edge_score_steps(scores)


def _parts(graph: Graph) -> tuple[list[Nodes], list[Relationships]]:
    """The graph's nodes and relationships, with a node for each network and the memberships of its genes."""
    if not graph.networks:
        return graph.nodes, graph.relationships
    rows, members = [], []
    for added in graph.networks:
        network = added.network
        sizes = {"genes": network.n_genes, "edges": network.n_edges, "directed": network.directed}
        rows.append({**added.properties, "id": network.name, "name": network.name, **sizes})
        members.append(pd.DataFrame({"start": network.genes, "end": network.name}))
    membership = Relationships("IN_NETWORK", GENE, End("Network"), pd.concat(members))
    return [Nodes("Network", pd.DataFrame(rows)), *graph.nodes], [membership, *graph.relationships]


def _edge_columns(added: NetworkGraph) -> pd.DataFrame:
    columns = pd.DataFrame({"weight": added.network.weights}, copy=False)
    if added.network.directed:
        columns["sign"] = 0 if added.network.sign is None else added.network.sign
    if added.edge_properties is not None:
        columns = columns.join(added.edge_properties.reset_index(drop=True))
    return columns


def _placed(end: End, run: str) -> End:
    return end if end == GENE or end.run else End(end.label, run)


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise ValueError(f"Cannot store this graph: {problem}.")


def _check_keys(keys: pd.Series) -> None:
    if len(too_long := keys[keys.str.len() > MAX_KEY_LENGTH]):
        raise InputError(
            f'"{too_long.iloc[0][:40]}…" is too long for an id; the limit is {MAX_KEY_LENGTH:,} characters.'
        )


def _values(column: pd.Series) -> list[Any]:
    """As Python values, with None for the missing: in Neo4j NaN would sort above every number."""
    missing = column.isna()
    values = (column.astype(object).where(~missing, None) if missing.any() else column).tolist()
    if column.dtype == object:
        for value in values:
            items = value if isinstance(value, list | tuple | np.ndarray) else [] if value is None else [value]
            kinds = set(map(type, items))
            storable = len(kinds) < 2 and all(issubclass(kind, str | int | float | np.generic) for kind in kinds)
            _require(storable, f"{column.name} holds {value!r}")
    return values


def _maps(frame: pd.DataFrame) -> list[dict[str, Any]]:
    keys = [str(key) for key in frame]
    rows = zip(*(_values(frame[key]) for key in frame), strict=True)
    return [{key: value for key, value in zip(keys, row, strict=True) if value is not None} for row in rows]


def _batches(frame: pd.DataFrame, size: int) -> Iterator[pd.DataFrame]:
    return (frame.iloc[start : start + size] for start in range(0, len(frame), size))


def _gene_steps(genes: pd.DataFrame, stored: dict[str, list[str]]) -> Iterator[Step]:
    for key in {"id", "symbol"}.intersection(genes):
        _check_keys(genes[key].astype(str))
    loaded: dict[str, set[str]] = {}
    for gene, alias in zip(genes["id"].tolist(), genes["loaded"].tolist(), strict=True):
        loaded.setdefault(gene, set()).add(alias)
    distinct = genes.drop_duplicates("id").drop(columns="loaded")
    for batch in _batches(distinct[[gene not in stored for gene in distinct["id"].tolist()]], _NODE_BATCH):
        rows = [row | {"ids": sorted(loaded[row["id"]])} for row in _maps(batch)]
        yield Step("UNWIND $rows AS row MERGE (g:Gene {id: row.id}) ON CREATE SET g += row", {"rows": rows})
    grown = [
        [gene, sorted(ids.union(stored[gene]))]
        for gene, ids in loaded.items()
        if gene in stored and not ids.issubset(stored[gene])
    ]
    cypher = "UNWIND $rows AS row MATCH (g:Gene {id: row[0]}) USING INDEX SEEK g:Gene(id) SET g.ids = row[1]"
    for start in range(0, len(grown), _NODE_BATCH):
        yield Step(cypher, {"rows": grown[start : start + _NODE_BATCH]})


def _node_steps(run: str, nodes: Nodes) -> Iterator[Step]:
    _require(nodes.label in OWNED_LABELS, f"{nodes.label} is not in the schema")
    _require(nodes.rows["id"].is_unique and not nodes.rows["id"].hasnans, f"{nodes.label} ids are not unique")
    _check_keys(nodes.rows["id"].astype(str))
    for batch in _batches(nodes.rows.assign(run=run), _NODE_BATCH):
        yield Step(f"UNWIND $rows AS row CREATE (n:{nodes.label}) SET n = row", {"rows": _maps(batch)})


Side = tuple[End, np.ndarray, np.ndarray]
"""Where one end of the relationships is found, the distinct ids, and each relationship's position among them."""


def _link_steps(kind: str, start: Side, end: Side, fixed: dict[str, str], columns: pd.DataFrame) -> Iterator[Step]:
    """Each step looks its nodes up once, into two lists, and creates relationships from positions in them."""
    _require(all(map(plain_name, [kind, *columns])), f"{kind} has a name that needs quotes")
    shared = {key: column.iloc[0] for key, column in columns.items() if len(column) and _constant(column)} | fixed
    columns = columns.drop(columns=list(shared), errors="ignore")
    properties = [f"{key}: $shared.{key}" for key in shared] + [f"{key}: $_{key}[i]" for key in columns]
    cypher = (
        f"{_lookup(start[0], 'starts')} {_lookup(end[0], 'ends')} UNWIND range(0, size($from) - 1) AS i "
        "WITH i, starts[$from[i]][0] AS a, ends[$to[i]][0] AS b WHERE a IS NOT NULL AND b IS NOT NULL "
        f"CREATE (a)-[:{kind} {{{', '.join(properties)}}}]->(b)"
    )
    # Square tiles of the adjacency matrix touch far fewer nodes in each transaction than whole rows do.
    tiles = math.isqrt(len(columns) // BATCH) + 1
    order = np.lexsort((end[2], start[2].astype(np.int64) * tiles // max(1, len(start[1]))))
    for first in range(0, len(order), BATCH):
        rows = np.sort(order[first : first + BATCH])
        parameters: dict[str, Any] = {"shared": shared}
        for name, positions, (where, ids, codes) in (("starts", "from", start), ("ends", "to", end)):
            used, parameters[positions] = np.unique(codes[rows], return_inverse=True)
            parameters |= {name: ids[used], f"{name}_run": where.run}
        yield Step(cypher, parameters | {f"_{key}": _values(column.iloc[rows]) for key, column in columns.items()})


def _constant(column: pd.Series) -> bool:
    return column.dtype.kind in "if" and not column.hasnans and bool((column == column.iloc[0]).all())


def _lookup(end: End, name: str) -> str:
    return node_lookup(name, end.label, "id", in_run=end != GENE)


def node_lookup(name: str, label: str, key: str, in_run: bool = False) -> str:
    """Nodes in the order of the keys in ``$name``, each wrapped in a list, so that a deleted one keeps its place."""
    run, index = (f"run: ${name}_run, ", f"run, {key}") if in_run else ("", key)
    return (
        f"CALL () {{ UNWIND range(0, size(${name}) - 1) AS i OPTIONAL MATCH (n:{label} {{{run}{key}: ${name}[i]}}) "
        f"USING INDEX SEEK n:{label}({index}) WITH n ORDER BY i RETURN collect([n]) AS {name} }}"
    )


def _gene_score_steps(scores: pd.DataFrame) -> Iterator[Step]:
    cypher = (
        "UNWIND range(0, size($ids) - 1) AS i MATCH (g:Gene {id: $ids[i]}) USING INDEX SEEK g:Gene(id) "
        "SET g += $scores[i]"
    )
    for batch in _batches(scores, max(1, 4 * BATCH // max(10, scores.shape[1]))) if scores.shape[1] else ():
        yield Step(cypher, {"ids": batch.index.tolist(), "scores": _maps(batch)})


def _edge_score_steps(edges: EdgeScores) -> Iterator[Step]:
    """Each gene brings a map from its partners to positions in the columns."""
    network, keys = edges.network, list(edges.scores)
    _require(len(edges.scores) == network.n_edges and all(map(plain_name, keys)), "edge scores do not fit")
    cypher = (
        "UNWIND $genes AS gene MATCH (a:Gene {id: gene[0]}) USING INDEX SEEK a:Gene(id) "
        f"CALL (a, gene) {{ MATCH (a)-[r:INTERACTS|REGULATES]-{'>' * network.directed}(b) "
        "WITH r, gene[1][toString(b.id)] AS i WHERE i IS NOT NULL AND r.network = $network "
        f"SET {', '.join(f'r.{key} = $_{key}[i]' for key in keys)} }}"
    )
    for first in range(0, network.n_edges, BATCH):
        rows = slice(first, first + BATCH)
        partners: dict[str, dict[str, int]] = {}
        pairs = zip(network.genes[network.source[rows]], network.genes[network.target[rows]], strict=True)
        for position, (gene, partner) in enumerate(pairs):
            partners.setdefault(gene, {})[partner] = position
        columns = {f"_{key}": _values(edges.scores[key].iloc[rows]) for key in keys}
        yield Step(cypher, {"network": network.name, "genes": list(partners.items()), **columns})
