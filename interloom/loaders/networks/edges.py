"""Any table with an edge a row."""

import re
from itertools import dropwhile

import numpy as np

from interloom.loaders.files import File, shown
from interloom.loaders.layout import is_number, key
from interloom.loaders.markup import root_name
from interloom.loaders.networks.build import WEIGHT_COLUMNS, edge_list, unweighted, weights
from interloom.loaders.networks.signs import signs
from interloom.loaders.table import Table, read_table
from interloom.loaders.tally import Tally
from interloom.model.errors import counted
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
_COSTS = ("cost", "costs", "distance", "length")
_SIGNS = ("sign", "mor", "mode_of_regulation", "mode", "effect", "regulation", "interaction", "weight")
_COMPLEX = re.compile(r"_?[A-Z][A-Z0-9-]+(?:_(?!HUMAN|MOUSE|YEAST)[A-Z0-9][A-Z0-9-]*)+")
_KNOWN = [*(name for pair in _ENDS for name in pair if name not in ("tf", "src")), *WEIGHT_COLUMNS]


def read(
    file: File,
    *,
    source_column: str | int | None = None,
    target_column: str | int | None = None,
    weight: str | int | None = None,
    sign_column: str | int | None = None,
    header: bool | None = None,
    costs: bool | None = None,
    levels: str | None = None,
) -> EdgeList:
    if root_name(file) or file.data.startswith(b"{"):
        raise file.error(None, "this is no table, GraphML or CX. Load a pathway with `load pathways`.")
    chosen = [name for name in (source_column, target_column, weight) if isinstance(name, str) and not name.isdigit()]
    table = read_table(file, header=header, known=_KNOWN + chosen)
    source, target = find_ends(table, source_column, target_column)
    tally, notes = Tally(len(table)), list(table.notes)
    if table.has_header:
        notes.append(f"Edges join {shown(table.columns[source])} and {shown(table.columns[target])}.")
    if levels is not None:
        letters = "|".join(re.findall("[A-Za-z]", levels))
        tally.drop(~table.matches("confidence", letters), "rows at other confidence levels")

    taken = [source, target]
    signed = _evident_sign(table, taken) if sign_column is None else table.column(sign_column, option="--sign-column")
    sign = None
    if signed is not None:
        sign = _signs(table, signed)
        notes.append(f"Edges are directed, with signs from {table.label(signed)}.")
        if unknown := int(((sign == 0) & tally.keep).sum()):
            notes.append(f"The sign is unknown in {counted(unknown, 'row')}.")
        taken.append(signed)

    if weight is None:
        column = _evident_weight(table, taken, costs)
    else:
        column = None if unweighted(weight) else table.column(weight, option="--weight")
    values = None if column is None else weights(table, column)
    if column is None or values is None:
        if costs:
            raise file.error(None, "it has no evident column of costs. Choose one with --weight.")
    elif costs or (costs is None and key(table.columns[column]) in _COSTS):
        if (free := values < 1e-300).any():
            raise table.error(free.argmax(), "a cost of 0 has no weight. Give positive costs, or --weight none.")
        values = 1 / values
        notes.append(f"{table.label(column).replace('c', 'C', 1)} holds costs, so a weight is 1 / cost.")
    else:
        notes.append(f"Weights come from {table.label(column)}.")
    directed = sign is not None or key(table.columns[source]).startswith(("tf", "regulator"))
    ends = table.id_codes(source), table.id_codes(target)
    if directed and (joined := {gene for _, ids in ends for gene in ids if _COMPLEX.fullmatch(gene or "")}):
        what = f"{counted(len(joined), 'id')} such as {shown(sorted(joined)[len(joined) // 2])}"
        notes.append(f"{what} may be complexes. Each is kept as one node.")
    return edge_list(file, *ends, tally, values, sign, directed=directed, notes=notes)


def find_ends(table: Table, source_column: str | int | None, target_column: str | int | None) -> tuple[int, int]:
    """The positions of the two columns of genes."""
    if table.width < 2:
        raise table.file.error(None, "it has one column, and an edge needs two. Separate them with tabs or commas.")
    ends = _ends(table)
    source = table.column(source_column, default=ends[0], option="--source-column")
    target = table.column(target_column, default=ends[ends[1] != source], option="--target-column")
    if source_column is None and source == target:
        source = ends[1]
    if source == target:
        raise table.file.error(None, f"{table.label(source)} cannot be both ends of an edge. Choose two columns.")
    for at, chosen in ((source, source_column), (target, target_column)):
        # In a sorted list of numbered nodes, the first rows may all start at 0 or 1.
        if chosen is None and _measured(table, at) and not _numbered_nodes(table, at):
            advice = "Choose the genes with --source-column and --target-column."
            raise table.file.error(None, f"{table.label(at)} holds measurements, not genes. {advice}")
    return source, target


def _numbered_nodes(table: Table, column: int) -> bool:
    values = table.codes(column)[1]
    return all(value.isdigit() for value in values) and (len(values) > 2 or table.width == 2)


def _ends(table: Table) -> tuple[int, int]:
    """The columns named as a pair (source and target, gene1 and gene2), or else the first two with genes."""
    keys = [key(name) for name in table.columns[:200]]
    for first, second in [*_ENDS, *((f"{word}1", f"{word}2") for word in ("node", "protein", "gene"))]:
        if first in keys and second in keys:
            return keys.index(first), keys.index(second)
    pairs = [
        (name, second + name.removeprefix(first)) for first, second in _ENDS for name in keys if name.startswith(first)
    ]
    pairs += [
        (name, name[: mark.start()] + {"a": "b", "1": "2"}[mark[0]] + name[mark.end() :])
        for name in keys
        for mark in re.finditer("[a1]", name[:100])
    ]
    for at, other in ((keys.index(name), other) for name, other in pairs if other in keys):
        if not _measured(table, at):
            return at, keys.index(other)
    numbered = table.has_header and not table.columns[0]  # row names, from R or pandas
    free = [at for at, name in enumerate(keys) if name not in map(key, WEIGHT_COLUMNS) and (at or not numbered)]
    free = list(dropwhile(lambda at: not any(row[at] for row in table.head), free))
    return (free[0], free[1]) if len(free) > 1 else (0, 1)


def _measured(table: Table, column: int) -> bool:
    """Whether a column holds flags or fractions, and so no genes."""
    cells = [row[column] for row in table.head if row[column] not in MISSING]
    flags = len(cells) > 10 and {cell.casefold() for cell in cells} <= {"0", "1", "-1", "true", "false"}
    return flags or 2 * sum(bool(re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*", cell)) for cell in cells) > len(cells)


def _numeric(table: Table, column: int) -> bool:
    cells = [row[column] for row in table.head if row[column] not in MISSING]
    return 2 * sum(map(is_number, cells)) >= len(cells) > 0


def _signs(table: Table, column: int) -> np.ndarray:
    codes, words = table.codes(column)
    found = signs(words)[codes]
    if _numeric(table, column):
        # Among numbers, any other than 1 and -1 has its own sign, and "-" is missing.
        others = (found == 0) | (words == "-")[codes]
        found[others] = np.sign(np.nan_to_num(table.where(others).numbers(column)))
    return found


def _evident_sign(table: Table, taken: list[int]) -> int | None:
    """A column of 1 and -1, or of words such as Activation and Repression."""
    for at in map(table.find, _SIGNS) if table.has_header else range(2, min(table.width, 3)):
        if at is None or at in taken:
            continue
        if key(table.columns[at]) in ("sign", "mor"):
            return at
        codes, words = table.codes(at)
        if len(words) > 50:
            continue
        told = np.array([word not in MISSING - {"-"} and word.casefold() not in ("unknown", "0") for word in words])
        found, rows = signs(words), np.bincount(codes, minlength=len(words))
        # Weights are signs only if all are; a column of effects may have a few that tell none.
        share = 1 if key(table.columns[at]) in ("weight", "") and _numeric(table, at) else 0.8
        if found.any() and rows[found != 0].sum() >= share * rows[told].sum():
            spelled = any(word[0].isalpha() for word in words[found != 0])
            if spelled or (found.min() < 0 < found.max()):
                return at
    return None


def _evident_weight(table: Table, taken: list[int], costs: bool | None) -> int | None:
    """A column of numbers that is named as a weight or a cost or, without a header, the third of three."""
    names = (*_COSTS, *WEIGHT_COLUMNS) if costs else (*WEIGHT_COLUMNS, *_COSTS[:2])
    unnamed = [2] if table.width == 3 else []
    named = [table.find(name) for name in names] if table.has_header else unnamed
    for at in (at for at in named if at is not None and at not in taken):
        # With a unit after it, as in "0.5 kb", a number is still meant, and reading it names the cell.
        with_units = 2 * sum(re.search(r"\d[.,]\d", row[at]) is not None for row in table.head) > len(table.head)
        if _numeric(table, at) or (table.has_header and with_units):
            return at
    return None
