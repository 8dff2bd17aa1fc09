"""Where to draw each gene of a module."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

MAX_DRAWN = 1_500
"""Genes in a picture. A larger module's table is whole, and its picture has the best-ranked genes."""

WIDTH, HEIGHT = 1000.0, 700.0
_LEAST_COLUMNS = 16
_LABEL_ASPECT = 1.5


def points(genes: Sequence[str], edges: Iterable[Sequence[str]]) -> list[list[float]]:
    position = {gene: at for at, gene in enumerate(genes)}
    pairs = {(position[a], position[b]) for a, b in edges if a != b and a in position and b in position}
    return _layout(len(genes), tuple(sorted(pairs))).tolist()


@lru_cache(maxsize=32)
def _layout(genes: int, edges: tuple[tuple[int, int], ...]) -> np.ndarray:
    """A point for each gene in WIDTH × HEIGHT. Genes without an edge stand in rows below the others."""
    linked = np.zeros((genes, genes), dtype=np.float32)
    for a, b in edges:
        linked[a, b] = linked[b, a] = 1
    joined = linked.any(axis=1)
    points = np.zeros((genes, 2))
    columns = max(_LEAST_COLUMNS, int(np.sqrt(genes * WIDTH / HEIGHT / _LABEL_ASPECT)) + 1)
    row, column = np.divmod(np.arange((~joined).sum()), columns)
    rows = row.max(initial=-1) + 1
    step = min(WIDTH / columns / _LABEL_ASPECT, HEIGHT / (genes / columns + 2))
    top = HEIGHT - rows * step if joined.any() else (HEIGHT - rows * step) / 2
    points[~joined] = np.column_stack([(column + 0.5) * WIDTH / columns, top + (row + 1) * step])
    if joined.any():
        inner = linked[np.ix_(joined, joined)]
        points[joined] = _spread(_stress(inner, _hops(inner)), np.array([WIDTH, top]))
    return points.round(1)


def _hops(linked: np.ndarray) -> np.ndarray:
    reached = np.eye(len(linked), dtype=bool)
    hops = np.where(reached, 0, np.inf).astype(np.float32)
    front, steps = reached, 0
    while (front := (front.astype(np.float32) @ linked > 0) & ~reached).any():
        steps += 1
        hops[front], reached = steps, reached | front
    # Components that no path joins are drawn about as far apart as distant genes.
    return np.where(reached, hops, np.float32(np.quantile(hops[reached], 0.9) + 1.5))


def _stress(linked: np.ndarray, hops: np.ndarray) -> np.ndarray:
    """Stress majorisation from classical scaling. Genes that share partners are drawn closer, to show complexes."""
    closed = linked + np.eye(len(linked), dtype=np.float32)
    shared, degree = closed @ closed, closed.sum(axis=1)
    wanted = hops * (1 - 0.7 * shared / (degree[:, None] + degree - shared))
    squares = wanted**2
    _, vectors = np.linalg.eigh(squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean())
    jitter = np.random.default_rng(0).normal(0, 0.01, (len(hops), 2))  # Twins would stay on one point.
    points = (vectors[:, :2] * np.sqrt(len(hops)) + jitter).astype(np.float32)
    weight = np.divide(1, squares, out=np.zeros_like(squares), where=hops > 0)
    total, push = weight.sum(axis=1, keepdims=True), weight * wanted
    for _ in range(60):
        apart = push / _distances(points)
        points = (weight @ points + apart.sum(axis=1, keepdims=True) * points - apart @ points) / total
    points -= points.mean(axis=0)
    return points @ np.linalg.svd(points, full_matrices=False)[2].T


def _spread(points: np.ndarray, room: np.ndarray) -> np.ndarray:
    """Fill the room, then push apart genes that are too close for their labels."""
    room = room / [_LABEL_ASPECT, 1]
    low, high = points.min(axis=0), points.max(axis=0)
    # Moving each coordinate towards its rank opens up the crowded core of a small world.
    ranks = points.argsort(axis=0).argsort(axis=0) / (len(points) - 1)
    points = ((0.4 * (points - low) / np.maximum(high - low, 1e-6) + 0.6 * ranks) * room).astype(np.float32)
    gap = min(45.0, 0.8 * np.sqrt(room.prod() / len(points)))
    for _ in range(40):
        apart = np.maximum(np.float32(gap) / _distances(points) - 1, 0)
        np.fill_diagonal(apart, 0)
        move = 0.35 * (apart.sum(axis=1, keepdims=True) * points - apart @ points)
        points = np.clip(points + np.clip(move, -gap / 2, gap / 2), 0, room).astype(np.float32)
    return points * [_LABEL_ASPECT, 1]


def _distances(points: np.ndarray) -> np.ndarray:
    across, down = (axis[:, None] - axis for axis in points.T)
    return np.sqrt(across * across + down * down + np.float32(1e-4))
