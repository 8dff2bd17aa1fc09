"""Why a gene belongs with the seeds."""

import numpy as np
import pandas as pd

from interloom.analytics.diffusion.operator import BLOCK, root_strength
from interloom.analytics.diffusion.walk import restart_walk
from interloom.analytics.disease.annotation import membership
from interloom.analytics.disease.ranking import Options, Seeds, as_seeds
from interloom.analytics.parallel import map_chunks
from interloom.model.network import Network

COLUMNS = ["gene", "kind", "source", "name", "collection", "share", "linked", "seeds"]


def explain(
    network: Network,
    seeds: np.ndarray,
    genes: np.ndarray,
    options: Options | None = None,
    weight: np.ndarray | None = None,
    most: int = 3,
) -> pd.DataFrame:
    """For each of ``genes``, the ``most`` seeds and the ``most`` sets of ``options.collections`` that pull hardest.

    Seeds and genes are given as positions and returned as ids, a row a ``gene`` and ``source``, strongest first.

    - ``kind`` "seed": ``share`` is that seed's part of the restart walk that reaches the gene, and ``linked`` says
      whether they interact. This splits the ``rwr`` score exactly; for other rankers it is a guide.
    - ``kind`` "pathway": ``share`` is that set's part of the gene's support from all sets, ``name`` and
      ``collection`` describe it, and ``seeds`` lists the seeds in it.
    """
    options, checked = options or Options(), as_seeds(network, seeds, weight)
    genes = np.asarray(genes, dtype=np.int64)
    pulls = (_seed_pulls(network, checked, genes, options, most), _set_pulls(network, checked, genes, options, most))
    rows = [row for by_seeds, by_sets in zip(*pulls, strict=True) for row in by_seeds + by_sets]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"share": float, "linked": "boolean"})


def _strongest(pull: np.ndarray, most: int) -> list[tuple[int, float]]:
    return [(i, pull[i] / pull.sum()) for i in np.argsort(-pull, kind="stable")[:most] if pull[i] > 0]


def _seed_pulls(
    network: Network, seeds: Seeds, genes: np.ndarray, options: Options, most: int
) -> list[list[dict[str, object]]]:
    indptr, indices, _ = network.adjacency
    weight = seeds.weight if options.symmetric else seeds.weight / root_strength(network)[seeds.genes]

    def work(part: slice) -> list[list[dict[str, object]]]:
        # The symmetric walk from a gene to a seed equals the walk back, so one walk a gene serves for all seeds.
        starts = np.arange(network.n_genes)[:, None] == genes[part]
        pulls = restart_walk(network, starts, options.restart, symmetric=True)[seeds.genes].T * weight
        return [
            [
                {
                    "gene": network.genes[gene],
                    "kind": "seed",
                    "source": network.genes[seeds.genes[seed]],
                    "share": share,
                    "linked": seeds.genes[seed] in indices[indptr[gene] : indptr[gene + 1]],
                }
                for seed, share in _strongest(pull, most)
            ]
            for gene, pull in zip(genes[part], pulls, strict=True)
        ]

    return [rows for chunk in map_chunks(work, len(genes), BLOCK) for rows in chunk]


def _set_pulls(
    network: Network, seeds: Seeds, genes: np.ndarray, options: Options, most: int
) -> list[list[dict[str, object]]]:
    sets = membership(network, *options.collections)
    weight = np.zeros((network.n_genes, 1))
    weight[seeds.genes, 0] = seeds.weight
    support = sets.genes_of.times(weight)[:, 0] ** 1.5 / sets.sizes
    described = sets.sets[["id", "name", "collection"]].rename(columns={"id": "source"}).to_dict("records")
    result = []
    for gene in genes:
        own = sets.sets_of.indices[sets.sets_of.indptr[gene] : sets.sets_of.indptr[gene + 1]]
        rows = []
        for index, share in _strongest(support[own], most):
            row = own[index]
            members = sets.genes_of.indices[sets.genes_of.indptr[row] : sets.genes_of.indptr[row + 1]]
            inside = list(network.genes[np.intersect1d(members, seeds.genes)])
            rows.append(
                {"gene": network.genes[gene], "kind": "pathway", "share": share, "seeds": inside} | described[row]
            )
        result.append(rows)
    return result
