"""The classifier's features, each under its group and name."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import bdtrc

from interloom.analytics.communities.moving import louvain
from interloom.analytics.communities.partition import Settings
from interloom.analytics.diffusion.walk import restart_walk
from interloom.analytics.disease.annotation import membership, response
from interloom.analytics.disease.fusion.features import lift
from interloom.analytics.disease.fusion.links import link_scores, link_traits
from interloom.analytics.disease.ranking import Options, Seeds, seed_block
from interloom.analytics.remembered import remembered
from interloom.analytics.topology.betweenness import gene_betweenness
from interloom.analytics.topology.distances import UNREACHABLE, nearest_hops, reach
from interloom.analytics.topology.sweeps import sample_sources
from interloom.model.network import Network

Features = dict[tuple[str, str], np.ndarray]

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
SOURCES = 128
"""Genes from which betweenness and closeness are estimated."""
FARTHEST = 5

_WALKS = {
    "direct": "seed partners",
    "two steps": "two-step walk",
    "far": "long walk",
    "closest": "walk along triangles",
    "alike": "partners shared with seeds",
}


def features(network: Network, seeds: Sequence[Seeds], options: Options) -> Iterator[Features]:
    """A value for every gene, for each seed list in turn; NaN where a sequence is lacking.

    Values at the seeds themselves are not to be used.
    """
    block = seed_block(network, seeds, np.float32)
    walks, sets = link_scores(network, block), membership(network, *options.collections)
    scores = {("topological", name): walks[key] for key, name in _WALKS.items()}
    support = sets.genes_of.times(block) ** 1.5 / sets.sizes[:, None]
    names = sets.sets.drop_duplicates("source")["collection"]
    for number, (name, own) in enumerate(zip(names, sets.by_collection, strict=True), 1):
        scores["functional", f"seeds' sets in {name or f'collection {number}'}"] = own.times(support)
    fixed = _centralities(network) | _from_options(network, options)
    community, hops = _communities(network), nearest_hops(network, [genes for genes, _ in seeds])
    indptr, indices, _ = network.adjacency
    for column, (genes, weight) in enumerate(seeds):
        rows = np.array([score[:, column] for score in scores.values()])
        share = np.bincount(community[genes], weight, community.max() + 1) / (np.bincount(community) + 5)
        rows = np.vstack([rows, share[community]])
        lift(rows, np.ones(len(rows)))
        links = np.bincount(np.concatenate([indices[indptr[g] : indptr[g + 1]] for g in genes]), minlength=len(hops.T))
        tail = bdtrc(links - 1, network.degree, len(genes) / network.n_genes)
        steps = np.where(hops[column] == UNREACHABLE, FARTHEST, np.minimum(hops[column], FARTHEST))
        yield {
            **dict(zip([*scores, ("topological", "seeds in community")], rows, strict=True)),
            ("topological", "connectivity significance"): np.log1p(-np.log(np.maximum(tail, 1e-300))),
            ("topological", "seed distance"): steps,
            **fixed,
        }


@remembered
def _communities(network: Network) -> np.ndarray:
    return louvain(network, Settings()).labels


@remembered
def _centralities(network: Network) -> Features:
    sources, traits = sample_sources(network.n_genes, SOURCES, 0), link_traits(network)
    found = {name: traits[name] for name in ("degree", "clustering", "partners' degree")} | {
        "betweenness": np.log1p(gene_betweenness(network, sources)),
        "closeness": reach(network, sources, None).inverse,
        "PageRank": np.log(restart_walk(network, np.ones((network.n_genes, 1)), 0.15)[:, 0]),
    }
    return {("topological", name): values for name, values in found.items()}


@remembered
def _from_options(network: Network, options: Options) -> Features:
    found: Features = {}
    if options.collections:
        found["functional", "number of sets"] = np.log1p(membership(network, *options.collections).counts)
    if options.expression is not None:
        found["functional", "response in contrast"] = response(network, options)
    sequences = options.sequences or {}
    described = {at: own for at, gene in enumerate(network.genes) if (own := describe(sequences.get(gene, "")))}
    for name in next(iter(described.values()), ()):
        found["sequence", name] = np.full(network.n_genes, np.nan)
        found["sequence", name][list(described)] = [own[name] for own in described.values()]
    return found


def describe(sequence: str) -> dict[str, float]:
    """A protein's composition and chemistry, from its standard amino acids; nothing if it has none."""
    if not (letters := _OTHER_LETTERS.sub("", sequence.upper())):
        return {}
    from Bio.SeqUtils.ProtParam import ProteinAnalysis

    protein = ProteinAnalysis(letters)
    return {
        **{f"share of {acid}": letters.count(acid) / len(letters) for acid in AMINO_ACIDS},
        **dict(zip(("helix", "turn", "sheet"), protein.secondary_structure_fraction(), strict=True)),
        "aromaticity": protein.aromaticity(),
        "isoelectric point": protein.isoelectric_point(),
        "length": float(np.log(len(letters))),
    }


_OTHER_LETTERS = re.compile(f"[^{AMINO_ACIDS}]")
