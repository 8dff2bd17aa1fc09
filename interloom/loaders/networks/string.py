"""STRING: the links files (plain, detailed, full), the web export and the API's table."""

import re
from collections.abc import Sequence

import numpy as np

from interloom.loaders.files import File, shown
from interloom.loaders.networks.build import edge_list, unweighted, weights
from interloom.loaders.networks.edges import find_ends
from interloom.loaders.species import only_taxon
from interloom.loaders.table import Table, read_table
from interloom.loaders.tally import Tally
from interloom.model.errors import InputError
from interloom.model.network import EdgeList

CHANNELS = {
    "neighborhood": ("neighborhood", "neighborhood_transferred", "neighborhood_on_chromosome", "nscore"),
    "fusion": ("fusion", "gene_fusion", "fscore"),
    "cooccurrence": ("cooccurence", "cooccurrence", "phylogenetic_cooccurrence", "pscore"),
    "coexpression": ("coexpression", "coexpression_transferred", "ascore"),
    "experiments": (
        *("experiments", "experiments_transferred", "experimental"),
        *("experimentally_determined_interaction", "escore"),
    ),
    "database": ("database", "database_transferred", "database_annotated", "dscore"),
    "textmining": ("textmining", "textmining_transferred", "automated_textmining", "tscore"),
}
_PRIOR = 0.041
"""STRING's chance that two random proteins interact. Each channel's score includes it."""
_KNOWN = ("protein1", "protein2", "node1", "node2", "combined_score")
_PREFIXED = re.compile(r"([0-9]+)\.(\S*[A-Za-z]\S*)")


def recognises(file: File) -> bool:
    table = read_table(file, known=_KNOWN)
    return table.has("combined_score") or table.has("stringId_A", "score")


def read(
    file: File,
    *,
    source_column: str | int | None = None,
    target_column: str | int | None = None,
    weight: str | int | None = None,
    header: bool | None = None,
    channels: str | Sequence[str] | None = None,
) -> EdgeList:
    table = read_table(file, header=header, known=_KNOWN)
    if table.has("preferredName_A", "preferredName_B"):
        source_column, target_column = source_column or "preferredName_A", target_column or "preferredName_B"
    source, target = (table.id_codes(at) for at in find_ends(table, source_column, target_column))
    notes, tally = list(table.notes), Tally(len(table))
    combined = table.column(None, "combined_score", "score", default=table.width - 1)
    score = weights(table, combined)
    top = np.nanmax(score, initial=0)
    if top > 1000:
        raise table.error(np.nanargmax(score), f"{top:g} is no STRING score. Use --input-format edges.")
    scale = 1000 if top > 1 else 1
    if scale > 1 and (small := (score > 0) & (score < 1)).any():
        problem = f"the score {score[small.argmax()]:g} runs from 0 to 1, and others reach {top:g}."
        raise table.error(small.argmax(), f"{problem} Put them on one scale, or use --input-format edges.")
    if channels is not None:
        if weight is not None:
            raise InputError("Give --channels or --weight, not both.")
        score = _combined(table, channels, scale, notes)
        tally.drop(score == 0, "rows with no evidence in the chosen channels")
    elif weight is not None and not unweighted(weight):
        score = weights(table, table.column(weight, option="--weight")) / scale
    else:
        score /= scale
    if scale > 1 and not unweighted(weight):
        notes.append("STRING's scores were divided by 1,000, to run from 0 to 1.")

    proteins = table.find("node1_string_id", "node1_external_id", "stringId_A")
    ids = source[1] if proteins is None else table.codes(proteins)[1]
    taxon = only_taxon([found[1] for gene in ids if (found := _PREFIXED.fullmatch(gene or ""))])
    if taxon:
        for _, genes in (source, target):
            genes[:] = [found[2] if (found := _PREFIXED.fullmatch(gene or "")) else gene for gene in genes]
    return edge_list(file, source, target, tally, None if unweighted(weight) else score, notes=notes, taxon=taxon)


def _combined(table: Table, channels: str | Sequence[str], scale: int, notes: list[str]) -> np.ndarray:
    """STRING's own rule: take the prior out of each channel, combine them as independent, and put it back once."""
    words = re.findall(r"[^\s,]+", (channels if isinstance(channels, str) else ",".join(channels)).casefold())
    there = [channel for channel, names in CHANNELS.items() if table.find(*names) is not None]
    chosen = {next((channel for channel, names in CHANNELS.items() if word in names), word) for word in words}
    for channel in sorted(chosen - set(there)):
        advice = f"It has {', '.join(there)}." if there else 'Use a "detailed" or "full" file.'
        raise table.file.error(None, f"there is no channel {shown(channel)}. {advice}")
    doubt = np.ones(len(table))
    for name in (name for channel in sorted(chosen) for name in CHANNELS[channel] if table.has(name)):
        doubt *= 1 - np.fmax(weights(table, name) / scale - _PRIOR, 0) / (1 - _PRIOR)
    notes.append(f"Scores were recombined from {', '.join(sorted(chosen))}.")
    return np.where(doubt < 1, np.round(1 - doubt * (1 - _PRIOR), 3), 0)
