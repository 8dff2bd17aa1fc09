"""Markov clustering (van Dongen 2000): flow spreads by expansion and is sharpened by inflation until it settles."""

from functools import partial
from typing import NamedTuple

import numpy as np

from interloom.analytics.communities.partition import Partition, Settings, components
from interloom.analytics.compiled import kernel
from interloom.analytics.parallel import map_chunks
from interloom.model.errors import InputError
from interloom.model.network import Network
from interloom.model.progress import progress

# The pruning scheme is the default of the mcl program, so that both give the same clusters.
CUTOFF, SELECT, RECOVER, MASS = 1e-4, 1100, 1400, 0.9
NEGLIGIBLE = 1e-7
"""Products below this, a thousandth of the cutoff, are not formed."""
SETTLED = 1e-4
MAX_ROUNDS = 1000


class Flow(NamedTuple):
    """Sparse columns that each sum to 1, with their entries in descending order of magnitude."""

    indptr: np.ndarray
    rows: np.ndarray
    values: np.ndarray


def mcl(network: Network, settings: Settings) -> Partition:
    """Cluster by simulated flow. Each gene gets a loop as heavy as its heaviest edge.

    Genes that keep flow to themselves are attractors, and attractors that exchange flow found one community. A gene
    that flows to several goes to the one that gets most; ``Partition.overlaps`` lists the others.
    """
    flow = _start(network)
    with progress("Simulating flow") as advance:
        for _ in range(MAX_ROUNDS):
            flow, chaos = _round(flow, settings.expansion, settings.inflation)
            advance(1)
            if chaos < SETTLED:
                return _interpret(flow)
    raise InputError(f"MCL did not settle in {MAX_ROUNDS} rounds at inflation {settings.inflation}. Raise --inflation.")


def _start(network: Network) -> Flow:
    indptr, indices, edge = network.adjacency
    genes, weights = np.arange(network.n_genes), network.weights[edge]
    owners = np.repeat(genes, network.degree)
    loops = np.zeros(len(genes))
    np.maximum.at(loops, owners, weights)
    loops[loops == 0] = 1
    columns, rows, values = np.r_[genes, owners], np.r_[genes, indices], np.r_[loops, weights]
    values /= np.bincount(columns, values)[columns]
    order = np.lexsort((-values, columns))
    return Flow(indptr + np.arange(len(indptr)), rows[order].astype(np.uint32), values[order].astype(np.float32))


def _round(flow: Flow, expansion: int, inflation: float) -> tuple[Flow, float]:
    power = flow
    for step in range(2, expansion + 1):
        work = partial(_columns, flow, power, inflation if step == expansion else 1.0)
        counts, rows, values, chaos = zip(*map_chunks(work, len(flow.indptr) - 1, 256), strict=True)
        power = Flow(np.r_[0, np.cumsum(np.concatenate(counts))], np.concatenate(rows), np.concatenate(values))
    return power, max(chaos)


def _columns(
    left: Flow, right: Flow, inflation: float, part: slice
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    return _multiply(*left, *right, part.start, part.stop, inflation)


@kernel
def _multiply(
    indptr: np.ndarray,
    rows: np.ndarray,
    values: np.ndarray,
    by_indptr: np.ndarray,
    by_rows: np.ndarray,
    by_values: np.ndarray,
    first: int,
    last: int,
    inflation: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """Columns of a product, each pruned and inflated as soon as it is formed, and the furthest one from uniform."""
    genes = len(indptr) - 1
    total = np.zeros(genes, np.float32)
    found_rows, found = np.empty(genes + 1, np.uint32), np.empty(genes + 1, np.float32)
    counts = np.zeros(last - first, np.int64)
    out_rows = np.empty((last - first) * min(genes, RECOVER), np.uint32)
    out = np.empty(len(out_rows), np.float32)
    used, chaos = 0, 0.0
    for column in range(first, last):
        work = 0
        for at in range(by_indptr[column], by_indptr[column + 1]):
            via, share = by_rows[at], by_values[at]
            # Inflation leaves long tails of tiny entries. Columns are sorted, so the loop stops where the tail begins.
            least = np.float32(NEGLIGIBLE / share)
            entry, end = np.uint64(indptr[via]), np.uint64(indptr[via + 1])
            while entry < end and values[entry] >= least:
                total[rows[entry]] += share * values[entry]
                entry += np.uint64(1)
            work += np.int64(entry) - indptr[via]
        count = 0
        if work > genes // 2:
            for row in range(genes):
                found_rows[count], found[count] = row, total[row]
                count += total[row] > 0
            total[:] = 0
        else:
            for at in range(by_indptr[column], by_indptr[column + 1]):
                via, least = by_rows[at], np.float32(NEGLIGIBLE / by_values[at])
                for again in range(indptr[via], indptr[via + 1]):
                    if values[again] < least:
                        break
                    found_rows[count], found[count] = rows[again], total[rows[again]]
                    count += found[count] > 0
                    total[rows[again]] = 0
        kept = _prune(found_rows[:count], found[:count], out_rows[used:], out[used:])
        chaos = max(chaos, _inflate(out[used : used + kept], inflation))
        counts[column - first] = kept
        used += kept
    return counts, out_rows[:used].copy(), out[:used].copy(), chaos


@kernel
def _prune(rows: np.ndarray, values: np.ndarray, out_rows: np.ndarray, out: np.ndarray) -> int:
    """Keep up to SELECT entries above CUTOFF, or up to RECOVER where that loses too much mass. Largest first."""
    above, mass = 0, 0.0
    for value in values:
        above += value >= CUTOFF
        mass += value * (value >= CUTOFF)
    plain = mass >= MASS and above <= SELECT
    kept = _largest(rows, values, above if plain else min(RECOVER, len(values)), out_rows, out)
    if above > SELECT and kept > SELECT and out[:SELECT].sum() >= MASS:
        return SELECT
    return kept


@kernel
def _largest(rows: np.ndarray, values: np.ndarray, count: int, out_rows: np.ndarray, out: np.ndarray) -> int:
    """The largest values in order. A float's leading bits sort it nearly, and an insertion sort does the rest."""
    shift = 17 if len(values) > 128 else 22
    buckets = (np.uint32(0x3F900000) - values.view(np.uint32)) >> np.uint32(shift)
    starts = np.zeros(buckets.max() + 2, np.int32)
    for bucket in buckets:
        starts[bucket + 1] += 1
    last = 0
    while starts[last] + starts[last + 1] < count:
        starts[last + 1] += starts[last]
        last += 1
    size = starts[last] + starts[last + 1]
    order = np.empty(size, np.uint32)
    for at in range(len(values)):
        if buckets[at] <= last:
            order[starts[buckets[at]]] = at
            starts[buckets[at]] += 1
    for at in range(1, size):
        moving, to = order[at], at
        while to and values[order[to - 1]] < values[moving]:
            order[to] = order[to - 1]
            to -= 1
        order[to] = moving
    # Equal values stay or go together, or else the genes' names would break a symmetry.
    kept = count
    while 0 < kept < size and values[order[kept - 1]] == values[order[count]]:
        kept -= 1
    kept = kept or count
    for at in range(kept):
        out_rows[at], out[at] = rows[order[at]], values[order[at]]
    return kept


@kernel
def _inflate(values: np.ndarray, inflation: float) -> float:
    """Raise a column to a power and rescale it. Returns its chaos before: 0 when all its entries were equal."""
    top, mass, squares, inflated = np.float64(values[0]), 0.0, 0.0, 0.0
    for at in range(len(values)):
        value = values[at] / top
        mass += value
        squares += value * value
        values[at] = value * value if inflation == 2 else value**inflation
        inflated += values[at]
    values /= np.float32(inflated)
    return (1 / mass - squares / mass**2) * len(values)


def _interpret(flow: Flow) -> Partition:
    genes = len(flow.indptr) - 1
    columns, rows = np.repeat(np.arange(genes), np.diff(flow.indptr)), flow.rows.astype(np.int64)
    attractor = np.zeros(genes, dtype=bool)
    attractor[rows[flow.values > 0]] = True
    system = components(genes, rows[attractor[columns]], columns[attractor[columns]])
    pairs, which = np.unique(columns * genes + system[rows], return_inverse=True)
    gene, community = np.divmod(pairs, genes)
    order = np.lexsort((community, -np.bincount(which, flow.values).round(4), gene))
    gene, community = gene[order], community[order]
    leading = np.diff(gene, prepend=-1) > 0
    return Partition(community[leading], overlaps=np.column_stack([gene[~leading], community[~leading]]))
