"""Keeping what mappings say of genes on the genes. A value that a user changed is theirs, and stays."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from interloom.model.catalogue import Catalogue
from interloom.store.genes import read_genes
from interloom.store.journal import Step
from interloom.store.mappings import catalogue_of, read_mappings
from interloom.store.store import Store

_EACH = "UNWIND $rows AS row MATCH (g:Gene {id: row[0]}) USING INDEX SEEK g:Gene(id) "
_CLEAR = _EACH + "FOREACH (key IN [key IN keys(row[1]) WHERE g[key] = row[1][key]] | REMOVE g[key])"
_SET = _EACH + "WITH g, row, properties(g) AS own SET g += row[1] SET g += own"


def _descriptions(catalogue: Catalogue, genes: Iterable[str]) -> dict[str, dict[str, Any]]:
    described = catalogue.describe(genes)
    columns = [described[key].fillna("").tolist() for key in described]
    return {
        gene: {key: value for key, value in zip(described.columns.tolist(), row, strict=True) if value}
        for gene, *row in zip(described.index.tolist(), *columns, strict=True)
    }


def describing_steps(
    old: Catalogue, new: Catalogue, genes: Iterable[str], into: Mapping[str, str]
) -> tuple[list[Step], list[Step]]:
    """The steps to take before the genes move ``into`` others, and those to take afterwards."""
    targets = {gene: into.get(gene, gene) for gene in genes}
    before, after = _descriptions(old, targets), _descriptions(new, targets.values())
    changed = {to for gene, to in targets.items() if gene != to or before.get(gene) != after.get(to)}
    clearing = [[gene, values] for gene, values in before.items() if targets[gene] in changed]
    setting = [[gene, values] for gene, values in after.items() if gene in changed]
    return list(row_steps(_CLEAR, clearing)), list(row_steps(_SET, setting))


def row_steps(cypher: str, rows: list[Any], size: int = 10_000, /, **parameters: Any) -> Iterator[Step]:
    """One statement over ``$rows``, in batches."""
    return (Step(cypher, {"rows": rows[at : at + size], **parameters}) for at in range(0, len(rows), size))


def forgetting_steps(store: Store, name: str) -> list[Step]:
    """What dropping a mapping does to genes: they lose what only it said, and stay merged."""
    mappings = read_mappings(store)
    rest = catalogue_of({other: own for other, own in mappings.items() if other != name})
    clearing, setting = describing_steps(catalogue_of(mappings), rest, set(read_genes(store).gene_of.values()), {})
    return [*clearing, *setting]
