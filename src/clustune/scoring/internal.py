"""Indices that need no labels. A row labelled -1 is noise, and earns nothing."""

from functools import cached_property

import numpy as np
import scipy


def group_sums(values: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The sum of the rows under each label from 0 up."""
    rows = np.flatnonzero(labels >= 0)
    shape = labels.max() + 1, len(labels)
    return scipy.sparse.csr_array((np.ones(len(rows)), (labels[rows], rows)), shape) @ values


class Geometry:
    """Some rows, and what all partitions of them share. Clusters count up from 0."""

    def __init__(self, X: np.ndarray) -> None:
        self.X = X

    @cached_property
    def distances(self) -> np.ndarray:
        return scipy.spatial.distance.squareform(scipy.spatial.distance.pdist(self.X))

    @cached_property
    def total_cost(self) -> float:
        return self.kmeans_cost(np.zeros(len(self.X), int))

    def silhouette(self, labels: np.ndarray) -> float:
        rows = np.flatnonzero(labels >= 0)
        own, sizes = labels[rows], np.bincount(labels[rows])
        means = group_sums(self.distances, labels)
        within = means[own, rows] / np.maximum(sizes[own] - 1, 1)
        means /= sizes[:, None]
        means[own, rows] = np.inf
        nearest = means.min(axis=0)[rows]
        widths = (nearest - within) / np.maximum(np.maximum(nearest, within), 1e-300)
        return ((sizes[own] > 1) * widths).sum() / len(labels)

    def kmeans_cost(self, labels: np.ndarray) -> float:
        """The sum of squared distances to the cluster means; for noise, to the mean of all."""
        gaps = self.X - np.vstack([self._centres(labels), self.X.mean(axis=0)])[labels]
        return float(np.vdot(gaps, gaps))

    def calinski_harabasz(self, labels: np.ndarray) -> float:
        clusters, within = labels.max() + 1, self.kmeans_cost(labels)
        between = (self.total_cost - within) * (len(labels) - clusters)
        return between / (within * (clusters - 1)) if within else np.inf

    def davies_bouldin(self, labels: np.ndarray) -> float:
        members, centres = labels[labels >= 0], self._centres(labels)
        radii = np.linalg.norm(self.X[labels >= 0] - centres[members], axis=1)
        scatter = np.bincount(members, radii) / np.bincount(members)
        apart = scipy.spatial.distance.cdist(centres, centres)
        apart[apart == 0] = np.inf
        return ((scatter[:, None] + scatter) / apart).max(axis=1).mean()

    def _centres(self, labels: np.ndarray) -> np.ndarray:
        return group_sums(self.X, labels) / np.bincount(labels[labels >= 0])[:, None]
