"""Which gene an id names."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from interloom.model.errors import InputError, sample
from interloom.model.species import origin_of
from interloom.store.mappings import read_catalogue, read_origins
from interloom.store.runs import all_runs
from interloom.store.store import Store


@dataclass(frozen=True)
class GeneIndex:
    """Stored genes answer for the ids they were loaded under. Mappings are read only for other ids."""

    store: Store
    gene_of: dict[str, str]
    symbol_of: dict[str, str]
    ids_of: dict[str, list[str]]
    """The ids that each stored gene was loaded under."""

    def resolve(self, ids: Iterable[str]) -> np.ndarray:
        """The gene that each id names. An id that nothing maps names the gene of that id."""
        asked = _listed(ids)
        new = set(asked) - self.gene_of.keys()
        found = catalogue.resolve(new) if new and (catalogue := read_catalogue(self.store)).mappings else {}
        mapped = {each: resolution.gene for each, resolution in found.items()}
        return np.array([self.gene_of.get(each) or mapped.get(each) or each for each in asked], dtype=object)

    def look_up(self, ids: Collection[str]) -> np.ndarray:
        """``resolve`` for genes that a user names, such as seeds: those of another species are refused."""
        genes = self.resolve(ids)
        if new := [each for each, gene in zip(ids, genes, strict=True) if each not in self.gene_of and gene != each]:
            origin = origin_of(ids)
            for held in filter(origin.clashes, read_origins(self.store).values()):
                raise InputError(
                    f"{sample(new, 3)}: these are {origin}, but the database holds {held}.\nWrite the symbols as "
                    'that species does, or map them with "interloom load diseases FILE --orthologs TABLE".'
                )
        return genes

    def symbols(self, genes: Iterable[str]) -> pd.api.extensions.ExtensionArray:
        asked = _listed(genes)
        known = self.symbol_of
        if new := set(asked) - self.gene_of.keys():
            known = known | read_catalogue(self.store).describe(new)["symbol"].dropna().to_dict()
        return pd.array([known.get(gene) for gene in asked], dtype="str")

    def rows(self, ids: Iterable[str]) -> pd.DataFrame:
        """The genes that loading these ids brings, with what the mappings say of them, for ``Graph.genes``."""
        loaded = sorted(set(ids))
        rows = pd.DataFrame({"id": self.resolve(loaded), "loaded": loaded}, dtype=str)
        described = read_catalogue(self.store).describe(rows["id"].tolist()).dropna(axis=1, how="all")
        return rows.join(described, on="id") if len(described) else rows


def _listed(ids: Iterable[str]) -> list[str]:
    """Iterating over a column of text is far slower than converting it."""
    return ids.tolist() if isinstance(ids, pd.Series | pd.Index) else list(ids)


def read_genes(store: Store) -> GeneIndex:
    def read() -> GeneIndex:
        rows = store.rows(
            "MATCH (g:Gene) WHERE g.id IS NOT NULL "
            "WITH g, g.symbol IS NOT NULL OR coalesce(g.ids, []) <> [g.id] AS mapped "
            "RETURN collect(toString(g.id)), "
            "collect(CASE WHEN mapped THEN [toString(g.id), toStringOrNull(g.symbol), coalesce(g.ids, [])] END)"
        )
        stored, mapped = rows[0] if rows else ([], [])
        gene_of = {each: gene for gene, _, ids in mapped for each in ids} | dict(zip(stored, stored, strict=True))
        ids_of = {gene: [gene] for gene in stored} | {gene: ids for gene, _, ids in mapped}
        return GeneIndex(store, gene_of, {gene: symbol for gene, symbol, _ in mapped if symbol is not None}, ids_of)

    return store.read(read, ["Gene"], "genes")


def read_users(store: Store, genes: list[str]) -> dict[str, list[str]]:
    """The runs that refer to each of these genes."""
    cypher = (
        "UNWIND $genes AS id MATCH (g:Gene {id: id}) USING INDEX SEEK g:Gene(id) "
        "RETURN id, COLLECT { MATCH (g)-[r:!INTERACTS&!REGULATES]-() WHERE r.run IS NOT NULL "
        "RETURN DISTINCT toString(r.run) AS run ORDER BY run }"
    )
    return {row[0]: row[1] for row in store.read(lambda: store.rows(cypher, genes=genes))}


def read_members(store: Store, label: str, without: str) -> set[str]:
    """The genes that belong to the nodes with this label, other than those of the run ``without``."""
    if not any(label in run.owned.labels for name, run in all_runs(store, [label]).items() if name != without):
        return set()
    cypher = f"MATCH (n:{label})--(g:Gene) WHERE n.run <> $without RETURN collect(DISTINCT g.id)"
    return {gene for (genes,) in store.read(lambda: store.rows(cypher, without=without), [label]) for gene in genes}
