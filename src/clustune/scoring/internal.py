"""Metrics that need no labels."""

from functools import cached_property

import numpy as np

# Silhouette, and Davies-Bouldin with much noise, are quadratic: they see this many rows at most.
SAMPLE_ROWS = 5000


class Degenerate(Exception):
    """There is one cluster, or every row is alone: the metric has nothing to compare."""


def sample_rows(n: int, most: int, seed: int) -> np.ndarray:
    return np.sort(np.random.default_rng(seed).permutation(n)[:most])


def group_sums(values: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The sum of the rows under each label from 0 up; rows labelled -1 are left out."""
    from scipy.sparse import csr_array

    rows = np.flatnonzero(labels >= 0)
    shape = labels.max() + 1, len(labels)
    return csr_array((np.ones(len(rows)), (labels[rows], rows)), shape) @ values


class Geometry:
    """The distances between some rows, computed once for all partitions of them."""

    def __init__(self, X: np.ndarray) -> None:
        self.X = X

    @cached_property
    def distances(self) -> np.ndarray:
        from scipy.spatial.distance import pdist, squareform

        return squareform(pdist(self.X))

    def silhouettes(self, labels: np.ndarray) -> np.ndarray:
        """The silhouette of each row not labelled -1."""
        rows = np.flatnonzero(labels >= 0)
        own, sizes = labels[rows], np.bincount(labels[rows])
        means = group_sums(self.distances, labels)
        within = means[own, rows] / np.maximum(sizes[own] - 1, 1)
        means /= sizes[:, None]
        means[own, rows] = np.inf
        nearest = means.min(axis=0)[rows]
        return (
            (sizes[own] > 1) * (nearest - within) / np.maximum(np.maximum(nearest, within), 1e-300)
        )


class Internal:
    """Labels count up from 0, with no noise."""

    def __init__(self, X: np.ndarray) -> None:
        self._X, self._rows = X, sample_rows(len(X), SAMPLE_ROWS, 0)
        self._sample = Geometry(X[self._rows])

    def silhouette(self, labels: np.ndarray) -> float:
        return self._sample.silhouettes(_structured(labels[self._rows])).mean()

    def davies_bouldin(self, labels: np.ndarray) -> float:
        from sklearn.metrics import davies_bouldin_score

        return davies_bouldin_score(self._sample.X, _structured(labels[self._rows]))

    def kmeans_cost(self, labels: np.ndarray) -> float:
        """The sum of squared distances to the cluster means."""
        sizes = np.bincount(labels)
        if len(sizes) == len(labels):
            raise Degenerate
        gaps = self._X - (group_sums(self._X, labels) / sizes[:, None])[labels]
        return float(np.vdot(gaps, gaps))

    def calinski_harabasz(self, labels: np.ndarray) -> float:
        clusters = _structured(labels).max() + 1
        within, total = self.kmeans_cost(labels), self.kmeans_cost(np.zeros_like(labels))
        return (
            (total - within) * (len(labels) - clusters) / (within * (clusters - 1))
            if within
            else 1.0
        )


def _structured(labels: np.ndarray) -> np.ndarray:
    clusters, labels = np.unique(labels, return_inverse=True)
    if not 1 < len(clusters) < len(labels):
        raise Degenerate
    return labels
