"""Pathways that are graphs: from the drawings in one file, or in a folder of files, to ``GeneSets``."""

import sys
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from interloom.loaders.drawing import Drawing
from interloom.loaders.files import File, open_source, shown
from interloom.loaders.genesets.build import check_lengths
from interloom.model.errors import InputError, sample
from interloom.model.genesets import GeneSets, Topology
from interloom.model.identifiers import clean_ids
from interloom.model.method import Method
from interloom.model.progress import progress


def read_folder(folder: Path, formats: Mapping[str, Method], name: str | None) -> GeneSets:
    """Every pathway file in a folder. A format with a topology has ``parse(file) -> list[Drawing]``."""
    modules = {key: sys.modules[method.load().__module__] for key, method in formats.items()}
    modules = {key: module for key, module in modules.items() if hasattr(module, "parse")}
    if name is not None and name.casefold() not in modules:
        raise InputError(f"A folder holds pathways as {', '.join(modules)}, not as {shown(name)}.")
    paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    drawings, others = [], []
    with progress("Reading pathways", len(paths)) as advance:
        for path in paths:
            module = None
            if path.is_file() and path.suffix.casefold() not in (".png", ".pdf", ".jpg", ".gif"):
                file = open_source(path)
                fitting = (module for module in modules.values() if module.recognises(file))
                module = modules[name.casefold()] if name else next(fitting, None)
            if module is None:
                others.append(path.name)
            else:
                drawings += module.parse(file)
            advance(1)
    if not drawings:
        raise InputError(f"{folder} has no pathway in a known format ({', '.join(modules)}).")
    found = from_drawings(File(folder.name), drawings)
    if others:
        found.dropped["files that are not pathways"] = len(others)
        found.notes.append(f"Passed over {sample(others)}.")
    return found


def from_drawings(file: File, drawings: list[Drawing]) -> GeneSets:
    drawings = sorted(drawings, key=lambda drawing: drawing.id)
    sets = pd.DataFrame(
        [(one.id, one.name, one.source) for one in drawings], columns=["id", "name", "source"], dtype=str
    )
    if len(twice := sets[sets.duplicated("id", keep=False)]):
        first, second = twice["source"].iloc[:2]
        raise file.error(None, f"{first} and {second} are both the pathway {shown(twice['id'].iloc[0])}. Remove one.")
    rows = [(one.id, key, *node) for one in drawings for key, node in one.nodes.items()]
    if not rows:
        raise file.error(None, "there are no nodes in it.")
    nodes = pd.DataFrame(rows, columns=["set", "id", "name", "kind", "gene"], dtype=str)
    nodes["gene"] = pd.Series(clean_ids(nodes["gene"]), dtype=str)
    links = [(one.id, *edge) for one in drawings for edge in one.edges]
    edges = pd.DataFrame(links, columns=["set", "source", "target", "relation"], dtype=str)
    check_lengths(file, sets["id"], sets["name"], nodes["gene"])
    topology = Topology(*(part.sort_values(list(part.columns), ignore_index=True) for part in (nodes, edges)))
    members = nodes[["set", "gene"]].dropna()
    within = sorted({(child, one.id) for one in drawings for child in one.children})
    hierarchy = pd.DataFrame(within, columns=["child", "parent"], dtype=str) if within else None
    dropped = dict(sum((Counter(one.dropped) for one in drawings), Counter[str]()))
    notes = [f"{one.source}: {note}" for one in drawings for note in one.notes]
    if len(empty := sets["name"][~sets["id"].isin(members["set"])]):
        notes.append(f"No node is a gene in {sample(empty)}.")
    taxa = {one.taxon for one in drawings} - {None}
    if len(taxa) > 1:
        raise file.error(
            None, f"its pathways are of several species (taxa {sample(sorted(map(str, taxa)))}). Split it."
        )
    return GeneSets(sets, members, "", dropped, notes, next(iter(taxa), None), hierarchy, topology).simplified()
