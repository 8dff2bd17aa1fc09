"""One request to diffuse: what it costs, what it writes and what it says."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from interloom.analytics.budget import Cost, afford
from interloom.analytics.diffusion.kernel import Kernel
from interloom.analytics.diffusion.scores import Scores, probe_count, z_scores
from interloom.analytics.topology.lanes import WIDTH
from interloom.api.naming import slug
from interloom.api.study import Study
from interloom.api.topology.inputs import Inputs
from interloom.api.topology.scope import Scope, rounded, written
from interloom.model.errors import counted
from interloom.model.result import Result

EXACT_SECONDS = 30
"""Estimated processor time up to which z-scores are exact unasked."""
SAMPLES = 64
MAX_WRITTEN = 100
"""Inputs up to which scores become properties. Hundreds of them on every gene would slow every query."""
BYTES_A_SCORE = 300


@dataclass(frozen=True, eq=False)
class Spreading:
    scope: Scope
    kernel: Kernel
    inputs: Inputs | None
    edges: bool
    raw: bool
    exact: bool
    samples: int | None
    rng_seed: int

    @property
    def columns(self) -> tuple[str, ...]:
        return Scores._fields[:1] if self.raw else Scores._fields

    @cached_property
    def z_samples(self) -> int | None:
        """Probes a degree group, or None where the z-scores are exact or not wanted."""
        if self.inputs is None or self.raw or self.exact:
            return None
        needed = probe_count(self.kernel, self.inputs.values, None)
        if self.samples is None and self.kernel.seconds(needed, rough=True) <= EXACT_SECONDS:
            return None
        samples = self.samples or SAMPLES
        return samples if probe_count(self.kernel, self.inputs.values, samples) < needed else None

    @property
    def edge_samples(self) -> int | None:
        count = WIDTH * (self.samples or 0)
        return count if self.edges and 0 < count < self.scope.graph.n_genes else None

    def gene_keys(self, name: str) -> dict[str, tuple[str, int]]:
        """Each property to write, with its kind of score and its input."""
        labels = self.inputs.names if self.inputs else []
        if len(labels) > MAX_WRITTEN:
            return {}
        stems = [name] if len(labels) == 1 else [f"{name}_{slug('x', label)[2:]}" for label in labels]
        endings = {column: "" if column == "score" else f"_{column}" for column in self.columns}
        if len({stem + ending for stem in stems for ending in endings.values()}) < len(stems) * len(endings):
            stems = [f"{stem}_{number}" for number, stem in enumerate(stems, 1)]
        return {stem + end: (column, at) for at, stem in enumerate(stems) for column, end in endings.items()}

    def afford(self, max_minutes: float) -> None:
        size = self.scope.graph.n_genes
        remedy = "Give fewer --samples" if self.samples else f"Estimate it with --samples {SAMPLES}"
        if self.inputs:
            count = len(self.inputs.names)
            cost = Cost(self.kernel.seconds(count), BYTES_A_SCORE * size * count)
            afford(f"Diffusing {counted(count, 'input')}", cost, max_minutes, "Give fewer inputs, or a --module")
            probes = 0 if self.raw else probe_count(self.kernel, self.inputs.values, self.z_samples)
            cheaper = "Give fewer --samples or --raw" if self.z_samples else f"Give --samples {SAMPLES} or --raw"
            afford("Finding the z-scores", Cost(self.kernel.seconds(probes, rough=True)), max_minutes, cheaper)
        if self.edges:
            cost = Cost(self.kernel.seconds(self.edge_samples or size))
            afford("Finding the kernel's value on every edge", cost, max_minutes, remedy)

    def result(self, study: Study, name: str) -> Result:
        scope, kernel, inputs = self.scope, self.kernel, self.inputs
        settings = [key if value is True else f"{key} {value:g}" for key, value in kernel.settings.items() if value]
        what = f"Diffused {counted(len(inputs.names), 'input')}" if inputs else "Scored the edges"
        summary, warnings = [f"{what} by {kernel.name} ({', '.join(settings)}) on {scope}."], scope.warnings[:]
        genes, edges, tables = {}, {}, {}
        if self.edges:
            edges[name] = kernel.across_edges(self.edge_samples, self.rng_seed)
            tables["edges"] = scope.edge_table(study, {"score": edges[name]})
        if inputs is None:
            table = tables.pop("edges")
        else:
            scores = self._scores(inputs.values)
            table = self._table(study, inputs, scores)
            genes = {key: scores[column][:, at] for key, (column, at) in self.gene_keys(name).items()}
            summary += inputs.notes
            warnings += inputs.warnings
            if not self.raw:
                summary.append(
                    "Raw scores reflect degree. z shuffles the input over all genes, z_degree among like degrees."
                )
        if study.options["save"]:
            count = len(inputs.names) if inputs else 0
            if genes or edges:
                line = written(list(genes)[: len(self.columns)], list(edges))
                summary.append(f"{line[:-1]}, and the same for each other input." if genes and count > 1 else line)
            if count > MAX_WRITTEN:
                warnings.append(
                    f"With over {MAX_WRITTEN} inputs, scores stay in the run's table and are not properties."
                )
        if self.z_samples:
            warnings.append(
                f"Approximate: z-scores are estimated from {self.z_samples:,} probes a degree group, typically within "
                f"{(2 * self.z_samples) ** -0.5:.0%}. Raw scores are exact; --exact makes z-scores so too."
            )
        if self.edge_samples:
            warnings.append(f"Approximate: edge scores are estimated from {self.edge_samples:,} probes.")
        stats = {
            "genes": scope.graph.n_genes,
            "edges": scope.graph.n_edges,
            "inputs": len(inputs.names) if inputs else 0,
            "weighted": scope.graph.weight is not None,
            "approximate": bool(self.z_samples or self.edge_samples),
            "scores": list(self.columns) if inputs else ["score"],
        }
        return Result(table, summary, warnings, stats, tables, scope.stored(genes, edges))

    def _scores(self, values: np.ndarray) -> dict[str, np.ndarray]:
        if self.raw:
            scores = {"score": self.kernel(np.nan_to_num(values))}
        else:
            scores = z_scores(self.kernel, values, self.z_samples, self.rng_seed)._asdict()
        # No kernel has a negative entry, so without negative input a negative score is rounding.
        np.maximum(scores["score"], 0, out=scores["score"], where=~(values < 0).any(axis=0))
        return scores

    def _table(self, study: Study, inputs: Inputs, scores: dict[str, np.ndarray]) -> pd.DataFrame:
        """A row for each input and gene, by falling score within an input."""
        graph, order = self.scope.graph, np.argsort(-rounded(scores["score"].T), kind="stable")
        genes = study.with_symbols(pd.DataFrame({"gene": graph.genes}, dtype=str)).assign(degree=graph.degree)
        table = genes.iloc[order.ravel()].reset_index(drop=True)
        table.insert(0, "input", pd.array(inputs.names, dtype=str).repeat(graph.n_genes))
        columns = {"value": inputs.values, **scores}
        return table.assign(**{key: np.take_along_axis(block.T, order, 1).ravel() for key, block in columns.items()})
