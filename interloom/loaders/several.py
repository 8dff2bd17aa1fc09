"""Several files as one network or one collection of sets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from interloom.loaders.files import File, Source, open_source
from interloom.loaders.genesets import read_gene_sets
from interloom.loaders.genesets.build import with_counts
from interloom.loaders.genesets.obo import is_obo
from interloom.loaders.genesets.reactome import companion
from interloom.loaders.markup import root_name
from interloom.loaders.networks import read_network
from interloom.loaders.table import read_table
from interloom.model.errors import InputError, counted, sample
from interloom.model.genesets import GeneSets, Topology
from interloom.model.network import EdgeList


def read_networks(sources: Sequence[Source], **options: Any) -> EdgeList:
    """The rows of all files, which must agree in having weights and directions."""
    parts = [read_network(source, **options) for source in sources]
    if len(parts) == 1:
        return parts[0]
    if len({part.weight is None for part in parts}) > 1:
        raise InputError("Some of the files have weights and some have none. Give --weight none, or load them apart.")
    if len({part.directed for part in parts}) > 1:
        raise InputError("Some of the files are directed and some are not. Give --no-directed, or load them apart.")
    return replace(EdgeList.joined(parts), **_accounts(parts))


def read_collection(sources: Sequence[Source], name: str, **options: Any) -> GeneSets:
    """The sets of all files. An ontology, or Reactome's relations or names, may be among them.

    A lone list of genes is the set ``name``; each of several is named after its file.
    """
    files: list[Source] = []
    for source in sources:
        if len(sources) > 1 and not (isinstance(source, Path) and source.is_dir()):
            source = open_source(source)
            if option := _accompanies(source):
                if options.get(option) is not None:
                    raise source.error(None, f"a second file for --{option.replace('_', '-')} is one too many.")
                options[option] = source
                continue
        files.append(source)
    if not files:
        raise InputError("None of the files has genes. Add one that does, such as a GMT or GAF file.")
    parts = [read_gene_sets(file, default_name=None if files[1:] else name, **options) for file in files]
    return parts[0] if len(parts) == 1 else _joined(parts)


def _accompanies(file: File) -> str | None:
    if is_obo(file):
        return "ontology"
    if root_name(file) or b"R-" not in file.data[:1000]:
        return None
    return (companion(read_table(file)) or "").removeprefix("--").replace("-", "_")


def _joined(parts: Sequence[GeneSets]) -> GeneSets:
    sets = pd.concat([part.sets for part in parts], ignore_index=True)
    members = pd.concat([part.members for part in parts], ignore_index=True)
    accounts, twice = _accounts(parts), sets["id"][sets["id"].duplicated()].unique()
    graphs = [part.topology for part in parts if part.topology]
    if any(graph.nodes["set"].isin(twice).any() for graph in graphs):
        raise InputError(f"Several files have the pathway {sample(twice)}. Leave one out.")
    if len(twice):
        accounts["notes"].append(f"Merged {counted(len(twice), 'set')} that several files have: {sample(twice, 3)}.")
    relations = [part.hierarchy for part in parts if part.hierarchy is not None]
    found = GeneSets(sets.groupby("id", as_index=False).first(), members, **accounts).simplified()
    if relations:
        found = replace(found, hierarchy=pd.concat(relations).drop_duplicates(ignore_index=True))
    if graphs:
        nodes = pd.concat([graph.nodes for graph in graphs], ignore_index=True)
        found = replace(found, topology=Topology(nodes, pd.concat([each.edges for each in graphs], ignore_index=True)))
    return replace(
        found, dropped=with_counts(found.dropped, {"repeated memberships": len(members) - len(found.members)})
    )


def _accounts(parts: Sequence[EdgeList | GeneSets]) -> dict[str, Any]:
    taxa = sorted({part.taxon for part in parts if part.taxon})
    if len(taxa) > 1:
        raise InputError(f"The files are of several species (taxa {sample(taxa)}), and a database holds one.")
    return {
        "dropped": dict(sum((Counter(part.dropped) for part in parts), Counter[str]())),
        "notes": list(dict.fromkeys(note for part in parts for note in part.notes)),
        "taxon": taxa[0] if taxa else None,
    }
