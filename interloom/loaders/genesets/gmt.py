"""GMT: a set a line, as name, description and genes, in the dialects of its publishers."""

import re
from collections import Counter
from typing import Any

import pandas as pd

from interloom.loaders.files import File, shown
from interloom.loaders.genesets.build import gene_sets
from interloom.loaders.layout import first_lines, is_heading, is_number, is_total, ragged_rows, split, trimmed
from interloom.loaders.species import only_taxon
from interloom.loaders.table import read_table
from interloom.model.errors import counted
from interloom.model.genesets import GeneSets
from interloom.model.identifiers import clean_id

_ID = re.compile(r"R-[A-Z]{3}-\d+(\.\d+)?|[A-Za-z]{2,8}:[A-Z]?\d+|WP\d+|[a-z]{3,4}\d{5}")
_PATHWAY_COMMONS = re.compile(r"name: (.*); datasource: .*?(?:; organism: (\d+).*)?")
_ENRICHR_WEIGHT = re.compile(r",\d*\.\d+$")


def recognises(file: File) -> bool:
    if file.frame is not None:
        return False
    if ".gmt" in file.name.casefold():
        return True
    first = read_table(file, header=False).head
    wide = len(first) > 1 and len(first[0]) > 3 and len({row[0] for row in first}) == len(first)
    # Genes in lower case, as Reactome has for viruses, make the first line look like a header.
    if wide and all(re.match("https?://", row[1]) or _ID.fullmatch(row[1]) for row in first):
        return True
    table = read_table(file)
    rows = table.head
    if table.has_header or table.width < 3:
        return False
    lengths = {sum(map(bool, row[2:])) for row in rows}
    distinct = len({row[0] for row in rows}) == len(rows)
    linked = all(re.match("https?://|(?i:na)?$", row[1]) or _ID.fullmatch(row[1]) for row in rows)
    return distinct and (linked or (max(lengths) > 1 and (len(lengths) > 1 or not any(map(is_number, rows[0][2:])))))


def read(file: File) -> GeneSets:
    rows: list[dict[str, Any]] = []
    notes = list(file.notes)
    for number, cells in ragged_rows(file, _separator(file)):
        title = len(cells) == 1 or (len(cells) == 3 and is_heading(cells[0]) and cells[2].lower() == "genes")
        if (title and not rows) or is_total(cells):
            notes.append(f"Passed over line {number}: {shown(' '.join(cells))}.")
        elif cells:
            genes = [_ENRICHR_WEIGHT.sub("", cell) if "," in cell else cell for cell in cells[2:] if cell]
            rows.append(_about(cells[0], cells[1] if len(cells) > 1 else "") | {"gene": genes})
    members = {gene for row in rows for gene in row["gene"]}.difference(row["name"] for row in rows)
    if 4 * (odd := sum(row.get("description") in members for row in rows)) > len(rows):
        notes.append(
            f"GMT's second field is a description, but in {counted(odd, 'line')} it looks like a gene. "
            "If it is one, insert an empty column before it."
        )
    # An id that several names share describes them and identifies none.
    uses = Counter(identifier for identifier, _ in {(row["set"], row["name"]) for row in rows})
    for row in rows:
        row["set"] = row["set"] if uses[row["set"]] == 1 else row["name"]
    if repeated := len(rows) - len({row["set"] for row in rows}):
        notes.append(f"Lines that repeat a set's name were merged into it: {repeated:,}.")
    frame = pd.DataFrame(rows, columns=["set", "name", "description", "species", "gene"])
    taxon = only_taxon(frame.pop("species"))
    if frame["description"].isna().all():
        del frame["description"]
    return gene_sets(file, frame, notes=notes, taxon=taxon)


def _separator(file: File) -> str:
    lines = [line for _, line in first_lines(file)]
    if b"\t" in file.data:
        return "\t"
    counts = {mark: sum(len(trimmed(split(line, mark))) - 1 for line in lines) for mark in ",;"}
    best = max(counts, key=lambda mark: counts[mark])
    return best if counts[best] >= len(lines) else " "


def _about(first: str, second: str) -> dict[str, str | None]:
    if len(parts := first.split("%")) in (3, 4):  # WikiPathways, and the Bader lab's without the species
        return {"set": parts[2], "name": parts[0], "description": clean_id(second), "species": [*parts, None][3]}
    if found := _PATHWAY_COMMONS.fullmatch(second):
        return {"set": first, "name": found[1], "species": found[2]}
    if _ID.fullmatch(second):
        return {"set": second, "name": first, "species": second[2:5] if second.startswith("R-") else None}
    if _ID.fullmatch(first.removeprefix("REAC:")) and clean_id(second) and "://" not in second:  # g:Profiler
        return {"set": first, "name": second}
    return {"set": first or None, "name": first, "description": None if second == "na" else clean_id(second)}
