"""Reading what rankers need from the database."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from interloom.analytics.disease import ANNOTATED, SETTINGS
from interloom.analytics.disease.evidence.loci import loci_of
from interloom.analytics.disease.leaks import without_leaks
from interloom.analytics.disease.ranking import Options
from interloom.api.seeds import no_overlap
from interloom.api.study import Study
from interloom.model.errors import InputError, counted, not_found, sample
from interloom.model.genesets import GeneSets
from interloom.model.network import Network


class Knowledge(NamedTuple):
    """``options`` hold the named pathways and contrast and, for the classifier, the loaded sequences."""

    options: Options
    notes: list[str]


def ranking_network(study: Study, name: str | None, unweighted: bool) -> Network:
    network = study.network(name)
    return replace(network, weight=None) if unweighted else network


def settings_for(methods: Collection[str], given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that were given. One that none of the methods reads is refused."""
    settings = {key: given[key] for key in SETTINGS if given.get(key) not in (None, False)}
    for key in settings:
        if SETTINGS[key] not in methods:
            raise InputError(f"--{key} is a setting of {SETTINGS[key]}. Add --method {SETTINGS[key]}, or leave it out.")
    return settings


def knowledge(
    study: Study, network: Network, methods: Collection[str], names: Sequence[str], keep: bool, rng_seed: int
) -> Knowledge:
    """What ``--with`` names. The run records the names as they are stored."""
    if names and not set(methods) & set(ANNOTATED):
        raise InputError(f"Only {' and '.join(ANNOTATED)} use --with. Choose one of them, or leave it out.")
    stored = {name: label for label in ("Contrast", "Pathway") for name in study.collections(label)} if names else {}
    named = sorted({_stored_name(study, name, stored) for name in names})
    study.parameters["with"] = named
    contrasts = [name for name in named if stored[name] == "Contrast"]
    if len(contrasts) > 1:
        raise InputError(f"--with takes one contrast, not {sample(contrasts)}. Choose one.")
    collections, notes = pathways(study, network, [name for name in named if name not in contrasts], keep)
    sequences = None
    if "classifier" in methods:
        sequences = study.gene_property("sequence", network.name).astype(str).to_dict() or None
        notes.append(
            f"{len(sequences):,} of the network's {network.n_genes:,} genes have a sequence."
            if sequences
            else 'No gene has a sequence. To use sequence features, give "interloom load genes" a FASTA file.'
        )
    expression = _statistic(study.sets("Contrast", contrasts[0]), network) if contrasts else None
    return Knowledge(
        Options(collections=collections, expression=expression, sequences=sequences, rng_seed=rng_seed), notes
    )


def pathways(
    study: Study, network: Network, names: Sequence[str], keep: bool
) -> tuple[tuple[GeneSets, ...], list[str]]:
    """The named collections, without the sets that give the answer away unless ``keep``; and a count of those."""
    collections, notes = [], []
    for name in names:
        whole = study.sets("Pathway", name)
        kept = whole if keep else without_leaks(whole)
        if left := whole.sets["name"][~whole.sets["id"].isin(kept.sets["id"])].tolist():
            what = f'{counted(len(left), "set")} of "{name}" named after a disease or a chromosome band'
            if kept.members.empty:
                raise InputError(f"All {what} would give the answer away. To use them, add --keep-disease-sets.")
            notes.append(f"Left out {what}, such as {sample(left[:2])} (--keep-disease-sets).")
        _must_overlap(network, kept)
        collections.append(kept)
    return tuple(collections), notes


def loci(study: Study, network: Network) -> np.ndarray | None:
    return loci_of(study.gene_property("location", network.name).reindex(network.genes))


def _stored_name(study: Study, name: str, stored: Collection[str]) -> str:
    for each in (name, *stored):
        if each in stored and each.casefold() == name.casefold():
            return each
    if name.casefold() in map(str.casefold, study.collections("Disease")):
        raise InputError(f'"{name}" holds diseases, which would give the answer away. Give pathways or a contrast.')
    raise not_found("pathway collection or contrast", name, stored)


def _statistic(contrast: GeneSets, network: Network) -> pd.Series:
    """Whichever measure of response most genes have."""
    _must_overlap(network, contrast)
    rows = contrast.members.set_index("gene")
    measures = [
        1 / (rows[key] + 1e-300) if key in ("pvalue", "padj") else rows[key]
        for key in ("stat", "pvalue", "padj", "log2fc")
        if key in rows
    ]
    if not measures:
        raise InputError(f'Contrast "{contrast.collection}" has no statistic, p-value or fold change. Leave it out.')
    # Fold changes are noisy at low counts, so they serve only where there is nothing else.
    statistic = max(measures[:-1] if "log2fc" in rows and measures[1:] else measures, key=pd.Series.count).dropna()
    if contrast.sets.get("cut", pd.Series([False])).eq(True).any():  # Genes missing from a top table respond least.
        return statistic.abs().reindex(network.genes, fill_value=0)
    return statistic


def _must_overlap(network: Network, sets: GeneSets) -> None:
    genes = sets.members["gene"].unique().tolist()
    if not (network.positions(genes) >= 0).any():
        raise no_overlap(network, genes, f'genes of "{sets.collection}"')
