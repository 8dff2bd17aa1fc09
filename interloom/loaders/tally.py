"""Counting what a reader leaves out."""

import numpy as np

from interloom.loaders.files import File


class Tally:
    """The rows still kept, and how many went for each reason. A row counts under the first reason that meets it."""

    def __init__(self, rows: int, dropped: dict[str, int] | None = None) -> None:
        self.keep = np.ones(rows, dtype=bool)
        self.dropped = dict(dropped or {})

    def drop(self, rows: np.ndarray, reason: str) -> None:
        going = self.keep & np.asarray(rows, dtype=bool)
        if count := int(going.sum()):
            self.dropped[reason] = self.dropped.get(reason, 0) + count
            self.keep &= ~going

    def require(self, file: File, what: str) -> None:
        """Refuse a file of which nothing is left."""
        if not self.keep.any():
            reasons = "; ".join(f"{reason}: {count:,}" for reason, count in self.dropped.items())
            raise file.error(None, f"no {what} are left ({reasons})." if reasons else f"there are no {what} in it.")
