"""Numbers as people and spreadsheets write them: decimal commas, thousands marks, percentages."""

import numpy as np
import pandas as pd
import pyarrow as pa

from interloom.model.identifiers import MISSING

_MISSING = {marker.casefold() for marker in MISSING} | {"no data", "n.a.", "nd", "n.d."}
_NUMBER = r"[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?|inf|infinity)"
_GROUPED = r"[-+]?[1-9][0-9]{{0,2}}(?:[{0}][0-9]{{3}})+(?:[{1}][0-9]*)?"


class NotANumberError(ValueError):
    """``bad`` marks the values; the message says what is wrong with one."""

    def __init__(self, bad: pd.Series | np.ndarray, problem: str) -> None:
        super().__init__(problem)
        self.bad = np.asarray(bad)


def to_numbers(values: pa.Array, separator: str, infinite: bool) -> np.ndarray:
    """A column's values as floats. The whole column decides what a comma means."""
    text = pd.Series(values, dtype=str).str.lower()
    text = text.mask(text.isin(_MISSING), "nan").str.replace("−", "-")
    percent = text.str.endswith("%")
    text = text.str.removesuffix("%").str.strip()
    spaced = text.str.fullmatch(_GROUPED.format(" \u00a0\u202f'’", ".,"))
    text = text.mask(spaced, text.str.replace("[ \u00a0\u202f'’]", "", regex=True))
    commas = text.str.contains(",", regex=False)
    if commas.any():
        english = text.str.fullmatch(_GROUPED.format(",", "."))
        german = text.str.fullmatch(_GROUPED.format(".", ","))
        if english[commas].all() and text.str.contains(r"\.|,.*,").any() and not german[~commas].any():
            text = text.str.replace(",", "")
        elif english[commas].all() and (separator != ";" or german.any()):
            raise NotANumberError(commas, "may have a decimal comma or a thousands mark; save it without the mark")
        else:
            text = text.mask(german, text.str.replace(".", "", regex=False)).str.replace(",", ".")
    bad = ~(text.str.fullmatch(_NUMBER) | (text == "nan"))
    if bad.any():
        raise NotANumberError(bad, "is not a number")
    numbers = pa.array(text.str.removeprefix("+")).cast(pa.float64()).to_numpy() / np.where(percent, 100, 1)
    if not infinite and np.isinf(numbers).any():
        raise NotANumberError(np.isinf(numbers), "is not a finite number")
    return numbers


def formatted_numbers(values: np.ndarray, lists: bool = False) -> np.ndarray:
    """Which ids a spreadsheet has written as 1.09E+02 or 101,929.

    Where cells may be ``lists`` and one has an id such as 2261, the second is a list of two.
    """
    text = pd.Series(values, dtype=str)
    marks = "." if lists and text.str.contains("[0-9]{4}").any() else ".,"
    grouped = f"[1-9][0-9]{{0,2}}(?:[{marks} \u00a0\u202f'’][0-9]{{3}})+"
    return text.str.fullmatch(rf"(?:[0-9][.,][0-9]+[eE]\+[0-9]+|{grouped})").to_numpy(dtype=bool)
