"""The sign of a regulation, from the words and numbers that files use for it."""

import re
from collections.abc import Iterable

import numpy as np

_UP = re.compile(r"\+|\+?1(\.0+)?(e\+00)?|-[at]>|positive|(activat|stimulat|up-?regulat|induc|increas).*")
_DOWN = re.compile(r"-|[-−]1(\.0+)?(e\+00)?|-[at]\||negative|(inhibit|repress|down-?regulat|suppress|decreas).*")


def signs(values: Iterable[object]) -> np.ndarray:
    """1, -1, or 0 where a value tells no sign."""
    words = (str(value).casefold().replace(",", ".") for value in values)
    return np.array([1 if _UP.fullmatch(word) else -1 if _DOWN.fullmatch(word) else 0 for word in words], dtype=np.int8)
