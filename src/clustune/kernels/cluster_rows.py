"""A cluster's distances to all others, worked out only when they are asked for.

A table that is updated in place needs a column written for each merge, at a cache miss a number.
Here a row is brought up to date by replaying the merges since it was last used. That takes the same
sums in the same order, so every distance is scipy's to the last bit. Only merged clusters keep a
row, and with few features there is no table at all.
"""

from typing import NamedTuple

import numpy as np

from clustune.kernels.compiling import helper
from clustune.kernels.distances import TILE, aligned_empty, fill_distances

RULES = ("complete", "average", "weighted", "ward", "centroid", "median")
_COMPLETE, _AVERAGE, _WEIGHTED, _WARD, _CENTROID = range(5)
SPARE_ROWS = 64  # of single points, that may be kept beside those of the merged clusters

_fill_distances = helper()(fill_distances)


class Rows(NamedTuple):
    rule: int
    tiles: np.ndarray  # the points, or none
    distances: np.ndarray  # or else their table, square or condensed, laid flat
    sums: np.ndarray
    room: np.ndarray
    slot: np.ndarray  # each cluster's row of `room`, or -1
    free: np.ndarray  # how many slots are free, and then a stack of them
    seen: np.ndarray  # how many merges each cluster's row knows of
    sizes: np.ndarray  # 0 once a cluster has gone into another
    pairs: np.ndarray  # for each merge, the cluster that went and the one that it went into
    facts: np.ndarray  # and their distance and sizes


def rows_type(real: str) -> str:
    """Of `Rows` as a plain tuple, for a kernel's signature."""
    return (
        f"Tuple((i8, f8[:, :, ::1], {real}[::1], f8[::1], {real}[:, ::1], i8[::1], i8[::1],"
        " i8[::1], f8[::1], u4[:, ::1], f8[:, ::1]))"
    )


def row_pool(n: int, dtype: type = np.float64) -> np.ndarray:
    """Room for the rows of n points' clusters. What is never touched costs no memory."""
    return aligned_empty((n // 2 + SPARE_ROWS + 4, -(-n // TILE) * TILE), dtype)


def single_points(
    n: int, linkage: str, tiles: np.ndarray, distances: np.ndarray, room: np.ndarray
) -> Rows:
    return Rows(
        RULES.index(linkage),
        tiles,
        distances.reshape(-1),
        aligned_empty((TILE,)),
        room,
        slot=np.full(n, -1),
        free=np.arange(len(room), -1, -1),
        seen=np.zeros(n, np.int64),
        sizes=np.ones(n),
        pairs=np.empty((n - 1, 2), np.uint32),
        facts=np.empty((n - 1, 3)),
    )


@helper()
def update(rows: Rows, x: int, step: int) -> None:
    """Make x's row that after so many merges. It is infinite at x, and where no cluster is."""
    rule, tiles, distances, sums, room, slot, free, seen, sizes, pairs, facts = rows
    if slot[x] < 0:
        slot[x], seen[x] = free[free[0]], 0
        free[0] -= 1
        if len(tiles):
            _fill_distances(tiles, x, np.int64(0), sums, room[slot[x] : slot[x] + 1])
        else:
            _copy_distances(distances, len(sizes), x, room[slot[x]])
        room[slot[x], x] = np.inf
    row, own = room[slot[x]], sizes[x]
    for k in range(np.uint64(seen[x]), np.uint64(step)):  # Unsigned indices are quicker.
        gone, kept = pairs[k, 0], pairs[k, 1]
        a, b = np.float64(row[gone]), np.float64(row[kept])
        if rule < _WARD:
            row[kept] = _by_distances(rule, a, b, facts[k, 1], facts[k, 2])
        else:
            row[kept] = _by_squares(rule, a, b, facts[k, 0], facts[k, 1], facts[k, 2], own)
        row[gone] = np.inf
    seen[x] = step


@helper()
def merge(rows: Rows, x: int, y: int, step: int) -> None:
    """x goes into y. Their rows must be up to date."""
    rule, _, _, _, room, slot, free, seen, sizes, pairs, facts = rows
    to_x, to_y = room[slot[x]], room[slot[y]]
    gap, nx, ny = np.float64(to_x[y]), sizes[x], sizes[y]
    # Two loops, since the compiler vectorizes one only if it has few rules to choose from.
    if rule < _WARD:
        for z in range(len(sizes)):
            to_y[z] = _by_distances(rule, np.float64(to_x[z]), np.float64(to_y[z]), nx, ny)
    else:
        for z in range(len(sizes)):
            a, b = np.float64(to_x[z]), np.float64(to_y[z])
            to_y[z] = _by_squares(rule, a, b, gap, nx, ny, sizes[z])
    pairs[step, 0], pairs[step, 1] = x, y
    facts[step, 0], facts[step, 1], facts[step, 2] = gap, nx, ny
    seen[y], sizes[y], sizes[x] = step + 1, nx + ny, 0
    release(slot, free, x)


@helper()
def release(slot: np.ndarray, free: np.ndarray, x: int) -> None:
    """The slot that was freed last is used first, so that few pages are ever touched."""
    if slot[x] >= 0:
        free[0] += 1
        free[free[0]], slot[x] = slot[x], -1


@helper()
def _copy_distances(distances: np.ndarray, n: int, x: int, row: np.ndarray) -> None:
    first, start = 0, n * x
    if len(distances) < n * n:
        first, start = x + 1, x - 1
        for j in range(x):  # Down a column of the condensed table, to where x's own row starts.
            row[j] = distances[start]
            start += n - j - 2
        start += 1
    given, rest = distances[start : start + n - first], row[first:]
    for j in range(len(given)):
        rest[j] = given[j]


# Lance and Williams: from z to x and y together, given a and b to each, and their sizes.


@helper()
def _by_distances(rule: int, a: float, b: float, nx: float, ny: float) -> float:
    if rule == _COMPLETE:
        return max(a, b)
    if rule == _AVERAGE:
        return (nx * a + ny * b) / (nx + ny)
    return 0.5 * (a + b)


@helper()
def _by_squares(
    rule: int, a: float, b: float, gap: float, nx: float, ny: float, nz: float
) -> float:
    if rule == _WARD:
        t = 1.0 / (nx + ny + nz)
        return np.sqrt((nz + nx) * t * a * a + (nz + ny) * t * b * b - nz * t * gap * gap)
    if rule == _CENTROID:
        spread = nx * a * a + ny * b * b - nx * ny * gap * gap / (nx + ny)
        return np.sqrt(max(spread / (nx + ny), 0.0))
    return np.sqrt(max(0.5 * (a * a + b * b) - 0.25 * gap * gap, 0.0))
