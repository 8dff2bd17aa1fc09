"""The steps that add a result's graph, and the record of what they write."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from interloom.model.errors import InputError
from interloom.model.limits import MAX_KEY_LENGTH
from interloom.model.result import GENE, EdgeScores, End, Graph, NetworkGraph, Nodes, Relationships
from interloom.model.run import Owned
from interloom.schema import EDGE_TYPES, OWNED_LABELS
from interloom.store.columns import Side, link_steps, plain_name, require, storable
from interloom.store.genes import read_genes
from interloom.store.journal import BATCH, Step
from interloom.store.networks import as_stored
from interloom.store.store import Store

_NODE_BATCH = 20_000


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
                require(known.issuperset(ids), f"{links.type} leads to a {end.label} that is not written")
        require(bool((source >= 0).all() and (target >= 0).all()), f"{links.type} lacks an end")
        columns = links.rows.drop(columns=["start", "end"])
        sides = (
            Side(*_placed(links.start, run), starts.to_numpy(), source),
            Side(*_placed(links.end, run), ends.to_numpy(), target),
        )
        yield from link_steps(links.type, *sides, {"run": run}, columns)
    for added in graph.networks:
        network = added.network
        sides = Side(*GENE, network.genes, network.source), Side(*GENE, network.genes, network.target)
        yield from link_steps(EDGE_TYPES[network.directed], *sides, {"network": network.name}, _edge_columns(added))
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


def _check_keys(keys: pd.Series) -> None:
    if len(too_long := keys[keys.str.len() > MAX_KEY_LENGTH]):
        raise InputError(
            f'"{too_long.iloc[0][:40]}…" is too long for an id; the limit is {MAX_KEY_LENGTH:,} characters.'
        )


def _maps(frame: pd.DataFrame) -> list[dict[str, Any]]:
    keys = [str(key) for key in frame]
    rows = zip(*(storable(frame[key]) for key in frame), strict=True)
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
    require(nodes.label in OWNED_LABELS, f"{nodes.label} is not in the schema")
    require(nodes.rows["id"].is_unique and not nodes.rows["id"].hasnans, f"{nodes.label} ids are not unique")
    _check_keys(nodes.rows["id"].astype(str))
    for batch in _batches(nodes.rows.assign(run=run), _NODE_BATCH):
        yield Step(f"UNWIND $rows AS row CREATE (n:{nodes.label}) SET n = row", {"rows": _maps(batch)})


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
    require(len(edges.scores) == network.n_edges and all(map(plain_name, keys)), "edge scores do not fit")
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
        columns = {f"_{key}": storable(edges.scores[key].iloc[rows]) for key in keys}
        yield Step(cypher, {"network": network.name, "genes": list(partners.items()), **columns})
