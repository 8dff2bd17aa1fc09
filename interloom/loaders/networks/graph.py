"""A network from the nodes and edges of a graph file: SIF, GraphML or CX."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from interloom.loaders.files import File
from interloom.loaders.layout import key
from interloom.loaders.networks.build import WEIGHT_COLUMNS, edge_list, unweighted, weights
from interloom.loaders.networks.signs import signs
from interloom.loaders.table import read_table
from interloom.loaders.tally import Tally
from interloom.model.identifiers import clean_ids
from interloom.model.network import EdgeList

_NOT_GENES = {"complex", "proteinfamily", "family", "smallmolecule", "chemical", "compound", "drug", "metabolite"}
_NOT_GENES |= {"phenotype", "stimulus", "disease", "pathway", "abstract", "physicalentity", "smallmoleculereference"}


def from_graph(
    file: File,
    nodes: Mapping[Any, tuple[object, object]],
    ends: Sequence[tuple[Any, Any]],
    attributes: pd.DataFrame,
    weight: str | int | None = None,
    notes: Sequence[str] = (),
    arrows: bool | None = None,
) -> EdgeList:
    """``nodes`` gives each node's name and type, and ``attributes`` has a row an edge.

    ``arrows`` is whether the file calls its edges directed. Editors say so of every graph, so a network is directed
    only if its edges also have signs.
    """
    place = {node: at for at, node in enumerate(nodes)}
    genes = clean_ids([*(name for name, _ in nodes.values()), None])
    other = np.array([*(key(kind) in _NOT_GENES for _, kind in nodes.values()), False])
    source, target = (np.array([place.get(edge[side], -1) for edge in ends], dtype=int) for side in (0, 1))
    lost = {"nodes that are not genes": other.sum(), "nodes with no name": (pd.isna(genes) & ~other).sum() - 1}
    tally = Tally(len(ends), {reason: int(count) for reason, count in lost.items() if count})
    tally.drop(other[source] | other[target], "rows with a partner that is not a gene")
    tally.require(file, "edges")
    notes, values, sign = list(notes), None, None
    if len(attributes.columns):
        table = read_table(File(file.name, frame=attributes), header=True)
        column = table.find(*WEIGHT_COLUMNS) if weight is None else None
        if weight is not None and not unweighted(weight):
            column = table.column(weight, option="--weight")
        if column is not None:
            values = weights(table, column)
            notes.append(f"Weights come from {table.label(column)}.")
        if arrows is not False and (column := table.find("sign", "effect", "interaction")) is not None:
            codes, words = table.codes(column)
            sign = signs(words)[codes]
            sign = sign if 2 * np.count_nonzero(sign) > len(sign) or table.has("sign") else None
    elif weight is not None and not unweighted(weight):
        raise file.error(None, "its edges have no attributes. Leave out --weight.")
    if sign is not None:
        notes.append("Edges are directed, as they have signs.")
    elif arrows:
        notes.append("Edges have no signs, so they are undirected unless you give --directed.")
    isolated = [gene for gene in genes[~other] if gene is not None]
    return edge_list(
        file, (source, genes), (target, genes), tally, values, sign, isolated, directed=sign is not None, notes=notes
    )
