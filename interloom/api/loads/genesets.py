"""The commands that load gene sets."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Unpack

from interloom.api.command import command
from interloom.api.naming import stem
from interloom.api.parameters import Option, RunOptions, Source
from interloom.loaders.genesets import GENE_SET_FORMATS, read_gene_sets
from interloom.model.errors import counted, left_out
from interloom.model.result import GENE, End, Graph, Nodes, Relationships, Result

if TYPE_CHECKING:
    from interloom.api.study import Study


@command("load diseases")
def load_diseases(
    study: "Study",
    file: Source,
    *,
    input_format: Annotated[str, Option(choices=GENE_SET_FORMATS)] | None = None,
    **run: Unpack[RunOptions],
) -> Result:
    """Load diseases with their genes.

    Args:
        file: A GMT file, a table of disease and gene, or one disease's gene list.

    Examples:
        interloom load diseases diseases.gmt --name diamond70
    """
    import pandas as pd

    from interloom.api.genes.joining import join

    name = study.claim(stem(file, "diseases"))
    found = read_gene_sets(file, input_format=input_format, default_name=name)
    joined = join(study, found.members["gene"], found.taxon)
    found = replace(found, members=found.members.assign(gene=joined.genes)).simplified()
    members = found.members.rename(columns={"gene": "start", "set": "end"})
    stats = {"diseases": len(found.sets), "genes": members["start"].nunique(), "associations": len(members)}
    graph = Graph(
        joined.rows,
        nodes=[Nodes("Disease", found.sets.assign(collection=name))],
        relationships=[Relationships("ASSOCIATED_WITH", GENE, End("Disease"), members)],
    )
    summary = f"Loaded {counted(len(found.sets), 'disease')} with {counted(stats['genes'], 'gene')}."
    lines = [summary, *left_out(found.dropped), *found.notes, *joined.notes]
    return Result(pd.DataFrame([{"collection": name, **stats}]), lines, joined.warnings, stats, graph=graph)
