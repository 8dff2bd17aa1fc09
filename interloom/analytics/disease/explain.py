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

    # The symmetric walk from a gene to a seed equals the walk back, so it starts from whichever are fewer.
    turned = len(genes) < len(seeds.genes)
    starts, ends = (genes, seeds.genes) if turned else (seeds.genes, genes)

    def work(part: slice) -> np.ndarray:
        inputs = np.arange(network.n_genes)[:, None] == starts[part]
        return restart_walk(network, inputs, options.restart, symmetric=True)[ends]

    walks = np.hstack([np.empty((len(ends), 0)), *map_chunks(work, len(starts), BLOCK)])
    return [
        [
            {
                "gene": network.genes[gene],
                "kind": "seed",
                "source": network.genes[seeds.genes[seed]],
                "share": share,
                "linked": seeds.genes[seed] in indices[indptr[gene] : indptr[gene + 1]],
            }
            for seed, share in _strongest(np.maximum(pull, 0) * weight, most)
        ]
        for gene, pull in zip(genes, walks.T if turned else walks, strict=True)
    ]


def _set_pulls(
    network: Network, seeds: Seeds, genes: np.ndarray, options: Options, most: int
) -> list[list[dict[str, object]]]:
    sets = membership(network, *options.collections)
    weight = np.zeros((network.n_genes, 1))
    weight[seeds.genes, 0] = seeds.weight
    support = sets.genes_of.times(weight)[:, 0] ** 1.5 / sets.sizes
    described = sets.sets[["id", "name", "collection"]].to_numpy()
    result = []
    for gene in genes:
        own = sets.sets_of.indices[sets.sets_of.indptr[gene] : sets.sets_of.indptr[gene + 1]]
        rows = []
        for index, share in _strongest(support[own], most):
            row = own[index]
            members = sets.genes_of.indices[sets.genes_of.indptr[row] : sets.genes_of.indptr[row + 1]]
            inside = list(network.genes[np.intersect1d(members, seeds.genes)])
            about = dict(zip(("source", "name", "collection"), described[row], strict=True))
            rows.append({"gene": network.genes[gene], "kind": "pathway", "share": share, "seeds": inside} | about)
        result.append(rows)
    return result
