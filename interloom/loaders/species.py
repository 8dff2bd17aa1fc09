"""The species of a file's rows, and the choice of one from a file of several."""

import numpy as np
import pandas as pd

from interloom.loaders.files import File
from interloom.loaders.tally import Tally
from interloom.model.errors import sample
from interloom.model.species import chosen_taxon, species_name
from interloom.model.species import taxon_of as taxon_of


def taxa_of(codes: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The taxon of each row of a coded column, 0 where it is unknown."""
    return np.array([taxon_of(value) or 0 for value in values], dtype=np.int32)[codes]


def only_taxon(values: object) -> int | None:
    """The taxon that some values share, if they do."""
    taxa = {taxon_of(value) for value in pd.Series(values, dtype=object).dropna().unique()}
    return taxa.pop() if len(taxa) == 1 else None


def keep_species(
    file: File, tally: Tally, species: str | int | None, notes: list[str], *taxa: np.ndarray
) -> int | None:
    """Drop the rows with a gene of another species than the one asked for, or else than that of most rows.

    ``taxa`` has an array for each gene of a row. ``species`` may be "all". Returns the taxon.
    """
    kept = [side[tally.keep] for side in taxa]
    rows = pd.Series(np.concatenate([kept[0], *(side[side != kept[0]] for side in kept[1:])])).value_counts()
    rows = rows.drop(0, errors="ignore").sort_index().sort_values(ascending=False, kind="stable")
    if rows.empty:
        return None
    if str(species).casefold() == "all":
        return int(rows.index[0])
    taxon = int(rows.index[0]) if species is None else chosen_taxon(species)
    clear = len(rows) == 1 or (2 * rows.iloc[0] > len(kept[0]) and rows.iloc[0] > rows.iloc[1])
    if taxon not in rows.index or (species is None and not clear):
        found = sample(f"{species_name(other)} in {count:,} rows" for other, count in rows.items())
        raise file.error(None, f"it has {found}. Choose one with --species.")
    if species is None and len(rows) > 1:
        notes.append(f"Kept {species_name(taxon)}, the species of most rows. Choose another with --species.")
    tally.drop(np.any([(side != taxon) & (side != 0) for side in taxa], axis=0), "rows with another species")
    return taxon
