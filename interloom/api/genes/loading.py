"""The command that loads a mapping of identifiers."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Unpack

from interloom.api.command import command
from interloom.api.naming import stem
from interloom.api.parameters import Option, RunOptions, Source
from interloom.loaders.mappings import MAPPING_FORMATS, read_mapping
from interloom.model.errors import InputError, counted, left_out, sample
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.api.study import Study
    from interloom.model.mapping import Mapping
    from interloom.store.merging import Merge


@command("load genes")
def load_genes(
    study: "Study",
    files: Sequence[Source],
    *,
    input_format: Annotated[str, Option(choices=MAPPING_FORMATS)] | None = None,
    gene_column: str | int | None = None,
    id_columns: Sequence[str | int] = (),
    header: bool | None = None,
    species: str | int | None = None,
    **run: Unpack[RunOptions],
) -> Result:
    """Load a mapping of identifiers, so that files with different kinds of id meet on the same genes.

    Genes that are already stored are merged, with all that is attached to them. That cannot be undone.

    Args:
        files: HGNC, NCBI gene_info, STRING aliases or info, protein FASTA, or any table of ids. The first to resolve
            an id wins.
        gene_column: The column of a table that says which gene a row is about, by name or number.
        id_columns: Further columns of a table whose values name the gene.
        header: Whether a table's first row names the columns.
        species: The species to take from a file of several, or that of a file that does not tell.

    Examples:
        interloom load genes hgnc_complete_set.txt --name hgnc
        interloom load genes 4932.protein.info.v12.0.txt.gz 4932.protein.aliases.v12.0.txt.gz
    """
    import pandas as pd

    from interloom.api.genes.joining import account
    from interloom.store.mappings import catalogue_of, mapping_runs, mapping_stats, mapping_tables, read_mappings
    from interloom.store.merging import plan_merge

    name = study.claim(stem(files[0], "genes"))
    mappings = [
        read_mapping(
            file,
            input_format=input_format,
            gene_column=gene_column,
            id_columns=id_columns,
            header=header,
            species=species,
        )
        for file in files
    ]
    stats = _check_species(study, mappings)
    stored = read_mappings(study.store)
    positions = {each.name: each.stats["position"] for each in mapping_runs(study.store)}
    catalogue = catalogue_of(stored | {name: mappings})
    merge = plan_merge(study.store, catalogue_of(stored), catalogue)
    study.more = lambda: merge.steps

    rows = [(each.source, each.format, len(each.genes), each.names["name"].nunique()) for each in mappings]
    summary = []
    for (source, _, genes, ids), each in zip(rows, mappings, strict=True):
        summary += [f"{source} has {counted(ids, 'id')} for {counted(genes, 'gene')}.", *left_out(each.dropped)]
        summary += each.notes
    notes, warnings, counts = account(catalogue, merge.remaining) if merge.genes else ([], [], {})
    summary += [*_merge_summary(merge, counts.get("unmapped", 0)), *notes[1:]]
    disputed = catalogue.disagreements()
    sources = [each.source for each in mappings]
    disputed = disputed[disputed["other_mapping"].isin(sources) | disputed["mapping"].isin(sources)]
    if len(disputed):
        warnings.append(
            f"Mappings disagree on {counted(disputed['id'].nunique(), 'id')}: {sample(disputed['id'].unique(), 3)}. "
            'The one loaded first wins; "interloom disagreements" lists them.'
        )
    stats |= counts | mapping_stats(mappings, positions.get(name, max(positions.values(), default=0) + 1))
    stats |= {
        "renamed": len(merge.into),
        "merged": len(merge.genes) - len(merge.remaining),
        "repeated_edges": merge.repeated_edges.total(),
        "self_loops": merge.self_loops.total(),
        "repeated_memberships": merge.repeated_memberships.total(),
        "disagreements": len(disputed),
    }
    renamed = pd.DataFrame(sorted(merge.into.items()), columns=["was", "gene"], dtype=str)
    tables = mapping_tables(mappings) | {"renamed": renamed}
    return Result(pd.DataFrame(rows, columns=["file", "format", "genes", "ids"]), summary, warnings, stats, tables)


def _check_species(study: "Study", mappings: "list[Mapping]") -> dict[str, object]:
    """Refuse a mapping that would turn the genes of one species into another's. Returns the stats of its own."""
    from interloom.store.mappings import origin_stats, read_origins

    known = {f'"{run}"': origin for run, origin in read_origins(study.store, study.name).items()}
    for mapping in mappings:
        origin = mapping.origin
        for holder, held in known.items():
            if origin.clashes(held):
                if not origin.taxon:
                    remedy = f"Use another --db, or add --species {held.taxon or 'NAME'} if the species is the same."
                elif not held.taxon:
                    remedy = f"Load {holder} again with --replace and --orthologs TABLE, or with --species "
                    remedy += f"{origin.taxon} if the species is the same."
                else:
                    remedy = "Use another --db."
                problem = f"{mapping.source} has {origin}, but {holder} has {held}"
                raise InputError(f"{problem}, and a database holds one species.\n{remedy}")
        known[mapping.source] = origin
    return origin_stats(max((each.origin for each in mappings), key=lambda own: (bool(own.taxon), bool(own.symbols))))


def _merge_summary(merge: "Merge", unmapped: int) -> list[str]:
    if not merge.genes:
        return []
    before, after = len(merge.genes), len(merge.remaining)
    lines = [
        f"Of {counted(before, 'stored gene')}, {len(merge.into):,} took a new id and {before - after:,} were merged "
        f"into another. {after - unmapped:,} of the {after:,} that remain are mapped."
    ]
    for network in sorted(merge.repeated_edges + merge.self_loops):
        lines.append(
            f'Network "{network}": {counted(merge.repeated_edges[network], "repeated edge")} merged, '
            f"{counted(merge.self_loops[network], 'new self-loop')} dropped."
        )
    for run, count in sorted(merge.repeated_memberships.items()):
        lines.append(f'"{run}": {counted(count, "repeated membership")} merged.')
    return lines
