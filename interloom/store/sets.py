"""Reading whatever genes belong to: diseases, pathways, drugs, contrasts and modules."""

from itertools import chain

import numpy as np
import pandas as pd

from interloom.model.genesets import GeneSets
from interloom.schema import MEMBERSHIPS
from interloom.store.store import Store


def list_sets(store: Store, label: str) -> pd.DataFrame:
    """The ``run``, ``id`` and ``name`` of every node with that label."""

    def read() -> pd.DataFrame:
        cypher = (
            f"MATCH (s:{label}) WHERE s.run IS NOT NULL AND s.id IS NOT NULL "
            "RETURN collect(s.run), collect(toString(s.id)), collect(toString(coalesce(s.name, s.id)))"
        )
        runs, ids, names = next(iter(store.rows(cypher)), [[], [], []])
        frame = pd.DataFrame({"run": runs, "id": ids, "name": names}, dtype=str)
        return frame.sort_values(["run", "id"], ignore_index=True)

    return store.read(read, [label], ("names", label))


def read_sets(store: Store, label: str, run: str, part: str | None = None) -> GeneSets:
    """The nodes of one run, or only the one whose id is ``part``, with their genes as they are now.

    ``sets`` holds every property of the nodes; ``members`` holds each of the label's numbers that any gene has.
    """
    kind, columns, _ = MEMBERSHIPS[label]

    def read() -> GeneSets:
        lists = "".join(f", collect(coalesce({_number(f'r.{key}')}, $nan))" for key in columns)
        rows = store.rows(
            f"MATCH (s:{label} {{run: $run}}) WHERE s.id {'IS NOT NULL' if part is None else '= $part'} "
            f"CALL (s) {{ MATCH (s)-[r:{kind}]-(g:Gene) WHERE g.id IS NOT NULL "
            f"RETURN [collect(toString(g.id)){lists}] AS lists }} "
            "RETURN s {.*, id: toString(s.id), name: toString(coalesce(s.name, s.id))}, lists",
            run=run,
            part=part,
            nan=np.nan,
        )
        sets = pd.DataFrame([node for node, _ in rows] or {"id": [], "name": []}).astype({"id": str, "name": str})
        genes, *numbers = (list(chain.from_iterable(row[1][at] for row in rows)) for at in range(1 + len(columns)))
        owners = np.repeat(sets["id"].to_numpy(dtype=object), [len(row[1][0]) for row in rows])
        members = pd.DataFrame({"set": owners, "gene": genes}, dtype=str)
        for key, values in zip(columns, numbers, strict=True):
            if not np.isnan(column := np.array(values, dtype=float)).all():
                members[key] = column
        first = ["id", "name"]
        return GeneSets(sets[first + sorted(set(sets) - set(first))], members, run).simplified()

    return store.read(read, [run], ("sets", label, run, part))


def _number(value: str) -> str:
    return f"toFloatOrNull({value}), toFloat(toIntegerOrNull({value}))"
