"""Fingerprints of data, by which a run knows that what it read has changed."""

import hashlib

import numpy as np
import pandas as pd


def digest(*parts: np.ndarray | pd.DataFrame | None) -> str:
    """SHA-256 of the values in order. It is stored with runs, so it must not vary with library versions."""
    hashed = hashlib.sha256()
    for part in parts:
        if isinstance(part, pd.DataFrame):
            data = digest(*(_plain(part[name]) for name in part)).encode()
        elif part is None:
            data = b""
        elif part.dtype == object:
            data = "\0".join(part).encode()
        else:
            data = part.tobytes()
        hashed.update(len(data).to_bytes(8, "little"))
        hashed.update(data)
    return hashed.hexdigest()


def _plain(column: pd.Series) -> np.ndarray:
    if pd.api.types.is_numeric_dtype(column):
        values = column.to_numpy(dtype=np.float64, na_value=np.nan)
        return np.where(np.isnan(values), np.nan, values)
    return column.astype(str).fillna("").to_numpy(dtype=object)
