"""Several mappings as one: the place where an id becomes a gene."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from interloom.model.identifiers import is_date
from interloom.model.mapping import DESCRIPTION, Hit, Level, Mapping

TIE, DATE, UNKNOWN = "tie", "spreadsheet date", "unknown"


class Resolution(NamedTuple):
    """``gene`` is None unless the id resolved. ``how`` is the level that decided, or why none did."""

    gene: str | None
    how: str
    candidates: tuple[str, ...] = ()
    source: str | None = None


class Catalogue:
    """Mappings in the order of loading. The first to resolve an id wins."""

    def __init__(self, mappings: Sequence[Mapping] = ()) -> None:
        self.mappings = list(mappings)

    def resolve(self, ids: Iterable[str]) -> dict[str, Resolution]:
        left = set(ids)
        found: dict[str, Resolution] = {}
        tied_at: dict[str, int] = {}
        for mapping in self.mappings:
            for each, (level, genes) in self._hits(mapping, left).items():
                # A file that happens to know only one of the tied genes settles nothing; a user's own table does.
                if each in tied_at and level >= tied_at[each] and mapping.format != "table":
                    continue
                if len(genes) == 1:
                    found[each] = Resolution(genes[0], Level(level).label, (), mapping.source)
                    left.remove(each)
                else:
                    found[each], tied_at[each] = Resolution(None, TIE, genes, mapping.source), level
        return {each: Resolution(None, DATE if is_date(each) else UNKNOWN) for each in left} | found

    def describe(self, genes: Iterable[str]) -> pd.DataFrame:
        """The ``DESCRIPTION`` of the genes that any mapping has, by id, each value from the first that gives one."""
        wanted = set(genes)
        parts = [pd.DataFrame(columns=["id", *DESCRIPTION], dtype=str)]
        for mapping in self.mappings:
            ids = [self._same.get(each, each) for each in mapping.genes["id"].tolist()]
            part = mapping.genes.assign(id=pd.array(ids, dtype=str))[[each in wanted for each in ids]]
            # A retired NCBI id must not describe the gene that replaced it; of several proteins the longest stands.
            part["entrez"] = part["entrez"].where(part["entrez"] == part["id"])
            parts.append(part.iloc[(-part["sequence"].str.len().fillna(0)).argsort(kind="stable")])
        return pd.concat(parts).groupby("id").first()

    def disagreements(self) -> pd.DataFrame:
        """The ids to which a later mapping gives another gene than the one that wins."""
        rows = []
        contested = self._contested() if len(self.mappings) > 1 else set()
        winners = self.resolve(contested)
        for mapping in self.mappings[1:]:
            for each, (_, genes) in self._hits(mapping, contested.intersection(mapping.names["name"].tolist())).items():
                if (won := winners[each]).gene is not None and won.gene not in genes:
                    rows.append((each, won.gene, won.source, "|".join(genes), mapping.source))
        return pd.DataFrame(sorted(rows), columns=["id", "gene", "mapping", "other_gene", "other_mapping"], dtype=str)

    def _contested(self) -> set[str]:
        """The names that stand for more than one gene, in any letter case."""
        names = pd.concat([mapping.names for mapping in self.mappings], ignore_index=True)
        genes = names["gene"].map(self._same).astype(str).fillna(names["gene"])
        return set(names["name"][genes.groupby(names["name"].str.upper()).transform("nunique") > 1].tolist())

    def _hits(self, mapping: Mapping, ids: Collection[str]) -> dict[str, Hit]:
        hits, same = mapping.find(ids), self._same
        if not same:
            return hits
        return {
            each: Hit(level, tuple(sorted({same.get(g, g) for g in genes}))) for each, (level, genes) in hits.items()
        }

    @cached_property
    def _same(self) -> dict[str, str]:
        """The id that stands for a gene which mappings know under different ids: NCBI's, or else the earliest.

        Pairs of mappings are joined in the order of loading, so that a new one never parts what was joined.
        """
        parent: dict[str, str] = {}
        rank: dict[str, int] = {}

        def root(gene: str) -> str:
            while gene in parent:
                gene = parent[gene]
            return gene

        for position, later in enumerate(self.mappings if len(self.mappings) > 1 else ()):
            new = [gene for gene in later.genes["id"].tolist() if gene not in rank]
            rank |= dict.fromkeys(new, position)
            for earlier in self.mappings[:position]:
                # An earlier table may have declared one NCBI id the successor of another.
                for gene, hit in earlier.find([gene for gene in new if gene.isdigit()]).items():
                    if hit.level == Level.ID and len(hit.genes) == 1 and root(gene) == gene != root(hit.genes[0]):
                        parent[gene] = root(hit.genes[0])
                for pair in (*_counterparts(later, earlier), *_counterparts(earlier, later)):
                    first, *others = sorted(set(map(root, pair)), key=lambda id: (not id.isdigit(), rank[id], id))
                    parent |= {other: first for other in others if not other.isdigit()}
        return {gene: root(gene) for gene in parent}


def _counterparts(mapping: Mapping, other: Mapping) -> list[tuple[str, str]]:
    """For each gene without an NCBI id, the one gene of ``other`` that its id, Ensembl id or symbol leads to.

    Sharing any other name joins nothing: two tables that give a probe to different genes merely disagree.
    """
    loose = mapping.genes[mapping.genes["entrez"].isna()]
    found: dict[str, str] = {}
    for column, weakest in (("id", Level.ALIAS), ("ensembl", Level.ACCESSION), ("symbol", Level.PREVIOUS_SYMBOL)):
        known = loose.dropna(subset=column)
        clues = {
            gene: each
            for gene, each in zip(known["id"].tolist(), known[column].tolist(), strict=True)
            if gene not in found
        }
        hits = other.find(set(clues.values()))
        for gene, each in clues.items():
            if each in hits and hits[each].level <= weakest and len(hits[each].genes) == 1:
                found[gene] = hits[each].genes[0]
    return sorted(found.items())
