"""Where the user dragged a module's genes. They are a table of its run, and go with it."""

import hashlib
from collections.abc import Mapping, Sequence

import pandas as pd

from interloom.model.errors import NotFoundError
from interloom.store.journal import Change, Step
from interloom.store.runs import get_run, read_table, table_steps
from interloom.store.store import Store


def _table(module: str) -> str:
    return f"positions {hashlib.sha256(module.encode()).hexdigest()[:16]}"


def read_positions(store: Store, run: str, module: str) -> dict[str, list[float]]:
    try:
        table = read_table(store, run, _table(module))
    except NotFoundError:
        return {}
    return {gene: [x, y] for gene, x, y in table.itertuples(index=False)}


def save_positions(store: Store, run: str, module: str, positions: Mapping[str, Sequence[float]]) -> None:
    """With none, the module goes back to its computed layout."""
    table = pd.DataFrame([(gene, *place) for gene, place in positions.items()], columns=["gene", "x", "y"])
    forget = Step("MATCH (t:Table {run: $run, id: $id}) WHERE t.part >= 0 DELETE t", {"run": run, "id": _table(module)})
    steps = [forget, *table_steps(run, {_table(module): table} if positions else {})]
    store.write(lambda state: Change(get_run(store, run).name, steps, [run]))
