"""How the ids of a file meet the genes that are stored. Every command that brings genes passes its ids through here."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from interloom.api.study import Study
from interloom.model.catalogue import DATE, TIE, Catalogue
from interloom.model.errors import InputError, counted, sample
from interloom.model.identifiers import is_date
from interloom.model.mapping import Level
from interloom.model.species import Origin, chosen_taxon, origin_of, species_name
from interloom.store.genes import GeneIndex, read_genes, read_members
from interloom.store.mappings import origin_stats, read_catalogue, read_origins

_POOR_OVERLAP = 0.05
"""The share of the smaller side below which two sources hardly meet."""


@dataclass(frozen=True, eq=False)
class Joined:
    genes: np.ndarray
    """The gene of each id, in the order given. With orthologs, None where an id has no single one."""
    rows: pd.DataFrame
    """For ``Graph.genes``."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    stats: dict[str, Any] = field(default_factory=dict)
    """For ``Result.stats``, where the database learns its species."""


def join(
    study: Study,
    ids: Iterable[str],
    taxon: int | None = None,
    *,
    species: str | int | None = None,
    orthologs: Any = None,
) -> Joined:
    """``taxon`` is what the file says of itself, ``species`` what the user says of it, ``orthologs`` their table."""
    codes, found = pd.factorize(np.fromiter(ids, dtype=object))
    distinct: list[str] = found.tolist()
    index, catalogue = read_genes(study.store), read_catalogue(study.store)
    others = read_origins(study.store, study.name)
    origin = _origin(distinct, taxon, species)
    loaded = dict(zip(distinct, distinct, strict=True))
    notes: list[str] = []
    stats: dict[str, Any] = {}
    if orthologs is not None:
        held = next(iter(others.values()), Origin())
        loaded, notes, stats = _through_orthologs(orthologs, distinct, held, index, catalogue)
        origin = origin_of(loaded.values())
    for run, held in others.items():
        if origin.clashes(held):
            if not study.options.get("save", True):
                note = f"The ids stay as they are: these are {origin}, and the database holds {held}."
                return Joined(found[codes], index.rows([]), [note])
            declare = "" if origin.taxon else f" If the species is the same, add --species {held.taxon or 'NAME'}."
            raise InputError(
                f'These are {origin} ({sample(distinct, 3)}), but "{run}" has {held}, and a database holds one '
                f"species.\nMap them with --orthologs TABLE, or use another --db.{declare}"
            )
    rows = index.rows(loaded.values())
    gene_of = dict(zip(rows["loaded"].tolist(), rows["id"].tolist(), strict=True))
    study.loaded.update(gene_of)
    if catalogue.mappings:
        # An id that a mapping since dropped has resolved still has its gene.
        said, warnings, counts = account(catalogue, gene_of, {each for each, gene in gene_of.items() if each != gene})
    else:
        said, warnings, counts = account_of_dates(gene_of)
    warnings += _overlap_warnings(study, catalogue, gene_of)
    genes = np.array([gene_of[loaded[each]] if each in loaded else None for each in distinct] + [None], dtype=object)
    return Joined(genes[codes], rows, notes + said, warnings, stats | counts | origin_stats(origin))


def _origin(ids: list[str], taxon: int | None, species: str | int | None) -> Origin:
    shown = Origin(taxon) if taxon else origin_of(ids)
    if species is None or str(species).casefold() == "all":
        return shown
    declared = chosen_taxon(species)
    if shown.taxon not in (None, declared):
        raise InputError(f"These are {shown} ({sample(ids, 3)}), not of {species_name(declared)}. Correct --species.")
    return Origin(declared)


def _through_orthologs(
    table: Any, ids: list[str], held: Origin, index: GeneIndex, catalogue: Catalogue
) -> tuple[dict[str, str], list[str], dict[str, Any]]:
    """The id of the one ortholog of each id that has one, with an account of the others."""
    from interloom.loaders.mappings.orthologs import read_orthologs

    def known(values: Collection[str]) -> int:
        return sum(each in index.gene_of or found.gene is not None for each, found in catalogue.resolve(values).items())

    candidates, notes = read_orthologs(table, ids, held, known)
    targets = sorted({each for options in candidates.values() for each in options})
    gene_of = dict(zip(targets, index.resolve(targets), strict=True))
    single = {each: options[0] for each, options in candidates.items() if len(set(map(gene_of.get, options))) == 1}
    none, several = sorted(set(ids) - candidates.keys()), sorted(candidates.keys() - single.keys())
    if not single:
        raise InputError(f"None of the ids has exactly one ortholog in that table ({sample(several, 3)} have several).")
    genes = len({gene_of[each] for each in single.values()})
    notes.append(f"Mapped {len(single):,} of {counted(len(ids), 'id')} to {counted(genes, 'ortholog')}.")
    for lost, what in ((none, "no ortholog"), (several, "several orthologs")):
        if lost:
            notes.append(f"Left out {counted(len(lost), 'id')} with {what}: {sample(lost)}.")
    return single, notes, {"no_ortholog": len(none), "several_orthologs": len(several)}


Account = tuple[list[str], list[str], dict[str, Any]]
"""Notes, warnings and stats."""


def account(catalogue: Catalogue, ids: Collection[str], settled: Collection[str] = ()) -> Account:
    """How the ids fare under the mappings. Those in ``settled`` have a gene whatever the mappings say."""
    by_outcome: dict[str, list[str]] = {}
    found = catalogue.resolve(ids)
    left = sorted(each for each in ids if found[each].gene is None and each not in settled)
    for each in sorted(set(left) | {each for each in ids if found[each].gene}):
        by_outcome.setdefault(found[each].how, []).append(each)
    weak = [
        f"{len(by_outcome[level.label]):,} by {level.label}"
        for level in (Level.PREVIOUS_SYMBOL, Level.ALIAS)
        if level.label in by_outcome
    ]
    notes = [f"Resolved {len(ids) - len(left):,} of {counted(len(ids), 'id')}{''.join(f', {part}' for part in weak)}."]
    if left:
        notes.append(f'Kept {counted(len(left), "id")} as loaded: {sample(left, 3)}. "interloom unmapped" lists them.')
    warnings = _date_warnings(by_outcome.get(DATE, []))
    if ties := by_outcome.get(TIE):
        symbols = catalogue.describe(gene for each in ties[:3] for gene in found[each].candidates)["symbol"].dropna()
        shown = [
            f"{each} ({sample([symbols.get(gene, gene) for gene in found[each].candidates], 3)})" for each in ties[:3]
        ]
        warnings.append(
            f"Not guessed, since each names several genes: {sample([*shown, *ties[3:]], 3)}. "
            'Settle them with a table of id and gene, through "interloom load genes".'
        )
    return notes, warnings, {"unmapped": len(left), "tied": len(ties or ()), "dates": len(by_outcome.get(DATE, ()))}


def account_of_dates(ids: Collection[str]) -> Account:
    """All that can be said without a mapping."""
    return [], _date_warnings(sorted(filter(is_date, set(ids)))), {}


def _date_warnings(dates: list[str]) -> list[str]:
    warning = (
        f"A spreadsheet has made a date of {counted(len(dates), 'symbol')}: {sample(dates)}. "
        "The gene is not guessed (1-Mar was MARCH1 or MARC1); correct the file."
    )
    return [warning] if dates else []


def _overlap_warnings(study: Study, catalogue: Catalogue, gene_of: dict[str, str]) -> list[str]:
    genes = set(gene_of.values())
    theirs, what = read_members(study.store, "Network", study.name), "the stored networks"
    if not theirs:
        theirs = set().union(*(read_members(study.store, label, study.name) for label in ("Disease", "Pathway")))
        what = "the stored gene sets"
    shared = len(genes & theirs)
    if shared >= _POOR_OVERLAP * min(len(genes), len(theirs)):
        return []
    problem = f"Only {shared:,} of its {counted(len(genes), 'gene')} are in {what}"
    loose = [
        sorted(each for each, found in catalogue.resolve(side).items() if found.gene is None)
        for side in (genes, theirs)
    ]
    if all(2 * len(part) < len(side) for part, side in zip(loose, (genes, theirs), strict=True)):
        return [f"{problem}, though the ids of both are mapped."]
    ours, others = (
        sample((part or sorted(side))[len(part or side) // 2 :][:2])
        for part, side in zip(loose, (genes, theirs), strict=True)
    )
    return [
        f"{problem}: it has ids such as {ours}, they have {others}. "
        'Join them with "interloom load genes MAPPING" (HGNC, NCBI gene_info, STRING aliases or any table of ids) '
        'or "interloom fetch hgnc". Nothing needs loading again.'
    ]
