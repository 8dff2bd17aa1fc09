"""GraphML, as Cytoscape, igraph, NetworkX, Gephi and yEd write it."""

import re
from xml.etree.ElementTree import Element

import pandas as pd

from interloom.loaders.files import File
from interloom.loaders.markup import read_xml, root_name
from interloom.loaders.networks.graph import from_graph
from interloom.model.errors import counted
from interloom.model.network import EdgeList


def recognises(file: File) -> bool:
    return root_name(file) == "graphml"


def read(file: File, *, weight: str | int | None = None) -> EdgeList:
    root = read_xml(file)
    names = {entry.get("id"): entry.get("attr.name", entry.get("id", "")).casefold() for entry in root.iter("key")}
    defaults = {
        names[entry.get("id")]: entry.findtext("default")
        for entry in root.iter("key")
        if entry.get("for", "all") in ("edge", "all") and entry.find("default") is not None
    }

    def attributes(element: Element) -> dict[str, str | None]:
        drawn = element.findtext("data//NodeLabel")  # yEd keeps a node's label with its shape
        found = {names.get(data.get("key"), ""): data.text for data in element.findall("data")}
        return {"label": drawn.strip(), **found} if drawn else found

    about = {node.get("id", ""): attributes(node) for node in root.iter("node")}
    # igraph and Cytoscape number their nodes and keep the gene in an attribute.
    numbered = all(re.fullmatch(r"n?\d+(::n\d+)*", node) for node in about)
    labels = ("gene", "name", "shared name", "label", "id") if numbered else ()
    # A few nodes without a name must not turn the numbers of all into genes.
    filled = {name: sum(bool(found.get(name)) for found in about.values()) for name in labels}
    label = max((name for name in labels if 2 * filled[name] > len(about)), key=filled.__getitem__, default=None)
    nodes = {node: (found.get(label) if label else node, found.get("type")) for node, found in about.items()}
    edges = list(root.iter("edge"))
    ends = [(edge.get("source"), edge.get("target")) for edge in edges]
    notes = [f'Genes come from the attribute "{label}".'] if label else []
    if hyperedges := len(list(root.iter("hyperedge"))):
        notes.append(f"Left out {counted(hyperedges, 'hyperedge')}.")
    arrows = any(graph.get("edgedefault") == "directed" for graph in root.iter("graph"))
    arrows |= any(edge.get("directed") == "true" for edge in edges)
    about_edges = pd.DataFrame([defaults | attributes(edge) for edge in edges])
    return from_graph(file, nodes, ends, about_edges, weight, notes, arrows)
