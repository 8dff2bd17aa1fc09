"""From a sample sheet, a formula and a comparison to a design matrix and a contrast vector."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from interloom.analytics.expression.formula import Term, parse
from interloom.model.errors import InputError, counted, sample
from interloom.model.matrix import Sheet

MAX_COLUMNS = 2_000


@dataclass(frozen=True, eq=False)
class Variable:
    """``values`` are positions in ``levels``, or numbers where there are no levels."""

    name: str
    values: np.ndarray
    levels: list[str]
    numbers: list[float] = field(default_factory=list)
    """Each level as a number, where all are."""

    def value_of(self, text: str) -> float:
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not self.levels and math.isfinite(number):
            return number
        for wanted, known in (
            (text.strip().casefold(), [level.casefold() for level in self.levels]),
            (number, self.numbers),
        ):
            if wanted in known:
                return list(known).index(wanted)
        has = f"Its levels are {sample(self.levels, 12)}." if self.levels else "Give a number."
        raise InputError(f'"{text}" is not a value of {self.name}. {has}')

    def label(self, value: float) -> str:
        return self.levels[int(value)] if self.levels else f"{value:g}"

    def columns(self, values: np.ndarray) -> list[np.ndarray]:
        """The first level comes last, so that it is the one to be found redundant."""
        return [values == level for level in (*range(1, len(self.levels)), 0)] if self.levels else [values]


@dataclass(frozen=True, eq=False)
class Design:
    """``matrix`` has full rank, and ``contrast`` weighs its columns. ``expanded`` has a column for every level."""

    matrix: np.ndarray
    contrast: np.ndarray
    expanded: np.ndarray
    expanded_contrast: np.ndarray
    owners: list[Term]
    """The term behind each column of ``expanded``; the intercept's is empty."""
    kept: np.ndarray
    """The columns of ``expanded`` that make ``matrix``."""
    compared: np.ndarray
    """Which samples have the levels that are compared."""
    groups: np.ndarray
    """Each sample's level of the compared factor."""
    factor: str
    numerator: str
    reference: str
    reduced: np.ndarray | None
    notes: list[str]
    warnings: list[str]


def build_design(
    sheet: Sheet,
    formula: str | None,
    contrast: Sequence[str],
    at: Mapping[str, object] | None = None,
    reduced: str | None = None,
) -> Design:
    """The columns do not depend on which level is the reference, so swapping the contrast only changes signs.

    A contrast such as ``a:b, a2:b2, a1:b1`` is a difference of differences. ``at`` fixes the variables that
    interact with the compared one.
    """
    if len(contrast) != 3:
        raise InputError("--contrast takes a column of the sample sheet, a numerator and a reference level.")
    interaction = ":" in contrast[0] and contrast[0] not in sheet.text
    parts = [each.split(":") if interaction else [each] for each in contrast]
    factors = [sheet.column(name) for name in parts[0]]
    if not len(set(factors)) == len(factors) == len(parts[1]) == len(parts[2]):
        raise InputError("Write an interaction as --contrast genotype:treatment mutant:drug wild:control.")
    terms, kinds = parse(formula or "*".join(f"`{name}`" for name in factors), sheet.column)
    if not any(set(factors) <= set(term) for term in terms):
        raise InputError(f'The design "{formula}" does not have {":".join(factors)}. Add it to --design.')
    notes: list[str] = []
    warnings: list[str] = []
    variables = {name: _variable(sheet, name, kinds.get(name), notes) for name in dict.fromkeys(sum(terms, ()))}
    ends = {
        name: [variables[name].value_of(text) for text in texts]
        for name, *texts in zip(factors, *parts[1:], strict=True)
    }
    if any(top == bottom for top, bottom in ends.values()):
        raise InputError(f'--contrast compares "{contrast[1]}" with "{contrast[2]}". Name two different levels.')

    held = {name: 0 if each.levels else each.values.mean() for name, each in variables.items()}
    interacting = {name for term in terms if set(factors) <= set(term) for name in term} - set(factors)
    chosen = {sheet.column(name): str(value) for name, value in (at or {}).items()}
    for name in sorted(chosen.keys() - interacting):
        raise InputError(f"--at does not apply: {name} does not interact with {':'.join(factors)} in the design.")
    for name in sorted(interacting):
        held[name] = variables[name].value_of(chosen[name]) if name in chosen else held[name]
        sentence = f"The effect of {':'.join(factors)} is that at {name} = {variables[name].label(held[name])}."
        (notes if name in chosen else warnings).append(
            sentence + f" Choose another with --at {name}=VALUE." * (name not in chosen)
        )

    expanded, owners = _columns(terms, variables, {name: each.values for name, each in variables.items()}, len(sheet))
    corners = np.array(list(product((0, 1), repeat=len(factors))))
    points = {name: np.full(len(corners), value) for name, value in held.items()}
    points |= {name: np.array(ends[name])[corners[:, place]] for place, name in enumerate(factors)}
    weights = (-1.0) ** corners.sum(axis=1) @ _columns(terms, variables, points, len(corners))[0]
    kept = _independent(expanded)
    name = ":".join(factors)
    if not _estimable(expanded, weights):
        raise InputError(_confounding(name, terms, factors, expanded, owners, weights))
    if len(kept) >= len(sheet):
        raise InputError(
            f"There are no replicates: {counted(len(sheet), 'sample')} for {len(kept)} coefficients leave nothing to "
            "estimate the noise from. Add samples, or take a term out of --design."
        )
    for term in (term for term in terms if len(term) == 1):
        if sum(owners[column] == term for column in kept) < max(len(variables[term[0]].levels) - 1, 1):
            warnings.append(
                f"{term[0]} overlaps with earlier terms of the design; the contrast does not depend on that."
            )

    compared = np.ones(len(sheet), dtype=bool)
    for each in (variables[name] for name in factors if variables[name].levels):
        compared &= np.isin(each.values, ends[each.name])
        for level in (level for level in ends[each.name] if np.sum(each.values == level) == 1):
            warnings.append(f"{each.name} {each.label(level)} has one sample, so the result rests on that sample.")
    groups = [":".join(variables[f].label(variables[f].values[row]) for f in factors) for row in range(len(sheet))]
    numerator, reference = (":".join(variables[f].label(ends[f][side]) for f in factors) for side in (0, 1))
    matrix = expanded[:, kept]
    smaller = None if reduced is None else _reduced(sheet, reduced, variables, matrix)
    return Design(
        matrix, weights[kept], expanded, weights, owners, kept, compared, np.array(groups, dtype=object),
        name, numerator, reference, smaller, notes, warnings,
    )  # fmt: skip


def contrast_first(design: Design) -> np.ndarray:
    """A matrix of the same model whose first coefficient is the contrast."""
    pivot = np.abs(design.contrast).argmax()
    first = design.matrix[:, pivot] / design.contrast[pivot]
    return np.column_stack([first, np.delete(design.matrix - np.outer(first, design.contrast), pivot, axis=1)])


def _variable(sheet: Sheet, name: str, kind: str | None, notes: list[str]) -> Variable:
    """Numbers are levels if each is repeated, and a quantity if few are. In between, the formula must say."""
    if name in sheet.numeric or kind == "numeric":
        numbers = sheet.numbers(name)
        distinct, codes, counts = np.unique(numbers, return_inverse=True, return_counts=True)
        if kind is None and len(distinct) > 2:
            kind = "factor" if counts.min() > 1 else "numeric"
            if kind == "numeric" and 3 * len(distinct) <= 2 * len(numbers) and (distinct % 1 == 0).all():
                raise InputError(
                    f"{name} holds whole numbers, which may be labels or amounts. "
                    f"Write factor({name}) or numeric({name}) in --design."
                )
            taken, other = ("levels", "numeric") if kind == "factor" else ("amounts", "factor")
            notes.append(f"Took the numbers in {name} as {taken}; {other}({name}) in --design does otherwise.")
        levels = [f"{number:.15g}" for number in distinct]
        variable = Variable(name, numbers, []) if kind == "numeric" else Variable(name, codes, levels, list(distinct))
    else:
        distinct, codes = np.unique(sheet.labels(name), return_inverse=True)
        folded = [level.casefold() for level in distinct]
        if alike := [level for level in distinct if folded.count(level.casefold()) > 1]:
            raise InputError(
                f"{sheet.name}: the levels {sample(alike)} of {name} differ only in case. Spell them alike."
            )
        variable = Variable(name, codes, list(distinct))
    if len(distinct) < 2:
        raise InputError(f'{name} is "{distinct[0]}" for every sample, so it can be neither compared nor adjusted for.')
    return variable


def _columns(
    terms: list[Term], variables: dict[str, Variable], values: dict[str, np.ndarray], rows: int
) -> tuple[np.ndarray, list[Term]]:
    if sum(math.prod(len(variables[name].levels) or 1 for name in term) for term in terms) > MAX_COLUMNS:
        raise InputError(f"The design has over {MAX_COLUMNS:,} columns, the limit. Take terms out of it.")
    columns: list[np.ndarray] = [np.ones(rows)]
    owners: list[Term] = [()]
    for term in terms:
        parts = [variables[name].columns(values[name]) for name in term]
        choices = product(*(range(len(part)) for part in parts))
        for choice in sorted(choices, key=lambda c: sum(at == len(p) - 1 for at, p in zip(c, parts, strict=True))):
            columns.append(np.prod([part[at] for at, part in zip(choice, parts, strict=True)], axis=0))
            owners.append(term)
    return np.array(columns, dtype=float).T, owners


def _independent(columns: np.ndarray) -> np.ndarray:
    """The columns that earlier ones do not determine."""
    basis, kept = np.empty((len(columns), 0)), []
    for at, column in enumerate(columns.T):
        rest = column - basis @ (basis.T @ column)
        rest -= basis @ (basis.T @ rest)
        if (size := np.linalg.norm(rest)) > 1e-7 * np.linalg.norm(column):
            basis = np.column_stack([basis, rest / size])
            kept.append(at)
    return np.array(kept)


def _estimable(columns: np.ndarray, weights: np.ndarray) -> bool:
    """Whether some combination of the samples gives the contrast."""
    return np.allclose(columns.T @ np.linalg.lstsq(columns.T, weights)[0], weights, atol=1e-7)


def _confounding(
    name: str, terms: list[Term], factors: list[str], expanded: np.ndarray, owners: list[Term], weights: np.ndarray
) -> str:
    others = [other for other in dict.fromkeys(sum(terms, ())) if other not in factors]
    without = {other: np.array([other not in owner for owner in owners]) for other in others}
    culprits = [other for other, keep in without.items() if _estimable(expanded[:, keep], weights[keep])]
    if weights[~expanded.any(axis=0)].any():
        return f"The contrast of {name} needs a combination of levels that no sample has. Choose others, or use --at."
    return (
        f"The design is confounded: the effect of {name} cannot be told from that of {sample(culprits or others)}. "
        "Take that out of --design and read the result as their joint effect, or add samples that separate them."
    )


def _reduced(sheet: Sheet, formula: str, variables: dict[str, Variable], full: np.ndarray) -> np.ndarray:
    terms, _ = parse(formula, sheet.column)
    if set(sum(terms, ())) <= variables.keys():
        columns, _ = _columns(terms, variables, {name: each.values for name, each in variables.items()}, len(sheet))
        matrix = columns[:, _independent(columns)]
        if matrix.shape[1] < full.shape[1] == len(_independent(np.hstack([full, matrix]))):
            return matrix
    raise InputError(f'--reduced "{formula}" must be the design without some of its terms.')
