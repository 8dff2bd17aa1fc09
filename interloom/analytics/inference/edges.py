"""Scores between probes as tables, and as networks between the genes that the probes detect."""

import numpy as np
import pandas as pd

from interloom.analytics.inference.scoring import ensemble, scaled
from interloom.model.network import Network

SCORES = ["prior", "granger", "combined"]


def score_matrices(probes: np.ndarray, granger: np.ndarray, prior: np.ndarray | None) -> dict[str, pd.DataFrame]:
    """``granger`` with its signs, the ``prior`` if there is one, and both ``combined``; a row a source."""
    parts = {"granger": scaled(granger)} if prior is None else {"prior": prior, "granger": scaled(granger)}
    parts["combined"] = ensemble(*parts.values())
    return {key: pd.DataFrame(matrix, probes, probes) for key, matrix in parts.items()}


def probe_edges(matrices: dict[str, pd.DataFrame], least: float) -> pd.DataFrame:
    """The pairs of different probes whose combined score is above 0 and at least ``least``, strongest first."""
    combined, probes = matrices["combined"].to_numpy(), matrices["combined"].index
    source, target = np.nonzero((combined > 0) & (combined >= least) & ~np.eye(len(probes), dtype=bool))
    scores = {key: matrix.to_numpy()[source, target] for key, matrix in matrices.items()}
    edges = pd.DataFrame({"source": probes[source], "target": probes[target], **scores})
    edges = edges.reindex(columns=["source", "target", *SCORES])
    return edges.sort_values(["combined", "source", "target"], ascending=[False, True, True], ignore_index=True)


def gene_network(edges: pd.DataFrame, targets: pd.DataFrame, name: str) -> tuple[Network, pd.DataFrame]:
    """The network, and its edges' properties. Two genes take the scores of their strongest pair of probes."""
    genes, code = np.unique(targets["gene"].to_numpy(dtype=object), return_inverse=True)
    rows = edges.rename(columns={"source": "source_probe", "target": "target_probe"}).assign(rank=range(len(edges)))
    for end in ("source", "target"):
        rows = rows.merge(pd.DataFrame({f"{end}_probe": targets["antibody"].array, end: code.astype(np.int32)}))
    rows = rows[rows["source"] != rows["target"]].sort_values(["source", "target", "rank"])
    rows = rows.drop_duplicates(["source", "target"])
    source, target, weight, granger = (rows[key].to_numpy() for key in ("source", "target", "combined", "granger"))
    network = Network(genes, source, target, weight, np.sign(granger).astype(np.int8), True, name)
    return network, rows[[*SCORES, "source_probe", "target_probe"]].dropna(axis=1, how="all")
