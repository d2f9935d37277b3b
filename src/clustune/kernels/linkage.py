"""Agglomerative merges by Müllner's (2011) three algorithms, with ties broken as in scipy."""

from collections.abc import Callable

import numpy as np

from clustune.kernels.cluster_rows import (
    SPARE_ROWS,
    Rows,
    merge,
    release,
    row_pool,
    rows_type,
    single_points,
    update,
)
from clustune.kernels.compiling import Function, helper, kernel
from clustune.kernels.distances import exact_rows, in_tiles
from clustune.kernels.heap import rise, sink
from clustune.kernels.union_find import by_height

Reader = Callable[[int, int], np.ndarray]  # the distances from a point to all from another on

LIBRARY_ROWS = 1200  # Up to here, all the trees of a task take scipy less time than compiling.
_NOT_MONOTONE = ("centroid", "median")
_RUN = 256  # numbers that are searched for a new minimum at once


def merge_points(X: np.ndarray, linkage: str, room: np.ndarray | None = None) -> np.ndarray:
    """The merges in their order. `room` is a `row_pool`, for a caller that keeps one."""
    tiles, room = in_tiles(X), row_pool(len(X)) if room is None else room

    def read(x: int, first: int) -> np.ndarray:
        return exact_rows(tiles, x, 1, first, len(X))[0].astype(room.dtype, copy=False)

    return _merged(read, len(X), linkage, tiles, np.empty(0, room.dtype), room)


def merge_distances(
    distances: np.ndarray, n: int, linkage: str, room: np.ndarray | None = None
) -> np.ndarray:
    """Likewise from the distances of n points, square or condensed, of the type of `room`.

    A square table must be symmetric to the last bit, or a chain of neighbours might never end.
    """
    starts = np.cumsum(np.arange(n, 0, -1) - 1) - n  # The pair i < j is at `starts[i] + j`.

    def read(x: int, first: int) -> np.ndarray:
        if distances.ndim == 2:
            return distances[x, first:]
        later = distances[starts[x] + x + 1 : starts[x] + n]
        return later if first > x else np.r_[distances[starts[first:x] + x], 0, later]

    room = row_pool(n, distances.dtype.type) if room is None else room
    return _merged(read, n, linkage, np.empty((0, 0, 0)), distances, room)


def _merged(
    read: Reader, n: int, linkage: str, tiles: np.ndarray, distances: np.ndarray, room: np.ndarray
) -> np.ndarray:
    if linkage == "single":
        return by_height(_spanning_tree(read, n, room.dtype))
    rows = single_points(n, linkage, tiles, distances, room)
    if linkage in _NOT_MONOTONE:
        partner, gaps = _later_neighbours(read, n)
        heap = np.arange(n - 1), np.arange(n - 1), gaps.copy()
        _CLOSEST_PAIRS[room.dtype](tuple(rows), *heap, partner, gaps)
    else:
        _NEIGHBOUR_CHAIN[room.dtype](tuple(rows), np.zeros(n + 1, np.int64))
    merges = np.column_stack([rows.pairs, rows.facts[:, 0]])
    return merges if linkage in _NOT_MONOTONE else by_height(merges)


def _spanning_tree(read: Reader, n: int, dtype: np.dtype) -> np.ndarray:
    """Prim's. A point is listed with the one that joined before it, which gives the same sets."""
    reach, floor = np.full(n, np.inf, dtype), np.zeros(n, dtype)
    merges, x = np.empty((n - 1, 3)), 0
    for step in range(n - 1):
        floor[x] = np.inf
        np.minimum(reach, read(x, 0), out=reach)
        y = int(np.maximum(reach, floor, out=reach).argmin())
        merges[step], x = (x, y, reach[y]), y
    return merges


def _later_neighbours(read: Reader, n: int) -> tuple[np.ndarray, np.ndarray]:
    """For each point but the last, the nearest of those after it, and its distance."""
    partner, gaps = np.empty(n - 1, np.int64), np.empty(n - 1)
    for x in range(n - 1):
        row = read(x, x + 1)
        nearest = row.argmin()
        partner[x], gaps[x] = x + 1 + nearest, row[nearest]
    return partner, gaps


def _neighbour_chain(arrays: tuple, chain: np.ndarray) -> None:
    """Go from each cluster to its nearest, until two are each other's."""
    rows = Rows(*arrays)
    room, slot, free, sizes = rows.room, rows.slot, rows.free, rows.sizes
    n, length, first = len(sizes), 0, 0
    for step in range(n - 1):
        if length == 0:
            while sizes[first] == 0:
                first += 1
            chain[0], length = first, 1
        while True:
            for link in range(length - 1 - (length > 1), length):
                update(rows, chain[link], step)
            x, y = chain[length - 1], chain[length - 2]
            row = room[slot[x]]
            nearest = _first_minimum(row[:n])
            if length > 1 and row[y] <= row[nearest]:
                break
            chain[length], length = nearest, length + 1
            if length > SPARE_ROWS:
                far = chain[length - SPARE_ROWS - 1]
                if sizes[far] == 1:  # A single point's row can be made again.
                    release(slot, free, far)
        length -= 2
        x, y = (x, y) if x < y else (y, x)
        merge(rows, x, y, step)


def _closest_pairs(
    arrays: tuple,
    items: np.ndarray,
    places: np.ndarray,
    bounds: np.ndarray,
    partner: np.ndarray,
    gaps: np.ndarray,
) -> None:
    """For rules under which a merge can bring clusters closer.

    Each cluster has a later one as its partner. The heap holds a lower bound of the gap to its
    nearest later one, which is checked only at the top.
    """
    rows = Rows(*arrays)
    room, slot, free, sizes = rows.room, rows.slot, rows.free, rows.sizes
    n, step = len(sizes), np.int64(0)
    for item in range((n - 1) // 2 - 1, -1, -1):
        sink(items, places, bounds, item, n - 1)
    while step < n - 1:
        x, y = items[0], partner[items[0]]
        is_closest = bounds[x] == gaps[x]
        for side in range(1 + is_closest):
            update(rows, y if side else x, step)
        if is_closest:
            merge(rows, x, y, step)
            step += 1
            last = items[n - 1 - step]
            items[0], places[last] = last, 0
            sink(items, places, bounds, last, n - 1 - step)
            row = room[slot[y]]
            for z in range(y):
                if row[z] < bounds[z]:
                    partner[z], gaps[z], bounds[z] = y, row[z], row[z]
                    rise(items, places, bounds, z)
                elif partner[z] == x or partner[z] == y:
                    partner[z], gaps[z] = y, row[z]
            x = y
        if x < n - 1:
            row = room[slot[x]]
            partner[x] = x + 1 + _first_minimum(row[x + 1 : n])
            gaps[x] = bounds[x] = row[partner[x]]
            rise(items, places, bounds, x)
            sink(items, places, bounds, x, n - 1 - step)
            if sizes[x] == 1 and items[0] != x:
                release(slot, free, x)


@helper()
def _first_minimum(row: np.ndarray) -> int:
    best, chosen = row[0], 0
    for start in range(0, len(row), _RUN):
        run, lower = row[start : start + _RUN], False
        for j in range(len(run)):
            lower |= run[j] < best  # Without a branch, so that it vectorizes.
        for j in range(len(run) if lower else 0):
            if run[j] < best:
                best, chosen = run[j], start + j
    return chosen


def _by_type(function: Function, others: str) -> dict[np.dtype, Function]:
    """Rows are in float32 only where there are very many, so most users compile one of the two."""
    return {
        np.dtype(real): kernel(f"({rows_type(real)}, {others})")(function) for real in ("f8", "f4")
    }


_NEIGHBOUR_CHAIN = _by_type(_neighbour_chain, "i8[::1]")
_CLOSEST_PAIRS = _by_type(_closest_pairs, "i8[::1], i8[::1], f8[::1], i8[::1], f8[::1]")
