"""SIF in its three forms, for networks and pathways alike.

Cytoscape's has a source, a relation and any number of targets a line. Pathway Commons' extended form has a table of
edges and then a table of node types. PARADIGM's has lines of type and node, and lines of source, target and relation.
"""

import re

from interloom.loaders.drawing import Drawing, Node, is_gene_kind
from interloom.loaders.files import File, shown
from interloom.loaders.layout import find_separator, first_lines, is_heading, key, ragged_rows, split, trimmed

_RELATION = re.compile(r"pp|pd|pr|rc|cr|gl|pm|mp|[a-z]+(-[a-z]+)+|(interacts|activat|inhibit|bind|regulat)[a-z _]*")
_NODE_TYPES = {"protein", "complex", "family", "abstract", "smallmolecule", "physicalentity", "dna", "rna", "mirna"}


def _first_rows(file: File) -> tuple[str, list[list[str]]]:
    lines = [line for _, line in first_lines(file)]
    separator = "\t" if b"\t" in file.data else find_separator(lines)
    separator = " " if separator == "\t" and b"\t" not in file.data else separator
    return separator, [trimmed(split(line, separator)) for line in lines]


def _typed(rows: list[list[str]]) -> bool:
    pairs = [row for row in rows if len(row) == 2]
    return len(pairs) > 1 and all(key(row[0]) in _NODE_TYPES for row in pairs)


def recognises(file: File) -> bool:
    rows = _first_rows(file)[1]
    if any(list(map(key, row[:3])) == ["participanta", "interactiontype", "participantb"] for row in rows[:12]):
        return True
    if _typed(rows):
        return True
    edges = [row for row in rows if len(row) > 2]
    if edges and ".sif" in file.name.casefold():
        return True
    return 5 * sum(bool(_RELATION.fullmatch(row[1])) for row in edges) > 3 * len(edges) and not is_heading(edges[0][0])


def parse(file: File) -> list[Drawing]:
    separator, head = _first_rows(file)
    drawing = Drawing(file.stem, file.stem, file.name, notes=list(file.notes))
    form = "typed" if _typed(head) else "plain"
    kinds: dict[str, str] = {}
    for number, row in ragged_rows(file, separator):
        first = key(row[0]) if row and row[0][:1] in "pP" else ""
        if first in ("participanta", "participant"):
            form = "edges" if first == "participanta" else "nodes"
        elif not kinds and not drawing.edges and _is_title(row, separator):
            drawing.notes.append(f"Passed over line {number}: {shown(' '.join(row))}.")
        elif len(row) == 1:
            kinds.setdefault(row[0], "")
        elif (form == "nodes" and row) or (form == "typed" and len(row) == 2):
            name, kind = row[:2] if form == "nodes" else row[::-1]
            if not is_gene_kind(kinds.get(name, "")):
                kinds[name] = kind
        elif len(row) == 2:
            raise file.error(number, f"{shown(' '.join(row))} needs a source, a relation and a target.")
        elif form == "typed" and row:
            drawing.edges.append((row[0], row[1], row[2]))
        elif row:
            drawing.edges += [(row[0], target, row[1]) for target in row[2 : 3 if form == "edges" else None] if target]
    for name in dict.fromkeys([*kinds, *(name for edge in drawing.edges for name in edge[:2])]):
        kind = kinds.get(name) or ("compound" if name.upper().startswith("CHEBI:") else "gene")
        drawing.nodes[name] = Node(name, kind, name if is_gene_kind(kind) else None)
    return [drawing]


def _is_title(row: list[str], separator: str) -> bool:
    """Whether a first line is prose or a header."""
    if len(row) == 1:
        return " " in row[0]
    if len(row) > 2 and key(row[1]) in ("interaction", "interactiontype", "relation", "type", "sign"):
        return is_heading(row[0]) and is_heading(row[2])
    return separator == " " and len(row) > 1 and not _RELATION.fullmatch(row[1]) and any(map(str.islower, row[2:]))
