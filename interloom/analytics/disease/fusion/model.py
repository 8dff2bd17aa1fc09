"""The fitted function that turns a gene's features into its score."""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from interloom.analytics.compiled import kernel
from interloom.analytics.disease.annotation import response
from interloom.analytics.disease.fusion.features import features
from interloom.analytics.disease.ranking import Options, Ranking, Seeds, highest
from interloom.model.network import Network

COEFFICIENTS = files(__package__) / "coefficients.json"
"""Written by ``scripts/fit_fusion.py``."""

MOST_TILT = 3.0
"""The contrast moves a score by at most half of this either way, even when the seeds are its top genes."""


class Model(NamedTuple):
    """score = linear · x + output · max(0, hidden x + shift (1, context)), for a gene's features x."""

    linear: np.ndarray
    hidden: np.ndarray
    shift: np.ndarray
    output: np.ndarray


def fusion(network: Network, seeds: Sequence[Seeds], size: int, options: Options) -> list[Ranking]:
    """Combine walks of several lengths, shared partners and, where there are collections, shared sets.

    One layer of rectifiers combines them, in a way that depends on how many the seeds are, how well connected and how
    close to one another. It was fitted to pick out held-out genes of many diseases in several networks, so the score
    reads as ln of how much likelier a gene is to belong with the seeds than the average gene. Whether the seeds bear
    that out is for the evidence to say.
    """
    rankings = []
    for own, (names, values, context, reached) in zip(
        seeds, features(network, seeds, options.collections), strict=True
    ):
        model = _model(tuple(names), tuple(context))
        shift = (model.shift * np.array([1, *context.values()])).sum(axis=1).astype(np.float32)
        score = _scores(values, model.linear, model.hidden, shift, model.output).astype(np.float64)
        if options.expression is not None:
            score += _tilt(response(network, options), own)
        reached[own.genes] = False
        if reached.any():
            score -= score[reached].max()
            score -= np.log(np.exp(score[reached]).sum() / (network.n_genes - len(own.genes)))
        rankings += highest(np.where(reached, score, -np.inf)[:, None], [own], size, -np.inf)
    return rankings


def _tilt(responses: np.ndarray, seeds: Seeds) -> np.ndarray:
    """The log-likelihood ratio of each gene's response, if disease genes respond as the seeds do.

    Responses are uniform with variance 1/12, and a density tilted by exp(βr) has a mean near β/12. The estimate of β
    has a normal prior with mean and deviation 1, so a contrast in which the seeds do not respond fades away.
    """
    own = responses[seeds.genes]
    measured = seeds.weight[own != 0].sum()
    return np.clip((1 + (own * seeds.weight).sum()) / (1 + measured / 12), 0, MOST_TILT) * responses


@cache
def _model(names: tuple[str, ...], context: tuple[str, ...]) -> Model:
    stored = json.loads(COEFFICIENTS.read_text(encoding="utf-8"))["with sets" if "sets" in names else "network"]
    columns = np.array([stored["features"][name] for name in names], np.float32).T
    shift = np.array([stored["context"][name] for name in ("constant", *context)]).T
    return Model(columns[0].copy(), columns[1:].copy(), shift, np.array(stored["output"], np.float32))


_TILE = 256


@kernel
def _scores(x: np.ndarray, linear: np.ndarray, hidden: np.ndarray, shift: np.ndarray, output: np.ndarray) -> np.ndarray:
    # Genes are vector lanes, a tile at a time so that the features stay in the first cache. Unlike a BLAS product,
    # this gives equal genes equal scores and starts no threads.
    scores = np.zeros(x.shape[1], np.float32)
    tile = np.zeros((len(x) + 3, _TILE), np.float32)
    weights, unit = np.zeros(len(tile), np.float32), np.empty(_TILE, np.float32)
    for start in range(0, len(scores), _TILE):
        out = scores[start : start + _TILE]
        for row in range(len(x)):
            values = x[row, start : start + _TILE]
            for gene in range(len(out)):
                tile[row, gene] = values[gene]
                out[gene] += linear[row] * values[gene]
        for j in range(len(hidden)):
            for row in range(len(x)):
                weights[row] = hidden[j, row]
            for gene in range(_TILE):
                unit[gene] = shift[j]
            for row in range(0, len(x), 4):
                a, b, c, d = weights[row], weights[row + 1], weights[row + 2], weights[row + 3]
                for gene in range(_TILE):
                    unit[gene] += (a * tile[row, gene] + b * tile[row + 1, gene]) + (
                        c * tile[row + 2, gene] + d * tile[row + 3, gene]
                    )
            for gene in range(len(out)):
                out[gene] += output[j] * max(unit[gene], np.float32(0))
    return scores
