"""Merging stored genes that a new mapping shows to be one, so that the graph is as if the mapping had come first.

Of each group the gene with the most relationships survives and takes the new id, so a gene that is only renamed
moves nothing. The others hand over their relationships, labels and properties. Then whatever a run now has twice
becomes one, by the rule that its loader follows, and the runs' records are brought up to date.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from interloom.model.catalogue import Catalogue
from interloom.model.network import EdgeList
from interloom.model.run import Run
from interloom.schema import EDGE_TYPES
from interloom.store.describing import describing_steps, row_steps
from interloom.store.journal import BATCH, Step
from interloom.store.networks import as_stored, read_network
from interloom.store.runs import all_runs, to_json
from interloom.store.store import Store


class _Gene(NamedTuple):
    id: str
    ids: list[str]
    degree: int


@dataclass
class Merge:
    """``into`` has the new id of each stored gene that gets one. The counters are by network, or by run."""

    genes: list[str]
    into: dict[str, str]
    steps: list[Step] = field(default_factory=list)
    repeated_edges: Counter[str] = field(default_factory=Counter)
    self_loops: Counter[str] = field(default_factory=Counter)
    repeated_memberships: Counter[str] = field(default_factory=Counter)

    @property
    def remaining(self) -> set[str]:
        return {self.into.get(gene, gene) for gene in self.genes}


def _gene(variable: str, key: str, match: str = "MATCH") -> str:
    return f"{match} ({variable}:Gene {{id: {key}}}) USING INDEX SEEK {variable}:Gene(id) "


_INHERIT = (
    "FOREACH (key IN [key IN keys(given) WHERE NOT key IN $own AND NOT key IN $scores] | SET kept[head(["
    "free IN [key] + [n IN range(2, size(keys(kept)) + 2) | key + '__' + toString(n)] "
    "WHERE kept[free] IS NULL OR kept[free] = given[key]])] = given[key]) "
    "FOREACH (key IN [key IN $scores WHERE kept[key] IS NULL AND given[key] IS NOT NULL] | SET kept[key] = given[key]) "
)
"""``kept`` takes the properties ``given``. Where a user's ``note`` differs, the second one becomes ``note__2``."""

_KEEP_FIRST = (
    "WITH rs[0] AS kept, rs UNWIND rs[1..] AS r "
    f"CALL (kept, r) {{ WITH kept, r, properties(r) AS given DELETE r {_INHERIT}}}"
)

_MOVE = (
    f"UNWIND $rows AS id {_gene('g', 'id')} MATCH (g)-[r]-() WITH DISTINCT r LIMIT {BATCH} "
    "WITH r, startNode(r) AS a, endNode(r) AS b "
    "WITH r, a, b, CASE WHEN a:Gene THEN $heirs[toString(a.id)] END AS from, "
    "CASE WHEN b:Gene THEN $heirs[toString(b.id)] END AS to "
    f"{_gene('x', 'from', 'OPTIONAL MATCH')} {_gene('y', 'to', 'OPTIONAL MATCH')}"
    "WITH r, coalesce(x, a) AS x, coalesce(y, b) AS y "
    f"CREATE (x)-[moved:$(type(r))]->(y) SET moved = properties(r) DELETE r RETURN count(*) = {BATCH}"
)

_ABSORB = (
    f"UNWIND $rows AS row CALL (row) {{ {_gene('g', 'row[0]')} {_gene('kept', 'row[1]')}"
    f"WITH g, kept, properties(g) AS given, labels(g) AS labels DETACH DELETE g SET kept:$(labels) {_INHERIT}}}"
)

_RENAME = f"UNWIND $rows AS row {_gene('g', 'row[0]')} SET g.id = row[1], g.ids = row[2]"

_BEST_FIRST = {
    "MEASURED_IN": ("{pvalue}", "{padj}", "-abs({log2fc})", "-{log2fc}", "-{stat}", "-{mean}"),
    "IN_MODULE": ("{rank}",),
}


def plan_merge(store: Store, old: Catalogue, new: Catalogue) -> Merge:
    """What becomes of the stored genes when the mappings change from ``old`` to ``new``."""
    return store.read(lambda: _plan(store, old, new))


def _plan(store: Store, old: Catalogue, new: Catalogue) -> Merge:
    cypher = "MATCH (g:Gene) WHERE g.id IS :: STRING NOT NULL RETURN collect([g.id, g.ids, COUNT { (g)--() }])"
    genes = [_Gene(key, ids or [key], degree) for (rows,) in store.rows(cypher) for key, ids, degree in rows]
    merge = Merge([gene.id for gene in genes], _destinations(genes, new))
    clearing, setting = describing_steps(old, new, merge.genes, merge.into)
    groups: dict[str, list[_Gene]] = {target: [] for target in merge.into.values()}
    for gene in sorted(genes, key=lambda gene: (-gene.degree, gene.id)):
        groups.get(merge.into.get(gene.id, gene.id), []).append(gene)
    runs = all_runs(store) if groups else {}
    records = {name: asdict(run.owned) for name, run in runs.items()}
    before: list[Step] = []
    after = list(_membership_steps(store, merge, groups, records))
    for run in runs.values():
        for network in run.owned.networks:
            loops, repeats = _network_steps(store, merge, network, records[run.name]["networks"][network], runs)
            before, after = before + loops, after + repeats
    changed = [[name, to_json(owned)] for name, owned in records.items() if owned != asdict(runs[name].owned)]
    after += row_steps("UNWIND $rows AS row MATCH (r:Run {name: row[0]}) SET r.owned = row[1]", changed)
    scores = [key for run in runs.values() for key in run.owned.gene_keys]
    merge.steps = [*clearing, *before, *_gene_steps(groups, scores), *after, *setting]
    return merge


def _destinations(genes: list[_Gene], catalogue: Catalogue) -> dict[str, str]:
    found = catalogue.resolve(each for gene in genes for each in (gene.id, *gene.ids))
    into = {}
    for gene in genes:
        targets = {found[gene.id].gene} - {None}
        if not targets and not gene.id.isdigit():
            # Its id may be that of a mapping since dropped.
            targets = {found[each].gene for each in gene.ids} - {None}
        if len(targets) == 1 and (target := targets.pop()) and target != gene.id:
            into[gene.id] = target
    staying = set(into.values())
    return {gene: target for gene, target in into.items() if gene not in staying}


def _gene_steps(groups: dict[str, list[_Gene]], scores: list[str]) -> Iterator[Step]:
    heirs = {gene.id: group[0].id for group in groups.values() for gene in group[1:]}
    leaving = sorted((gene for group in groups.values() for gene in group[1:]), key=lambda gene: -gene.degree)
    batches = pd.Series([gene.id for gene in leaving]).groupby(np.cumsum([gene.degree for gene in leaving]) // BATCH)
    for _, batch in batches:
        yield Step(_MOVE, {"rows": batch.tolist(), "heirs": heirs}, repeat=True)
    yield from row_steps(_ABSORB, list(heirs.items()), own=["id", "ids"], scores=scores)
    renamed = [[group[0].id, to, sorted({each for gene in group for each in gene.ids})] for to, group in groups.items()]
    yield from row_steps(_RENAME, renamed)


def _network_steps(
    store: Store, merge: Merge, name: str, record: dict[str, Any], runs: dict[str, Run]
) -> tuple[list[Step], list[Step]]:
    """The steps for before and after the genes merge. ``record`` gets the digest that the network will have."""
    network = read_network(store, name)
    ids = np.array([merge.into.get(gene, gene) for gene in network.genes], dtype=object)
    if (ids == network.genes).all():
        return [], []
    merged = EdgeList(ids, network.source, network.target, network.weight, network.sign, network.directed).simplified()
    # A network that was edited in Cypher must still show as edited.
    if record["digest"] == network.digest:
        record["digest"] = as_stored(merged).digest
    position = merged.positions(ids)
    source, target = position[network.source], position[network.target]
    if not network.directed:
        source, target = np.minimum(source, target), np.maximum(source, target)
    loop = source == target
    pairs, counts = np.unique((source * merged.n_genes + target)[~loop], return_counts=True)
    repeats = merged.genes[np.column_stack(np.divmod(pairs[counts > 1], merged.n_genes))].tolist()
    loops = network.genes[np.column_stack([network.source[loop], network.target[loop]])].tolist()
    merge.self_loops += Counter({name: len(loops)})
    merge.repeated_edges += Counter({name: int((counts - 1).sum())})

    keys = {"network": name, "own": record["keys"]}
    keys["scores"] = [key for run in runs.values() for key in run.owned.edge_keys.get(name, [])]
    edges = (
        f"UNWIND $rows AS row {_gene('a', 'row[0]')} {_gene('b', 'row[1]')} "
        f"MATCH (a)-[r:{EDGE_TYPES[network.directed]}]-{'>' * network.directed}(b) "
        "WHERE coalesce(r.network = $network, false) "
    )
    # A loop with a user's note on it stays; analytics pass over loops.
    unloop = edges + "AND all(key IN keys(r) WHERE key IN $own OR key IN $scores) DELETE r"
    unite = edges + "WITH row, r ORDER BY -coalesce(toFloatOrNull(r.weight), 1.0) WITH row, collect(r) AS rs "
    if network.directed:
        up, down = (f"toInteger(any(r IN rs WHERE toFloatOrNull(r.sign) {side} 0))" for side in "><")
        unite += f"WITH rs, rs[0] AS first, {up} - {down} AS sign SET first.sign = sign "
    sizes = {"network": name, "sizes": {"genes": merged.n_genes, "edges": merged.n_edges}}
    resize = Step("MATCH (n:Network {id: $network}) WHERE n.run IS NOT NULL SET n += $sizes", sizes)
    return list(row_steps(unloop, loops, **keys)), [*row_steps(unite + _KEEP_FIRST, repeats, **keys), resize]


def _membership_steps(
    store: Store, merge: Merge, groups: dict[str, list[_Gene]], records: dict[str, dict[str, Any]]
) -> Iterator[Step]:
    """Keep one relationship where a run now has several between a gene and one node. ``records`` get the counts."""
    several = [[target, [gene.id for gene in group]] for target, group in groups.items() if len(group) > 1]
    owned: dict[str, dict[str, dict[str, Any]]] = {}
    for run, record in records.items():
        for links in record["relationships"]:
            if (links["start"][0] == "Gene") != (links["end"][0] == "Gene"):
                owned.setdefault(links["type"], {})[run] = links
    for kind, by_run in owned.items() if several else ():
        found = store.rows(
            f"UNWIND $rows AS row UNWIND row[1] AS id {_gene('g', 'id')} MATCH (g)-[r:{kind}]-(n) WHERE r.run IN $runs "
            "WITH row[0] AS gene, r.run AS run, n, count(*) AS count WHERE count > 1 "
            "RETURN run, collect(DISTINCT gene), sum(count - 1)",
            rows=several,
            runs=list(by_run),
        )
        numbers = {
            key: f"toFloatOrNull(r.{key})" for key in ("pvalue", "padj", "log2fc", "stat", "mean", "rank", "score")
        }
        order = ", ".join(_BEST_FIRST.get(kind, ("-{score}",))).format(**numbers)
        cypher = (
            f"UNWIND $rows AS id {_gene('g', 'id')} MATCH (g)-[r:{kind}]-(n) WHERE r.run = $run "
            f"WITH g, n, r ORDER BY coalesce(r.seed <> true, true), {order} "
            f"WITH g, n, collect(r) AS rs WHERE size(rs) > 1 {_KEEP_FIRST}"
        )
        for run, genes, count in found:
            by_run[run]["count"] -= count
            if kind != "IN_NETWORK":
                merge.repeated_memberships[run] += count
            yield from row_steps(cypher, sorted(genes), 1_000, run=run, own=by_run[run]["keys"], scores=[])
