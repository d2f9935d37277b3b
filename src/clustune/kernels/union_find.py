"""The trees and the sets that merges build. A merge is a row of (a point, a point, height)."""

import numpy as np

from clustune.kernels.compiling import helper, kernel


@helper()
def find(parent: np.ndarray, item: int) -> int:
    """The root of the item's set. The path to it is halved on the way."""
    while parent[item] != item:
        parent[item] = parent[parent[item]]
        item = parent[item]
    return item


def by_height(merges: np.ndarray) -> np.ndarray:
    return merges[np.argsort(merges[:, 2], kind="stable")]


def as_linkage(merges: np.ndarray) -> np.ndarray:
    """Merges, in their order, as scipy's linkage matrix."""
    children, sizes = _joined(merges, len(merges) + 1)[1:]
    return np.column_stack([np.sort(children, axis=1), merges[:, 2], sizes])


def components(merges: np.ndarray, n: int) -> np.ndarray:
    """Each point's component once these merges are made, named after one of its points."""
    return _joined(merges, n)[0]


def _joined(merges: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each point's root; and for each merge, the two nodes that it joins and their points."""
    parent, children = np.arange(n), merges[:, :2].astype(np.int64, order="C")
    sizes = np.ones(n + len(merges), np.int64)
    _join(children, parent, np.arange(n), sizes)
    return parent, children, sizes[n:]


@kernel("(i8[:, ::1], i8[::1], i8[::1], i8[::1])")
def _join(pairs: np.ndarray, parent: np.ndarray, node: np.ndarray, sizes: np.ndarray) -> None:
    """Each pair of points is replaced by their nodes, numbered as in scipy."""
    n = len(parent)
    for step in range(len(pairs)):
        a, b = find(parent, pairs[step, 0]), find(parent, pairs[step, 1])
        pairs[step, 0], pairs[step, 1] = node[a], node[b]
        sizes[n + step] = sizes[node[a]] + sizes[node[b]]
        parent[a], node[b] = b, n + step
    for point in range(n):
        parent[point] = find(parent, point)
