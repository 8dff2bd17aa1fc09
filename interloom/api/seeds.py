"""Seeds from a disease, a file, a stored set or a contrast, placed in a network."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from interloom.api import naming
from interloom.api.seed_options import SeedOptions
from interloom.api.study import Study
from interloom.model.errors import InputError, NotFoundError, counted, left_out, sample
from interloom.model.genesets import GeneSets
from interloom.model.network import Network

SOURCES = ("disease", "seeds", "seed_set", "contrast")
CONTRAST_DEFAULTS = {"padj": 0.05, "min_lfc": 0.0, "direction": "both", "top": 200}


@dataclass(frozen=True, eq=False)
class SeedSet:
    name: str
    positions: np.ndarray
    """Distinct and sorted, in the network."""
    weights: np.ndarray | None = None
    """Only where the user gave them."""
    missing: list[str] = field(default_factory=list)
    """The seeds that the network lacks."""
    origin: tuple[str, str, str] | None = None
    """The label, run and id of the node that they come from."""
    notes: list[str] = field(default_factory=list)

    @property
    def warnings(self) -> list[str]:
        if not self.missing:
            return []
        return [f"The network lacks {counted(len(self.missing), 'seed')}: {sample(self.missing, 50)}."]


def has_seeds(options: SeedOptions) -> bool:
    return any(options.get(source) is not None for source in SOURCES)


def choose_seeds(study: Study, network: Network, options: SeedOptions) -> SeedSet:
    """The seeds that the options name. At least one is in the network."""
    values: Mapping[str, Any] = options
    given = [source for source in SOURCES if values.get(source) is not None]
    if len(given) != 1:
        raise InputError("Give the seeds by exactly one of --disease, --seeds, --seed-set and --contrast.")
    (source,) = given
    if source == "contrast":
        return _from_contrast(study, network, values)
    for key in (key for key in CONTRAST_DEFAULTS if values.get(key) is not None):
        raise InputError(f"--{key.replace('_', '-')} picks seeds from a contrast. Add --contrast, or leave it out.")
    if source == "seeds":
        found = _from_list(study, network, values["seeds"])
    else:
        label, sets = ("Disease", study.one("Disease", values[source])) if source == "disease" else _set(study, values)
        (found,) = seed_sets(network, sets, label)
    if not len(found.positions):
        raise no_overlap(network, found.missing)
    return found


def seed_sets(network: Network, sets: GeneSets, label: str) -> list[SeedSet]:
    """Each stored set as seeds. Some may have none in the network."""
    return [
        replace(_placed(network, name, sets.genes_of[key]), origin=(label, sets.collection, key))
        for key, name in zip(sets.sets["id"], sets.sets["name"], strict=True)
    ]


def no_overlap(network: Network, ids: list[str], what: str = "seeds") -> InputError:
    theirs = network.genes[np.argsort(-network.degree, kind="stable")[:3]]
    return InputError(
        f'None of the {what} is in network "{network.name}". They have ids such as {", ".join(ids[:3])}; '
        f'it has {", ".join(theirs)}.\nIf these are different kinds of id, join them with "interloom load genes".'
    )


def _placed(
    network: Network, name: str, genes: np.ndarray, weights: np.ndarray | None = None, ids: list[str] | None = None
) -> SeedSet:
    at = network.positions(genes)
    missing = list(dict.fromkeys(np.array(genes if ids is None else ids, dtype=object)[at < 0]))
    if weights is not None:
        weights = pd.Series(weights[at >= 0]).groupby(at[at >= 0]).max().to_numpy()
    return SeedSet(name, np.unique(at[at >= 0]), weights, missing)


def _set(study: Study, values: Mapping[str, Any]) -> tuple[str, GeneSets]:
    for label in ("Module", "Pathway", "Drug"):
        try:
            return label, study.one(label, values["seed_set"])
        except NotFoundError:
            continue
    raise NotFoundError(f'No module, pathway or drug is named "{values["seed_set"]}". See "interloom ls".')


def _from_list(study: Study, network: Network, source: Any) -> SeedSet:
    from interloom.loaders.genelist import read_gene_list

    if isinstance(source, dict):
        source = pd.DataFrame({"gene": list(source), "weight": list(source.values())})
    listed = read_gene_list(source)
    found = _placed(network, naming.stem(source, "seeds"), study.resolve(listed.genes), listed.weights, listed.genes)
    return replace(found, notes=[*listed.notes, *left_out(listed.dropped)])


def _from_contrast(study: Study, network: Network, values: Mapping[str, Any]) -> SeedSet:
    rule: dict[str, Any] = {
        key: usual if values.get(key) is None else values[key] for key, usual in CONTRAST_DEFAULTS.items()
    }
    study.parameters.update(rule)
    contrast = study.one("Contrast", values["contrast"])
    name, rows = contrast.collection, contrast.members
    by_change = rule["min_lfc"] > 0 or rule["direction"] != "both"
    for column, needed in (("padj", rule["padj"] < 1), ("log2fc", by_change)):
        if needed and column not in rows:
            remedy = "Give --padj 1 with --top." if column == "padj" else "Leave out --min-lfc and --direction."
            raise InputError(f'Contrast "{name}" has no {column}. {remedy}')
    rows = rows.reindex(columns=["gene", "log2fc", "stat", "pvalue", "padj"])
    keep = rows["padj"] < rule["padj"] if rule["padj"] < 1 else rows.drop(columns="gene").notna().any(axis=1)
    words = f"padj < {rule['padj']:g}" if rule["padj"] < 1 else "a result"
    if by_change:
        change = {"up": rows["log2fc"], "down": -rows["log2fc"], "both": rows["log2fc"].abs()}[rule["direction"]]
        keep &= change > rule["min_lfc"]
        words += (
            f" and { {'up': 'log2FC', 'down': '-log2FC', 'both': '|log2FC|'}[rule['direction']] } > {rule['min_lfc']:g}"
        )
    passing = rows[keep]
    if passing.empty:
        raise InputError(f'No gene of contrast "{name}" has {words}. Relax --padj or --min-lfc.')
    order = np.lexsort((-passing["log2fc"].abs(), -passing["stat"].abs(), passing["padj"], passing["pvalue"]))
    genes = passing["gene"].to_numpy(dtype=object)[order]
    inside = genes[network.positions(genes) >= 0]
    if not len(inside):
        raise no_overlap(network, genes.tolist())
    note = f'{counted(len(genes), "gene")} of "{name}" have {words}, {len(inside):,} of them in the network'
    note += f"; the {rule['top']:,} most significant are the seeds (--top)." if len(inside) > rule["top"] else "."
    origin = ("Contrast", name, contrast.sets["id"].iloc[0])
    return replace(_placed(network, name, inside[: rule["top"]]), origin=origin, notes=[note])
