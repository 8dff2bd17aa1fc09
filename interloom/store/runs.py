"""Run records and their tables, to and from the graph."""

import io
import json
from collections.abc import Iterator
from dataclasses import asdict, fields
from typing import Any

import pandas as pd

from interloom.model.errors import not_found
from interloom.model.run import Input, Owned, Run
from interloom.store.journal import Step
from interloom.store.store import Store

MAIN_TABLE = "table"

_AS_JSON = ("parameters", "inputs", "stats", "owned")
_PART_BYTES = 8 * 2**20
_READ = "RETURN r {.*, started: toString(r.started)} ORDER BY r.started, r.name"


def all_runs(store: Store, about: list[str] | None = None) -> dict[str, Run]:
    """Every run by name, oldest first. A record is replaced in one step, so none is ever seen half written."""
    rows = store.read(lambda: store.rows(f"MATCH (r:Run) WHERE r.owned IS NOT NULL WITH r {_READ}"), about, "runs")
    return {node["name"]: _run_of(node) for (node,) in rows}


def get_run(store: Store, name: str) -> Run:
    runs = all_runs(store, [name])
    if name not in runs:
        raise not_found("run", name, runs)
    return runs[name]


def _run_of(node: dict[str, Any]) -> Run:
    values: dict[str, Any] = {field.name: node.get(field.name) for field in fields(Run)}
    values |= {key: json.loads(node[key]) for key in _AS_JSON}
    values |= {"inputs": [Input(*each) for each in values["inputs"]], "owned": Owned(**values["owned"])}
    return Run(**values)


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=lambda array: array.tolist())


def record_step(run: Run) -> Step:
    """Write the record, in place of any of that name."""
    node = asdict(run)
    node |= {key: to_json(node[key]) for key in _AS_JSON} | {"rng_seed": run.parameters.get("rng_seed")}
    return Step("MERGE (r:Run {name: $node.name}) SET r = $node, r.started = datetime($node.started)", {"node": node})


RECORD_KEYS = [*(field.name for field in fields(Run)), "rng_seed"]


def table_steps(run: str, tables: dict[str, pd.DataFrame]) -> Iterator[Step]:
    """Store tables as Parquet, cut into parts that a small heap holds."""
    cypher = "UNWIND $parts AS part CREATE (t:Table) SET t = part"
    parts: list[dict[str, Any]] = []
    for name, table in tables.items():
        data = table.to_parquet(compression="zstd")
        for part, start in enumerate(range(0, len(data), _PART_BYTES)):
            parts.append({"run": run, "id": name, "part": part, "data": data[start : start + _PART_BYTES]})
            if sum(len(each["data"]) for each in parts) >= _PART_BYTES:
                yield Step(cypher, {"parts": parts})
                parts = []
    if parts:
        yield Step(cypher, {"parts": parts})


def read_table(store: Store, run: str, name: str = MAIN_TABLE) -> pd.DataFrame:
    def read() -> pd.DataFrame:
        cypher = "MATCH (t:Table {run: $run, id: $id}) WHERE t.part >= 0 RETURN t.data ORDER BY t.part"
        parts = store.rows(cypher, run=run, id=name)
        if not parts:
            raise not_found(f'table of "{run}"', name, get_run(store, run).owned.tables)
        return pd.read_parquet(io.BytesIO(b"".join(data for (data,) in parts)))

    return store.read(read, [run], ("table", run, name)).copy(deep=False)
