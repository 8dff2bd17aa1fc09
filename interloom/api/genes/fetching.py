"""The command that downloads a public source and loads it."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Unpack

from interloom.api.command import command
from interloom.api.genes.publishers import PUBLISHERS, DownloadError, Publisher, Wanted
from interloom.api.parameters import RUN_OPTIONS, Option, RunOptions
from interloom.model.errors import InputError, sample
from interloom.model.result import Result
from interloom.model.species import HUMAN, chosen_taxon, species_name

if TYPE_CHECKING:
    from interloom.api.genes.downloading import Downloader
    from interloom.api.study import Study


@command("fetch", local=True)
def fetch(
    study: "Study",
    source: Annotated[str, Option(choices=PUBLISHERS)],
    *,
    species: str | int | None = None,
    release: str | int | float | None = None,
    min_score: Annotated[float, Option(least=0)] | None = None,
    channels: Sequence[str] | None = None,
    physical: bool = False,
    interactions: Literal["physical", "genetic", "all"] | None = None,
    evidence: str | None = None,
    mirror: str | None = None,
    refresh: bool = False,
    **run: Unpack[RunOptions],
) -> Result:
    """Download a public source from its publisher, keep it in a cache, and load it.

    Args:
        source: What to fetch. STRING comes with its aliases, which "string-ids" fetches alone.
        species: A name or an NCBI taxon; by default that of the database, or else human.
        release: As the publisher names it; by default the newest, and 12.0 for STRING.
        min_score: STRING: the lowest score to keep, as 700 or 0.7.
        channels: STRING: the channels from which to recombine the score.
        physical: STRING: only the physical subnetwork.
        interactions: BioGRID: the kind of interactions; physical by default.
        evidence: GO and Reactome: "experimental", "curated", or codes such as IDA,IMP.
        mirror: An address that serves https://HOST/PATH as MIRROR/HOST/PATH; or set INTERLOOM_MIRROR.
        refresh: Download again what the cache holds.

    Examples:
        interloom fetch hgnc
        interloom fetch string --species human --min-score 700
    """
    from interloom.api.genes import downloading

    publisher = PUBLISHERS[source]
    given = {"min_score": min_score, "channels": channels, "physical": physical or None}
    given |= {"interactions": interactions, "evidence": evidence}
    given = {option: value for option, value in given.items() if value is not None}
    for option in (option for option in given if option not in publisher.options):
        raise InputError(f"--{option.replace('_', '-')} does not apply to {publisher.title}. Leave it out.")
    taxon = _taxon(study, species)
    downloader = downloading.Downloader(mirror or os.environ.get("INTERLOOM_MIRROR"), refresh)
    cache = downloading.cache() / source
    publisher.files(Wanted(publisher.example, taxon))
    wanted = Wanted(_release(publisher, release, downloader, cache), taxon, physical, bool(channels))

    files, addresses = _download(publisher, wanted, downloader, cache)
    before = []
    if publisher.first:
        shared = {"species": taxon, "release": wanted.release, "mirror": mirror, "refresh": refresh}
        chosen = {key: study.options[key] for key in ("save", "replace")}
        before = [study.database.run("fetch", {"source": publisher.first, **shared, **chosen})]
    study.parameters |= {"species": taxon, "release": wanted.release, "downloads": addresses}
    del study.parameters["mirror"], study.parameters["refresh"]
    name = study.claim(source.replace("-", "_"))
    given.pop("physical", None)
    result = _load(study, publisher.command, name, {**files, **given, "species": taxon})

    credit = {"publisher": publisher.title, "release": wanted.release, "licence": publisher.licence}
    for network in result.graph.networks:
        network.properties.update(credit)
    result.stats |= credit
    heading = f"{publisher.title} {wanted.release} for {species_name(taxon)}, under the licence {publisher.licence}."
    result.summary = [*(line for each in before for line in each.summary), heading, *result.summary]
    result.warnings = [*(line for each in before for line in each.warnings), *result.warnings]
    return result


def _taxon(study: "Study", species: str | int | None) -> int:
    """Checked before anything is downloaded."""
    from interloom.store.mappings import read_origins

    held = {origin.taxon for origin in read_origins(study.store).values() if origin.taxon}
    taxon = next(iter(held), HUMAN) if species is None else chosen_taxon(species)
    for other in held - {taxon}:
        raise InputError(f"The database holds {species_name(other)}. For {species_name(taxon)}, use another --db.")
    return taxon


def _release(publisher: Publisher, release: str | float | None, downloader: "Downloader", cache: Path) -> str:
    if release is not None:
        text = str(release).strip().removeprefix("v")
        text += ".0" if publisher.title == "STRING" and text.isdigit() else ""
        if not re.fullmatch(re.sub(r"\d+", r"[0-9]+", re.escape(publisher.example)), text):
            raise InputError(f'"{release}" is no release of {publisher.title}. They look like {publisher.example}.')
        return text
    if publisher.newest is None:
        return publisher.example
    address, pattern = publisher.newest
    cached = sorted(folder.name for folder in cache.glob("*") if any(folder.glob("[!.]*")))
    remedy = f"Give --release; the cache has {sample(reversed(cached))}." if cached else "Try later, or give --release."
    try:
        found = re.findall(pattern, downloader.page(address))
    except DownloadError as error:
        raise DownloadError(f"{error}\n{remedy}") from error
    if not found:
        raise DownloadError(f"{address} does not name the newest release of {publisher.title}. {remedy}")
    return max(found, key=lambda each: [int(number) for number in re.findall(r"\d+", each)])


def _download(
    publisher: Publisher, wanted: Wanted, downloader: "Downloader", cache: Path
) -> tuple[dict[str, Any], list[dict[str, str]]]:
    """The files by the loading command's options, and the address and hash of each."""
    from interloom.api.genes.downloading import member
    from interloom.api.sources import sha256

    files: dict[str, Any] = {}
    record = []
    for option, addresses in publisher.files(wanted):
        if (found := downloader.file(addresses, cache / wanted.release)) is None:
            raise DownloadError(
                f"{publisher.title} has no release {wanted.release} for {species_name(wanted.taxon)}, or refuses it: "
                f"{addresses[0]}\nCheck --release and --species."
            )
        path, address = found
        record.append({"address": address, "sha256": sha256(path)})
        path = member(path, publisher.member(wanted)) if publisher.member else path
        files[option] = [*files.get(option, []), path] if option == "files" else path
    return files, record


def _load(study: "Study", command_name: str, name: str, given: dict[str, Any]) -> Result:
    """What the loading command gives, as a part of this run."""
    from interloom.api.database import COMMANDS
    from interloom.api.sources import recorded
    from interloom.api.study import Study

    loader = COMMANDS[command_name]
    values = {key: value for key, value in loader.check(given).items() if key not in RUN_OPTIONS}
    # The name is settled, so the loading command must not ask again whether it may take it.
    options = study.options | {"name": name, "replace": True, "force": True}
    part = Study(study.database, command_name, recorded(loader, values), options)
    result: Result = loader.function(part, **values)
    study.loaded, study.more = part.loaded, part.more
    return result
