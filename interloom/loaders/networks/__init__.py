"""Network files. Importing this package imports nothing heavy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from interloom.loaders.formats import choose_format, read_format, takes
from interloom.model.method import Method

if TYPE_CHECKING:
    from interloom.loaders.files import Source
    from interloom.model.network import EdgeList

NETWORK_FORMATS: dict[str, Method] = {
    "graphml": Method(f"{__name__}.graphml:read", "GraphML"),
    "cx": Method(f"{__name__}.cx:read", "CX and CX2, from NDEx and Cytoscape"),
    "sif": Method(f"{__name__}.sif:read", "SIF and extended SIF"),
    "string": Method(f"{__name__}.string:read", "STRING links and exports"),
    "biogrid": Method(f"{__name__}.biogrid:read", "BioGRID TAB2 and TAB3"),
    "mitab": Method(f"{__name__}.mitab:read", "PSI-MITAB 2.5 to 2.8"),
    "hippie": Method(f"{__name__}.hippie:read", "HIPPIE"),
    "omnipath": Method(f"{__name__}.omnipath:read", "OmniPath interactions"),
    "reactome": Method(f"{__name__}.reactome:read", "Reactome interactions"),
    "edges": Method(f"{__name__}.edges:read", "A table with an edge a row, such as HuRI, DoRothEA or TRRUST"),
}


def read_network(
    source: Source,
    *,
    input_format: str | None = None,
    source_column: str | int | None = None,
    target_column: str | int | None = None,
    weight: str | int | None = None,
    header: bool | None = None,
    min_score: float | None = None,
    costs: bool | None = None,
    directed: bool | None = None,
    sign_column: str | int | None = None,
    levels: str | None = None,
    channels: str | Sequence[str] | None = None,
    species: str | int | None = None,
    interactions: str | None = None,
) -> EdgeList:
    """Read a network from a path or a data frame, in the format that its content shows.

    An option left at None follows the file; one that the format has no use for is refused.

    Args:
        source_column, target_column, sign_column: A column's name or its number, from 1.
        weight: A column, or "none". By default an evident one is taken.
        min_score: The lowest weight to keep. For STRING, 700 and 0.7 are the same.
        costs: The column holds costs, where lower is stronger; the weight is 1 / cost.
        directed: Whether edges run from source to target. Signed and regulator-target files do by default.
        levels: The confidence letters of DoRothEA to keep, such as "ABC".
        channels: The STRING channels from which to recombine the score.
        species: A name, an NCBI taxon or "all". By default, the species of most rows.
        interactions: "physical" (the default), "genetic" or "all", for BioGRID and MITAB.
    """
    from interloom.loaders.files import open_source
    from interloom.loaders.markup import refuse_preface
    from interloom.loaders.networks.build import at_least, oriented, unweighted

    file = open_source(source)
    refuse_preface(file)
    name = choose_format(NETWORK_FORMATS, file, input_format)
    columns = {"source_column": source_column, "target_column": target_column, "sign_column": sign_column}
    if input_format is None and source_column is not None and not takes(NETWORK_FORMATS[name], "source_column"):
        name = "edges"
    # Scores may select the edges and then be set aside.
    plain = unweighted(weight)
    if plain and (min_score is not None or channels or not takes(NETWORK_FORMATS[name], "weight")):
        weight = None
    options: dict[str, object] = {
        "weight": weight,
        "header": header,
        "costs": costs,
        "levels": levels,
        "channels": channels or None,
    }
    options |= {"interactions": interactions, **columns}
    edges = read_format(NETWORK_FORMATS, name, file, options, directed=directed, species=species)
    if min_score is not None:
        edges = at_least(file, edges, min_score / 1000 if name == "string" and min_score > 1 else min_score)
    if plain:
        edges = replace(edges, weight=None)
    return edges if directed is None else oriented(edges, directed)
