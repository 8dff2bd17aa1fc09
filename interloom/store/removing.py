"""The steps that remove what a run wrote, and what of other people's they would take along."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from interloom.model.errors import InputError, NotFoundError, counted
from interloom.model.run import Owned, Run
from interloom.schema import GENE_KEYS
from interloom.store.journal import BATCH, Step
from interloom.store.networks import read_network
from interloom.store.runs import RECORD_KEYS
from interloom.store.store import Store

_OURS = "n.run = $run AND n.id IS NOT NULL"
_SCORES = 4 * BATCH
"""Edges whose scores one transaction removes."""


class Attachment(NamedTuple):
    """Something that is not the run's own. ``owner`` is another run, or None for a user's Cypher."""

    what: str
    owner: str | None


def _some(match: str, variable: str, action: str, most: int = BATCH, /, **parameters: Any) -> Step:
    cypher = f"{match} WITH DISTINCT {variable} LIMIT {most} {action} RETURN count(*) = {most}"
    return Step(cypher, parameters, repeat=True)


def _edges(kind: str) -> str:
    return f"MATCH ()-[r:{kind} {{network: $network}}]->() USING INDEX SEEK r:{kind}(network)"


def _links(links: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """Match a run's relationships of one type, from the end that has fewer nodes."""
    from_gene = links["start"][0] == "Gene"
    label, run = links["end" if from_gene else "start"]
    pattern = f"(n:{label})<-[r:{links['type']}]-()" if from_gene else f"(n:{label})-[r:{links['type']}]->()"
    anchor = "" if label == "Gene" else "n.run = $anchor AND n.id IS NOT NULL AND "
    return f"MATCH {pattern} WHERE {anchor}r.run = $run", {"anchor": run}


def removing_steps(run: str, owned: Owned, networks: Mapping[str, dict[str, Any]]) -> Iterator[Step]:
    """Everything but the record itself and the genes. ``networks`` are the stored ones, for their sizes."""
    for network, edges in owned.networks.items():
        yield _some(_edges(edges["type"]), "r", "DELETE r", network=network)
    remove = "FOREACH (key IN $keys | REMOVE {0}[key])"
    for network, keys in owned.edge_keys.items():
        # Each round of a step passes over the edges that are done, so a large network goes by groups of genes.
        groups = size // _SCORES + 1 if isinstance(size := networks.get(network, {}).get("edges"), int) else 1
        # SKIP 0 makes the planner find the group's genes first.
        start = "MATCH (a) WHERE id(a) % $groups = $group WITH a SKIP 0 " if groups > 1 else ""
        match = (
            f"{start}MATCH (a)-[r:INTERACTS|REGULATES]->() "
            "WHERE r.network = $network AND any(key IN $keys WHERE r[key] IS NOT NULL)"
        )
        for group in range(groups):
            yield _some(match, "r", remove.format("r"), _SCORES, network=network, keys=keys, groups=groups, group=group)
    if owned.gene_keys:
        match = "MATCH (g:Gene) WHERE any(key IN $keys WHERE g[key] IS NOT NULL)"
        yield _some(match, "g", remove.format("g"), keys=owned.gene_keys)
    for links in owned.relationships:
        if run not in (links["start"][1], links["end"][1]):
            match, anchor = _links(links)
            yield _some(match, "r", "DELETE r", run=run, **anchor)
    for label in owned.labels:
        yield _some(f"MATCH (n:{label})-[r]-() WHERE {_OURS}", "r", "DELETE r", run=run)
        yield _some(f"MATCH (n:{label}) WHERE {_OURS}", "n", "DETACH DELETE n", run=run)
    # Few at a time, since deleting a table's part loads its bytes.
    yield _some(f"MATCH (n:Table) WHERE {_OURS}", "n", "DETACH DELETE n", 8, run=run)


def unrestoring_steps() -> list[Step]:
    """Remove what an unfinished restore has written."""
    return [_some("MATCH (:Restoring)-[r]-()", "r", "DELETE r"), _some("MATCH (n:Restoring)", "n", "DELETE n", 1000)]


def unused_genes_step() -> Step:
    """A gene goes when nothing refers to it: no relationship, and no score, note or label of anyone's."""
    match = (
        "MATCH (g:Gene) WHERE g.ids IS NOT NULL AND NOT EXISTS { (g)--() } AND size(labels(g)) = 1 "
        "AND all(key IN keys(g) WHERE key IN $own)"
    )
    return _some(match, "g", "DELETE g", own=GENE_KEYS)


def edited_networks(store: Store, run: Run) -> list[str]:
    def digest(name: str) -> str | None:
        try:
            return read_network(store, name).digest
        except (InputError, NotFoundError):
            return None

    return [name for name, edges in run.owned.networks.items() if digest(name) != edges["digest"]]


def intact(store: Store, run: Run) -> bool:
    """Whether the graph still holds the nodes, relationships and networks that the run wrote."""
    for label in run.owned.labels:
        written = sum(nodes["count"] for nodes in run.owned.nodes if nodes["label"] == label)
        if store.rows(f"MATCH (n:{label}) WHERE {_OURS} RETURN count(n)", run=run.name) != [[written]]:
            return False
    for links in run.owned.relationships:
        match, anchor = _links(links)
        if store.rows(f"{match} RETURN count(r)", run=run.name, **anchor)[0][0] < links["count"]:
            return False
    return not edited_networks(store, run)


def attachments(store: Store, run: Run, runs: dict[str, Run]) -> list[Attachment]:
    """What removing the run would delete that it did not write."""
    found = [Attachment(f'edits to network "{name}"', None) for name in edited_networks(store, run)]

    def extra_keys(
        match: str, item: str, keys: list[str], noun: str, /, **parameters: Any
    ) -> Iterator[tuple[str, str]]:
        cypher = f"{match} UNWIND keys({item}) AS key WITH key WHERE NOT key IN $keys RETURN key, count(*) ORDER BY key"
        for key, count in store.rows(cypher, keys=keys, run=run.name, **parameters):
            yield key, f'"{key}" on {counted(count, noun)}'

    for network, edges in run.owned.networks.items():
        owners = {key: other.name for other in runs.values() for key in other.owned.edge_keys.get(network, [])}
        extra = extra_keys(_edges(edges["type"]), "r", edges["keys"], "edge", network=network)
        found += [Attachment(what, owners.get(key)) for key, what in extra]
    for links in run.owned.relationships:
        match, anchor = _links(links)
        keys = [key for each in run.owned.relationships if each["type"] == links["type"] for key in each["keys"]]
        extra = extra_keys(match, "r", keys, f"{links['type']} relationship", **anchor)
        found += [Attachment(what, None) for _, what in extra]
    nodes = {"Run": ("MATCH (n:Run {name: $run})", RECORD_KEYS)}
    for label in run.owned.labels:
        keys = [key for each in run.owned.nodes if each["label"] == label for key in each["keys"]]
        nodes[label] = (f"MATCH (n:{label}) WHERE {_OURS}", keys)
    for label, (match, keys) in nodes.items():
        found += [Attachment(what, None) for _, what in extra_keys(match, "n", keys, f"{label} node")]
        rows = store.rows(
            f"{match} UNWIND labels(n) AS other WITH other WHERE other <> $label "
            "RETURN 'label' AS noun, other AS name, null AS owner, count(*) AS count "
            f"UNION ALL {match} MATCH (n)-[r]-() WHERE coalesce(r.run <> $run, true) "
            "RETURN 'relationship' AS noun, type(r) AS name, toStringOrNull(r.run) AS owner, "
            "count(DISTINCT r) AS count",
            run=run.name,
            label=label,
        )
        for noun, name, owner, count in rows:
            found.append(Attachment(counted(count, f"{name} {noun}"), owner if owner in runs else None))
    return list(dict.fromkeys(found))
