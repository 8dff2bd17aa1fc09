"""What ``fusion`` knows of each gene, given a seed list. Refit the coefficients after any change to a score."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from interloom.analytics.disease.annotation import membership
from interloom.analytics.disease.fusion.links import link_scores, link_traits
from interloom.analytics.disease.fusion.sets import set_scores, set_traits
from interloom.analytics.disease.ranking import Seeds, seed_block
from interloom.model.genesets import GeneSets
from interloom.model.network import Network

SHRINKAGE = 3
"""A mean over the seeds is drawn towards the network's, as if there were this many more seeds, all ordinary."""

SEED_MEANS = (
    *("direct", "two steps", "close direct", "degree", "clustering", "partners' degree"),
    *("set support", "set count"),
)
"""Features whose mean over the seeds describes the list. None counts a seed's support of itself."""


class Features(NamedTuple):
    """``values`` has a row for each of ``names`` and a column a gene; ``context`` describes the seed list."""

    names: list[str]
    values: np.ndarray
    context: dict[str, float]
    reached: np.ndarray
    """The genes that a short path or a set joins to a seed."""


def features(network: Network, seeds: Sequence[Seeds], collections: Sequence[GeneSets] = ()) -> Iterator[Features]:
    """The features for each seed list in turn. They do not depend on the other lists."""
    block = seed_block(network, seeds, np.float32)
    scores, traits = link_scores(network, block), link_traits(network)
    if len(membership(network, *collections).sets):
        scores |= set_scores(network, collections, block, scores["two steps"] + scores["close direct"])
        traits = traits | set_traits(network, collections)
    names = [*scores, *traits, "degree gap"]
    for column, (genes, weight) in enumerate(seeds):
        values = np.empty((len(names), network.n_genes), np.float32)
        for row, score in zip(values, scores.values(), strict=False):
            row[:] = score[:, column]
        reached = values[: len(scores)][[name in _REACHING for name in scores]].any(axis=0)
        lift(values[: len(scores)], np.array([_SCALES.get(name, 1) for name in scores], np.float32))
        values[len(scores) : -1] = list(traits.values())
        context = {"seeds": float(np.log(np.clip(weight.sum() ** 2 / (weight**2).sum(), 3, 300)))}
        for name, row in zip(names, values, strict=True):
            if name in SEED_MEANS:
                context[name] = float(((row[genes] - row.mean()) * weight).sum() / (len(genes) + SHRINKAGE))
        values[-1] = np.abs(traits["degree"] - context["degree"])
        yield Features(names, values, context, np.asarray(reached))


_REACHING = ("direct", "two steps", "far", "set support")
_SCALES = {
    **dict.fromkeys(("direct", "close direct"), 3),
    **dict.fromkeys(("three steps", "close far", "close walk", "sets"), 0.3),
    **dict.fromkeys(("far", "walk"), 0.1),
}


def lift(rows: np.ndarray, scales: np.ndarray) -> None:
    """Turn each row x into ln(1 + x / (scale · mean x)), which means the same in any network and for any seeds."""
    rows /= (scales * rows.mean(axis=1) + np.float32(1e-30))[:, None]
    rows += 1
    np.log(rows, out=rows)
