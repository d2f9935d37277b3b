"""Each point's K nearest others, nearest first. Of any that tie, the earliest comes first."""

from collections.abc import Callable

import numpy as np

from clustune.algorithms.kernels import in_parallel
from clustune.algorithms.kernels.distances import squared_norms
from clustune.native import compiled
from clustune.storage.arrays import Arrays

K = 100
_BLOCK = 256
_TREE_ROWS, _TREE_FEATURES = 20_000, 10  # A tree pays with more rows and no more features.

Search = Callable[[slice], np.ndarray]  # from some rows to their nearest, in any order


def neighbour_lists(X: np.ndarray, threads: int) -> Arrays:
    n, k = len(X), min(K, len(X) - 1)
    neighbours, squares = np.empty((n, k), np.int32), np.zeros((n, k))
    search = _by_tree if n > _TREE_ROWS and X.shape[1] <= _TREE_FEATURES else _by_products
    candidates = search(X, k)

    def fill(start: int) -> None:
        rows = slice(start, start + _BLOCK)
        neighbours[rows] = np.sort(candidates(rows))
        compiled.measure_pairs(X, start, neighbours[rows], squares[rows])

    in_parallel(fill, range(0, n, _BLOCK), threads)
    order = (distances := np.sqrt(squares, out=squares)).argsort(kind="stable")
    return {
        "neighbours": np.take_along_axis(neighbours, order, 1),
        "distances": np.take_along_axis(distances, order, 1),
    }


def _by_tree(X: np.ndarray, k: int) -> Search:
    from scipy.spatial import KDTree

    tree = KDTree(X, leafsize=32)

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
