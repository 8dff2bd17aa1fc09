"""Refit the coefficients of ``fusion``: python -m scripts.fit_fusion DATA_FOLDER

No reported disease is fitted on, nor any that resembles one, and no gene of the 70 DIAMOnD diseases is ever a seed
or a label, positive or negative. The BioSNAP network is not used. It takes about two minutes.
"""

import argparse
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from interloom.analytics.disease.fusion.features import Features, features
from interloom.analytics.disease.fusion.model import COEFFICIENTS, Model
from interloom.analytics.disease.ranking import CHUNK, as_seeds
from interloom.model.genesets import GeneSets
from interloom.model.network import EdgeList, Network
from scripts.public_data import PublicData, positions, sizeable

POSITIVES, NEGATIVES, SIMULATED = 16, 256, 80
UNITS, EPOCHS, BATCH, RATE, DECAY = 24, 14, 32, 0.015, 6e-3

PLAIN = {
    "network": {"walk": 1.65, "close walk": 1.9, "two steps": 1.6, "degree": 0.45, "clustering": -3},
    "with sets": {"walk": 1.45, "two steps": 0.7, "degree": -0.4, "sets": 2.65, "all collections": 3.2},
}
"""Short linear formulas with which the fitted models are averaged."""

MIXES = [
    ("reactome", "go", "families", "wikipathways"),
    ("reactome", "go"),
    ("reactome", "biological_process", "cellular_component", "molecular_function", "families", "wikipathways"),
    ("reactome", "go", "families"),
    ("reactome",),
    ("reactome", "biological_process", "cellular_component", "molecular_function"),
    ("go",),
    ("wikipathways", "families"),
    ("few",),
]


class Case(NamedTuple):
    """Genes to find from seeds, and how much the case counts."""

    seeds: np.ndarray
    held_out: np.ndarray
    weight: float


@dataclass
class Examples:
    """For each case, the features of its held-out genes and then of a sample of the other genes."""

    names: list[str]
    context_names: list[str]
    values: np.ndarray
    context: np.ndarray
    wanted: np.ndarray
    """The case's weight, shared among its held-out genes."""
    stands_for: np.ndarray
    """How many genes each row represents; 0 for padding."""


def training_diseases(data: PublicData) -> list[set[str]]:
    """Distinct diseases unlike the reported ones, without the genes of the 70.

    Those genes are better connected than the rest, so keeping them as seeds would teach a bias towards small genes.
    """
    reported = [*data.diseases("diamond").items(), *sizeable(data.network("biosnap"), data.diseases("biosnap")).items()]
    banned, names = set().union(*data.diseases("diamond").values()), {name for name, _ in reported}
    kept: list[set[str]] = []
    for source in "menche", "guney", "biosnap", "disgenet":
        for name, genes in data.diseases(source).items():
            if len(genes - banned) < 6 or name in names:
                continue
            if all(_overlap(genes, other) <= 0.5 for _, other in reported) and all(
                _overlap(genes, other) <= 0.7 for other in kept
            ):
                kept.append(genes)
    return [genes - banned for genes in kept]


def _overlap(a: set[str], b: set[str]) -> float:
    shared = len(a & b)
    return shared / (len(a) + len(b) - shared)


def real_networks(data: PublicData, rng: np.random.Generator) -> Iterator[tuple[Network, float]]:
    """Sparse, dense, weighted and small networks, each with its number of cases a disease."""
    menche, biogrid, irefindex = map(data.network, ("menche", "biogrid", "irefindex"))
    yield from ((menche, 5), (irefindex, 2), (biogrid, 0.4), (data.network("huri"), 0.7))
    yield biogrid.subgraph(np.argsort(-biogrid.degree, kind="stable")[:2000]), 1
    for network in menche, irefindex:
        part = network.subgraph(rng.random(network.n_genes) < 0.3)
        yield part.subgraph(part.degree > 0), 1


def planted(rng: np.random.Generator) -> tuple[Network, list[np.ndarray]]:
    """A random network of 30 to 3,000 genes with planted modules. If it has weights, modules' edges are heavier."""
    genes = int(np.exp(rng.uniform(np.log(30), np.log(3000))))
    size = int(rng.integers(6, min(80, genes // 4) + 1))
    appeal = rng.permutation(np.arange(1, genes + 1) ** -rng.uniform(0, 0.7))
    ends = rng.choice(genes, (int(genes * rng.uniform(1, min(10, genes / 15))), 2), p=appeal / appeal.sum())
    modules = rng.permutation(genes)[: size * min(8, genes // size - 1)].reshape(-1, size)
    inner = np.vstack([rng.choice(module, (int(size * rng.uniform(1, 4)), 2)) for module in modules])
    weight = np.append(rng.beta(2, 3, len(ends)), rng.beta(3, 2, len(inner))) if rng.random() < 0.5 else None
    return EdgeList(np.arange(genes), *np.vstack([ends, inner]).T, weight).simplified(), list(modules)


def cases(sets: list[np.ndarray], each: float, rng: np.random.Generator) -> list[Case]:
    """Hold out a fifth of each set, about ``each`` times; more often for large sets and less for small."""
    found = []
    for genes in sets:
        if len(genes) >= 6:
            count = min(POSITIVES, round(len(genes) / 5))
            for _ in range(int(each * (2 if len(genes) >= 10 else 0.7) + rng.random())):
                held_out = rng.permutation(genes)[:count]
                found.append(Case(np.setdiff1d(genes, held_out), held_out, np.sqrt(count)))
    return [found[at] for at in rng.permutation(len(found))]


def sampled(found: Features, case: Case, banned: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """One case's rows. Other genes are drawn from ever wider strata of a rough ranking, so the top is all there."""
    others = found.reached & ~banned
    others[case.seeds] = others[case.held_out] = False
    held_out, others = case.held_out[found.reached[case.held_out]], np.flatnonzero(others)
    rough = found.values[: found.names.index("degree"), others].sum(axis=0)
    edges = np.unique(np.rint(np.geomspace(45, len(others) + 45, NEGATIVES + 1)).astype(int)) - 45
    widths = np.diff(edges)
    drawn = others[np.argsort(-rough, kind="stable")][edges[:-1] + rng.integers(0, widths)]
    padding = np.zeros(POSITIVES + NEGATIVES - len(held_out) - len(drawn), int)
    wanted = np.zeros(POSITIVES + NEGATIVES)
    wanted[: len(held_out)] = case.weight / len(case.held_out)
    values = found.values[:, np.concatenate([held_out, drawn, padding])].T
    return values, np.array([1, *found.context.values()]), wanted, np.concatenate([held_out * 0 + 1, widths, padding])


def examples(
    data: PublicData, networks: Iterable[tuple[Network, float]], simulated: int, rng: np.random.Generator
) -> Examples:
    diseases, reported_genes = training_diseases(data), set().union(*data.diseases("diamond").values())
    wiki = data.collections["wikipathways"]
    few = replace(wiki, sets=wiki.sets[::12], members=wiki.members[wiki.members["set"].isin(wiki.sets["id"][::12])])
    mixes = [[(data.collections | {"few": few})[name] for name in mix] for mix in MIXES]
    rows, names = [], []

    def add(network: Network, todo: list[Case], banned: np.ndarray, mixes: list[list[GeneSets]]) -> None:
        for number, start in enumerate(range(0, len(todo), CHUNK)):
            part = todo[start : start + CHUNK]
            found = features(network, [as_seeds(network, case.seeds) for case in part], mixes[number % len(mixes)])
            for case, own in zip(part, found, strict=True):
                names[:] = own.names, ["constant", *own.context]
                rows.append([np.asarray(each, np.float32) for each in sampled(own, case, banned, rng)])

    for network, each in networks:
        banned = np.isin(np.arange(network.n_genes), positions(network, reported_genes))
        add(network, cases([positions(network, genes) for genes in diseases], each, rng), banned, mixes)
    for _ in range(simulated):
        network, modules = planted(rng)
        banned = np.zeros(network.n_genes, bool)
        todo = [case._replace(weight=0.5) for case in cases(modules, 0.4, rng)]
        network = replace(network, genes=np.array([f"{gene:04}" for gene in network.genes], dtype=object))
        add(network, todo, banned, [[_noisy_sets(network, modules, rng)]])
    return Examples(*names, *map(np.array, zip(*(row for row in rows if row[2].any()), strict=True)))


def joined(a: Examples, b: Examples) -> Examples:
    arrays = "values", "context", "wanted", "stands_for"
    return replace(a, **{name: np.concatenate([getattr(a, name), getattr(b, name)]) for name in arrays})


def without_sets(data: Examples) -> Examples:
    """The same cases with only the features that need no sets."""
    pair = Network.from_pairs(["ab"])
    [network_only] = features(pair, [as_seeds(pair, np.array([0]))])
    names, context = network_only.names, ["constant", *network_only.context]
    values = data.values[:, :, [data.names.index(name) for name in names]]
    shifts = data.context[:, [data.context_names.index(name) for name in context]]
    return replace(data, names=names, context_names=context, values=np.ascontiguousarray(values), context=shifts)


def _noisy_sets(network: Network, modules: list[np.ndarray], rng: np.random.Generator) -> GeneSets:
    """Random sets, and for some modules a set with part of their genes."""
    size = len(modules[0])
    sets = [rng.choice(network.n_genes, size) for _ in range(rng.integers(2, 40))]
    sets += [np.append(rng.choice(own, size), rng.choice(network.n_genes, size // 2)) for own in modules[::2]]
    return GeneSets.from_dict({str(number): network.genes[genes] for number, genes in enumerate(sets)})


def fit(data: Examples, rng: np.random.Generator) -> Model:
    """Maximise the likelihood of the held-out genes under a softmax over all candidates, by Adam.

    Each unit has a fixed sign that its weights on the seeds' scores share, so more support never lowers a gene.
    """
    mean, spread = data.values[::7].mean(axis=(0, 1)), data.values[::7].std(axis=(0, 1))
    usual, varies = data.context.mean(axis=0), data.context.std(axis=0)
    usual[0], varies[0] = 0, 1
    shapes = (len(mean),), (UNITS, len(mean)), (UNITS, len(usual)), (UNITS,)
    model = Model(*(rng.normal(0, 0.1, shape).astype(np.float32) for shape in shapes))
    sign, scores = np.resize(np.float32([1, -1]), UNITS), slice(data.names.index("degree"))
    model.output[:] = np.abs(model.output) * sign
    model.hidden[:, scores] = np.abs(model.hidden[:, scores]) * sign[:, None] / 2
    first, second = ([np.zeros_like(each) for each in model] for _ in range(2))
    batches = np.concatenate([rng.permutation(len(data.values)) for _ in range(EPOCHS)])
    batches = batches[: len(batches) // BATCH * BATCH].reshape(-1, BATCH)
    for step, batch in enumerate(batches, 1):
        x, context = (data.values[batch] - mean) / spread, (data.context[batch] - usual) / varies
        slopes = gradient(model, x, context, data.wanted[batch], data.stands_for[batch])
        rate = RATE * min(1, step / 20) * (1 - step / len(batches))
        for value, slope, m, v in zip(model, slopes, first, second, strict=True):
            slope += DECAY * value
            m += 0.1 * (slope - m)
            v += 0.01 * (slope**2 - v)
            value -= rate * m / (np.sqrt(v / (1 - 0.99**step)) + 1e-8)
        for value, own in (model.output, sign), (model.hidden[:, scores], sign[:, None]), (model.linear[scores], 1):
            value *= value * own > 0
    hidden, shift = model.hidden / spread, model.shift / varies
    shift[:, 0] -= hidden @ mean + shift @ usual
    used = np.abs(model.output) * np.linalg.norm(model.hidden, axis=1) > 1e-3
    return Model(model.linear / spread, hidden[used], shift[used], model.output[used])


def averaged(model: Model, data: Examples, plain: dict[str, float]) -> Model:
    """The mean of the model and a linear formula, scaled to spread the genes as widely as the model does."""
    linear, x, context = np.array([plain.get(name, 0) for name in data.names]), data.values[::7], data.context[::7]
    score = x @ model.linear + np.maximum(x @ model.hidden.T + (context @ model.shift.T)[:, None], 0) @ model.output
    linear *= score.std(axis=1).mean() / (x @ linear).std(axis=1).mean()
    return model._replace(linear=(model.linear + linear) / 2, output=model.output / 2)


def gradient(model: Model, x: np.ndarray, context: np.ndarray, wanted: np.ndarray, stands_for: np.ndarray) -> Model:
    units = np.maximum(x @ model.hidden.T + (context @ model.shift.T)[:, None], 0)
    score = x @ model.linear + units @ model.output
    chance = stands_for * np.exp(score - np.where(stands_for > 0, score, -np.inf).max(axis=1, keepdims=True))
    error = (chance * (wanted.sum(axis=1) / chance.sum(axis=1))[:, None] - wanted) / wanted.sum()
    back = (units > 0) * error[..., None] * model.output
    flat = x.reshape(error.size, -1)
    return Model(
        error.ravel() @ flat,
        back.reshape(error.size, -1).T @ flat,
        back.sum(axis=1).T @ context,
        error.ravel() @ units.reshape(error.size, -1),
    )


def described(model: Model, data: Examples) -> str:
    """The model as JSON, a line a feature: its linear coefficient, then its weight in each unit."""

    def lines(names: list[str], rows: np.ndarray) -> str:
        return ",\n".join(f"   {json.dumps(name)}: {_numbers(row)}" for name, row in zip(names, rows, strict=True))

    return (
        f'{{\n  "features": {{\n{lines(data.names, np.vstack([model.linear, model.hidden]).T)}\n  }},\n'
        f'  "context": {{\n{lines(data.context_names, model.shift.T)}\n  }},\n'
        f'  "output": {_numbers(model.output)}\n }}'
    )


def _numbers(row: np.ndarray) -> str:
    return json.dumps([round(value, 4) for value in row.tolist()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("-o", "--output", type=Path, default=Path(str(COEFFICIENTS)))
    arguments = parser.parse_args()
    data, parts = PublicData(arguments.data), []
    rng = np.random.default_rng(0)
    found = joined(
        examples(data, real_networks(data, rng), SIMULATED, rng),
        examples(data, [(data.network("string"), 2)], 0, np.random.default_rng(1)),
    )
    for name, own in ("network", without_sets(found)), ("with sets", found):
        with threadpool_limits(1):
            model = averaged(fit(own, np.random.default_rng(0)), own, PLAIN[name])
        parts.append(f' "{name}": {described(model, own)}')
    print(f"Fitted on {len(found.values):,} cases.")
    arguments.output.write_text("{\n" + ",\n".join(parts) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
