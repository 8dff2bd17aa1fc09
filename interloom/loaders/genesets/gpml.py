"""WikiPathways' GPML, 2013a and 2021."""

import re
from itertools import pairwise
from xml.etree.ElementTree import Element

from interloom.loaders.drawing import Drawing, Node, is_gene_kind
from interloom.loaders.files import File
from interloom.loaders.genesets.topology import from_drawings
from interloom.loaders.markup import read_xml, root_name
from interloom.loaders.species import taxon_of
from interloom.model.genesets import GeneSets

_GENE_DATABASES = re.compile("entrez|ncbigene|ensembl|uniprot|hgnc|sgd|flybase|wormbase|tair|zfin|mgi|rgd", re.I)
_PLAIN = ("", "Line", "Undirected")


def recognises(file: File) -> bool:
    return root_name(file) == "Pathway"


def read(file: File) -> GeneSets:
    return from_drawings(file, parse(file))


def _get(element: Element, *names: str) -> str:
    """An attribute under any of the names that the versions give it."""
    return next((element.attrib[name] for name in names if element.get(name)), "")


def _id(element: Element) -> str:
    return _get(element, "elementId", "GraphId")


def parse(file: File) -> list[Drawing]:
    root = read_xml(file)
    number = re.search(r"WP\d+", _get(root, "version", "Version") + " " + file.name)
    pathway = number[0] if number else file.stem
    taxon = taxon_of(_get(root, "organism", "Organism"))
    drawing = Drawing(pathway, _get(root, "title", "Name") or pathway, file.name, taxon=taxon)
    lines = [*root.iter("Interaction"), *root.iter("Line")]  # as they were named before 2013
    touched = {_get(point, "elementRef", "GraphRef") for line in lines for point in line.iter("Point")} - {""}
    # A line that ends on a state, such as a phosphate, ends on its protein.
    owner = {_id(state): state.get("GraphRef", "") for state in root.iter("State")}
    elements: dict[str, Element] = {}
    for at, element in enumerate(root.iter()):
        if element.tag in ("DataNode", "Group") or (element.tag in ("Label", "Shape") and _id(element) in touched):
            key = _id(element) or element.get("GroupId") or f"#{at}"
            elements[key], drawing.nodes[key] = element, _node(element)
            owner |= {_id(state): key for state in element.iter("State")}
    groups = {element.get("GroupId"): key for key, element in elements.items() if element.tag == "Group"}
    for key, element in elements.items():
        if group := _get(element, "groupRef", "GroupRef"):
            drawing.connect(key, groups.get(group, group), "component")
    for anchor in root.iter("Anchor"):
        if _id(anchor) in touched:
            drawing.nodes[_id(anchor)] = Node("", "anchor")
    owner.pop("", None)
    for line in lines:
        points = list(line.iter("Point")) or [line]
        ends = [_get(point, "elementRef", "GraphRef") for point in (points[0], points[-1])]
        tail, head = (_get(point, "arrowHead", "ArrowHead") for point in (points[0], points[-1]))
        # Other lines meet this one at its anchors, so it runs through them.
        anchors = [_id(anchor) for anchor in line.iter("Anchor") if _id(anchor) in touched]
        path = [owner.get(ends[0], ends[0]), *anchors, owner.get(ends[1], ends[1])]
        if head in _PLAIN and tail not in _PLAIN:
            path, head = path[::-1], tail
        for source, target in pairwise(path):
            drawing.connect(source, target, head or "Line")
    return [drawing]


def _node(element: Element) -> Node:
    name = " ".join(_get(element, "textLabel", "TextLabel").split())
    if element.tag != "DataNode":
        return Node(name, "complex" if _get(element, "type", "Style") == "Complex" else element.tag.lower())
    kind = _get(element, "type", "Type") or "Unknown"
    for xref in element.findall("Xref"):
        gene, database = _get(xref, "identifier", "ID").strip(), _get(xref, "dataSource", "Database").casefold()
        if gene.isdigit() and database.startswith("hgnc"):
            gene = f"HGNC:{gene}"
        # A bare number passes for an Entrez id, so another database's gives way to the label.
        if gene and _GENE_DATABASES.match(database) and (not gene.isdigit() or database.startswith(("entrez", "ncbi"))):
            return Node(name, kind, gene)
    return Node(name, kind, name if is_gene_kind(kind) and " " not in name else None)
