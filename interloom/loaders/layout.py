"""Where a table starts in a file, what separates its cells and whether it has a header."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from interloom.loaders.files import File
from interloom.model.identifiers import MISSING, PADDING

_SAMPLE_LINES, _SAMPLE_BYTES, _TITLE_ROWS = 300, 2**20, 12

# Words that headers are made of. The weak ones are also genes (SRC, TF, SET) or tell nothing alone.
_WORDS = re.compile(
    "(?:gene|protein|node|interactor|participant|source|target|from|symbol|name|identifier|entrez|ensembl|uniprot"
    "|hgnc|ncbi|accession|weight|score|confidence|cost|disease|pathway|term|drug|drugbank|bait|prey|regulator|seed"
    "|interaction|type|official|approved|combined|description|complex|phenotype|trait|sample|ligand|receptor|list"
    "|vertex|partner|member|module|geneset|item|value|column)s?"
)
_WEAK = re.compile("(?:[abuvxy]|src|dst|tf|set|orf|id|to|kb|of)s?")
_HEADING = re.compile(f"(?:{_WEAK.pattern}){{0,2}}(?:{_WORDS.pattern}(?:{_WEAK.pattern}){{0,2}}){{1,5}}")
_NUMBER = re.compile(r"[-+−]?(?:\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d+)?%?")
_SYMBOL = re.compile(r"[A-Z][A-Z0-9.-]*|C\w+orf\d+")


@dataclass(frozen=True)
class Layout:
    separator: str
    columns: list[str]
    """Empty without a header."""
    first_line: int
    """The number of the line where the rows start."""
    head: list[list[str]]
    """The first rows."""
    preamble: list[str]
    """Comments and titles above the rows."""
    titles: list[str]
    shifted: bool = False
    """Whether a header that ends in an empty cell was moved right, to leave room for row names."""


def key(name: object) -> str:
    """A column's name without letter case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", str(name).casefold())


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_comment(line: str, comment: str = "#") -> bool:
    line = line.lstrip(' "')
    return bool(comment) and line.startswith(comment) and re.split(r'[\s,;"]', line, maxsplit=1)[0] not in MISSING


def is_heading(cell: str) -> bool:
    """Whether a cell reads like ``Gene 1`` or ``entrez_id``."""
    return len(cell) < 50 and _HEADING.fullmatch(_letters(cell)) is not None


def split(line: str, separator: str) -> list[str]:
    """The trimmed cells of one line."""
    line = line.rstrip("\n")
    if separator == " ":
        line = " ".join(line.split())
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True)) if '"' in line else None
    return [cell.strip(PADDING) for cell in cells or line.split(separator)]


def trimmed(cells: list[str]) -> list[str]:
    """A row without the empty cells that spreadsheets pad it with."""
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def content_lines(file: File, comment: str = "#") -> Iterator[tuple[int, str]]:
    """The number and text of each line that is neither empty nor a comment."""
    for number, line in enumerate(file.lines(), 1):
        if line.strip(PADDING + ',;"') and not is_comment(line, comment) and not re.match(r'"?sep=.\W*$', line):
            yield number, line.rstrip("\n")


def first_lines(file: File, comment: str = "#") -> list[tuple[int, str]]:
    """Enough of ``content_lines`` to tell a file's shape."""
    lines, size = [], 0
    for number, line in islice(content_lines(file, comment), _SAMPLE_LINES):
        lines.append((number, line))
        size += len(line)
        if size > _SAMPLE_BYTES and len(lines) > _TITLE_ROWS:
            break
    return lines


def ragged_rows(file: File, separator: str | None = None) -> Iterator[tuple[int, list[str]]]:
    """The number and cells of each line, for formats such as GMT whose rows differ in length."""
    separator = separator or find_separator([line for _, line in first_lines(file)])
    for number, line in content_lines(file):
        if line.count('"') % 2 and line[: line.rindex('"')].rstrip(" ")[-1:] in ("", separator):
            raise file.error(number, "a quote is opened and not closed. Remove it, or the line break in that cell.")
        yield number, trimmed(split(line, separator))


def find_separator(lines: list[str]) -> str:
    """The separator that cuts most lines into the same number of cells. One column counts as tab-separated."""
    lines = lines[min(len(lines) // 3, _TITLE_ROWS) :]
    widths = {mark: [len(split(line, mark)) for line in lines] for mark in "\t;, |"}
    usual = {mark: _mode([width for width in found if width > 1]) for mark, found in widths.items()}
    even = {mark: found.count(usual[mark]) / max(len(lines), 1) for mark, found in widths.items()}
    present = [mark for mark, found in widths.items() if 2 * sum(width > 1 for width in found) > len(lines)]
    if even[" "] == 1 and 0 < even["\t"] < 1 and usual["\t"] == usual[" "]:
        return " "  # typed by hand, with tabs here and spaces there
    if "\t" in present or not present:
        return "\t"
    if "," in present and len(present) > 1:
        decimal = re.compile(r"(?<=[; ])-?\d+,\d+(?:[eE][-+]?\d+)?(?=[; ]|$)")
        if not any("," in decimal.sub("", line) for line in lines) and (";" in present or usual[" "] > 2):
            present.remove(",")
    marks = [mark for mark in present if mark in ";,"]
    if not marks:
        return max(present, key=lambda mark: (even[mark], mark == "|" and usual[mark] >= usual[" "]))
    best = max(marks, key=lambda mark: (even[mark], usual[mark]))
    return " " if even[" "] > 0.95 and even[best] < 0.8 and usual[" "] > 2 and len(lines) > 10 else best


def find_layout(file: File, header: bool | None, known: Iterable[str], separator: str | None, comment: str) -> Layout:
    lines = first_lines(file, comment)
    if not lines:
        raise file.error(None, "there is no data in it.")
    separator = separator or find_separator([line for _, line in lines])
    rows = [split(line, separator) for _, line in lines]
    names = {key(name) for name in known} - {""}
    start = _after_titles(rows, separator)
    found = None if header is False else _find_header(rows, start, names)
    above = [line.rstrip("\n") for line in islice(file.lines(), lines[start if found is None else found][0] - 1)]
    columns: list[str] = []
    if found is None and header is not False:
        columns = _commented_header(above, rows[start:], separator, comment)
        if header and not columns:
            found = start
    if found is not None:
        start, columns = found, trimmed(rows[found])
    head = rows[start + (found is not None) :]
    shifted = False
    if columns and _has_row_names(columns, head, separator):
        # A last name of "" was written on purpose; a spreadsheet's padding has no quotes.
        last = found is not None and lines[found][1].rstrip().endswith(separator + '""')
        shifted = found is not None and not last and len(rows[found]) > len(columns)
        columns = [*columns, ""] if last else ["", *columns]
    first_line = lines[start][0] + (found is not None)
    return Layout(separator, columns, first_line, head, above, [line for _, line in lines[:start]], shifted)


def is_total(row: list[str]) -> bool:
    """Whether a row is a spreadsheet's sum of those above it."""
    first, *rest = [cell for cell in row if cell] or [""]
    return key(first) in ("total", "totals", "grandtotal", "sum") and bool(rest) and all(map(is_number, rest))


def total_row(file: File, layout: Layout) -> int | None:
    """Where in the data a last row of totals starts, if there is one."""
    tail = file.data[-(2**16) :]
    start = tail.rstrip(b"\n\t ,;").rfind(b"\n") + 1
    line = tail[start:].partition(b"\n")[0].decode(errors="replace")
    if start and len(layout.head) > 2 and is_total(split(line, layout.separator)):
        return len(file.data) - len(tail) + start
    return None


def _mode(values: list[int]) -> int:
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value), default=0)


def _letters(cell: str) -> str:
    return re.sub(r"[\W\d_]+", "", cell.casefold())


def _after_titles(rows: list[list[str]], separator: str) -> int:
    """Pass over first rows that are too short, or in a table of words too long, to be part of it."""
    body = rows[min(len(rows) // 2, _TITLE_ROWS) :]
    width = _mode([len(trimmed(row)) for row in body])
    shortest = min(len(trimmed(row)) for row in body)
    for at, row in enumerate(rows[: min(_TITLE_ROWS, len(rows) - 1)]):
        length, filled = len(trimmed(row)), [cell for cell in row if cell]
        if width == 1:
            title = " " in row[0] and not is_heading(row[0]) and not any(" " in other[0] for other in body)
        elif length == width - 1 and _is_header(row, [other[1:] for other in rows[at + 1 :]], set()) and length > 1:
            title = _is_header(rows[at + 1], rows[at + 2 :], set())  # else R's header, with no name for row names
        elif separator == " ":
            title = length != width and not any(len(other) == length for other in body)
        else:
            wordy = not any(map(is_number, filled[1:])) or " " in filled[0]
            lone = length == 1 and not (width == 2 and len(row) == 1 and is_heading(row[0]))
            title = lone or (length < shortest - 1 and wordy and not any(map(_SYMBOL.fullmatch, filled[:2])))
        if not title:
            return at
    return min(_TITLE_ROWS, len(rows) - 1)


def _find_header(rows: list[list[str]], start: int, known: set[str]) -> int | None:
    """The header's row: the first, unless that is a title with a separator in it and a clear header follows."""
    for at in range(start + 1, min(start + 6, len(rows) - 1)):
        cells = [cell for cell in rows[at] if cell]
        named = sum(key(cell) in known or is_heading(cell) for cell in cells)
        wordy = all(_is_caption(row, known) for row in rows[start:at])
        # Labels such as "Details" and "Values" above the very names that are expected.
        wordy |= at == start + 1 and len(cells) > 1 and _is_label_row(rows[start], cells, known)
        if wordy and named >= min(2, len(cells)) and _is_header(rows[at], rows[at + 1 :], known):
            return at
    return start if _is_header(rows[start], rows[start + 1 :], known) else None


def _is_label_row(row: list[str], below: list[str], known: set[str]) -> bool:
    plain = all(key(cell) not in known and re.fullmatch("[A-Z]?[a-z ]*", cell) for cell in row)
    return plain and all(key(cell) in known and not _SYMBOL.fullmatch(cell) for cell in below)


def _is_caption(row: list[str], known: set[str]) -> bool:
    """Whether a row is prose, or labels that each span several columns."""
    spans = "" in row[1:] and not any(is_number(cell) or _SYMBOL.fullmatch(cell) for cell in row)
    return (" " in row[0] or spans) and not is_heading(row[0]) and key(row[0]) not in known


def _is_header(row: list[str], below: list[list[str]], known: set[str]) -> bool:
    """Whether a row differs in kind from those below it."""
    row = trimmed(row)[:100]
    below = [other for other in below if other[: len(row)] != row]
    if len(row) > 2 and row == ["", *map(str, range(len(row) - 1))]:
        return True  # pandas, with no names given
    cells = [cell for cell in row if cell]
    if row == [f"V{number}" for number in range(1, len(row) + 1)] or cells in (["x"], ["V1", "V2"], ["V1", "V2", "V3"]):
        return not any(re.fullmatch(r"V\d+|[a-z]", cell) for other in below for cell in other)  # R, likewise
    if sum(key(cell) in known for cell in cells if not _SYMBOL.fullmatch(cell) or len(cell) > 3) > 1:
        return True
    named = over_numbers = lower_case = 0
    for at, cell in enumerate(row):
        column = [other[at] for other in below if at < len(other) and other[at] not in MISSING]
        if cell in MISSING or is_number(cell):
            continue
        if key(cell) in known or is_heading(cell):
            named += not any(is_heading(value) for value in column[:20])
        if column and sum(map(is_number, column)) >= 0.8 * len(column):
            over_numbers += bool(_letters(cell)) and (at > 1 or not _SYMBOL.fullmatch(cell))
        elif len(column) > 2 and all(map(_SYMBOL.fullmatch, column)):
            lower_case += re.search("[a-z]{3}", cell.replace("orf", "")) is not None
    seen = {cell for other in below for cell in other[:3]}
    if any(cell in seen for cell in row[:2] if cell):
        return False
    if any(map(is_number, cells)):
        return bool(row) and named > 0 and (is_heading(row[0]) or key(row[0]) in known) and len(row) > 2
    if over_numbers:
        return bool(named) or not all(_SYMBOL.fullmatch(cell) and re.search(r"\d", cell) for cell in row[:2])
    if named:
        return not any(_SYMBOL.fullmatch(cell) and re.search(r"\d", cell) and not is_heading(cell) for cell in row[:2])
    weak = all(_WEAK.fullmatch(_letters(cell)) and len(_letters(cell)) > 1 for cell in cells)
    return lower_case > 1 or (weak and not {"SRC", "SET", "TF", "Src", "Set"} & set(cells))


def _commented_header(above: list[str], rows: list[list[str]], separator: str, comment: str) -> list[str]:
    """The names in the last comment, if there is one for each column."""
    comments = [line for line in above if is_comment(line, comment) and key(line)]
    if not comments:
        return []
    names = split(comments[-1].replace(comment, "", 1).lstrip(comment + " "), separator)
    widths = {len(row) for row in rows} | {len(trimmed(row)) for row in rows}
    if len(trimmed(names)) == 1 or separator == " ":
        return trimmed(names) if len(trimmed(names)) in widths and any(map(is_heading, names)) else []
    return trimmed(names) if len(names) in widths or len(trimmed(names)) in widths else []


def _has_row_names(columns: list[str], head: list[list[str]], separator: str) -> bool:
    """R's ``write.table`` gives the row names no heading."""
    if _mode([len(trimmed(row)) for row in head]) != len(columns) + 1 or len({row[0] for row in head}) < len(head):
        return False
    # Unquoted decimal commas also make one cell too many.
    return not (separator == "," and len(columns) < 5 and all("".join(row[-2:]).isdigit() for row in head))
