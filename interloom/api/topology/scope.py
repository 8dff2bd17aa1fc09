"""The graph that an analysis works on: a whole network or a module within it, with or without its weights."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from interloom.api.naming import slug
from interloom.api.seeds import SeedSet
from interloom.api.study import Study
from interloom.model.errors import InputError, counted
from interloom.model.network import Network
from interloom.model.result import EdgeScores, Graph


@dataclass(frozen=True, eq=False)
class Scope:
    graph: Network
    module: str
    """Its name, or nothing for the whole network."""
    warnings: list[str]

    def __str__(self) -> str:
        graph = self.graph
        where = f'module "{self.module}" in "{graph.name}"' if self.module else f'"{graph.name}"'
        edge = "edge" if graph.weight is None else "weighted edge"
        return f"{where} ({counted(graph.n_genes, 'gene')}, {counted(graph.n_edges, edge)})"

    def names(self, base: str, subject: str = "") -> list[str]:
        """Default names for a run. The bare one is kept for scores of the whole network."""
        first, second = slug(base, self.module), slug(base, self.module, subject)
        return list(dict.fromkeys([first, second, slug(second, self.graph.name)]))

    def stored(self, genes: dict[str, np.ndarray], edges: dict[str, np.ndarray]) -> Graph:
        """Scores by property, to be written."""
        return Graph(
            gene_scores=pd.DataFrame(genes, self.graph.genes) if genes else None,
            edge_scores=[EdgeScores(self.graph, pd.DataFrame(edges))] if edges else [],
        )

    def edge_table(self, study: Study, scores: dict[str, np.ndarray]) -> pd.DataFrame:
        """A row an edge, by falling first score."""
        genes = study.with_symbols(pd.DataFrame({"gene": self.graph.genes}, dtype=str))
        source, target = (genes.iloc[ends].reset_index(drop=True) for ends in (self.graph.source, self.graph.target))
        ends = {"source": source["gene"], "target": target["gene"]}
        symbols = {"source_symbol": source["symbol"], "target_symbol": target["symbol"]}
        order = np.argsort(-rounded(next(iter(scores.values()))), kind="stable")
        return pd.DataFrame(ends | symbols | scores).iloc[order].reset_index(drop=True)


def scope_of(study: Study, network: str | None, module: str | None, unweighted: bool) -> Scope:
    """A module is taken within the network it was found in, unless another is named."""
    label, warnings = "", []
    if module is None:
        graph = study.network(network)
    else:
        found = study.one("Module", module)
        node = found.sets.iloc[0]
        label = found.collection if node["id"] == found.collection else str(node["name"])
        if network is None and isinstance(node.get("network"), str):
            network = study.parameters["network"] = node["network"]
        graph = study.network(network)
        inside = graph.positions(found.members["gene"])
        if lacking := np.count_nonzero(inside < 0):
            warnings.append(f'"{graph.name}" lacks {counted(int(lacking), "gene")} of the module.')
        graph = graph.subgraph(inside[inside >= 0])
    if unweighted:
        graph = replace(graph, weight=None)
    elif not (kept := graph.weights > 0).all():
        warnings.append(f"Left out {counted(int((~kept).sum()), 'edge')} of weight 0. --unweighted keeps them.")
        graph = replace(graph, source=graph.source[kept], target=graph.target[kept], weight=graph.weights[kept])
    return Scope(graph, label, warnings)


def seed_weights(graph: Network, seeds: SeedSet) -> np.ndarray:
    """A weight for every gene: 0, or for a seed 1 unless it came with another."""
    weights = np.zeros(graph.n_genes)
    weights[seeds.positions] = 1 if seeds.weights is None else seeds.weights
    if not weights.any():
        raise InputError("Every seed in the network has the weight 0. Give positive weights, or genes alone.")
    return weights


def rounded(scores: np.ndarray) -> np.ndarray:
    """To about twelve digits, so that scores which differ only by rounding are listed by id."""
    fraction, exponent = np.frexp(scores.astype(np.float64))
    return np.ldexp(fraction.round(12), exponent)


def written(genes: list[str], edges: list[str]) -> str:
    return "Properties: " + ", ".join([*(f"g.{key}" for key in genes), *(f"r.{key}" for key in edges)]) + "."
