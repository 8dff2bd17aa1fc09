"""What chance would give: random gene sets, rewired networks, and the statistics read off them."""

import numpy as np

from interloom.analytics.compiled import kernel
from interloom.model.network import EdgeList, Network

BIN_SIZE = 100
"""The fewest genes in a degree bin, as in Guney et al., Nat Commun 2016."""

CLOSE_BIN_SIZE = 20

SWAPS_PER_EDGE = 5
"""Each swap draws two edges, so an edge is tried ten times."""


def generator(rng_seed: int, *keys: np.ndarray | int) -> np.random.Generator:
    """Random numbers that depend only on the seed and on the keys, such as a set's genes: not on what ran before."""
    parts = [np.append(np.size(key), key) for key in keys]
    return np.random.default_rng(np.concatenate([[rng_seed], *parts]).astype(np.uint32))


def degree_bins(degree: np.ndarray, least: int = BIN_SIZE) -> np.ndarray:
    """A bin number for each gene. From the lowest degree up, a bin takes whole degrees until it has ``least`` genes;
    the hubs left over join the last one.

    >>> degree_bins(np.array([1, 1, 2, 3, 9]), least=2).tolist()
    [0, 0, 1, 1, 1]
    """
    _, level, counts = np.unique(degree, return_inverse=True, return_counts=True)
    bin_of, full, filled = np.zeros(len(counts), dtype=np.int16), 0, 0
    for at, count in enumerate(counts.tolist()):
        bin_of[at], filled = full, filled + count
        if filled >= least:
            full, filled = full + 1, 0
    return np.minimum(bin_of, max(full - 1, 0))[level]


def close_bins(degree: np.ndarray, genes: np.ndarray) -> np.ndarray:
    """The narrowest bins that leave room to replace ``genes``: each has 20 genes, and at most half are of ``genes``.

    The top bin of ``degree_bins`` spans a wide range, so that a set of the largest hubs would seem special in it.
    """
    _, level, counts = np.unique(-degree, return_inverse=True, return_counts=True)
    taken = np.bincount(level[genes], minlength=len(counts))
    bin_of, full, filled, used = np.zeros(len(counts), dtype=np.int16), 0, 0, 0
    for at in range(len(counts)):
        bin_of[at], filled, used = full, filled + counts[at], used + taken[at]
        if filled >= max(CLOSE_BIN_SIZE, 2 * used):
            full, filled, used = full + 1, 0, 0
    return np.minimum(bin_of, max(full - 1, 0))[level]


def matched_sets(bins: np.ndarray, genes: np.ndarray, draws: int, rng: np.random.Generator) -> np.ndarray:
    """Random stand-ins for distinct ``genes``: a row a draw, whose column j is from the bin of ``genes[j]``.

    No row repeats a gene. With all bins equal, the draws are uniform.
    """
    pool = np.argsort(bins, kind="stable").astype(np.int32)
    order = np.argsort(bins[genes], kind="stable")
    wanted = bins[genes][order]
    first = np.searchsorted(bins[pool], wanted) + np.arange(len(genes)) - np.searchsorted(wanted, wanted)
    drawn = np.empty((draws, len(genes)), dtype=np.int32)
    _deal(pool, first, np.searchsorted(bins[pool], wanted, side="right"), order, rng.random(drawn.shape), drawn)
    return drawn


@kernel
def _deal(
    pool: np.ndarray, first: np.ndarray, end: np.ndarray, column: np.ndarray, uniform: np.ndarray, drawn: np.ndarray
) -> None:
    # The first steps of a shuffle within each bin. The pool need not be put back in order between draws.
    for draw in range(len(drawn)):
        for at in range(len(first)):
            pick = first[at] + int(uniform[draw, at] * (end[at] - first[at]))
            pool[first[at]], pool[pick] = pool[pick], pool[first[at]]
            drawn[draw, column[at]] = pool[first[at]]


def rewired(network: Network, rng_seed: int = 0, number: int = 0) -> Network:
    """The ``number``-th random simple graph in which every gene keeps its degree. Weights move with their edges.

    Two edges a–b and c–d become a–d and c–b, unless that gives a loop or a repeat (Maslov and Sneppen, Science 2002).
    """
    network = network.undirected()
    ends = np.column_stack([network.source, network.target]).astype(np.int32).ravel()
    if len(ends):
        rng = generator(rng_seed, number)
        slots = np.zeros(1 << (3 * network.n_edges).bit_length(), dtype=np.int64)
        for turn in range(SWAPS_PER_EDGE):
            _swap(ends, slots, rng.integers(0, len(ends), (network.n_edges, 2), dtype=np.int32), turn == 0)
    positions = np.arange(network.n_genes)  # Sorting numbers is far quicker than sorting the ids again.
    simple = EdgeList(positions, ends[::2], ends[1::2], network.weight).simplified()
    return Network(network.genes, simple.source, simple.target, simple.weight, name=network.name)


@kernel
def _swap(ends: np.ndarray, slots: np.ndarray, picks: np.ndarray, fill: bool) -> None:
    # Edge e has the ends 2e and 2e + 1, and a swap exchanges two ends. `slots` is a hash set of the edges.
    if fill:
        for end in range(0, len(ends), 2):
            key = _key(ends[end], ends[end + 1])
            slots[_find(slots, key)] = key
    for pick in range(len(picks)):
        i, j = picks[pick, 0], picks[pick, 1]
        a, b, c, d = ends[i ^ 1], ends[i], ends[j ^ 1], ends[j]
        one, other = _key(a, d), _key(c, b)
        if a == d or c == b or slots[_find(slots, one)] or slots[_find(slots, other)]:
            continue
        _remove(slots, _key(a, b))
        _remove(slots, _key(c, d))
        slots[_find(slots, one)] = one
        slots[_find(slots, other)] = other
        ends[i], ends[j] = d, b


@kernel
def _key(a: int, b: int) -> np.int64:
    return (np.int64(min(a, b)) << 32) | max(a, b)


@kernel
def _home(slots: np.ndarray, key: np.int64) -> int:
    return int((key * 0x5851F42D4C957F2D) >> 34) & (len(slots) - 1)


@kernel
def _find(slots: np.ndarray, key: np.int64) -> int:
    """The slot that holds the key, or else the empty one where it belongs."""
    at = _home(slots, key)
    while slots[at] and slots[at] != key:
        at = (at + 1) & (len(slots) - 1)
    return at


@kernel
def _remove(slots: np.ndarray, key: np.int64) -> None:
    # Later keys move back into the hole, so that searches stay short without tombstones.
    mask = len(slots) - 1
    hole = _find(slots, key)
    at = (hole + 1) & mask
    while slots[at]:
        if (at - _home(slots, slots[at])) & mask >= (at - hole) & mask:
            slots[hole], hole = slots[at], at
        at = (at + 1) & mask
    slots[hole] = 0


def empirical_p(observed: np.ndarray | float, null: np.ndarray) -> np.ndarray:
    """(1 + hits) / (1 + draws), where a hit is a draw (along the last axis) at least as high as the observed value."""
    observed = np.asarray(observed, dtype=np.float64)
    hits = (null >= (observed - 1e-9 * np.abs(observed))[..., None]).sum(axis=-1)
    return np.where(np.isnan(observed), np.nan, (1 + hits) / (1 + null.shape[-1]))


def z_score(observed: np.ndarray | float, null: np.ndarray) -> np.ndarray:
    """Standard deviations above the mean of the draws (along the last axis); NaN where the draws do not vary."""
    spread = np.where(np.ptp(null, axis=-1) > 0, null.std(axis=-1), np.nan)
    return (observed - null.mean(axis=-1)) / spread


def benjamini_hochberg(pvalues: np.ndarray, tests: int | None = None) -> np.ndarray:
    """P-values adjusted for the false discovery rate. A NaN stays NaN and does not count as a test.

    ``tests`` is their number where some with a p-value of 1 were left out.
    SciPy has this too, but importing ``scipy.stats`` takes longer than most commands.
    """
    pvalues = np.asarray(pvalues, dtype=np.float64)
    given = np.count_nonzero(~np.isnan(pvalues))
    falling = np.argsort(pvalues)[:given][::-1]
    adjusted = np.full(len(pvalues), np.nan)
    adjusted[falling] = np.minimum.accumulate(pvalues[falling] * (tests or given) / np.arange(given, 0, -1))
    return np.minimum(adjusted, 1)
