"""A small simulated study whose answers are known, for the demo and for tests."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from interloom.model.errors import InputError
from interloom.model.genesets import GeneSets
from interloom.model.network import Network

MEAN_DEGREE = 10
MODULE_DEGREE = 5
"""Extra links that a planted gene has, on average, within its module."""
HIDDEN_SHARE = 1 / 3


@dataclass(frozen=True, eq=False)
class Study:
    """A network with planted disease modules. Each disease's genes are split into ``known`` and ``hidden``."""

    network: Network
    known: GeneSets
    hidden: GeneSets


def simulate_study(rng_seed: int = 0, genes: int = 2000, diseases: int = 5, module_size: int = 60) -> Study:
    """Plant disjoint modules in a random network whose degrees have a power-law tail (Chung and Lu 2002).

    Module genes are drawn regardless of degree, and most of their links still lead outside the module.
    """
    if diseases * module_size > genes:
        raise InputError(f"{diseases} modules of {module_size} do not fit in {genes} genes. Ask for fewer or smaller.")
    rng = np.random.default_rng(rng_seed)
    ids = np.array([f"SIM{number:0{len(str(genes))}}" for number in range(1, genes + 1)], dtype=object)
    appeal = rng.permutation(np.arange(1, genes + 1) ** -0.65)
    ends = rng.choice(genes, (genes * MEAN_DEGREE // 2, 2), p=appeal / appeal.sum())
    ends[:genes, 0] = np.arange(genes)  # So that no gene is left out.
    pairs = [(a, b) for a, b in ids[ends]]
    known, hidden = {}, {}
    modules = rng.choice(ids, (diseases, module_size), replace=False)
    for number, module in enumerate(modules, 1):
        pairs += [pair for pair in combinations(module, 2) if rng.random() * (module_size - 1) < MODULE_DEGREE]
        name = f"simulated disease {number}"
        hidden[name], known[name] = np.split(module, [round(module_size * HIDDEN_SHARE)])
    return Study(Network.from_pairs(pairs), GeneSets.from_dict(known), GeneSets.from_dict(hidden))
