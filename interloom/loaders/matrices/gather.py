"""Reading several files, or a folder of them, into one matrix."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from interloom.loaders.files import Source, open_source
from interloom.loaders.formats import choose_format, read_format
from interloom.loaders.matrices.names import sample_names
from interloom.loaders.matrices.quant import Transcripts
from interloom.loaders.matrices.transcripts import filled, to_genes
from interloom.model.errors import InputError, sample
from interloom.model.matrix import Matrix
from interloom.model.method import Method
from interloom.model.progress import progress

_OUTPUTS = (
    "*quant.sf",
    "*abundance.tsv",
    "*genes.results",
    "*isoforms.results",
    "*ReadsPerGene.out.tab",
    "*star_gene_counts.tsv",
    "*t_data.ctab",
)


def gather(formats: Mapping[str, Method], sources: list[Any], format: str | None, options: dict[str, Any]) -> Matrix:
    tx2gene = options.pop("tx2gene", None)
    sources = [found for source in sources for found in _expanded(source)]
    if not sources:
        raise InputError("Name the file of expression values.")
    parts, paths = [], []
    with progress("Reading", len(sources)) as advance:
        for source in sources:
            file = open_source(source)
            parts.append(read_format(formats, choose_format(formats, file, format), file, options))
            paths.append(str(Path(source).absolute()) if isinstance(source, str | os.PathLike) else file.name)
            advance(1)
    # A file of one sample is named after the file, unless the header tells it from the others.
    headed = [part.samples[0] for part in parts]
    if all(len(part.samples) == 1 for part in parts) and ("" in headed or len(set(headed)) < len(headed)):
        parts = [
            replace(part, samples=np.array([name], dtype=object), paths=np.array([path], dtype=object))
            for part, name, path in zip(parts, sample_names(paths), paths, strict=True)
        ]
    matrix = parts[0] if len(parts) == 1 else _side_by_side(parts)
    if isinstance(matrix, Transcripts):
        return to_genes(matrix, tx2gene)
    if tx2gene is not None:
        raise InputError(f"--tx2gene does not apply: {matrix.name} is not a quantifier's table of transcripts.")
    return matrix if matrix.lengths is None else replace(matrix, lengths=filled(matrix.lengths))


def _expanded(source: Source) -> list[Source]:
    if not isinstance(source, str | os.PathLike) or not (folder := Path(source).expanduser()).is_dir():
        return [source]
    for pattern in _OUTPUTS:
        if found := sorted(path for ending in ("", ".gz") for path in folder.rglob(pattern + ending)):
            return list(found)
    raise InputError(f"{folder} holds no output of Salmon, kallisto, RSEM, STAR or StringTie. Name the files.")


def _side_by_side(parts: list[Matrix]) -> Matrix:
    first = parts[0]
    for part in parts[1:]:
        pair = f"{first.samples[0] or first.name} and {part.samples[0] or part.name}"
        if (type(part), part.scale, part.lengths is None) != (type(first), first.scale, first.lengths is None):
            raise InputError(f"{pair} hold different kinds of values. Give files from one program.")
        if not np.array_equal(part.genes, first.genes):
            odd = sorted(set(part.genes) ^ set(first.genes))
            raise InputError(f"{pair} list different ids ({sample(odd, 3)}). Count all samples with one annotation.")
    samples = np.concatenate([part.samples for part in parts])
    if twice := [name for name, count in Counter(samples).items() if count > 1]:
        raise InputError(f"The sample {sample(twice)} is given more than once. Name each file once.")
    notes = list(dict.fromkeys(note for part in parts for note in part.notes))
    if sum("--strand" in note for note in notes) > 1:
        raise InputError("STAR's totals suggest different strands for different samples. Choose one with --strand.")
    joined: dict[str, Any] = {}
    for name in ("values", "lengths", "paths", *(["abundance"] if isinstance(first, Transcripts) else [])):
        arrays = [getattr(part, name) for part in parts]
        joined[name] = None if any(array is None for array in arrays) else np.hstack(arrays)
    return replace(first, samples=samples, sheet=None, notes=notes, **joined)
