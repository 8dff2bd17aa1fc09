"""Pathways that are graphs, to and from the store.

(:Entity {id, node, name, kind, gene})-[:PART_OF]->(:Pathway)
(:Entity)-[:LEADS_TO {relation}]->(:Entity)
(:Entity)-[:STANDS_FOR]->(:Gene)
"""

from collections.abc import Callable, Iterable
from itertools import chain

import numpy as np
import pandas as pd

from interloom.model.genesets import Topology
from interloom.model.result import GENE, End, Nodes, Relationships
from interloom.store.store import Store

_ENTITY = End("Entity")
_SIDES = ("source", "target")
_NODE_COLUMNS = ["set", "id", "name", "kind", "gene"]
_EDGE_COLUMNS = ["set", *_SIDES, "relation"]


def topology_graph(
    topology: Topology, resolve: Callable[[Iterable[str]], np.ndarray]
) -> tuple[Nodes, list[Relationships]]:
    """An entity for each node of each pathway. ``resolve`` gives the gene of each id, or None to leave it unlinked."""
    nodes, edges = topology.nodes, topology.edges
    ids = pd.Series(np.arange(len(nodes)).astype(str), index=nodes.index, dtype=str)
    index = pd.MultiIndex.from_frame(nodes[["set", "id"]])
    start, end = (ids.array[index.get_indexer(pd.MultiIndex.from_frame(edges[["set", side]]))] for side in _SIDES)
    named = nodes["gene"].notna()
    genes = pd.DataFrame({"start": ids[named], "end": resolve(nodes["gene"][named])}).dropna()
    links = pd.DataFrame({"start": start, "end": end, "relation": edges["relation"].array})
    return Nodes("Entity", nodes.drop(columns="set").assign(node=nodes["id"], id=ids)), [
        Relationships("PART_OF", _ENTITY, End("Pathway"), pd.DataFrame({"start": ids, "end": nodes["set"]})),
        Relationships("LEADS_TO", _ENTITY, _ENTITY, links),
        Relationships("STANDS_FOR", _ENTITY, GENE, genes),
    ]


def read_topology(store: Store, run: str, part: str | None = None) -> Topology:
    """The graphs of one run's pathways, or of the one whose id is ``part``, as the loader gave them.

    ``nodes["gene"]`` is the id that the file used, and ``nodes["gene_id"]`` the id of its gene now. Both tables are
    empty for pathways that are only sets.
    """

    def read() -> Topology:
        rows = store.rows(
            f"MATCH (p:Pathway {{run: $run}}) WHERE p.id {'IS NOT NULL' if part is None else '= $part'} "
            "MATCH (p)<-[:PART_OF]-(e:Entity) WITH toString(p.id) AS set, e, coalesce(e.node, e.id) AS node "
            "RETURN [set, node, e.name, e.kind, e.gene, head([(e)-[:STANDS_FOR]->(g:Gene) | g.id])], "
            "[(e)-[r:LEADS_TO]->(f:Entity) | [set, node, coalesce(f.node, f.id), r.relation]]",
            run=run,
            part=part,
        )
        nodes = pd.DataFrame([row[0] for row in rows], columns=[*_NODE_COLUMNS, "gene_id"], dtype=str)
        edges = pd.DataFrame(chain.from_iterable(row[1] for row in rows), columns=_EDGE_COLUMNS, dtype=str)
        return Topology(*(table.sort_values(list(table), ignore_index=True) for table in (nodes, edges)))

    return store.read(read, [run], ("topology", run, part))
