"""The command that finds disease modules."""

from typing import TYPE_CHECKING, Annotated, Unpack

from interloom.analytics.disease import RANKERS
from interloom.api.command import command
from interloom.api.naming import slug
from interloom.api.parameters import Count, Option
from interloom.api.seed_options import SeedOptions
from interloom.model.errors import InputError, counted
from interloom.model.result import GENE, End, Graph, Nodes, Relationships, Result

if TYPE_CHECKING:
    from interloom.api.study import Study


@command("module")
def module(
    study: "Study",
    *,
    network: str | None = None,
    all: bool = False,
    collection: str | None = None,
    method: Annotated[str, Option(choices=RANKERS)] = "fusion",
    size: Count = 100,
    alpha: Count = 1,
    **options: Unpack[SeedOptions],
) -> Result:
    """Grow seed genes into a disease module.

    Args:
        all: Find a module for every disease of a collection.
        collection: With --all, the disease collection; not needed when only one is loaded.
        method: The ranker.
        size: How many genes to add to the seeds.
        alpha: With diamond, how many times each seed counts.

    Examples:
        interloom module --disease "lysosomal storage diseases" --method diamond --size 200 --name lsd
    """
    import numpy as np
    import pandas as pd

    from interloom.analytics.disease.ranking import Options, rank
    from interloom.api.seeds import choose_seeds, has_seeds, seed_sets

    graph = study.network(network)
    if all and has_seeds(options):
        raise InputError("--all takes its seeds from the diseases. Leave out the other seeds.")
    if all:
        diseases = study.sets("Disease", collection)
        seeds = [each for each in seed_sets(graph, diseases, "Disease") if len(each.positions)]
    else:
        seeds = [choose_seeds(study, graph, options)]
    subject = diseases.collection if all else seeds[0].name
    name = study.claim(slug(method, subject), slug(method, subject, graph.name))
    weights = None if seeds[0].weights is None else [seeds[0].weights]
    rankings = rank(graph, [each.positions for each in seeds], method, size, Options(alpha=alpha), weights)
    parts, nodes, links = [], [], []
    for each, ranking in zip(seeds, rankings, strict=True):
        key = each.origin[2] if all and each.origin else name
        added = {"gene": graph.genes[ranking.genes], "rank": np.arange(1, len(ranking.genes) + 1), "seed": False}
        parts += [
            pd.DataFrame(
                {"end": key, "module": each.name, "gene": graph.genes[each.positions], "rank": 0, "seed": True}
            ),
            pd.DataFrame({"end": key, "module": each.name, **added, "score": ranking.score, "pvalue": ranking.pvalue}),
        ]
        nodes.append(
            {"id": key, "name": each.name, "network": graph.name, "method": method, "size": len(ranking.genes)}
        )
        if each.origin and each.origin[0] == "Disease":
            links.append({"start": key, "end": each.origin[2], "run": each.origin[1]})
    rows = pd.concat(parts, ignore_index=True).astype({"pvalue": float}).assign(stability=np.nan)
    members = rows.drop(columns="module").rename(columns={"gene": "start"})
    stored = Graph(
        nodes=[Nodes("Module", pd.DataFrame(nodes))],
        relationships=[Relationships("IN_MODULE", GENE, End("Module"), members)],
    )
    if links:
        ends = End("Module"), End("Disease", links[0]["run"])
        stored.relationships.append(Relationships("MODULE_OF", *ends, pd.DataFrame(links).drop(columns="run")))
    table = study.with_symbols(rows[["module", "rank", "gene", "seed", "score", "pvalue", "stability"]])
    summary = [f"Added {counted(int((~rows['seed']).sum()), 'gene')} to {counted(int(rows['seed'].sum()), 'seed')}."]
    warnings = [line for each, ranking in zip(seeds, rankings, strict=True) for line in each.warnings + ranking.notes]
    return Result(table, summary + [note for each in seeds for note in each.notes], warnings, graph=stored)
