"""A diffusion kernel with its settings, as a matrix that is applied but never formed."""

import inspect
from dataclasses import dataclass
from typing import Any

import numpy as np

from interloom.analytics.diffusion import KERNELS
from interloom.analytics.diffusion.heat import heat_series
from interloom.analytics.diffusion.operator import root_strength
from interloom.analytics.diffusion.walk import walk_series
from interloom.analytics.nulls import generator
from interloom.analytics.parallel import map_chunks
from interloom.analytics.topology.lanes import WIDTH
from interloom.model.errors import InputError
from interloom.model.network import Network

SOLVER_TERMS = 80
"""What a solve by conjugate gradients typically costs, in terms of a series."""


@dataclass(frozen=True, eq=False)
class Kernel:
    network: Network
    name: str
    settings: dict[str, Any]

    @classmethod
    def of(cls, network: Network, name: str, **given: Any) -> "Kernel":
        """A setting that is None or False takes the kernel's default; one that the kernel lacks is refused."""
        own = list(inspect.signature(KERNELS[name].load()).parameters.values())[2:-1]
        settings = {each.name: each.default for each in own}
        for key, value in given.items():
            if value is None or value is False:
                continue
            if key not in settings:
                raise InputError(f'--{key} is no setting of "{name}", which takes --{" and --".join(settings)}.')
            settings[key] = value
        return cls(network, name, settings)

    def __call__(self, inputs: np.ndarray, rough: bool = False) -> np.ndarray:
        return KERNELS[self.name].load()(self.network, inputs, **self.settings, rough=rough)

    def seconds(self, columns: int, rough: bool = False) -> float:
        """Roughly the processor time that so many inputs take."""
        terms = SOLVER_TERMS
        if self.name == "heat":
            terms = len(heat_series(self.network, **self.settings))
        elif self.name == "rwr":
            terms = len(walk_series(self.settings["restart"]))
        visits = 2 * self.network.n_edges + 4 * self.network.n_genes
        return columns * terms * visits * (0.08e-9 if rough else 0.15e-9)

    def across_edges(self, samples: int | None = None, rng_seed: int = 0) -> np.ndarray:
        """The kernel's entry for each edge; for the walk, which is not symmetric, the geometric mean of the two.

        It takes an input a gene. With ``samples``, genes share that many inputs under random signs, and an entry is
        off by those of the genes that share its input.
        """
        network, size = self.network, self.network.n_genes
        count = min(samples or size, size)
        rng = generator(rng_seed)
        column, signs = rng.permutation(size) % max(count, 1), rng.choice([-1.0, 1.0], size)
        # The row of the end with fewer partners has fewer large entries to be confused with.
        swap = network.degree[network.source] > network.degree[network.target]
        rows, others = np.where(swap, network.target, network.source), np.where(swap, network.source, network.target)
        order = np.argsort(column[others], kind="stable")
        starts = np.searchsorted(column[others[order]], np.arange(count + 1))
        values = np.empty(network.n_edges)

        def work(part: slice) -> None:
            edges = order[starts[part.start] : starts[part.stop]]
            spread = self((column[:, None] == np.arange(part.start, part.stop)) * signs[:, None])
            values[edges] = spread[rows[edges], column[others[edges]] - part.start] * signs[others[edges]]

        list(map_chunks(work, count, WIDTH, "Kernel across edges"))
        if self.name == "rwr" and not self.settings["symmetric"]:
            root = root_strength(network)
            values *= root[others] / root[rows]
        return np.maximum(values, 0)
