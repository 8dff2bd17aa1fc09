"""From a name to what an export of it holds: a graph, gene sets and tables, with the stored scores attached."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from interloom.api import finding
from interloom.api.study import Study
from interloom.exporters.content import Drawn
from interloom.model.errors import InputError, NotFoundError, not_found, sample
from interloom.model.genesets import GeneSets
from interloom.model.network import Network
from interloom.model.run import Run
from interloom.schema import EDGE_TYPES, GENE_KEYS, MEMBERSHIPS
from interloom.store.exports import read_edge_properties, read_gene_properties, read_memberships
from interloom.store.networks import list_networks
from interloom.store.runs import all_runs
from interloom.store.sets import list_sets

_DESCRIPTIONS = ("symbol", "name", "entrez", "ensembl", "uniprot")
_MEMBERSHIP_ORDER = ("rank", "seed", "score", "log2fc", "stat", "pvalue", "padj")


def gather(study: Study, name: str, network: str | None, scores: Sequence[str] | None) -> "Subject":
    """A run or a network by its name; or else one set, as ``RUN:ID`` or by its own name."""
    store = study.store
    runs, networks = all_runs(store), list_networks(store)
    network = network and finding.find_network(store, network)
    spelled = next((each for each in (*runs, *networks) if each.casefold() == name.casefold()), None)
    if spelled := name if name in runs or name in networks else spelled:
        run = runs[networks[spelled]["run"] if spelled in networks else spelled]
        label = next((label for label in MEMBERSHIPS if label in run.owned.labels), None)
        if spelled in networks and network not in (None, spelled):
            raise InputError(f'"{spelled}" is a network itself. Leave out --network.')
        network = spelled if spelled in networks else network
        return Subject(study, spelled, run, label if spelled == run.name else None, None, network, scores)
    found = {}
    for label in MEMBERSHIPS:
        try:
            found[label] = finding.find_set(store, label, name)
        except NotFoundError:
            continue
    if not found:
        sets = (each for label in MEMBERSHIPS for each in list_sets(store, label)["name"])
        raise not_found("run, network or gene set", name, {*runs, *networks, *sets})
    if len(found) > 1:
        found.pop("Module", None)  # it bears the name of its disease, and is known by its run
    if len(found) > 1:
        options = sample(f'"{owner}:{key}"' for owner, key in found.values())
        raise InputError(f'Several sets are named "{name}". Give one of {options}.')
    ((label, (owner, part)),) = found.items()
    return Subject(study, name, runs[owner], label, part, network, scores)


@dataclass(eq=False)
class Subject:
    """What is exported. Each part of it is read when a format asks for it."""

    study: Study
    name: str
    run: Run
    label: str | None
    """Of the run's sets, if it has any."""
    part: str | None
    """The id of the one set that was named."""
    chosen_network: str | None
    scores: Sequence[str] | None
    """The scores to attach; None for all that fit."""

    @cached_property
    def sets(self) -> GeneSets:
        if self.label is None:
            return GeneSets.from_dict({self.name: self.network.genes})
        if self.part is None:
            return self.study.sets(self.label, self.run.name)
        return self.study.one(self.label, f"{self.run.name}:{self.part}")

    @cached_property
    def network_name(self) -> str | None:
        """The one that was chosen, that the run made or read, or that is the only one stored."""
        known = list_networks(self.study.store)
        own = list(self.run.owned.networks) or _networks_read(self.run)
        candidates = [self.chosen_network] if self.chosen_network else [each for each in own if each in known]
        candidates = candidates or (list(known) if self.label and not own else [])
        return candidates[0] if len(candidates) == 1 else None

    @cached_property
    def network(self) -> Network:
        """All of the network, or for sets the edges among their genes."""
        name, known = self.network_name, list_networks(self.study.store)
        if name is None and self.label is None and not self.run.owned.networks:
            raise InputError(f'"{self.name}" has no genes or edges of its own. Export it as TSV or xlsx.')
        if name is None and known:
            raise InputError(f"Name the network to take edges from with --network: {sample(known, 8)}.")
        whole = self.study.network(name, keep_direction=True) if name else Network.from_pairs([])
        if self._whole:
            return whole
        genes = np.unique(self.sets.members["gene"].to_numpy(dtype=object))
        inside = whole.subgraph(pd.Index(whole.genes).isin(genes))
        position = np.searchsorted(genes, inside.genes).astype(np.int32)
        return replace(inside, genes=genes, source=position[inside.source], target=position[inside.target])

    @property
    def _whole(self) -> bool:
        """Scores on genes, as from communities, are about a whole network."""
        owned = self.run.owned
        return self.label is None or (self.part is None and bool(owned.networks or owned.gene_keys) and not self._one)

    @property
    def _one(self) -> bool:
        return self.label is not None and len(self.sets.sets) == 1

    @cached_property
    def members(self) -> pd.DataFrame:
        """A row for each gene of each set."""
        if self.label is None:
            raise InputError(f'"{self.name}" has no gene sets. Choose another --table.')
        rows = read_memberships(self.study.store, self.label, self.run.name, self.part)
        known = [key for key in _MEMBERSHIP_ORDER if key in rows]
        rows = rows.sort_values(["set", *known[: "rank" in rows], "gene"], ignore_index=True)
        kind, names = self.label.lower(), self.sets.sets.set_index("id")["name"]
        first = {kind: rows["set"].map(names)} | ({f"{kind}_id": rows["set"]} if (names != names.index).any() else {})
        rest = ["gene", *known, *rows.columns.drop(["set", "gene", *known])]
        return _beside(pd.DataFrame(first), rows[rest])

    @cached_property
    def graph(self) -> Drawn:
        about = {"command": self.run.command, "source": f"Interloom {self.run.version}"}
        if self._topology is not None:
            nodes, edges = self._topology
            return Drawn(self.name, self.scored(nodes), edges, True, about)
        network = self.network
        nodes = pd.DataFrame({"gene": network.genes}, dtype=str)
        if self.label is not None:
            kind = self.label.lower()
            if self._one:
                own = self.members.drop(columns=[kind, f"{kind}_id"], errors="ignore")
            else:
                own = self.members.groupby("gene")[kind].agg(list).rename(f"{kind}s").reset_index()
            nodes = nodes.merge(own.drop_duplicates("gene"), how="left", on="gene")
        edges = pd.DataFrame(
            {"source": nodes["gene"].array[network.source], "target": nodes["gene"].array[network.target]}
        )
        if network.weight is not None:
            edges["weight"] = network.weight
        if network.directed:
            edges["sign"] = 0 if network.sign is None else network.sign
        if network.n_edges:
            found = read_edge_properties(self.study.store, network, self._whole)
            edges = _beside(edges, found[[key for key in found if self.scores is None or key in self.scores]])
        return Drawn(self.name, self.scored(nodes), edges, network.directed, about)

    @property
    def graph_types(self) -> tuple[str, str]:
        """The label of the graph's nodes and the type of its edges."""
        return ("Gene", EDGE_TYPES[self.graph.directed]) if self._topology is None else ("Entity", "LEADS_TO")

    @cached_property
    def _topology(self) -> tuple[pd.DataFrame, pd.DataFrame] | None:
        """The nodes and edges of one pathway that has a graph of its own, unless a network was chosen."""
        if "Entity" not in self.run.owned.labels or self.chosen_network or not self._one:
            return None
        found, key = self.study.topology(self.run.name), self.sets.sets["id"].iloc[0]
        nodes, edges = (rows[rows["set"] == key].drop(columns="set") for rows in (found.nodes, found.edges))
        nodes = nodes.drop(columns="gene").rename(columns={"id": "node", "name": "label", "gene_id": "gene"})
        return (nodes.reset_index(drop=True), edges.reset_index(drop=True)) if len(nodes) else None

    def scored(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table with the symbol of each ``gene`` beside it, and its other ids, scores and changes at the end."""
        genes = table["gene"].dropna().unique().tolist()
        found = read_gene_properties(self.study.store, genes)
        scores = _beside(found.drop(columns=list(GENE_KEYS), errors="ignore"), self._changes())
        if self.scores is None:
            scores = scores.drop(columns=self._foreign_scores(), errors="ignore")
        else:
            scores = scores[[key for key in scores if key in self.scores]]
        added = found[[key for key in _DESCRIPTIONS[1:] if key in found]].join(scores)
        return self.study.with_symbols(table).join(added[[key for key in added if key not in table]], on="gene")

    def _changes(self) -> pd.DataFrame:
        """The fold change and adjusted p-value in each other contrast."""
        columns: dict[str, pd.Series] = {}
        for run in self.study.collections("Contrast"):
            found = self.study.sets("Contrast", run)
            for key, rows in found.members.groupby("set") if run != self.run.name else ():
                prefix = run if len(found.sets) == 1 else f"{run}_{key}"
                columns |= {
                    f"{prefix}_{each}": rows.set_index("gene")[each] for each in ("log2fc", "padj") if each in rows
                }
        return pd.DataFrame(columns)

    def _foreign_scores(self) -> list[str]:
        """Those that were computed on another network."""
        runs = all_runs(self.study.store).values() if self.network_name else ()
        others = (run for run in runs if (read := _networks_read(run)) and self.network_name not in read)
        return [key for run in others if run.name != self.run.name for key in run.owned.gene_keys]


def _beside(table: pd.DataFrame, more: pd.DataFrame) -> pd.DataFrame:
    """The table with more columns. A name that it has already gains a ``_``."""
    return table.join(more.rename(columns=lambda key: f"{key}_" if key in table else key))


def _networks_read(run: Run) -> list[str]:
    return [each.name for each in run.inputs if each.kind == "Network"]
