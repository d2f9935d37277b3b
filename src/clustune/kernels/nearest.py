"""Nearest neighbours, nearest first. Of any that tie, the earliest comes first."""

from collections.abc import Callable

import numpy as np
import scipy

from clustune.kernels.distances import squared_norms
from clustune.kernels.threads import in_parallel
from clustune.native import compiled
from clustune.storage.arrays import Arrays

K = 100
_BLOCK = 256
_TREE_ROWS, _TREE_FEATURES = 20_000, 10  # A tree pays with more rows and no more features.
_SMALL_TREE_FEATURES = 5  # Among a few thousand points, it pays with no more than these.

Search = Callable[[slice], np.ndarray]  # from some rows to their nearest, in any order


def neighbour_lists(X: np.ndarray, threads: int) -> Arrays:
    """Each point's K nearest others."""
    n, k = len(X), min(K, len(X) - 1)
    neighbours, squares = np.empty((n, k), np.int32), np.zeros((n, k))
    search = _by_tree if n > _TREE_ROWS and X.shape[1] <= _TREE_FEATURES else _by_products
    candidates = search(X, k)

    def fill(start: int) -> None:
        rows = slice(start, start + _BLOCK)
        neighbours[rows] = np.sort(candidates(rows))
        compiled.measure_pairs(X[rows], X, neighbours[rows], squares[rows])

    in_parallel(fill, range(0, n, _BLOCK), threads)
    return _in_order(neighbours, squares)


def nearest_among(queries: np.ndarray, points: np.ndarray, k: int, threads: int = 1) -> Arrays:
    """Each query's k nearest of a few thousand points."""
    queries, points = (np.ascontiguousarray(rows, float) for rows in (queries, points))
    neighbours, squares = np.empty((len(queries), k), np.int32), np.empty((len(queries), k))
    tree = scipy.spatial.KDTree(points) if points.shape[1] <= _SMALL_TREE_FEATURES else None
    origin = points.mean(axis=0)
    norms = squared_norms(centred := points - origin)

    def fill(start: int) -> None:
        rows = slice(start, start + _BLOCK)
        if tree:
            neighbours[rows] = tree.query(queries[rows], range(1, k + 1))[1]
        else:
            products = (queries[rows] - origin) @ centred.T
            compiled.select_nearest(products, norms, len(points), neighbours[rows])
        neighbours[rows].sort()
        compiled.measure_pairs(queries[rows], points, neighbours[rows], squares[rows])

    in_parallel(fill, range(0, len(queries), _BLOCK), threads)
    return _in_order(neighbours, squares)


def _in_order(neighbours: np.ndarray, squares: np.ndarray) -> Arrays:
    order = (distances := np.sqrt(squares, out=squares)).argsort(kind="stable")
    return {
        "neighbours": np.take_along_axis(neighbours, order, 1),
        "distances": np.take_along_axis(distances, order, 1),
    }


def _by_tree(X: np.ndarray, k: int) -> Search:
    tree = scipy.spatial.KDTree(X, leafsize=32)

    def search(rows: slice) -> np.ndarray:
        found = tree.query(X[rows], k + 1)[1]
        others = found != np.arange(len(X))[rows, None]
        others[others.all(axis=1), -1] = False  # Among many copies, a point may miss itself.
        return found[others].reshape(-1, k)

    return search


def _by_products(X: np.ndarray, k: int) -> Search:
    centred = X - X.mean(axis=0)  # BLAS distances lose precision far from the origin.
    norms = squared_norms(centred)

    def search(rows: slice) -> np.ndarray:
        products = centred[rows] @ centred.T
        found = np.empty((len(products), k), np.int32)
        compiled.select_nearest(products, norms, rows.start, found)
        return found

    return search
