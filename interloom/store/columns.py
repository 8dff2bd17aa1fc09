"""Relationships in bulk: sent as columns, between nodes that each step looks up once."""

import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from interloom.store.journal import BATCH, Step


class Side(NamedTuple):
    """One end of the relationships: nodes with this label, of this run if they have one, found by ``key``."""

    label: str
    run: str | None
    ids: np.ndarray
    positions: np.ndarray
    """Of each relationship's node among ``ids``."""
    key: str = "id"


def plain_name(name: str) -> bool:
    """Whether Cypher takes it unquoted. Only such names are ever written into a statement."""
    return re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) is not None


def require(condition: bool, problem: str) -> None:
    if not condition:
        raise ValueError(f"Cannot store this graph: {problem}.")


def storable(column: pd.Series) -> list[Any]:
    """As Python values, with None for the missing: in Neo4j NaN would sort above every number."""
    missing = column.isna()
    values = (column.astype(object).where(~missing, None) if missing.any() else column).tolist()
    if column.dtype == object:
        for value in values:
            items = value if isinstance(value, list | tuple | np.ndarray) else [] if value is None else [value]
            kinds = set(map(type, items))
            fits = len(kinds) < 2 and all(issubclass(kind, str | int | float | np.generic) for kind in kinds)
            require(fits, f"{column.name} holds {value!r}")
    return values


def link_steps(kind: str, start: Side, end: Side, fixed: dict[str, str], columns: pd.DataFrame) -> Iterator[Step]:
    """Each step looks its nodes up once, into two lists, and creates relationships from positions in them."""
    require(all(map(plain_name, [kind, *columns])), f"{kind} has a name that needs quotes")
    shared = {key: column.iloc[0] for key, column in columns.items() if len(column) and _constant(column)} | fixed
    columns = columns.drop(columns=list(shared), errors="ignore")
    properties = [f"`{key}`: $shared.`{key}`" for key in shared] + [f"`{key}`: $_{key}[i]" for key in columns]
    starts = node_lookup("starts", start.label, start.key, start.run is not None)
    ends = node_lookup("ends", end.label, end.key, end.run is not None)
    cypher = (
        f"{starts} {ends} UNWIND range(0, size($from) - 1) AS i "
        "WITH i, starts[$from[i]][0] AS a, ends[$to[i]][0] AS b WHERE a IS NOT NULL AND b IS NOT NULL "
        f"CREATE (a)-[:`{kind}` {{{', '.join(properties)}}}]->(b)"
    )
    # Square tiles of the adjacency matrix touch far fewer nodes in each transaction than whole rows do.
    tiles = math.isqrt(len(columns) // BATCH) + 1
    order = np.lexsort((end.positions, start.positions.astype(np.int64) * tiles // max(1, len(start.ids))))
    for first in range(0, len(order), BATCH):
        rows = np.sort(order[first : first + BATCH])
        parameters: dict[str, Any] = {"shared": shared}
        for name, positions, side in (("starts", "from", start), ("ends", "to", end)):
            used, parameters[positions] = np.unique(side.positions[rows], return_inverse=True)
            parameters |= {name: side.ids[used], f"{name}_run": side.run}
        yield Step(cypher, parameters | {f"_{key}": storable(column.iloc[rows]) for key, column in columns.items()})


def _constant(column: pd.Series) -> bool:
    simple = column.dtype.kind in "if" or column.dtype == "str"
    return simple and not column.hasnans and bool((column == column.iloc[0]).all())


def node_lookup(name: str, label: str, key: str, in_run: bool = False) -> str:
    """Nodes in the order of the keys in ``$name``, each wrapped in a list, so that a deleted one keeps its place."""
    run, index = (f"run: ${name}_run, ", f"run, {key}") if in_run else ("", key)
    return (
        f"CALL () {{ UNWIND range(0, size(${name}) - 1) AS i OPTIONAL MATCH (n:{label} {{{run}{key}: ${name}[i]}}) "
        f"USING INDEX SEEK n:{label}({index}) WITH n ORDER BY i RETURN collect([n]) AS {name} }}"
    )
