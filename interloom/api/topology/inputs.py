"""What ``diffuse`` starts from, as a block with a row a gene and a column an input."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np
import pandas as pd

from interloom.api import naming
from interloom.api.seed_options import SeedOptions
from interloom.api.seeds import CONTRAST_DEFAULTS, SOURCES, choose_seeds, no_overlap, seed_sets
from interloom.api.study import Study
from interloom.api.topology.scope import seed_weights
from interloom.model.errors import InputError, counted, sample
from interloom.model.network import Network

STATISTICS = ("stat", "log2fc", "pvalue")


@dataclass(frozen=True, eq=False)
class Inputs:
    subject: str
    names: list[str]
    values: np.ndarray
    """NaN where a gene was not measured."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def choose_inputs(
    study: Study,
    graph: Network,
    options: SeedOptions,
    every: bool,
    collection: str | None,
    table: Any,
    statistic: str | None,
    absolute: bool,
) -> Inputs | None:
    """The inputs that the options name, or None if they name none."""
    values = cast(Mapping[str, Any], options)
    given = sum(values.get(source) is not None for source in SOURCES) + every + (table is not None)
    if given > 1:
        raise InputError("Give only one of --disease, --seeds, --seed-set, --contrast, --all and --inputs.")
    if collection is not None and not every:
        raise InputError("--collection goes with --all. For one disease, give --disease COLLECTION:NAME.")
    picks = [f"--{key.replace('_', '-')}" for key in CONTRAST_DEFAULTS if values.get(key) is not None]
    if values.get("contrast") is not None and not picks:
        return _from_contrast(study, graph, values["contrast"], statistic, absolute)
    if statistic is not None or absolute:
        how = f"without {picks[0]}, which picks seeds" if picks else "to diffuse its statistics"
        raise InputError(f"--statistic and --absolute need --contrast, {how}.")
    if picks and values.get("contrast") is None:
        raise InputError(f"{picks[0]} picks seeds from a contrast. Add --contrast, or leave it out.")
    if not given:
        return None
    if every:
        return _from_diseases(study, graph, collection)
    if table is not None:
        return _from_table(study, graph, table)
    seeds = choose_seeds(study, graph, options)
    notes = [*seeds.notes, f"The input is {counted(len(seeds.positions), 'seed')}."]
    return Inputs(seeds.name, [seeds.name], seed_weights(graph, seeds)[:, None], notes, seeds.warnings)


def _from_diseases(study: Study, graph: Network, collection: str | None) -> Inputs:
    diseases = study.sets("Disease", collection)
    study.parameters["collection"] = diseases.collection
    sets = seed_sets(graph, diseases, "Disease")
    placed = [each for each in sets if len(each.positions)]
    if not placed:
        raise no_overlap(graph, diseases.members["gene"].tolist(), "diseases' genes")
    warnings = []
    if missing := {gene for each in sets for gene in each.missing}:
        warnings.append(f"The network lacks {counted(len(missing), 'gene')} of these diseases.")
    if skipped := [each.name for each in sets if not len(each.positions)]:
        warnings.append(f"Left out {counted(len(skipped), 'disease')} with no gene in it: {sample(skipped)}.")
    shared = pd.Index([each.name for each in placed]).duplicated(keep=False)
    names = [
        f"{s.name} ({s.origin[2]})" if twice and s.origin else s.name for s, twice in zip(placed, shared, strict=True)
    ]
    return Inputs(diseases.collection, names, np.column_stack([seed_weights(graph, s) for s in placed]), [], warnings)


def _from_contrast(study: Study, graph: Network, name: str, statistic: str | None, absolute: bool) -> Inputs:
    contrast = study.one("Contrast", name)
    name, rows = contrast.collection, contrast.members
    known = [column for column in STATISTICS if column in rows]
    if (statistic or next(iter(known), None)) not in known:
        remedy = f"Give --statistic {' or '.join(known)}" if known else "Pick seeds from it with --padj"
        raise InputError(f'Contrast "{name}" has no {statistic or "statistics"}. {remedy}.')
    statistic = study.parameters["statistic"] = statistic or known[0]
    values, what = rows[statistic].to_numpy(), statistic
    if statistic == "pvalue":
        values, what = -np.log10(np.maximum(values, values[values > 0].min(initial=1))), "-log10 pvalue"
    elif absolute:
        values, what = abs(values), f"|{statistic}|"
    found = _placed(graph, name, [name], rows["gene"].to_numpy(dtype=object), values[:, None])
    found.notes.append(f'The input is the {what} of {np.isfinite(found.values).sum():,} genes in "{name}".')
    if contrast.sets.iloc[0].get("cut") in (True,):
        found.warnings.append(f'"{name}" holds only its top rows, so the z-scores shuffle among those alone.')
    return found


def _from_table(study: Study, graph: Network, source: Any) -> Inputs:
    from interloom.loaders.matrices import read_matrix

    matrix = read_matrix(source)
    genes = study.resolve(matrix.genes)
    found = _placed(graph, naming.stem(source, "inputs"), list(matrix.samples), genes, matrix.values)
    found.notes.extend(matrix.remarks)
    return found


def _placed(graph: Network, subject: str, names: list[str], genes: np.ndarray, values: np.ndarray) -> Inputs:
    at, warnings = graph.positions(genes), []
    if infinite := int(np.isinf(values).sum()):
        warnings.append(f"Treated {counted(infinite, 'infinite value')} as not measured.")
    rows = pd.DataFrame(np.where(np.isinf(values), np.nan, values)[at >= 0]).groupby(at[at >= 0])
    block = rows.mean().reindex(range(graph.n_genes)).to_numpy()
    if np.isnan(block).all():
        raise no_overlap(graph, genes.tolist(), "measured genes")
    notes = [f"The network lacks {counted(int((at < 0).sum()), 'gene')} of the input."] if (at < 0).any() else []
    if merged := int((at >= 0).sum()) - rows.ngroups:
        notes.append(f"Averaged {counted(merged, 'row')} with others of the same gene.")
    if unmeasured := int(np.isnan(block).all(axis=1).sum()):
        notes.append(f"{counted(unmeasured, 'gene')} without a value only pass heat on, and are never shuffled.")
    return Inputs(subject, names, block, notes, warnings)
