"""The command that measures how far apart diseases lie."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Unpack

from interloom.api.command import command
from interloom.api.naming import slug
from interloom.api.parameters import Option, RngSeed, RunOptions
from interloom.model.errors import InputError, counted
from interloom.model.result import Graph, Result

if TYPE_CHECKING:
    from interloom.api.study import Study


@command("separation", figure="interloom.plots.distances:draw_separation")
def separation(
    study: "Study",
    *,
    network: str | None = None,
    collection: str | None = None,
    disease: Sequence[str] = (),
    min_genes: Annotated[int, Option(least=2)] = 2,
    draws: Annotated[int, Option(least=0)] = 100,
    rng_seed: RngSeed = 0,
    **run: Unpack[RunOptions],
) -> Result:
    """Measure the network separation of diseases; below 0, their neighbourhoods overlap.

    Args:
        collection: The diseases to pair; not needed when only one collection is loaded.
        disease: Pair only these. One alone is paired with its whole collection, and with --collection each is
            paired with all of that.
        min_genes: Leave out diseases with fewer genes in the network.
        draws: Random draws for distance_z; 0 for none.

    Examples:
        interloom separation --collection menche299
        interloom separation --disease asthma --disease "celiac disease"
    """
    import numpy as np

    from interloom.analytics.disease.separation import separation as measure
    from interloom.api.evidence import placing
    from interloom.api.seeds import no_overlap

    graph = study.network(network)
    named = placing.each_named(study, "Disease", "disease", disease)
    if collection is None and len(named) == 1:
        collection = named[0].collection
    rest = [placing.whole(study, "Disease", "collection", collection)] if collection or not named else []
    for own in placing.placed(graph, "Disease", named).itertuples():
        if len(own.positions) < min_genes:
            if own.missing and not len(own.positions):
                raise no_overlap(graph, own.missing, f'genes of "{own.name}"')
            found = counted(len(own.positions), "gene")
            raise InputError(f'"{own.name}" has {found} in the network, and needs {min_genes}. Choose another disease.')
    sets, notes = placing.usable(placing.placed(graph, "Disease", named + rest), graph, min_genes, "disease")
    if len(sets) < 2:
        raise InputError(f'"{sets["name"][0]}" has no other disease to pair with. Add --disease or --collection.')
    subject = "_".join(each.sets["name"].iloc[0] for each in named[:2]) or rest[0].collection
    study.claim(slug("separation", subject), slug("separation", subject, graph.name))

    focus = np.flatnonzero((sets["run"] + ":" + sets["id"]).isin(study.parameters["disease"])) if named else None
    pairs = measure(graph, sets["positions"].tolist(), focus, draws, rng_seed)
    pairs = pairs.sort_values("separation", kind="stable", ignore_index=True)
    a, b, names = pairs["a"].to_numpy(), pairs["b"].to_numpy(), placing.shown_names(sets)
    table = pairs.assign(a=names[a], b=names[b])
    scores = pairs[["separation", "distance", "distance_z", "shared"]]
    overlapping = table[table["separation"] < 0]
    summary = [
        f"Measured {counted(len(table), 'pair')} of {counted(len(sets), 'disease')}: {len(overlapping):,} overlap "
        f"(separation below 0), of which {(overlapping['shared'] > 0).sum():,} also share genes.",
        *notes,
    ]
    warnings = []
    if undefined := int(table["separation"].isna().sum()):
        warnings.append(f"{counted(undefined, 'pair')} got no separation, since no path joins their genes.")
    stats = {"diseases": len(sets), "pairs": len(table), "overlapping": len(overlapping)}
    stored = Graph(relationships=placing.relationships("SEPARATION", sets, sets, (a, b), scores))
    return Result(table, summary, warnings, stats, graph=stored)
