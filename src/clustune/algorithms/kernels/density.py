"""DBSCAN's clusters and HDBSCAN's hierarchy, from the shared graph."""

import numpy as np

from clustune.algorithms.kernels import compiled
from clustune.algorithms.kernels.union_find import find


@compiled
def dbscan_labels(
    edges: np.ndarray,
    is_core: np.ndarray,
    neighbours: np.ndarray,
    distances: np.ndarray,
    eps: float,
) -> np.ndarray:
    """`edges` are those within `eps`. Clusters are numbered by their first core point."""
    n = len(is_core)
    parent = np.arange(n)
    for edge in range(len(edges)):
        a, b = np.uint32(edges[edge, 0]), np.uint32(edges[edge, 1])
        if parent[a] != parent[b] and is_core[a] and is_core[b]:
            first, second = find(parent, np.int64(a)), find(parent, np.int64(b))
            parent[a] = parent[b] = parent[max(first, second)] = min(first, second)
    labels, clusters = np.full(n, -1), 0
    for i in np.flatnonzero(is_core):
        root = find(parent, i)
        labels[i] = clusters if root == i else labels[root]
        clusters += root == i
    # scikit-learn grows one cluster at a time, so a border point goes to the earliest in reach.
    for i in np.flatnonzero(~is_core):
        for place, j in enumerate(neighbours[i]):
            if distances[i, place] > eps:
                break
            if is_core[j] and (labels[i] < 0 or labels[j] < labels[i]):
                labels[i] = labels[j]
    return labels


@compiled
def reachability_merges(
    edges: np.ndarray, lengths: np.ndarray, neighbours: np.ndarray, core: np.ndarray, k: int
) -> np.ndarray:
    """Kruskal's algorithm under mutual reachability, without sorting the edges again.

    As the level rises, a point wakes at its core distance and joins those of its k nearest that are
    awake. Any other edge counts when the level reaches its length.
    """
    n = len(core)
    parent, awake, merges = np.arange(n), np.zeros(n, np.bool_), np.empty((n - 1, 3))
    order, done, edge = np.argsort(core, kind="mergesort"), 0, 0
    for woken in range(n + 1):
        level = core[order[woken]] if woken < n else np.inf
        while edge < len(edges) and lengths[edge] < level and done < n - 1:
            a, b = np.uint32(edges[edge, 0]), np.uint32(edges[edge, 1])
            if parent[a] != parent[b] and awake[a] and awake[b]:
                done = _join(parent, np.int64(a), np.int64(b), lengths[edge], merges, done)
            edge += 1
        if woken < n:
            i = order[woken]
            awake[i] = True
            for j in neighbours[i, :k]:
                if awake[j] and parent[i] != parent[j]:
                    done = _join(parent, i, np.int64(j), level, merges, done)
    return merges[:done]


@compiled
def _join(parent: np.ndarray, a: int, b: int, level: float, merges: np.ndarray, done: int) -> int:
    first, second = find(parent, a), find(parent, b)
    parent[a] = parent[b] = parent[max(first, second)] = min(first, second)
    if first == second:
        return done
    merges[done] = float(a), float(b), level
    return done + 1


@compiled
def hdbscan_labels(tree: np.ndarray, min_size: int, epsilon: float) -> np.ndarray:
    """Condense a linkage matrix, select clusters by excess of mass, and label the points."""
    n = len(tree) + 1
    size, owner = np.concatenate((np.ones(n), tree[:, 3])), np.full(2 * n - 1, -1)
    # Per cluster: its parent, the height at which it splits off, and its stability.
    parent, birth, stability, clusters = np.full(n, -1), np.zeros(n), np.zeros(n), 0
    for step in range(n - 1):
        a, b, node = int(tree[step, 0]), int(tree[step, 1]), n + step
        if size[node] < min_size:
            continue
        density = 1 / tree[step, 2]
        if (owner[a] < 0) != (owner[b] < 0):
            owner[node] = max(owner[a], owner[b])
            stability[owner[node]] += density * size[a if owner[a] < 0 else b]
            continue
        owner[node], stability[clusters] = clusters, density * size[node]
        for child in (a, b):
            if owner[child] >= 0:
                parent[owner[child]], birth[owner[child]] = clusters, tree[step, 2]
                stability[owner[child]] -= density * size[child]
        clusters += 1
    label_of = _select_clusters(parent[:clusters], birth, stability, epsilon)
    labels = np.full(2 * n - 1, -1)
    for step in range(n - 2, -1, -1):
        node = n + step
        label = label_of[owner[node]] if owner[node] >= 0 else labels[node]
        labels[int(tree[step, 0])] = labels[int(tree[step, 1])] = label
    return labels[:n]


@compiled
def _select_clusters(
    parent: np.ndarray, birth: np.ndarray, stability: np.ndarray, epsilon: float
) -> np.ndarray:
    """Each cluster's label. Children precede their parents; the root is last and never chosen."""
    root = len(parent) - 1
    below, chosen = np.zeros(len(parent)), np.zeros(len(parent), np.bool_)
    for cluster in range(root):
        chosen[cluster] = not below[cluster] > stability[cluster]
        below[parent[cluster]] += stability[cluster] if chosen[cluster] else below[cluster]
    # A cluster that splits off below epsilon gives way to its first ancestor from above it.
    for cluster in range(root):
        if chosen[cluster] and birth[cluster] < epsilon:
            while parent[cluster] != root and birth[cluster] <= epsilon:
                cluster = parent[cluster]
            chosen[cluster] = True
    labels, count = np.full(len(parent), -1), 0
    for cluster in range(root - 1, -1, -1):
        labels[cluster] = labels[parent[cluster]]
        if chosen[cluster] and labels[cluster] < 0:
            labels[cluster], count = count, count + 1
    return labels
