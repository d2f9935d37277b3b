"""The nearest-neighbour graphs of all methods that need one."""

from typing import Any

import numpy as np
from scipy import sparse

from clustune.core.costs import imported
from clustune.core.digests import version
from clustune.core.matrix import Matrix, is_sparse
from clustune.kernels.graph import build_graph
from clustune.kernels.nearest import K, neighbour_lists
from clustune.storage.arrays import Arrays
from clustune.storage.shared import Shared

_REVISION = 1  # of what is stored as shared work


def nearest(X: Matrix, k: int, metric: str) -> Arrays:
    """Each row's k nearest, itself included, nearest first."""
    search = imported("sklearn.neighbors").NearestNeighbors(n_neighbors=k, metric=metric)
    distances, rows = search.fit(X).kneighbors(X)
    return {"rows": rows.astype(np.int32), "distances": distances}


def shared_lists(shared: Shared, X: np.ndarray, threads: int = 1) -> Arrays:
    """The matrix's one search for Euclidean neighbours, whoever asks."""
    return shared.arrays(("neighbour lists", _REVISION), lambda: neighbour_lists(X, threads))


def shared_graph(shared: Shared, X: np.ndarray, threads: int) -> Arrays:
    """Likewise the graph that DBSCAN and HDBSCAN cut."""

    def build() -> Arrays:
        return build_graph(X, shared_lists(shared, X, threads), threads)

    return shared.arrays(("density graph", _REVISION), build)


def shared_nearest(shared: Shared, X: Matrix, k: int, metric: str) -> Arrays:
    """`nearest`, cut from longer lists. Their length is fixed, so that ties always break alike."""
    if metric == "euclidean" and k <= K + 1 and not is_sparse(X):
        return itself_first(shared_lists(shared, X), k)
    most = min(-(-k // K) * K, X.shape[0])
    key = "neighbours", most, metric, version("scikit-learn")
    return {
        name: a[:, :k] for name, a in shared.arrays(key, lambda: nearest(X, most, metric)).items()
    }


def itself_first(lists: Arrays, k: int) -> Arrays:
    """Each row's k nearest in the form of `nearest`, from lists of its nearest others."""
    own = np.arange(len(lists["neighbours"]), dtype=np.int32)
    return {
        "rows": np.column_stack([own, lists["neighbours"][:, : k - 1]]),
        "distances": np.column_stack([0 * own, lists["distances"][:, : k - 1]]),
    }


def as_graph(rows: np.ndarray, weights: np.ndarray) -> Any:
    """Directed, and without loops."""
    n, k = rows.shape
    weights = weights * (rows != np.arange(n)[:, None])
    graph = sparse.csr_array((weights.ravel(), rows.flatten(), np.arange(0, n * k + 1, k)), (n, n))
    graph.eliminate_zeros()
    return graph


def fuzzy_graph(rows: np.ndarray, distances: np.ndarray) -> Any:
    """UMAP's weights, which scanpy uses: 1 to a row's nearest, and log2(k) to all of them."""
    nearest_other = np.where(distances[:, 1:] > 0, distances[:, 1:], np.inf).min(axis=1)
    gaps = np.maximum(distances - nearest_other[:, None], 0)
    target, decay = np.log(np.log2(rows.shape[1])), np.zeros(len(rows))
    steepest = 1e3 / np.maximum(distances.mean(axis=1), 1e-100)
    unsettled = np.arange(len(rows))
    while len(unsettled):  # Newton's method on a convex function, which never overshoots.
        own = gaps[unsettled, 1:]
        weights = np.exp(-decay[unsettled, None] * own)
        total, slope = weights.sum(axis=1), (weights * own).sum(axis=1)
        excess = np.log(total) - target
        decay[unsettled] += excess * total / np.maximum(slope, 1e-200)
        unsettled = unsettled[(excess > 1e-6) & (decay[unsettled] < steepest[unsettled])]
    graph = as_graph(rows, np.exp(-np.minimum(decay, steepest)[:, None] * gaps))
    return graph + graph.T - graph * graph.T
