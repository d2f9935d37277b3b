"""Each point's K nearest others, nearest first. Of any that tie, the earliest comes first."""

from collections.abc import Callable

import numpy as np

from clustune.algorithms.kernels import compiled, in_parallel, inlined
from clustune.algorithms.kernels.distances import squared_norms
from clustune.storage.arrays import Arrays

K = 100
_BLOCK, _RUN = 256, 64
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
        _measure(X, start, neighbours[rows], squares[rows])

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
        _select(products, norms, rows.start, np.empty(k), found)
        return found

    return search


@compiled
def _select(
    products: np.ndarray, norms: np.ndarray, start: int, costs: np.ndarray, found: np.ndarray
) -> None:
    """The best so far are a heap, whose top is the costliest, and of those the latest."""
    k = len(costs)
    for i in range(len(products)):
        row, heap = products[i], found[i]
        for place in range(k):
            costs[place], heap[place] = np.inf, 0
        for run in range(0, len(row), _RUN):
            first, stop = np.uint64(run), np.uint64(min(run + _RUN, len(row)))
            top = costs[0]
            lower = 0
            for j in range(first, stop):  # Without a branch, so that it vectorizes.
                lower += norms[j] - 2 * row[j] < top
            for j in range(run, np.int64(stop) if lower else 0):
                cost = norms[j] - 2 * row[j]
                if cost < costs[0] and j != start + i:
                    _replace_top(costs, heap, cost, j)


@inlined
def _replace_top(costs: np.ndarray, heap: np.ndarray, cost: float, j: int) -> None:
    place, k = 0, len(costs)
    while 2 * place + 1 < k:
        child, other = 2 * place + 1, min(2 * place + 2, k - 1)
        tied = (costs[other] == costs[child]) & (heap[other] > heap[child])
        child = other if (costs[other] > costs[child]) | tied else child
        if costs[child] <= cost:
            break
        costs[place], heap[place], place = costs[child], heap[child], child
    costs[place], heap[place] = cost, j


@compiled
def _measure(X: np.ndarray, start: int, neighbours: np.ndarray, squares: np.ndarray) -> None:
    """Summed in scipy's order, two at a time, since each sum must wait for its last term."""
    last = neighbours.shape[1] - 1
    for i in range(len(neighbours)):
        for place in range(0, last + 1, 2):
            one, two = neighbours[i, place], neighbours[i, min(place + 1, last)]
            first = second = 0.0
            for f in range(X.shape[1]):
                first += (X[start + i, f] - X[one, f]) ** 2
                second += (X[start + i, f] - X[two, f]) ** 2
            squares[i, place], squares[i, min(place + 1, last)] = first, second
