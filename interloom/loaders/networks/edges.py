"""Any table with an edge a row."""

import re

from interloom.loaders.files import File, shown
from interloom.loaders.layout import is_number, key
from interloom.loaders.networks.build import edge_list, unweighted, weights
from interloom.loaders.table import Table, read_table
from interloom.loaders.tally import Tally
from interloom.model.identifiers import MISSING
from interloom.model.network import EdgeList

_ENDS = [
    ("source", "target"),
    ("from", "to"),
    ("tf", "target"),
    ("regulator", "target"),
    ("bait", "prey"),
    ("ligand", "receptor"),
    ("src", "dst"),
]
_WEIGHTS = ["weight", "combined_score", "score", "confidence", "confidence_score", "edge_weight", "probability"]
_KNOWN = [*(name for pair in _ENDS for name in pair if name not in ("tf", "src")), *_WEIGHTS]


def read(
    file: File,
    *,
    source_column: str | int | None = None,
    target_column: str | int | None = None,
    weight: str | int | None = None,
    header: bool | None = None,
) -> EdgeList:
    chosen = [name for name in (source_column, target_column, weight) if isinstance(name, str) and not name.isdigit()]
    table = read_table(file, header=header, known=_KNOWN + chosen)
    if table.width < 2:
        raise file.error(None, "it has one column, and an edge needs two. Separate them with tabs, commas or spaces.")
    ends = _ends(table)
    source = table.column(source_column, default=ends[0], option="--source-column")
    target = table.column(target_column, default=ends[ends[1] != source], option="--target-column")
    if source_column is None and source == target:
        source = ends[1]
    if source == target:
        raise file.error(None, f"{table.label(source)} cannot be both ends of an edge. Choose two columns.")
    notes = list(table.notes)
    if table.has_header:
        notes.append(f"Edges join {shown(table.columns[source])} and {shown(table.columns[target])}.")
    if weight is None:
        column = _evident_weight(table, source, target)
    else:
        column = None if unweighted(weight) else table.column(weight, option="--weight")
    if column is not None:
        notes.append(f"Weights come from {table.label(column)}.")
    values = None if column is None else weights(table, column)
    return edge_list(file, table.id_codes(source), table.id_codes(target), Tally(len(table)), values, notes=notes)


def _ends(table: Table) -> tuple[int, int]:
    """The columns named as a pair (source and target, gene1 and gene2), or else the first two with genes."""
    keys = [key(name) for name in table.columns[:200]]
    for first, second in _ENDS:
        for at, name in enumerate(keys):
            if name.startswith(first) and (other := second + name.removeprefix(first)) in keys:
                return at, keys.index(other)
    for at, name in enumerate(keys):
        for mark in re.finditer("[a1]", name):
            other = name[: mark.start()] + {"a": "b", "1": "2"}[mark[0]] + name[mark.end() :]
            if other in keys:
                return at, keys.index(other)
    numbered = table.has_header and not table.columns[0]  # row names, from R or pandas
    free = [at for at, name in enumerate(keys) if name not in map(key, _WEIGHTS) and (at or not numbered)]
    free = [at for at in free if any(row[at] for row in table.head)]
    return (free[0], free[1]) if len(free) > 1 else (0, 1)


def _numeric(table: Table, column: int) -> bool:
    cells = [row[column] for row in table.head if row[column] not in MISSING]
    return 2 * sum(map(is_number, cells)) >= len(cells) > 0


def _evident_weight(table: Table, source: int, target: int) -> int | None:
    """A column of numbers that is named as a weight or, without a header, the third of three."""
    unnamed = [2] if table.width == 3 else []
    named = [table.find(name) for name in _WEIGHTS] if table.has_header else unnamed
    return next((at for at in named if at is not None and at not in (source, target) and _numeric(table, at)), None)
