"""The small reads behind the explorer's pages and the reports."""

from collections.abc import Sequence
from typing import Any

from interloom.schema import MEMBERSHIPS
from interloom.store.store import Store

_GENES = "UNWIND $genes AS id MATCH (g:Gene {id: id}) USING INDEX SEEK g:Gene(id) "
_BULKY = "sequence: null"
_SEARCHED = ("Disease", "Pathway", "Drug")


def search(store: Store, text: str, only: str | None = None, most: int = 8) -> list[dict[str, Any]]:
    """Nodes whose name holds the text, in any letter case. Whole names come first, then those that begin with it."""
    closeness = "CASE WHEN {0} = $text THEN 0 WHEN {0} STARTS WITH $text THEN 1 ELSE 2 END"
    parts = [
        f"MATCH (n:{label}) WITH n, toLower(toStringOrNull(n.name)) AS name "
        "WHERE name CONTAINS $text OR toLower(toStringOrNull(n.id)) = $text "
        f"WITH n, {closeness.format('name')} AS place ORDER BY place, size(name), name LIMIT $most "
        f"RETURN {{label: '{label}', run: n.run, id: n.id, name: n.name, place: place}} AS hit"
        for label in _SEARCHED
        if only in (None, label)
    ]
    if only is None:
        parts.append(
            "MATCH (n:Gene) WITH n, toLower(toStringOrNull(coalesce(n.symbol, n.id))) AS name "
            "WHERE name STARTS WITH $text OR n.id = $typed OR $typed IN n.ids "
            f"WITH n, CASE WHEN name STARTS WITH $text THEN {closeness.format('name')} ELSE 0 END AS place "
            "ORDER BY place, size(name), name LIMIT $most "
            "RETURN {label: 'Gene', id: n.id, name: coalesce(n.symbol, n.id), about: n.name, place: place} AS hit"
        )
    # Not waiting for a write: a name from a load in progress is harmless, since opening it does wait.
    rows = store.rows(" UNION ALL ".join(parts), text=text.lower(), typed=text, most=most)
    return sorted((hit for (hit,) in rows), key=lambda hit: hit["place"])


def nodes_of(store: Store, label: str, run: str, part: str | None = None) -> list[dict[str, Any]]:
    """The properties of a run's nodes, or of one, with the number of its genes as ``members``."""
    cypher = (
        f"MATCH (n:{label} {{run: $run}}) WHERE n.id {'IS NOT NULL' if part is None else '= $part'} "
        f"RETURN n {{.*, members: COUNT {{ (n)-[:{MEMBERSHIPS[label].type}]-() }}}} ORDER BY n.id"
    )
    return [node for (node,) in store.rows(cypher, run=run, part=part)]


def members_of(store: Store, label: str, run: str, part: str) -> list[dict[str, Any]]:
    """Each ``gene`` of a node, with its ``symbol`` and the properties of its membership."""
    cypher = (
        f"MATCH (:{label} {{run: $run, id: $part}})-[r:{MEMBERSHIPS[label].type}]-(g:Gene) "
        "RETURN r {.*, gene: g.id, symbol: g.symbol, run: null} ORDER BY r.rank, g.id"
    )
    return [_present(row) for (row,) in store.rows(cypher, run=run, part=part)]


def gene_properties(store: Store, genes: Sequence[str]) -> dict[str, dict[str, Any]]:
    return {gene: _present(node) for gene, node in store.rows(f"{_GENES} RETURN id, g {{.*, {_BULKY}}}", genes=genes)}


def edges_among(store: Store, network: str, genes: Sequence[str]) -> list[tuple[str, str]]:
    cypher = (
        f"{_GENES} MATCH (g)-[r:INTERACTS|REGULATES]->(h) WHERE $inside[h.id] AND r.network + '' = $network "
        "RETURN id, collect(h.id)"
    )
    rows = store.rows(cypher, genes=genes, inside=dict.fromkeys(genes, True), network=network)
    return [(gene, partner) for gene, partners in rows for partner in partners]


def memberships(store: Store, label: str, genes: Sequence[str], most: int) -> list[dict[str, Any]]:
    """The nodes with that label that hold most of these genes, each with those ``genes``."""
    kind = MEMBERSHIPS[label].type
    cypher = (
        f"{_GENES} MATCH (g)-[:{kind}]-(n:{label}) WITH n, collect(id) AS genes "
        f"WITH n, genes, COUNT {{ (n)-[:{kind}]-() }} AS size "
        # The square favours sets that are both well represented and specific.
        "ORDER BY size(genes) ^ 2 / size DESC, n.run, n.id LIMIT $most "
        "RETURN {run: n.run, id: n.id, name: coalesce(n.name, n.id), size: size, genes: genes}"
    )
    return [row for (row,) in store.rows(cypher, genes=genes, most=most)]


def fold_changes(store: Store, genes: Sequence[str]) -> dict[str, dict[str, float]]:
    """By contrast and gene."""
    cypher = (
        f"{_GENES} MATCH (g)-[r:MEASURED_IN]->(c:Contrast) WHERE r.log2fc IS NOT NULL "
        "RETURN c.run, collect([id, r.log2fc]) ORDER BY c.run"
    )
    return {name: dict(pairs) for name, pairs in store.rows(cypher, genes=genes)}


def gene_links(store: Store, gene: str, label: str) -> list[dict[str, Any]]:
    """The nodes with that label that hold a gene, with the properties of each membership."""
    cypher = (
        f"MATCH (:Gene {{id: $gene}})-[r:{MEMBERSHIPS[label].type}]-(n:{label}) "
        "RETURN r {.*, run: n.run, id: n.id, name: coalesce(n.name, n.id)} ORDER BY n.run, n.name"
    )
    return [row for (row,) in store.rows(cypher, gene=gene)]


def partners(store: Store, gene: str) -> list[dict[str, Any]]:
    cypher = (
        "MATCH (:Gene {id: $gene})-[r:INTERACTS|REGULATES]-(h:Gene) "
        "RETURN {network: r.network, gene: h.id, symbol: h.symbol, weight: r.weight} "
        "ORDER BY r.network, r.weight DESC, h.id"
    )
    return [row for (row,) in store.rows(cypher, gene=gene)]


def _present(properties: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in properties.items() if value is not None}
