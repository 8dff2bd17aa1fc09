"""KEGG's KGML. An entry of several genes is a family, with a node for each member."""

from interloom.loaders.drawing import Drawing, Node
from interloom.loaders.files import File
from interloom.loaders.genesets.topology import from_drawings
from interloom.loaders.markup import read_xml, root_name
from interloom.loaders.species import taxon_of
from interloom.model.genesets import GeneSets


def recognises(file: File) -> bool:
    return root_name(file) == "pathway"


def read(file: File) -> GeneSets:
    return from_drawings(file, parse(file))


def parse(file: File) -> list[Drawing]:
    root = read_xml(file)
    pathway = root.get("name", "").removeprefix("path:") or file.stem
    drawing = Drawing(pathway, root.get("title") or pathway, file.name, taxon=taxon_of(root.get("org")))
    entries = {entry.get("id", ""): entry for entry in root.findall("entry")}
    for key, entry in entries.items():
        names, kind = entry.get("name", "").split(), entry.get("type", "other")
        label = next((graphics.get("name") for graphics in entry.findall("graphics")), None) or " ".join(names)
        genes = [name.rpartition(":")[2] for name in names] if kind == "gene" else []
        drawing.nodes[key] = Node(label, "family" if len(genes) > 1 else kind, genes[0] if len(genes) == 1 else None)
        for name, gene in zip(names, genes, strict=True) if len(genes) > 1 else ():
            drawing.nodes[f"{key}/{gene}"] = Node(name, "gene", gene)
            drawing.connect(f"{key}/{gene}", key, "member")
    for key, entry in entries.items():
        for component in entry.findall("component"):
            drawing.connect(component.get("id"), key, "component")
    for relation in root.findall("relation"):
        kinds = ", ".join(subtype.get("name", "") for subtype in relation.findall("subtype"))
        drawing.connect(relation.get("entry1"), relation.get("entry2"), kinds or relation.get("type", ""))

    # Before version 0.7, reactions and their compounds were known by name alone.
    named = {entry.get("name"): key for key, entry in entries.items()}
    for reaction in root.findall("reaction"):
        enzymes = [reaction.get("id")]
        if enzymes[0] is None:
            enzymes = [
                key for key, entry in entries.items() if reaction.get("name") in entry.get("reaction", "").split()
            ]
        way = "reversible " if reaction.get("type") == "reversible" else ""
        for enzyme in enzymes or [None]:
            for part in reaction:
                compound = part.get("id") or named.get(part.get("name"))
                source, target = (compound, enzyme) if part.tag == "substrate" else (enzyme, compound)
                drawing.connect(source, target, way + part.tag)
    return [drawing]
