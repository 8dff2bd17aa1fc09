"""BioPAX Level 3. Each pathway is a set, with its reactions and their participants as nodes."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from interloom.loaders.drawing import Drawing, Node, is_gene_kind
from interloom.loaders.files import File
from interloom.loaders.genesets.topology import from_drawings
from interloom.loaders.markup import read_xml, root_name
from interloom.loaders.species import only_taxon
from interloom.model.genesets import GeneSets

_INWARD = ("left", "controller", "cofactor", "participant", "template", "component", "memberPhysicalEntity")
_OUTWARD = ("right", "controlled", "product")
_PARTS = ("pathwayComponent", "pathwayOrder", "stepProcess", "stepConversion")
_GENE_DATABASES = ("entrez gene|ncbi ?gene", "uniprot.*|swiss-?prot.*", "hgnc symbol", "ensembl.*")


@dataclass
class _Thing:
    """An RDF resource: its class, and for each property its texts or the ids that it points to."""

    kind: str = ""
    values: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def first(self, *names: str) -> str:
        return next((value for name in names for value in self.values[name]), "")

    @property
    def name(self) -> str:
        return self.first("displayName", "standardName", "name")


_Things = defaultdict[str, _Thing]


def recognises(file: File) -> bool:
    return root_name(file) == "RDF"


def read(file: File) -> GeneSets:
    return from_drawings(file, parse(file))


def parse(file: File) -> list[Drawing]:
    if b"biopax-level3" not in file.data:
        raise file.error(None, "this RDF is not BioPAX Level 3. Download that level, or convert it with Paxtools.")
    things = _things(read_xml(file))
    pathways = [key for key, thing in things.items() if thing.kind == "Pathway"]
    ids = {key: _stable_id(things, key, file) for key in pathways}
    drawings = []
    controls = defaultdict(list)
    for key, thing in things.items():
        for process in thing.values.get("controlled", ()):
            controls[process].append(key)
    for key in pathways:
        drawing = Drawing(ids[key], things[key].name or ids[key], file.name)
        drawing.children = [ids[part] for part in things[key].values["pathwayComponent"] if part in ids]
        drawing.taxon = only_taxon(
            [found for source in things[key].values["organism"] for found in _xrefs(things, source, ".*taxonomy")]
        )
        drawings.append(_draw(drawing, things, _processes(things, key, controls)))
    if pathways:
        return drawings
    parts = [key for key, thing in things.items() if thing.first(*_INWARD, *_OUTWARD)]
    return [_draw(Drawing(file.stem, file.stem, file.name), things, parts)]


def _things(root: Element) -> _Things:
    """Resources, whether they are listed one after another or written inside each other."""
    things: _Things = defaultdict(_Thing)
    base = root.get("base", "").rstrip("#") + "#"

    def key(element: Element) -> str:
        found = element.get("ID") or element.get("about") or element.get("resource") or ""
        return found.removeprefix(base).removeprefix("#")

    for element in root.iter():
        if element.tag[:1].isupper() and key(element):
            thing = things[key(element)]
            thing.kind = element.tag
            for part in element:
                thing.values[part.tag] += [key(inner) for inner in part] or [key(part) or (part.text or "").strip()]
    return things


def _xrefs(things: _Things, key: str, database: str, kind: str = "") -> list[str]:
    xrefs = [things[xref] for xref in things[key].values["xref"]]
    fitting = (xref for xref in xrefs if re.fullmatch(database, xref.first("db"), re.I) and xref.kind.startswith(kind))
    return list(dict.fromkeys(xref.first("id") for xref in fitting))


def _stable_id(things: _Things, key: str, file: File) -> str:
    """Reactome's id or a URI. Ids such as Pathway1 recur in every file, so they gain the file's name."""
    stable = (found for found in _xrefs(things, key, "reactome", "Unification") if found.startswith(("R-", "REACT_")))
    return next(stable, key if "://" in key else f"{file.stem}#{key}")


def _processes(things: _Things, pathway: str, controls: dict[str, list[str]]) -> list[str]:
    """The reactions of a pathway and of those within it, with their ``controls``, which it need not list."""
    found, waiting = {pathway: None}, [pathway]
    while waiting:
        thing = things[key := waiting.pop()]
        parts = [part for name in _PARTS for part in thing.values[name]]
        parts += [] if thing.kind == "Pathway" else controls.get(key, [])
        new = dict.fromkeys(part for part in parts if part not in found)
        found |= new
        waiting += new
    return [key for key in found if not things[key].kind.endswith(("Pathway", "Step"))]


def _draw(drawing: Drawing, things: _Things, waiting: list[str]) -> Drawing:
    while waiting:
        if (key := waiting.pop()) in drawing.nodes:
            continue
        thing = things[key]
        drawing.nodes[key] = Node(thing.name, thing.kind or "Unknown", _gene(things, key))
        # A family may list its members in its reference.
        for member in things[thing.first("entityReference") or key].values["memberEntityReference"]:
            drawing.edges.append((member, key, "member"))
            waiting.append(member)
        turned = ("left", "right") if thing.first("conversionDirection").upper().startswith("RIGHT") else ()
        for name in (*_INWARD, *_OUTWARD):
            inward = (name in _INWARD) != (name in turned)
            for other in thing.values[name]:
                relation = {"memberPhysicalEntity": "member", "controlled": thing.first("controlType")}.get(
                    name
                ) or name
                drawing.edges.append((other, key, relation) if inward else (key, other, relation))
                waiting.append(other)
    return drawing


def _gene(things: _Things, key: str) -> str | None:
    """The one Entrez id of a protein, or else its UniProt accession, symbol or Ensembl id."""
    if not is_gene_kind(things[key].kind):
        return None
    reference = things[key].first("entityReference") or key
    for database in _GENE_DATABASES:
        found = _xrefs(things, reference, database) or _xrefs(things, key, database)
        if own := [gene for gene in found if len(found) == 1 or reference.endswith(gene)]:
            return own[0]
    return next(iter(_xrefs(things, reference, _GENE_DATABASES[1])), None)
