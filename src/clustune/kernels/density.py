"""DBSCAN's clusters and HDBSCAN's hierarchy, from the shared graph.

Points are handed to the kernels as unsigned numbers, which spares each look-up a test of its sign.
"""

import numpy as np

from clustune.kernels.compiling import helper, kernel
from clustune.kernels.union_find import find


def dbscan_labels(
    edges: np.ndarray,
    is_core: np.ndarray,
    neighbours: np.ndarray,
    distances: np.ndarray,
    eps: float,
) -> np.ndarray:
    """`edges` are those within `eps`. Clusters are numbered by their first core point."""
    parent, labels = np.arange(len(is_core)), np.full(len(is_core), -1)
    edges, neighbours = edges.view(np.uint32), neighbours.view(np.uint32)
    _dbscan(edges, is_core, neighbours, distances, eps, parent, labels)
    return labels


@kernel("(u4[:, ::1], b1[::1], u4[:, ::1], f8[:, ::1], f8, i8[::1], i8[::1])")
def _dbscan(
    edges: np.ndarray,
    is_core: np.ndarray,
    neighbours: np.ndarray,
    distances: np.ndarray,
    eps: float,
    parent: np.ndarray,
    labels: np.ndarray,
) -> None:
    for edge in range(len(edges)):
        a, b = edges[edge, 0], edges[edge, 1]
        if parent[a] != parent[b] and is_core[a] and is_core[b]:
            _join(parent, a, b)
    clusters = 0
    for i in range(len(labels)):
        if is_core[i]:  # A point's parent comes before it, so that has its label.
            labels[i] = clusters if parent[i] == i else labels[parent[i]]
            clusters += parent[i] == i
    # scikit-learn grows one cluster at a time, so a border point goes to the earliest in reach.
    for i in range(len(labels)):
        for place in range(neighbours.shape[1]):
            if is_core[i] or distances[i, place] > eps:
                break
            j = neighbours[i, place]
            if is_core[j] and (labels[i] < 0 or labels[j] < labels[i]):
                labels[i] = labels[j]


def reachability_merges(
    edges: np.ndarray, lengths: np.ndarray, neighbours: np.ndarray, core: np.ndarray, k: int
) -> np.ndarray:
    """Kruskal's algorithm under mutual reachability, without sorting the edges again.

    As the level rises, a point wakes at its core distance and joins those of its k nearest that are
    awake. Any other edge counts when the level reaches its length.
    """
    n, order = len(core), np.argsort(core, kind="stable")
    levels = np.append(core[order], np.inf)
    parent, awake, merges = np.arange(n), np.zeros(n, bool), np.empty((n - 1, 3))
    edges, neighbours = edges.view(np.uint32), neighbours.view(np.uint32)
    order = order.astype(np.uint32)
    return merges[: _wake(edges, lengths, neighbours, k, order, levels, parent, awake, merges)]


@kernel("(u4[:, ::1], f8[::1], u4[:, ::1], i8, u4[::1], f8[::1], i8[::1], b1[::1], f8[:, ::1])")
def _wake(
    edges: np.ndarray,
    lengths: np.ndarray,
    neighbours: np.ndarray,
    k: int,
    order: np.ndarray,
    levels: np.ndarray,
    parent: np.ndarray,
    awake: np.ndarray,
    merges: np.ndarray,
) -> int:
    """Returns the number of merges."""
    done = edge = 0
    for turn in range(len(levels)):
        while edge < len(edges) and lengths[edge] < levels[turn] and done < len(merges):
            a, b = edges[edge, 0], edges[edge, 1]
            if parent[a] != parent[b] and awake[a] and awake[b] and _join(parent, a, b):
                merges[done, 0], merges[done, 1], merges[done, 2] = a, b, lengths[edge]
                done += 1
            edge += 1
        if turn == len(order):
            break
        a = order[turn]
        awake[a] = True
        for place in range(k):
            b = neighbours[a, place]
            if parent[a] != parent[b] and awake[b] and _join(parent, a, b):
                merges[done, 0], merges[done, 1], merges[done, 2] = a, b, levels[turn]
                done += 1
    return done


@helper()
def _join(parent: np.ndarray, a: int, b: int) -> bool:
    """Whether their sets were apart. A set's root stays its first point."""
    first, second = find(parent, a), find(parent, b)
    if second < first:
        first, second = second, first
    parent[a] = parent[b] = parent[second] = first
    return first != second
