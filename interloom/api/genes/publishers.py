"""The sources that ``fetch`` knows: where each release lies, under which licence, and which command loads it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from interloom.model.errors import InputError, InterloomError
from interloom.model.species import HUMAN, scientific_name, species_name


class DownloadError(InterloomError):
    """A publisher's file cannot be had."""


class Wanted(NamedTuple):
    release: str
    taxon: int
    physical: bool = False
    detailed: bool = False


Files = list[tuple[str, list[str]]]
"""Each file's option in the loading command, and the addresses at which it may lie."""


@dataclass(frozen=True)
class Publisher:
    """``newest`` is a page and the pattern of the releases on it. Without one, ``example`` is the default release."""

    title: str
    licence: str
    command: str
    files: Callable[[Wanted], Files]
    example: str
    newest: tuple[str, str] | None = None
    options: tuple[str, ...] = ()
    member: Callable[[Wanted], str] | None = None
    """The pattern of the file to take from an archive of several."""
    first: str | None = None
    """The source to load first, so that this one joins."""


def _latin(wanted: Wanted) -> str:
    if (name := scientific_name(wanted.taxon)) is None:
        raise InputError(f'The name of taxon {wanted.taxon} is not known. Download its file, and use "interloom load".')
    return name.replace(" ", "_")


def _string(kind: str, wanted: Wanted) -> list[str]:
    # STRING files these organisms under a strain.
    strains = {562: [511145], 4896: [284812, 4896], 5833: [36329, 5833], 1773: [83332]}
    name = f"protein.{kind}.v{wanted.release}"
    taxa = strains.get(wanted.taxon, [wanted.taxon])
    return [f"https://stringdb-downloads.org/download/{name}/{taxon}.{name}.txt.gz" for taxon in taxa]


def _string_links(wanted: Wanted) -> Files:
    return [("files", _string("physical." * wanted.physical + "links" + ".detailed" * wanted.detailed, wanted))]


def _string_ids(wanted: Wanted) -> Files:
    return [("files", _string(kind, wanted)) for kind in ("info", "aliases")]


def _biogrid(wanted: Wanted) -> Files:
    _latin(wanted)
    folder = f"https://downloads.thebiogrid.org/Download/BioGRID/Release-Archive/BIOGRID-{wanted.release}"
    return [("files", [f"{folder}/BIOGRID-ORGANISM-{wanted.release}.tab3.zip"])]


def _hgnc(wanted: Wanted) -> Files:
    if wanted.taxon != HUMAN:
        raise InputError(f'HGNC has only human genes. For {species_name(wanted.taxon)}, fetch "string-ids".')
    folder = "https://storage.googleapis.com/public-download-files/hgnc/archive/archive"
    names = [f"hgnc_complete_set_{wanted.release}.{ending}" for ending in ("txt", "tsv")]
    return [("files", [f"{folder}/{series}/tsv/{name}" for series in ("monthly", "quarterly") for name in names])]


def _reactome(wanted: Wanted) -> Files:
    names = {"files": "NCBI2Reactome", "hierarchy": "ReactomePathwaysRelation", "set_names": "ReactomePathways"}
    return [(option, [f"https://download.reactome.org/{wanted.release}/{name}.txt"]) for option, name in names.items()]


def _wikipathways(wanted: Wanted) -> Files:
    name = f"wikipathways-{wanted.release}-gmt-{_latin(wanted)}.gmt"
    return [("files", [f"https://data.wikipathways.org/{folder}/gmt/{name}" for folder in (wanted.release, "current")])]


# GO renamed its annotation files in June 2026, and older releases keep the old names.
_GO_FILES = {
    9606: ("HUMAN-uniprot", "goa_human"),
    10090: ("MOUSE-mod", "mgi"),
    10116: ("RAT-mod", "rgd"),
    7955: ("DANRE-mod", "zfin"),
    7227: ("DROME-mod", "fb"),
    6239: ("CAEEL-mod", "wb"),
    4932: ("YEAST-mod", "sgd"),
    4896: ("SCHPO-mod", "pombase"),
    3702: ("ARATH-mod", "tair"),
    562: ("ECOLI-uniprot", "ecocyc"),
    9913: ("BOVIN-uniprot", "goa_cow"),
    9823: ("PIG-uniprot", "goa_pig"),
    9615: ("CANLF-uniprot", "goa_dog"),
    9031: ("CHICK-uniprot", "goa_chicken"),
    8364: ("XENTR-mod", "xenbase"),
    44689: ("DICDI-mod", "dictybase"),
}


def _go(wanted: Wanted) -> Files:
    if wanted.taxon not in _GO_FILES:
        raise InputError(
            f'No GO file is known for {species_name(wanted.taxon)}. Download one, and use "load pathways".'
        )
    folder, (new, old) = f"https://release.geneontology.org/{wanted.release}", _GO_FILES[wanted.taxon]
    return [
        ("files", [f"{folder}/annotations/gaf/{new}.gaf.gz", f"{folder}/annotations/{old}.gaf.gz"]),
        ("ontology", [f"{folder}/ontology/go-basic.obo"]),
    ]


_DAY = r"\d{4}-\d\d-\d\d"

PUBLISHERS = {
    "string": Publisher(
        "STRING",
        "CC BY 4.0",
        "load network",
        _string_links,
        "12.0",
        options=("min_score", "channels", "physical"),
        first="string-ids",
    ),
    "string-ids": Publisher("STRING", "CC BY 4.0", "load genes", _string_ids, "12.0"),
    "biogrid": Publisher(
        "BioGRID",
        "MIT",
        "load network",
        _biogrid,
        "4.4.235",
        ("https://downloads.thebiogrid.org/BioGRID/Latest-Release/", r"BioGRID Release (\d+\.\d+\.\d+)"),
        options=("interactions",),
        member=lambda wanted: rf"BIOGRID-ORGANISM-{_latin(wanted)}[-_].*\.txt",
    ),
    "hgnc": Publisher(
        "HGNC",
        "CC0 1.0",
        "load genes",
        _hgnc,
        "2026-10-06",
        (
            "https://storage.googleapis.com/storage/v1/b/public-download-files/o"
            "?prefix=hgnc/archive/archive/monthly/tsv/hgnc_complete_set_&fields=items(name)",
            rf"hgnc_complete_set_({_DAY})",
        ),
    ),
    "reactome": Publisher(
        "Reactome",
        "CC0 1.0",
        "load pathways",
        _reactome,
        "96",
        ("https://reactome.org/ContentService/data/database/version", r"\A\s*(\d+)\s*\Z"),
        options=("evidence",),
    ),
    "wikipathways": Publisher(
        "WikiPathways",
        "CC0 1.0",
        "load pathways",
        _wikipathways,
        "20240910",
        ("https://data.wikipathways.org/current/gmt/", r"wikipathways-(\d{8})-gmt"),
    ),
    "go": Publisher(
        "Gene Ontology",
        "CC BY 4.0",
        "load pathways",
        _go,
        "2024-06-17",
        ("https://current.geneontology.org/metadata/release-date.json", f"({_DAY})"),
        options=("evidence",),
    ),
}
