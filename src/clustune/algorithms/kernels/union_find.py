"""Disjoint sets, and the merge trees that they build."""

import numpy as np

from clustune.algorithms.kernels import compiled


@compiled
def find(parent: np.ndarray, item: int) -> int:
    while parent[item] != item:
        parent[item] = parent[parent[item]]
        item = parent[item]
    return item


@compiled
def roots(parent: np.ndarray) -> np.ndarray:
    return np.array([find(parent, item) for item in range(len(parent))])


@compiled
def as_linkage(merges: np.ndarray) -> np.ndarray:
    """Rows of (a point, a point, height), in merging order, as scipy's linkage matrix."""
    n = len(merges) + 1
    parent, size = np.arange(2 * n - 1), np.ones(2 * n - 1)
    tree = np.empty((n - 1, 4))
    for step in range(n - 1):
        a, b = find(parent, int(merges[step, 0])), find(parent, int(merges[step, 1]))
        parent[a] = parent[b] = n + step
        size[n + step] = size[a] + size[b]
        tree[step] = float(min(a, b)), float(max(a, b)), merges[step, 2], size[n + step]
    return tree


def by_height(merges: np.ndarray) -> np.ndarray:
    return merges[np.argsort(merges[:, 2], kind="stable")]


@compiled
def components(merges: np.ndarray, n: int) -> np.ndarray:
    """Each point's component once these merges are made."""
    parent = np.arange(n)
    for step in range(len(merges)):
        parent[find(parent, int(merges[step, 0]))] = find(parent, int(merges[step, 1]))
    return roots(parent)
