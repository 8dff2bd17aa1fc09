"""The sign of a regulation, from the words and numbers that files use for it."""

import re
from collections.abc import Iterable

import numpy as np

_ONE = r"1(\.0+)?(e\+00)?"
_UP = re.compile(
    rf"\+|\+?{_ONE}|-[at]>|up|positive(ly)?([ _]regulat.*)?|(activat|stimulat|up[- ]?regulat|induc|increas).*"
)
# Spreadsheets and ledgers write -1 as (1) or 1-.
_DOWN = re.compile(
    rf"-|[-−–]{_ONE}|\({_ONE}\)|{_ONE}-|-[at]\||down|negative(ly)?([ _]regulat.*)?"
    r"|(inhibit|inactivat|deactivat|repress|down[- ]?regulat|suppress|decreas).*"
)


def signs(values: Iterable[object]) -> np.ndarray:
    """1, -1, or 0 where a value tells no sign."""
    words = (str(value).casefold().replace(",", ".") for value in values)
    return np.array([1 if _UP.fullmatch(word) else -1 if _DOWN.fullmatch(word) else 0 for word in words], dtype=np.int8)
