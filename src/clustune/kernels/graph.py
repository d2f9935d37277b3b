"""One graph that holds every edge a density clustering can need (CORE-SG, Neto et al. 2022).

It is each point's K nearest neighbours, plus the spanning tree under mutual reachability at K.
Any other edge is longer than both ends' core distances, so the tree has a path as good.
"""

import numpy as np
import scipy

from clustune.kernels.nearest import nearest_among
from clustune.storage.arrays import Arrays


def build_graph(X: np.ndarray, lists: Arrays, threads: int) -> Arrays:
    """The `lists` of `nearest.neighbour_lists`, and all `edges` by rising `lengths`."""
    neighbours, distances = lists["neighbours"], lists["distances"]
    core, rows = distances[:, -1].copy(), np.arange(len(X), dtype=np.int32)
    once = (rows[:, None] < neighbours) | (distances >= core[neighbours])  # Else both list it.
    listed = np.column_stack([rows.repeat(once.sum(axis=1)), neighbours[once]])
    bridges, spans = _bridges(X, core, listed, _basins(neighbours, core), threads)
    edges, lengths = np.vstack([listed, bridges]), np.append(distances[once], spans)
    order = np.argsort(lengths, kind="stable")
    return lists | {"edges": edges.take(order, axis=0), "lengths": lengths[order]}


def _basins(neighbours: np.ndarray, core: np.ndarray) -> np.ndarray:
    """A few large parts of the tree, which take no search to find.

    No edge at a point weighs less than its core distance, so its edge to a denser neighbour is in
    the tree.
    """
    rank = np.argsort(np.argsort(core, kind="stable"))
    densest = neighbours[np.arange(len(core)), rank[neighbours].argmin(axis=1)]
    uphill = np.flatnonzero(rank[densest] < rank)
    return _components(np.column_stack([uphill, densest[uphill]]), len(core))


def _bridges(
    X: np.ndarray, core: np.ndarray, listed: np.ndarray, parts: np.ndarray, threads: int
) -> tuple[np.ndarray, np.ndarray]:
    """The tree's edges that are not listed, and their lengths, by Boruvka's algorithm.

    In each round, every part but the largest joins another by its lightest edge.
    """
    bridges, spans = [], []
    while parts.any():
        listed = listed[parts[listed[:, 0]] != parts[listed[:, 1]]]
        ends, weights = parts[listed], np.maximum(core[listed[:, 0]], core[listed[:, 1]])
        lightest = np.full(parts.max() + 1, np.inf)
        for end in ends.T:
            np.minimum.at(lightest, end, weights)
        joins = []
        for part in np.argsort(np.bincount(parts), kind="stable")[:-1]:
            # A lighter edge has two denser ends. It is not listed, so its weight is its length.
            is_dense = core < lightest[part]
            a, b, span = _closest_pair(X, is_dense & (parts == part), is_dense, threads)
            if span < lightest[part]:
                bridges.append(sorted((a, b)))
                spans.append(span)
                joins.append((part, parts[b]))
            else:
                tied = ends[weights == lightest[part]]
                joins.append(tied[(tied == part).any(axis=1)][0])
        parts = _components(np.array(joins), len(lightest))[parts]
    return np.array(bridges, np.int32).reshape(-1, 2), np.array(spans)


def _closest_pair(
    X: np.ndarray, is_inside: np.ndarray, is_allowed: np.ndarray, threads: int
) -> tuple[int, int, float]:
    """A point inside, an allowed one outside, and their distance, which is infinite if none are."""
    inside, outside = np.flatnonzero(is_inside), np.flatnonzero(is_allowed & ~is_inside)
    if not len(inside) or not len(outside):
        return -1, -1, np.inf
    found = nearest_among(X[inside], X[outside], 1, threads)
    best = found["distances"].argmin()
    return inside[best], outside[found["neighbours"][best, 0]], found["distances"][best, 0]


def _components(edges: np.ndarray, n: int) -> np.ndarray:
    graph = scipy.sparse.coo_array((np.ones(len(edges)), edges.T), (n, n))
    return scipy.sparse.csgraph.connected_components(graph)[1]
