"""Species as files and users name them, and what a list of ids betrays about its own."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from interloom.model.errors import InputError

HUMAN = 9606
RODENTS = (10090, 10116)

# NCBI taxon: scientific name, common name, KEGG's code.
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

_SPELLINGS = {
    "t9606": r"ENS[GTP]\d{11}.*|HGNC:\d+|\w+_HUMAN",
    "t10090": r"ENSMUS[GTP]\d.*|MGI:\d+|\w+_MOUSE",
    "t10116": r"ENSRNO[GTP]\d.*|\w+_RAT",
    "t7955": r"ENSDAR[GTP]\d.*|ZDB-GENE-.*",
    "t7227": r"FB(?:gn|tr|pp)\d{7}",
    "t6239": r"WBGene\d{8}",
    "t4932": r"Y[A-P][LR]\d{3}[WC](?:-[A-Z])?|\w+_YEAST",
    "t4896": r"SP[ABC][CP]\w+\.\d+c?",
    "t3702": r"A[Tt][1-5CM][Gg]\d{5}(?:\.\d+)?",
    "t9913": r"ENSBTA[GTP]\d.*",
    "t9823": r"ENSSSC[GTP]\d.*",
    "t9615": r"ENSCAF[GTP]\d.*",
    "t9031": r"ENSGAL[GTP]\d.*",
    "t8364": r"ENSXET[GTP]\d.*",
    "accession": r"[A-Z]\d[A-Z0-9]{3}\d(?:[A-Z][A-Z0-9]{2}\d)?(?:-\d+)?|[A-Z]+\d{5,}.*",
    "capitals": r"[A-Z]\d*[A-Z][A-Z0-9-]*|C[\dXY]+orf\d+",
    "capitalised": r"[A-Z]\d*[a-z][a-z0-9-]*",
}
_SPELLING = re.compile(r"(?:\d+\.)?(?:" + "|".join(f"(?P<{name}>{form})" for name, form in _SPELLINGS.items()) + ")")


def taxon_of(value: object) -> int | None:
    """The species' NCBI taxon, from a name, a number or text such as ``taxid:9606(human)``."""
    text = str(value).strip().casefold()
    # As a spreadsheet may format a number: 9,606 or 9.606e+03.
    if re.fullmatch(r"\d{1,3}([,. ]\d{3})+", text):
        text = re.sub(r"\D", "", text)
    elif re.fullmatch(r"\d\.\d+e\+0\d", text):
        text = str(round(float(text)))
    if number := re.match(r"(?:[a-z]+:)?([1-9][0-9]{0,8})(?![0-9])", text):
        return _STRAINS.get(int(number[1]), int(number[1]))
    return _BY_NAME.get(text.replace("_", " "))


def chosen_taxon(species: str | int) -> int:
    """The taxon that a user gave as ``--species``."""
    if (taxon := taxon_of(species)) is None:
        raise InputError(f'The species "{species}" is not known. Give its NCBI taxon, such as 9606 for human.')
    return taxon


def scientific_name(taxon: int) -> str | None:
    return _SPECIES[taxon][0] if taxon in _SPECIES else None


def species_name(taxon: int) -> str:
    """A species as a message names it."""
    return f"{_SPECIES[taxon][0]} ({taxon})" if taxon in _SPECIES else f"taxon {taxon}"


class Origin(NamedTuple):
    """What is known of the species of some genes: the taxon, or else only how their symbols are written."""

    taxon: int | None = None
    symbols: str | None = None
    """``capitals`` (SOD1) or ``capitalised`` (Sod1)."""

    def clashes(self, other: "Origin") -> bool:
        """Letter case is all that tells a human symbol from a rodent's; for other species it proves nothing."""
        if self.taxon and other.taxon:
            return self.taxon != other.taxon
        if not self.taxon and not other.taxon:
            return {self.symbols, other.symbols} == {"capitals", "capitalised"}
        taxon, symbols = self.taxon or other.taxon, other.symbols if self.taxon else self.symbols
        return (taxon == HUMAN and symbols == "capitalised") or (taxon in RODENTS and symbols == "capitals")

    def __str__(self) -> str:
        if self.taxon:
            return f"genes of {species_name(self.taxon)}"
        like = "mouse or rat genes (Sod1)" if self.symbols == "capitalised" else "human genes (SOD1)"
        return f"symbols written like {like}"


def origin_of(ids: Iterable[str]) -> Origin:
    """The origin that most of the distinct ids show."""
    kinds = Counter(found.lastgroup if (found := _SPELLING.fullmatch(each)) else None for each in set(ids))
    kind = next((kind for kind, count in kinds.items() if 2 * count > kinds.total()), None)
    if kind in (None, "accession"):
        return Origin()
    return Origin(int(kind[1:])) if kind[1:].isdigit() else Origin(symbols=kind)
