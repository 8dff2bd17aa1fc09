"""Affymetrix arrays: which cells of a chip measure what, and the intensities read from them."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True, eq=False)
class Probes:
    """Probe pairs, grouped by set: those of ``sets[i]`` are the rows from ``starts[i]`` to ``starts[i + 1]``.

    ``pm`` and ``mm`` hold perfect-match and mismatch intensities, a column a sample; ``mm`` only if it was asked for,
    and NaN for a probe without one. ``sequences`` holds the perfect matches' bases as 0 to 3 for A, C, G and T, and a
    row of -1 where they are unknown.
    """

    sets: np.ndarray
    starts: np.ndarray
    samples: np.ndarray
    pm: np.ndarray
    mm: np.ndarray | None = None
    sequences: np.ndarray | None = None
    chip: str = ""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
