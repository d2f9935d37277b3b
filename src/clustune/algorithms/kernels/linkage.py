"""Agglomerative merges from a condensed distance matrix, by Müllner's (2011) three algorithms.

Ties break and sums round as in scipy. Unlike scipy these work in place, which halves the memory,
and visit only the clusters still alive.
"""

import numpy as np

from clustune.algorithms.kernels import compiled
from clustune.algorithms.kernels.distances import row_starts
from clustune.algorithms.kernels.heap import change, new_heap, pop
from clustune.algorithms.kernels.union_find import by_height

_RULES = ("complete", "average", "weighted", "ward", "centroid", "median")
_COMPLETE, _AVERAGE, _WEIGHTED, _WARD, _CENTROID, _MEDIAN = range(6)


def merge_all(distances: np.ndarray, n: int, linkage: str) -> np.ndarray:
    """Rows of (a point, a point, height) in merging order. `distances` is overwritten."""
    if linkage == "single":
        return by_height(_spanning_tree(distances, n))
    rule = _RULES.index(linkage)
    if rule >= _CENTROID:
        return _closest_pairs(distances, n, rule)
    return by_height(_neighbour_chain(distances, n, rule))


@compiled
def _gather(D: np.ndarray, starts: np.ndarray, alive: np.ndarray, x: int, out: np.ndarray) -> None:
    """Distances from x to the living. A loop of nothing but loads keeps many in flight."""
    place = np.searchsorted(alive, x)
    for i in range(place):
        out[i] = D[np.uint64(starts[np.uint64(alive[i])] + x)]
    start = starts[x]
    for i in range(place, len(alive)):
        out[i] = D[np.uint64(start + alive[i])] if alive[i] != x else np.inf


@compiled
def _without(alive: np.ndarray, place: int) -> np.ndarray:
    for i in range(place, len(alive) - 1):
        alive[i] = alive[i + 1]
    return alive[:-1]


@compiled
def _first_minimum(values: np.ndarray) -> int:
    best, place = np.inf, 0
    for i in range(len(values)):
        if values[i] < best:
            best, place = values[i], i
    return place


@compiled
def _spanning_tree(D: np.ndarray, n: int) -> np.ndarray:
    starts, outside, merges = row_starts(n), np.arange(1, n), np.empty((n - 1, 3))
    reach, row, x = np.full(n - 1, np.inf), np.empty(n), 0
    for step in range(n - 1):
        _gather(D, starts, outside, x, row)
        for i in range(len(outside)):
            reach[i] = min(reach[i], row[i])
        place = _first_minimum(reach)
        merges[step] = float(x), float(outside[place]), reach[place]
        x = int(outside[place])
        outside, reach = _without(outside, place), _without(reach, place)
    return merges


@compiled
def _merge(
    D: np.ndarray,
    starts: np.ndarray,
    alive: np.ndarray,
    size: np.ndarray,
    rule: int,
    pair: tuple[int, int],
    to_x: np.ndarray,
    to_y: np.ndarray,
) -> None:
    """Merge x into y by the Lance-Williams formulas. `to_y` becomes the merged cluster's row."""
    x, y = pair
    nx, ny, gap = size[x], size[y], np.float64(D[starts[x] + y])
    for i in range(len(alive)):
        a, b = to_x[i], to_y[i]
        if rule == _COMPLETE:
            to_y[i] = max(a, b)
        elif rule == _AVERAGE:
            to_y[i] = (nx * a + ny * b) / (nx + ny)
        elif rule == _WEIGHTED:
            to_y[i] = 0.5 * (a + b)
        elif rule == _WARD:
            nz = size[np.uint64(alive[i])]
            t = 1.0 / (nx + ny + nz)
            to_y[i] = np.sqrt((nz + nx) * t * a * a + (nz + ny) * t * b * b - nz * t * gap * gap)
        elif rule == _CENTROID:
            spread = nx * a * a + ny * b * b - nx * ny * gap * gap / (nx + ny)
            to_y[i] = np.sqrt(max(spread / (nx + ny), 0.0))
        else:
            to_y[i] = np.sqrt(max(0.5 * (a * a + b * b) - 0.25 * gap * gap, 0.0))
    place = np.searchsorted(alive, y)
    for i in range(place):
        D[np.uint64(starts[np.uint64(alive[i])] + y)] = to_y[i]
    for i in range(place + 1, len(alive)):
        D[np.uint64(starts[y] + alive[i])] = to_y[i]
    size[y] += nx


@compiled
def _neighbour_chain(D: np.ndarray, n: int, rule: int) -> np.ndarray:
    starts, alive, size, merges = row_starts(n), np.arange(n), np.ones(n), np.empty((n - 1, 3))
    chain, length = np.zeros(n + 1, np.int64), 0
    row, previous = np.empty(n), np.empty(n)
    for step in range(n - 1):
        if length == 0:
            chain[0], length = alive[0], 1
        scans = 0
        while True:
            x, row, previous, scans = chain[length - 1], previous, row, scans + 1
            _gather(D, starts, alive, x, row)
            place = _first_minimum(row[: len(alive)])
            y = chain[length - 2]
            if length > 1 and D[starts[min(x, y)] + max(x, y)] <= row[place]:
                break
            chain[length], length = alive[place], length + 1
        length -= 2
        if scans == 1:
            _gather(D, starts, alive, y, previous)
        if x > y:
            x, y, row, previous = y, x, previous, row
        merges[step] = float(x), float(y), np.float64(D[starts[x] + y])
        _merge(D, starts, alive, size, rule, (x, y), row, previous)
        alive = _without(alive, np.searchsorted(alive, x))
    return merges


@compiled
def _nearest_later(D: np.ndarray, starts: np.ndarray, alive: np.ndarray, x: int) -> int:
    best, nearest, start = np.inf, x + 1, starts[x]
    for z in alive[np.searchsorted(alive, x) + 1 :]:
        if D[np.uint64(start + z)] < best:
            best, nearest = D[start + z], z
    return nearest


@compiled
def _closest_pairs(D: np.ndarray, n: int, rule: int) -> np.ndarray:
    """For rules under which a merge can bring clusters closer. `bound` is checked lazily."""
    starts, alive, size, merges = row_starts(n), np.arange(n), np.ones(n), np.empty((n - 1, 3))
    partner = np.array([_nearest_later(D, starts, alive, x) for x in range(n - 1)])
    bound = np.array([np.float64(D[starts[x] + partner[x]]) for x in range(n - 1)])
    heap, to_x, to_y = new_heap(bound), np.empty(n), np.empty(n)
    for step in range(n - 1):
        count, x = n - 1 - step, heap[0, 0]
        while bound[x] != D[starts[x] + partner[x]]:
            partner[x] = _nearest_later(D, starts, alive, x)
            change(heap, bound, count, x, np.float64(D[starts[x] + partner[x]]))
            x = heap[0, 0]
        y = partner[x]
        merges[step] = float(x), float(y), bound[x]
        pop(heap, bound, count)
        alive = _without(alive, np.searchsorted(alive, x))
        _gather(D, starts, alive, x, to_x)
        _gather(D, starts, alive, y, to_y)
        _merge(D, starts, alive, size, rule, (x, y), to_x, to_y)
        for i in range(np.searchsorted(alive, y)):
            z = alive[i]
            if partner[z] == x:
                partner[z] = y
            if to_y[i] < bound[z]:
                partner[z] = y
                change(heap, bound, count - 1, z, np.float64(D[starts[z] + y]))
        if y < n - 1:
            partner[y] = _nearest_later(D, starts, alive, y)
            change(heap, bound, count - 1, y, np.float64(D[starts[y] + partner[y]]))
    return merges
