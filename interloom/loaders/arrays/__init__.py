"""Affymetrix CEL files with their chip's layout."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from interloom.loaders.arrays.cel import read_cel
from interloom.loaders.arrays.chip import read_chip, read_sequences
from interloom.loaders.files import Source
from interloom.loaders.layout import key
from interloom.loaders.matrices.names import sample_names
from interloom.model.arrays import Probes
from interloom.model.errors import InputError, counted, sample
from interloom.model.progress import progress


def read_arrays(files: Sequence[Path], cdf: Path, sequences: Source | None = None, mismatches: bool = False) -> Probes:
    """The probes of CEL files, or of folders of them, with samples named after the files and sorted."""
    paths = [found for path in files for found in (_cel_files(path) if path.is_dir() else [path])]
    names = sample_names([str(path.absolute()) for path in paths])
    if twice := {name for name in names if names.count(name) > 1}:
        raise InputError(f"The array {sample(sorted(twice))} is given more than once. Name each file once.")
    samples, paths = sorted(names), [paths[at] for at in np.argsort(names)]
    chip, first = read_chip(cdf), read_cel(paths[0])
    height, width = first.values.shape
    if chip.shape not in (None, (height, width)) or chip.x.max() >= width or chip.y.max() >= height:
        raise InputError(
            f"{cdf.name} is for another chip than {paths[0].name}, a {first.chip} of {width} × {height} cells."
        )
    warnings = []
    if key(first.chip) not in key(chip.name or cdf.name) and key(first.chip) not in key(cdf.name):
        if chip.name:
            raise InputError(f"{cdf.name} describes the chip {chip.name}, but {paths[0].name} is a {first.chip}.")
        warnings.append(f"{cdf.name} does not name its chip. Check that it is the layout of {first.chip}.")

    paired = (chip.mismatch >= 0).all(axis=1) & (chip.mismatch[:, 1] < height)
    cells, partners = chip.y * width + chip.x, np.where(paired, chip.mismatch @ [1, width], 0)
    pm, mm = np.empty((len(paths), len(cells))), np.empty((len(paths) * mismatches, len(cells)))
    with progress("Reading arrays", len(paths)) as advance:
        for at, path in enumerate(paths):
            scan = read_cel(path) if at else first
            if scan.values.shape != (height, width) or (scan.chip and first.chip and scan.chip != first.chip):
                raise InputError(
                    f"{path.name} is a {scan.chip} and {paths[0].name} a {first.chip}. Give one kind of chip."
                )
            values = scan.values.ravel()
            pm[at] = values[cells]
            if not (np.isfinite(values) & (values >= 0)).all() or not np.ptp(pm[at]):
                raise InputError(f"{path.name} has missing, negative or constant intensities. Leave it out.")
            if mismatches:
                mm[at] = np.where(paired, values[partners], np.nan)
            advance(1)
    bases = None if sequences is None else read_sequences(sequences, chip)
    notes = []
    if bases is not None and (unknown := int((bases[:, 0] < 0).sum())):
        notes.append(f"{counted(unknown, 'probe')} without a sequence got the median affinity.")
    labels = np.array(samples, dtype=object)
    return Probes(
        chip.sets, chip.starts, labels, pm.T, mm.T if mismatches else None, bases, first.chip, notes, warnings
    )


def _cel_files(folder: Path) -> list[Path]:
    found = [
        path for path in folder.iterdir() if path.name.lower().endswith((".cel", ".cel.gz")) and path.name[0] != "."
    ]
    if not found:
        raise InputError(f"{folder} holds no CEL files.")
    return found
