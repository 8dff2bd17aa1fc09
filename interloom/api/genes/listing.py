"""Commands that show how ids resolve, and which do not."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from interloom.api.command import command
from interloom.model.errors import counted
from interloom.model.result import Result

if TYPE_CHECKING:
    import pandas as pd

    from interloom.api.study import Study

_NO_MAPPING = 'No mapping is loaded. Run "interloom load genes" or "interloom fetch hgnc".'


@command("resolve")
def resolve(study: "Study", ids: Sequence[str | int]) -> Result:
    """Show which gene each id names, and why.

    Args:
        ids: Symbols, or ids of any kind that a loaded mapping has.

    Examples:
        interloom resolve p53 ENSG00000141510.17 P04637-2
    """
    from interloom.model.identifiers import clean_id
    from interloom.store.mappings import mapping_runs

    table = _explained(study, [clean_id(each) or str(each) for each in ids])
    return Result(table, warnings=[] if mapping_runs(study.store) else [_NO_MAPPING])


@command("unmapped")
def unmapped(study: "Study", run: str | None = None) -> Result:
    """List the stored genes that no mapping resolves, with the reason and the runs that use them.

    Args:
        run: List only the genes of this run.

    Examples:
        interloom unmapped biogrid
    """
    from interloom.store.genes import read_genes, read_users
    from interloom.store.mappings import read_catalogue
    from interloom.store.runs import get_run

    if run is not None:
        get_run(study.store, run)
    catalogue = read_catalogue(study.store)
    found = catalogue.resolve(read_genes(study.store).gene_of.values())
    users = read_users(study.store, sorted(gene for gene in found if found[gene].gene is None))
    genes = sorted(gene for gene, runs in users.items() if run is None or run in runs)
    table = _explained(study, genes)[["id", "how", "candidates"]].set_axis(["gene", "reason", "candidates"], axis=1)
    table["runs"] = ["|".join(users[gene]) for gene in genes]
    reasons = table["reason"].value_counts()
    summary = f"{counted(len(genes), 'gene')} unmapped" + "".join(f"; {why}: {n:,}" for why, n in reasons.items())
    return Result(table, [f"{summary}."], [] if catalogue.mappings else [_NO_MAPPING], reasons.to_dict())


@command("disagreements")
def disagreements(study: "Study") -> Result:
    """List the ids to which the mappings give different genes. The mapping loaded first wins.

    Examples:
        interloom disagreements
    """
    from interloom.store.genes import read_genes
    from interloom.store.mappings import read_catalogue

    table = study.with_symbols(read_catalogue(study.store).disagreements())
    table.insert(5, "other_symbol", read_genes(study.store).symbols(table["other_gene"]))
    return Result(table, [f"The mappings disagree on {counted(table['id'].nunique(), 'id')}."])


def _explained(study: "Study", ids: list[str]) -> "pd.DataFrame":
    import pandas as pd

    from interloom.model.catalogue import Resolution
    from interloom.store.genes import read_genes
    from interloom.store.mappings import read_catalogue

    index, found = read_genes(study.store), read_catalogue(study.store).resolve(ids)
    for each in found:
        if index.gene_of.get(each) not in (None, each, found[each].gene):
            found[each] = Resolution(index.gene_of[each], "earlier merge")
    tied = sorted({gene for each in found.values() for gene in each.candidates})
    symbols = dict(zip(tied, index.symbols(tied).fillna(""), strict=True))
    rows = [
        (
            each,
            gene,
            how,
            "|".join(f"{symbols[one]} ({one})" if symbols[one] else one for one in candidates) or None,
            source,
        )
        for each in ids
        for gene, how, candidates, source in [found[each]]
    ]
    table = pd.DataFrame(rows, columns=["id", "gene", "how", "candidates", "mapping"], dtype=str)
    table.insert(2, "symbol", index.symbols(table["gene"].fillna("")))
    return table
