"""Merge rows into a tree, and cut that into clusters."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.cluster import hierarchy
from scipy.linalg import issymmetric
from scipy.spatial.distance import squareform

from clustune.kernels.linkage import LIBRARY_ROWS, merge_distances
from clustune.kernels.union_find import as_linkage, by_height

WARD, AVERAGE = "ward", "average"


def _tree(distances: np.ndarray, linkage: str) -> np.ndarray:
    if len(distances) <= LIBRARY_ROWS:
        return hierarchy.linkage(squareform(distances, checks=False), linkage)
    table = np.ascontiguousarray(distances, np.float32)
    if not issymmetric(table):  # BLAS may round the two halves otherwise.
        table = np.minimum(table, table.T)
    return as_linkage(merge_distances(table, len(table), linkage))


class Tree:
    """Nodes are numbered as in scipy: the rows, and then the merges from the lowest."""

    def __init__(self, tree: np.ndarray) -> None:
        rows = len(tree) + 1
        self._children = tree[:, :2].astype(int).tolist()
        self._sizes = [1] * rows + tree[:, 3].astype(int).tolist()
        # With the rows in order, a node holds a stretch of them.
        self._starts = starts = [0] * (2 * rows - 1)
        for node in range(2 * rows - 2, rows - 1, -1):
            left, right = self._children[node - rows]
            starts[left], starts[right] = starts[node], starts[node] + self._sizes[left]
        self._order = np.argsort(starts[:rows])

    @classmethod
    def of(cls, distances: np.ndarray, linkage: str) -> "Tree":
        return cls(_tree(distances, linkage))

    @classmethod
    def spanning(cls, parents: np.ndarray, lengths: np.ndarray) -> "Tree":
        """Single linkage, from the edges of a spanning tree whose root is row 0."""
        edges = np.column_stack([np.arange(len(parents)) + 1, parents, lengths])
        return cls(as_linkage(by_height(edges)))

    def cuts(
        self, counts: Sequence[int], least: int, distances: np.ndarray
    ) -> Iterator[np.ndarray]:
        """For each count that the tree allows, so many branches of at least `least` rows.

        The rows of smaller branches, which a plain cut would make clusters of, join their nearest.
        """
        rows = len(self._order)
        branches = {2 * rows - 2}
        for node in range(2 * rows - 2, rows - 1, -1):
            large = [child for child in self._children[node - rows] if self._sizes[child] >= least]
            if node in branches and large:
                branches = branches - {node} | set(large)
                if len(large) == 2 and len(branches) in counts:
                    yield self._labels(sorted(branches), distances)
                if len(branches) == counts[-1]:
                    return

    def _labels(self, branches: list[int], distances: np.ndarray) -> np.ndarray:
        labels = np.full(len(self._order), -1)
        for label, node in enumerate(branches):
            labels[self._order[self._starts[node] :][: self._sizes[node]]] = label
        gaps = distances[strays := labels < 0]
        gaps += np.where(strays, np.float32(np.inf), np.float32(0))
        labels[strays] = labels[gaps.argmin(axis=1)]
        return labels
