"""Working on many probe sets of one size at a time."""

from collections.abc import Callable

import numpy as np

from interloom.analytics.parallel import map_chunks


def summarise(values: np.ndarray, starts: np.ndarray, method: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """A row for each set. ``method`` turns a copy of ``[set, probe, sample]`` values into ``[set, sample]``."""
    sizes, samples = np.diff(starts), values.shape[1]
    summary = np.empty((len(sizes), samples))

    def work(part: slice) -> None:
        for size in np.unique(sizes[part]):
            sets = part.start + np.flatnonzero(sizes[part] == size)
            summary[sets] = method(np.ascontiguousarray(values[starts[sets, None] + np.arange(size)]))

    list(map_chunks(work, len(sizes), max(16, 10_000 // samples), "Summarising probe sets"))
    return summary


def median(values: np.ndarray) -> np.ndarray:
    """Along the last axis. A vectorised sort of short rows is several times faster than ``np.median``'s selection."""
    ordered, count = np.array(values, order="C"), values.shape[-1]
    ordered.sort()
    return (ordered[..., (count - 1) // 2] + ordered[..., count // 2]) / 2
