"""Sample sheets, matched to a matrix by name and never by position."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from interloom.loaders.files import Source, open_source, shown
from interloom.loaders.matrices.names import sample_names
from interloom.loaders.table import Table, read_table
from interloom.model.errors import InputError, counted, sample
from interloom.model.matrix import Matrix, Sheet

_NAMES = ("sample", "sample_id", "sample_name", "name", "id", "run", "file", "array")
# Unlike a gene id, a level may well be called "None" or "-".
_EMPTY = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "<NA>"]


def as_sheet(table: Table, samples: np.ndarray) -> Sheet:
    """The named columns of a table, indexed by ``samples``."""
    text, numeric = {}, {}
    for at, name in enumerate(table.columns):
        if not name:
            continue
        if name in text:
            raise table.file.error(None, f"several columns are named {shown(name)}. Rename them.")
        text[name] = table.text(at)
        with suppress(InputError):
            gaps = np.isnan(numbers := table.numbers(at))
            if not gaps.all() and np.isin(text[name][gaps], _EMPTY).all():
                numeric[name] = numbers
    index = pd.Index(samples, name="sample")
    words = pd.DataFrame(text, index=index, dtype=str)
    return Sheet(words.mask(words.isin(_EMPTY)), pd.DataFrame(numeric, index=index), table.name)


def matched(matrix: Matrix, source: Source | None, column: str | None = None) -> tuple[Matrix, Sheet]:
    """The samples that both have, sorted by name. One side may have more, but names left on both are an error."""
    if source is None:
        if matrix.sheet is None:
            raise InputError("Give --samples, a table with a row a sample and a column for each thing known about it.")
        order = np.argsort(matrix.samples)
        return matrix.take_samples(order), matrix.sheet.take(order)

    from interloom.loaders.matrices import geo

    file = open_source(source)
    table = geo.describe_samples(file) if geo.recognises(file) else read_table(file, header=True, known=_NAMES)
    at, places = _best_column(table, matrix, column)
    names, found = table.text(at), places >= 0
    unlisted = np.delete(matrix.samples, places[found])
    if not found.any() or (len(unlisted) and not found.all()):
        turned = len(set(names) & set(matrix.genes)) * 2 > len(names)
        raise InputError(
            f"The samples do not match by name. Only in {matrix.name}: {sample(unlisted, 8)}. Only in {table.name}, "
            f"{table.label(at)}: {sample(names[~found], 8)}. "
            + (
                "The matrix has a row a sample: transpose it."
                if turned
                else "Spell them alike, or choose the sheet's column with --sample-column."
            )
        )
    if (again := pd.Series(places).duplicated().to_numpy() & found).any():
        raise table.error(again.argmax(), f"{shown(names[again.argmax()])} is listed twice. Give a sample one row.")

    notes = [*matrix.notes, *table.notes]
    if loosely := [(a, b) for a, b in zip(names[found], matrix.samples[places[found]], strict=True) if a != b]:
        notes.append(f"Matched the sheet's {sample((f'{a} to {b}' for a, b in loosely), 3)}.")
    if len(unlisted):
        notes.append(f"Left out {counted(len(unlisted), 'sample')} that the sheet does not list: {sample(unlisted)}.")
    if not found.all():
        notes.append(
            f"The matrix lacks {counted(int((~found).sum()), 'sample')} of the sheet: {sample(names[~found])}."
        )
    rows = np.flatnonzero(found)[np.argsort(matrix.samples[places[found]])]
    matrix = replace(matrix.take_samples(places[rows]), notes=notes)
    return matrix, as_sheet(table.where(rows), matrix.samples)


def _best_column(table: Table, matrix: Matrix, choice: str | None) -> tuple[int, np.ndarray]:
    """The column that names most samples, and the place in the matrix of each of its rows (-1 for none)."""
    usual = table.column(choice, *_NAMES, default=0, option="--sample-column")
    # Row numbers would match samples named 1, 2, 3 by position.
    others = [at for at in range(table.width) if at != usual and not table.matches(at, r"\d+").all()]
    places = {at: _places(table.text(at), matrix) for at in [usual, *(others if choice is None else [])]}
    named = {at: len(set(found) - {-1}) for at, found in places.items()}
    best = max(named, key=named.__getitem__)
    for at in places:
        if named[at] == named[best] > 0 and not np.array_equal(places[at], places[best]):
            both = f"{table.label(best)} and {table.label(at)}"
            raise table.file.error(None, f"{both} name the samples differently. Choose one with --sample-column.")
    return best, places[best]


def _words(name: str) -> str:
    """A name without letter case, the kind of punctuation, or the X that R puts before a digit."""
    return " ".join(re.findall(r"[^\W_]+|\+", re.sub(r"^X(?=\d)", "", name).casefold()))


def _places(names: np.ndarray, matrix: Matrix) -> np.ndarray:
    """Exact names first, then looser spellings wherever they leave no doubt."""
    places = np.full(len(names), -1)
    if not len(names):
        return places
    sides: list[tuple[np.ndarray, Callable[[str], str]]] = [(matrix.samples, str), (matrix.samples, _words)]
    sides += [] if matrix.paths is None else [(matrix.paths, str)]
    sides += [(matrix.samples, lambda name: _words(sample_names([name])[0]))]
    for known, spelled in sides:
        keys = [spelled(name) for name in known]
        seen, taken = Counter(keys), set(places)
        place = {key: at for at, key in enumerate(keys) if seen[key] == 1 and at not in taken}
        places = np.where(places < 0, [place.get(spelled(name), -1) for name in names], places)
    if matrix.paths is not None and (places < 0).all():
        # A file's name often wraps the sample's, as in trimmed_SRR1039508_L001.
        files = [f" {_words(name)} " for name in matrix.samples]
        for row, name in enumerate(names):
            inside = [at for at, file in enumerate(files) if f" {_words(name)} " in file]
            places[row] = inside[0] if len(inside) == 1 and not name.isdigit() else -1
    return places
