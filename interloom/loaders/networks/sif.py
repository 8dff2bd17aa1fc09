"""SIF as a network."""

import pandas as pd

from interloom.loaders.files import File
from interloom.loaders.networks.graph import from_graph
from interloom.loaders.sif import parse, recognises
from interloom.model.network import EdgeList

__all__ = ["read", "recognises"]


def read(file: File) -> EdgeList:
    (drawing,) = parse(file)
    nodes = {name: (name, node.kind) for name, node in drawing.nodes.items()}
    relations = pd.DataFrame({"interaction": [edge[2] for edge in drawing.edges]})
    return from_graph(file, nodes, [edge[:2] for edge in drawing.edges], relations, notes=drawing.notes)
