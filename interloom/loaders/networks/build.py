"""From the columns that a reader found to an ``EdgeList``."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from interloom.loaders.files import File, shown
from interloom.loaders.table import Table
from interloom.loaders.tally import Tally
from interloom.model.errors import InputError
from interloom.model.limits import MAX_KEY_LENGTH
from interloom.model.network import EdgeList

WEIGHT_COLUMNS = ("weight", "combined_score", "score", "confidence", "confidence_score", "edge_weight", "probability")

Coded = tuple[np.ndarray, np.ndarray]
"""A code a row, and the ids that the codes stand for, None where missing."""


def edge_list(
    file: File,
    source: Coded,
    target: Coded,
    tally: Tally,
    weight: np.ndarray | None = None,
    sign: np.ndarray | None = None,
    isolated: Iterable[str] = (),
    **fields: Any,
) -> EdgeList:
    """The rows that ``tally`` keeps and that have both genes and a weight, with only the genes that they name."""
    codes, genes = pd.factorize(np.concatenate([source[1], target[1], np.fromiter(isolated, dtype=object)]))
    first, second, alone = np.split(codes.astype(np.int32), np.cumsum([len(source[1]), len(target[1])]))
    first, second = first[source[0]], second[target[0]]
    tally.drop((first < 0) | (second < 0), "rows with a missing gene")
    if weight is not None:
        tally.drop(np.isnan(weight), "rows with a missing weight")
        tally.drop(weight == 0, "rows with a weight of 0")
    tally.require(file, "edges")
    if not tally.keep.all():
        first, second = first[tally.keep], second[tally.keep]
        weight, sign = (None if values is None else values[tally.keep] for values in (weight, sign))
    used = np.zeros(len(genes), dtype=bool)
    used[first] = used[second] = used[alone] = True
    if len(longest := max(genes[used], key=len)) > MAX_KEY_LENGTH:
        raise file.error(None, f"the id {shown(longest)} has over {MAX_KEY_LENGTH:,} characters, the limit.")
    position = (np.cumsum(used) - 1).astype(np.int32)
    return EdgeList(genes[used], position[first], position[second], weight, sign, dropped=tally.dropped, **fields)


def unweighted(weight: str | int | None) -> bool:
    return str(weight).casefold() == "none" and weight is not None


def weights(table: Table, column: int | str) -> np.ndarray:
    """A column of confidences."""
    advice = "Choose another column with --weight, or --weight none."
    values = table.numbers(column, advice=advice)
    if (values < 0).any():
        row = (values < 0).argmax()
        raise table.error(row, f"the weight {values[row]:g} in {table.label(column)} is negative. {advice}")
    return values


def coded(genes: np.ndarray) -> Coded:
    codes, distinct = pd.factorize(genes)
    return codes, np.array([*distinct, None], dtype=object)


def keep_interactions(tally: Tally, genetic: np.ndarray, interactions: str) -> None:
    match interactions.casefold():
        case "physical":
            tally.drop(genetic, "genetic interactions")
        case "genetic":
            tally.drop(~genetic, "physical interactions")
        case other if other != "all":
            raise InputError(f"--interactions is physical, genetic or all, not {shown(interactions)}.")


def at_least(file: File, edges: EdgeList, score: float) -> EdgeList:
    """The rows with that weight or more, and their genes."""
    if edges.weight is None:
        raise file.error(None, "it has no scores for --min-score. Choose a column with --weight.")
    if not score <= edges.weight.max():
        raise file.error(None, f"no edge scores {score:g}; the highest is {edges.weight.max():g}. Lower --min-score.")
    tally = Tally(len(edges.source), edges.dropped)
    tally.drop(edges.weight < score, f"rows with a score below {score:g}")
    fields = {"directed": edges.directed, "notes": edges.notes, "taxon": edges.taxon}
    source, target = (edges.source, edges.genes), (edges.target, edges.genes)
    return edge_list(file, source, target, tally, edges.weight, edges.sign, (), **fields)


def oriented(edges: EdgeList, directed: bool) -> EdgeList:
    """The same rows with or without a direction. A sign needs one."""
    return replace(edges, directed=directed, sign=edges.sign if directed else None)
