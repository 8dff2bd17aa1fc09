"""The prior: how much heat passes between two measured proteins within known pathways."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.sparse import coo_array, diags_array
from scipy.sparse.linalg import expm_multiply

from interloom.analytics.inference.scoring import scaled
from interloom.model.genesets import Topology

HEAT_TIME = 0.1


def pathway_heat(topology: Topology, genes: Sequence[str], order: Sequence[str]) -> pd.DataFrame:
    """exp(−0.1·L) between each two of ``genes`` that share a pathway, unless no heat passes between any two in it.

    A row has the pathway's place in ``order``, the genes' positions ``a`` and ``b`` (both ways round) and the
    ``heat``. L covers all nodes of the undirected pathway; a self-loop adds 2 to its diagonal.
    """
    columns = ["pathway", "a", "b", "heat"]
    blocks = [np.stack(np.broadcast_arrays(*block), axis=1) for block in _blocks(topology, genes, order)]
    rows = pd.DataFrame(np.concatenate([np.empty((0, 4)), *blocks]), columns=columns)
    return rows.astype(dict.fromkeys(columns[:3], int))


def _blocks(
    topology: Topology, genes: Sequence[str], order: Sequence[str]
) -> Iterator[tuple[int, np.ndarray, np.ndarray, np.ndarray]]:
    nodes, edges = topology.nodes, topology.edges
    index = pd.MultiIndex.from_frame(nodes[["set", "id"]])
    ends = np.stack([index.get_indexer(pd.MultiIndex.from_frame(edges[["set", end]])) for end in ("source", "target")])
    gene_of = pd.Index(genes).get_indexer(nodes["gene"])
    rows_of = edges.groupby("set").indices
    for place, pathway in enumerate(order):
        used, local = np.unique(ends[:, rows_of.get(pathway, [])], return_inverse=True)
        measured = np.flatnonzero(gene_of[used] >= 0)
        present, copy_of = np.unique(gene_of[used[measured]], return_inverse=True)
        if len(present) < 2:
            continue
        low, high = np.unique(np.sort(local.reshape(2, -1), axis=0), axis=1)
        degree = np.bincount(np.concatenate([low, high]), minlength=len(used))
        half = coo_array(((low != high).astype(float), (low, high)), shape=(len(used), len(used)))
        # A gene that is drawn several times starts with a unit of heat spread over its nodes, and is read as their sum.
        copies = np.zeros((len(used), len(present)))
        copies[measured, copy_of] = 1
        spread = expm_multiply(HEAT_TIME * (half + half.T - diags_array(degree, dtype=float)), copies / copies.sum(0))
        heat = copies.T @ spread
        a, b = np.nonzero(~np.eye(len(present), dtype=bool))
        if (heat := np.maximum(heat + heat.T, 0)[a, b] / 2).any():
            yield place, present[a], present[b], heat


def combine(heat: pd.DataFrame, genes: int, rule: str) -> np.ndarray:
    """One value for each pair of genes from those of the pathways that they share. Only ``last`` depends on order.

    ``balanced`` is √(S/√(sᵢsⱼ)), with S the sum and s its row totals: the totals discount proteins that many pathways
    draw, and the root lets pairs two steps apart count.
    """
    # In order of size, a sum rounds alike however the pathways are named.
    heat = heat.sort_values("pathway" if rule == "last" else "heat", kind="stable")
    pairs = heat.groupby(["a", "b"])["heat"].agg("sum" if rule == "balanced" else rule).reset_index()
    matrix = np.zeros((genes, genes))
    matrix[pairs["a"], pairs["b"]] = pairs["heat"]
    if rule != "balanced":
        return matrix
    totals = np.where(matrix.any(axis=1), matrix.sum(axis=1), 1)
    return np.sqrt(matrix / np.sqrt(np.outer(totals, totals)))


def between_probes(matrix: np.ndarray, detects: np.ndarray) -> np.ndarray:
    """The mean over each two probes' gene pairs, scaled to a maximum of 1. ``detects`` is probes by genes, 0 or 1."""
    share = detects / np.maximum(detects.sum(axis=1, keepdims=True), 1)
    # Rounding keeps the ties between antibodies to one protein, which a matrix product may break in the last digit.
    return scaled(share @ matrix @ share.T).round(14)
