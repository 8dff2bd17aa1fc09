"""Species as files and users name them, and the choice of one from a file of several."""

import re

import numpy as np
import pandas as pd

from interloom.loaders.files import File, shown
from interloom.loaders.tally import Tally
from interloom.model.errors import InputError, sample

# NCBI taxon: scientific name, common name, KEGG's code, Reactome's code.
_SPECIES = {
    9606: ("Homo sapiens", "human", "hsa"),
    10090: ("Mus musculus", "mouse", "mmu"),
    10116: ("Rattus norvegicus", "rat", "rno"),
    7955: ("Danio rerio", "zebrafish", "dre"),
    7227: ("Drosophila melanogaster", "fly", "dme"),
    6239: ("Caenorhabditis elegans", "worm", "cel"),
    4932: ("Saccharomyces cerevisiae", "yeast", "sce"),
    4896: ("Schizosaccharomyces pombe", "fission yeast", "spo"),
    3702: ("Arabidopsis thaliana", "arabidopsis", "ath"),
    562: ("Escherichia coli", "e. coli", "eco"),
    9913: ("Bos taurus", "cow", "bta"),
    9823: ("Sus scrofa", "pig", "ssc"),
    9615: ("Canis familiaris", "dog", "cfa"),
    9031: ("Gallus gallus", "chicken", "gga"),
    8364: ("Xenopus tropicalis", "frog", "xtr"),
    44689: ("Dictyostelium discoideum", "slime mould", "ddi"),
    5833: ("Plasmodium falciparum", "plasmodium", "pfa"),
    1773: ("Mycobacterium tuberculosis", "m. tuberculosis", "mtu"),
    3055: ("Chlamydomonas reinhardtii", "chlamydomonas", "cre"),
}
# Databases disagree on whether to name the species or its reference strain.
_STRAINS = {559292: 4932, 284812: 4896, 83333: 562, 316407: 562, 511145: 562, 36329: 5833, 83332: 1773}
_BY_NAME = {name.casefold(): taxon for taxon, names in _SPECIES.items() for name in names}


def taxon_of(value: object) -> int | None:
    """The species' NCBI taxon, from a name, a number or text such as ``taxid:9606(human)``."""
    text = str(value).strip().casefold()
    if number := re.match(r"(?:[a-z]+:)?([1-9][0-9]{0,8})(?![0-9])", text):
        return _STRAINS.get(int(number[1]), int(number[1]))
    return _BY_NAME.get(text)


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
    taxon = int(rows.index[0]) if species is None else taxon_of(species)
    if taxon is None:
        raise InputError(f"The species {shown(species)} is not known. Give its NCBI taxon, such as 9606 for human.")
    clear = len(rows) == 1 or (2 * rows.iloc[0] > len(kept[0]) and rows.iloc[0] > rows.iloc[1])
    if taxon not in rows.index or (species is None and not clear):
        found = sample(f"{_named(other)} in {count:,} rows" for other, count in rows.items())
        raise file.error(None, f"it has {found}. Choose one with --species.")
    if species is None and len(rows) > 1:
        notes.append(f"Kept {_named(taxon)}, the species of most rows. Choose another with --species.")
    tally.drop(np.any([(side != taxon) & (side != 0) for side in taxa], axis=0), "rows with another species")
    return taxon


def _named(taxon: int) -> str:
    return f"{_SPECIES[taxon][0]} ({taxon})" if taxon in _SPECIES else f"taxon {taxon}"
