"""Reading stored things with every property on them, whoever wrote it."""

from collections.abc import Sequence

import pandas as pd

from interloom.model.network import Network
from interloom.schema import EDGE_KEYS, EDGE_TYPES, MEMBERSHIPS
from interloom.store.store import Store


def read_gene_properties(store: Store, genes: Sequence[str]) -> pd.DataFrame:
    """A row for each of the genes, by id."""
    cypher = (
        "UNWIND $genes AS id MATCH (g:Gene {id: id}) USING INDEX SEEK g:Gene(id) "
        "RETURN collect(g {.*, ids: null, sequence: null})"
    )
    rows = store.read(lambda: store.rows(cypher, genes=list(genes)))[0][0]
    return _frame(rows, ["id"]).set_index("id").reindex(genes)


def read_edge_properties(store: Store, network: Network, whole: bool) -> pd.DataFrame:
    """A row for each edge of ``network``, which is the ``whole`` stored one of its name or a part of it."""
    kind = EDGE_TYPES[network.directed]
    match = (
        f"MATCH (a)-[r:{kind} {{network: $name}}]->(b) USING INDEX SEEK r:{kind}(network) WHERE"
        if whole
        else "UNWIND $genes AS id MATCH (a:Gene {id: id}) USING INDEX SEEK a:Gene(id) "
        f"CALL (a) {{ MATCH (a)-[r:{kind}]->(b) RETURN r, b }} WITH * WHERE r.network = $name AND b.id IN $genes AND"
    )
    cypher = f"{match} any(key IN keys(r) WHERE NOT key IN $own) RETURN a.id, collect(b.id), collect(properties(r))"
    genes = [] if whole else network.genes.tolist()
    rows = store.read(lambda: store.rows(cypher, name=network.name, genes=genes, own=EDGE_KEYS))
    ends = pd.DataFrame(
        {
            "source": network.positions(str(gene) for gene, partners, _ in rows for _ in partners),
            "target": network.positions(str(partner) for _, partners, _ in rows for partner in partners),
        }
    ).to_numpy(copy=True)
    if not network.directed:
        ends.sort(axis=1)
    found = _frame([each for row in rows for each in row[2]], []).drop(columns=list(EDGE_KEYS), errors="ignore")
    found.index = pd.Index(ends[:, 0] * network.n_genes + ends[:, 1])
    wanted = network.source.astype("int64") * network.n_genes + network.target
    return found[~found.index.duplicated()].reindex(wanted).reset_index(drop=True)


def read_memberships(store: Store, label: str, run: str, part: str | None) -> pd.DataFrame:
    """``set`` (an id), ``gene`` and the properties of each membership in a run, or in its one set ``part``."""
    cypher = (
        f"MATCH (s:{label} {{run: $run}}) WHERE s.id {'IS NOT NULL' if part is None else '= $part'} "
        f"MATCH (s)-[r:{MEMBERSHIPS[label].type}]-(g:Gene) WHERE g.id IS NOT NULL "
        "RETURN collect(r {.*, run: null, set: toString(s.id), gene: toString(g.id)})"
    )
    rows = store.read(lambda: store.rows(cypher, run=run, part=part), [run])[0][0]
    return _frame(rows, ["set", "gene"])


def _frame(rows: list[dict[str, object]], first: list[str]) -> pd.DataFrame:
    """Whole numbers and flags stay such where some rows lack them."""
    frame = pd.DataFrame(rows, dtype=object).dropna(axis=1, how="all")
    frame = frame.reindex(columns=[*first, *sorted(set(frame) - set(first))])
    kinds = {"integer": "Int64", "boolean": "boolean", "floating": float, "mixed-integer-float": float, "string": str}
    types = {key: kinds.get(pd.api.types.infer_dtype(column), object) for key, column in frame.items()}
    return frame.astype(types | dict.fromkeys(first, str))
