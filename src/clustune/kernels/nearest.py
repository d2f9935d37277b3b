"""Exact nearest neighbours, nearest first, in numpy alone: placing new rows compiles nothing.

A screen of fast, rounded products rules most points out, and the rest are measured as scipy does.
So a query's answer does not depend on the other queries, on threads, or on the BLAS library.
Of any points that tie, the earliest comes first.
"""

from collections.abc import Callable

import numpy as np
import scipy

from clustune.kernels.threads import in_parallel
from clustune.storage.arrays import Arrays

K = 100
_BLOCK = 256  # queries at a time,
_COSTS = 3_000_000  # or fewer, so that about so many costs fit in the processor's cache
_TREE_ROWS, _TREE_FEATURES = 20_000, 10  # A tree pays with more rows and no more features.
_SMALL_TREE_FEATURES = 5  # Among a few thousand points, it pays with no more than these.
_CROWD = 4096  # spare candidates in a block, beyond which a finer screen pays
_WORTH_A_CALL = 3000  # numbers to measure for one query, beyond which scipy is quicker than numpy

# Candidates, as the query and the point of each. They are sorted by query, and then by point.
Pairs = tuple[np.ndarray, np.ndarray]
Search = Callable[[np.ndarray], Pairs]


def nearest_among(queries: np.ndarray, points: np.ndarray, k: int, threads: int = 1) -> Arrays:
    """Each query's k nearest points: their rows as `neighbours`, and their `distances`."""
    if len(queries) == 1 and (found := _of_one(queries[0].astype(float), points, k)):
        return found
    return _nearest(queries, points, k, threads, small_tree=points.shape[1] <= _SMALL_TREE_FEATURES)


def neighbour_lists(X: np.ndarray, threads: int = 1, k: int = K) -> Arrays:
    """Each point's k nearest others, or as many as there are."""
    k = min(k, len(X) - 1)
    found = _nearest(X, X, k + 1, threads, small_tree=False)
    others = found["neighbours"] != np.arange(len(X))[:, None]
    others[others.all(axis=1), -1] = False  # Among many copies, a point may miss itself.
    return {name: array[others].reshape(len(X), k) for name, array in found.items()}


@np.errstate(over="ignore", invalid="ignore")
def _of_one(query: np.ndarray, points: np.ndarray, k: int) -> Arrays | None:
    """One query is not worth a screen or a tree, unless points tie for its last place."""
    gaps = points - query
    squares = np.vecdot(gaps, gaps)
    close = np.flatnonzero(squares <= (1 + 1e-9) * np.partition(squares, k - 1)[k - 1])
    if len(close) != k:
        return None
    distances = np.sqrt(np.cumsum(gaps[close] ** 2, axis=1)[:, -1])  # in scipy's order
    order = distances.argsort(kind="stable")[None]
    return {"neighbours": close[order].astype(np.int32), "distances": distances[order]}


def _nearest(
    queries: np.ndarray, points: np.ndarray, k: int, threads: int, small_tree: bool
) -> Arrays:
    points = np.ascontiguousarray(points, float)
    if len(points) > _TREE_ROWS and points.shape[1] <= _TREE_FEATURES:
        search = _by_tree(points, k, leaf_size=32)
    else:
        search = _by_tree(points, k, leaf_size=10) if small_tree else _by_screen(points, k)
    size = min(max(_COSTS // len(points), points.shape[1], 16), _BLOCK)
    neighbours, distances = np.empty((len(queries), k), np.int32), np.empty((len(queries), k))

    @np.errstate(over="ignore", invalid="ignore")
    def fill(start: int) -> None:
        block = slice(start, start + size)
        own = np.ascontiguousarray(queries[block], float)
        asking, candidates = search(own)
        starts = np.searchsorted(asking, np.arange(len(own) + 1))
        table = _measure(own, points, candidates, starts, k)
        order = table.argsort(kind="stable")[:, :k]
        neighbours[block] = candidates[starts[:-1, None] + order]
        distances[block] = np.take_along_axis(table, order, 1)

    in_parallel(fill, range(0, len(queries), size), threads)
    return {"neighbours": neighbours, "distances": distances}


def _measure(
    queries: np.ndarray, points: np.ndarray, candidates: np.ndarray, starts: np.ndarray, k: int
) -> np.ndarray:
    """A row of distances for each query, padded with NaN, which sorts last."""
    counts = np.diff(starts)
    squares = np.full((len(queries), counts.max()), np.nan)
    if k * points.shape[1] > _WORTH_A_CALL:
        for i, own in enumerate(np.split(candidates, starts[1:-1])):
            pair = queries[i : i + 1], points.take(own, axis=0)
            squares[i, : len(own)] = scipy.spatial.distance.cdist(*pair, "sqeuclidean")
    else:
        sums = np.zeros(len(candidates))
        for ours, theirs in zip(queries.T, points.T, strict=True):  # in scipy's order
            sums += (ours.repeat(counts) - theirs[candidates]) ** 2
        squares[np.arange(squares.shape[1]) < counts[:, None]] = sums
    return np.sqrt(squares, out=squares)


def _by_tree(points: np.ndarray, k: int, leaf_size: int) -> Search:
    """Which of the points that tie for the last place it keeps is the tree's own choice."""
    tree = scipy.spatial.KDTree(points, leaf_size)

    def search(queries: np.ndarray) -> Pairs:
        found = np.sort(tree.query(queries, range(1, k + 1))[1])
        # The tree names no point for a distance that overflows.
        return np.arange(len(queries)).repeat(k), found.ravel() % len(points)

    return search


def _by_screen(points: np.ndarray, k: int) -> Search:
    """In float32, until that is crowded by copies or by points that it cannot tell apart."""
    screen = _Screen(points, np.arange(len(points)), k, np.float32)

    def search(queries: np.ndarray) -> Pairs:
        nonlocal screen
        used = screen  # Another thread may replace it.
        pairs = used.candidates(queries)
        if used.precision is np.float32 and len(pairs[0]) > 2 * k * len(queries) + _CROWD:
            screen = _Screen(points, _without_spare_copies(points, k), k, np.float64)
            return screen.candidates(queries)
        return pairs

    return search


def _without_spare_copies(points: np.ndarray, k: int) -> np.ndarray:
    """The rows that are left if only the first k of any equal ones count."""
    whole_rows = points.view(f"V{points[0].nbytes}").ravel()
    order = whole_rows.argsort(kind="stable")
    spare = whole_rows[order[k:]] == whole_rows[order[:-k]]
    return np.delete(np.arange(len(points)), order[k:][spare])


class _Screen:
    """One product gives each pair's cost: its squared distance, less the query's squared length.

    The points are dealt into groups. The k-th lowest of the groups' lowest costs is a bound on the
    k-th lowest cost of all, and only the few groups that reach below it are looked into.
    """

    def __init__(self, points: np.ndarray, rows: np.ndarray, k: int, precision: type) -> None:
        self._rows, self._k, self.precision = rows, k, precision
        centred = points.take(rows, axis=0)
        self._count, features = centred.shape
        self._origin = centred.mean(axis=0)  # Products lose precision far from the origin.
        centred -= self._origin
        self._scale = 1 / max(centred.max(), -centred.min(), 1e-150)  # for float32's range
        centred *= self._scale
        self._group_size = max(int((self._count / k) ** 0.5 / 2), 1)
        self._groups = -(-self._count // self._group_size)
        padded = self._groups * self._group_size
        self._terms: np.ndarray = np.zeros((padded, features + 1), precision)
        self._terms[: self._count, :-1] = centred
        self._terms[: self._count, -1] = np.vecdot(centred, centred)
        self._terms[self._count :, -1] = np.inf
        self._rounding = (features + 4) * np.finfo(precision).eps

    def candidates(self, queries: np.ndarray) -> Pairs:
        """Each query's k nearest are among them."""
        centred = (queries - self._origin) * self._scale
        terms = np.ones((len(queries), self._terms.shape[1]), self._terms.dtype)
        terms[:, :-1] = -2 * centred
        costs = (terms @ self._terms.T).reshape(len(queries), self._group_size, self._groups)
        lowest = costs.min(axis=1)
        bounds = np.partition(lowest, self._k - 1)[:, self._k - 1]
        # Rounding grows with the squared lengths of a query and of its neighbours.
        lengths = np.vecdot(centred, centred)
        slack = self._rounding * (5 * lengths + 4 * np.abs(bounds + lengths) + 1e-25)
        bounds = (bounds + slack).astype(terms.dtype)[:, None]
        # Put so that a cost that overflowed to NaN rules nothing out.
        asking, groups = np.divmod(np.flatnonzero(~(lowest > bounds)), self._groups)
        close = np.flatnonzero(~(costs[asking, :, groups] > bounds[asking]))
        which, places = np.divmod(close, self._group_size)
        points = places * self._groups + groups[which]
        pairs = (asking[which] * self._count + points)[points < self._count]
        asking, points = np.divmod(np.sort(pairs), self._count)
        return asking, self._rows[points]
