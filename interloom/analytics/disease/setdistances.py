"""What separation and proximity share: gene sets on a network, and sums over their genes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from interloom.analytics.diffusion.operator import Operator
from interloom.model.errors import InputError

MAX_PAIRS = 2_000_000
MAX_DRAWS = 100_000


class Members(NamedTuple):
    """Sets as a matrix of ones: a row a set, and a column for each of ``genes``, the positions that any set holds."""

    genes: np.ndarray
    matrix: Operator

    @classmethod
    def of(cls, sets: Sequence[np.ndarray]) -> "Members":
        genes, columns = np.unique(np.concatenate([np.empty(0, dtype=np.int64), *sets]), return_inverse=True)
        indptr = np.cumsum([0, *map(len, sets)], dtype=np.int32)
        return cls(genes, Operator(indptr, columns.astype(np.int32), np.ones(len(columns), np.float32)))

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.matrix.indptr)

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Add up whole numbers, given in a column for each of ``genes``: the result has a column a set."""
        return self.matrix.times(values.T).T.astype(np.float64)


def check_effort(pairs: int, draws: int, remedy: str) -> None:
    if pairs > MAX_PAIRS:
        raise InputError(f"That makes {pairs:,} pairs; the limit is {MAX_PAIRS:,}. {remedy}")
    if draws == 1 or not 0 <= draws <= MAX_DRAWS:
        raise InputError(f"--draws is {draws:,}. Choose from 2 to {MAX_DRAWS:,}, or 0 for distances only.")


def standardised(observed: np.ndarray, moments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean of the draws and the z-score, from their count and the sums of their offsets from ``observed`` and of
    the squares of those. NaN where there are no draws or they do not vary."""
    count, total, squares = moments
    with np.errstate(invalid="ignore", divide="ignore"):
        offset = total / count
        variance = squares / count - offset**2
        return observed + offset, 0.0 - offset / np.sqrt(np.where(variance > 1e-12, variance, np.nan))
