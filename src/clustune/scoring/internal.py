"""Indices that need no labels. A row labelled -1 is noise, and earns nothing."""

from functools import cached_property

import numpy as np
import scipy


def group_sums(values: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The sum of the rows under each label from 0 up."""
    rows = np.flatnonzero(labels >= 0)
    shape = labels.max() + 1, len(labels)
    return scipy.sparse.csr_array((np.ones(len(rows)), (labels[rows], rows)), shape) @ values


def silhouette_widths(
    sums: np.ndarray, sizes: np.ndarray, own: np.ndarray, starts: np.ndarray
) -> np.ndarray:
    """By partition and row, as `own` has each row's cluster. `sums` is overwritten.

    It has the total distance from each cluster to each row. The clusters of several partitions
    are numbered through, and `starts` has the first number of each.
    """
    place = own, np.arange(own.shape[1])
    within = sums[place] / np.maximum(sizes[own] - 1, 1)
    sums /= sizes[:, None]
    sums[place] = np.inf
    nearest = np.array([means.min(axis=0) for means in np.split(sums, starts[1:])])
    larger = np.maximum(np.maximum(nearest, within), np.finfo(sums.dtype).tiny)
    return (sizes[own] > 1) * ((nearest - within) / larger)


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
        sums, sizes = group_sums(self.distances, labels)[:, rows], np.bincount(labels[rows])
        widths = silhouette_widths(sums, sizes, labels[None, rows], np.zeros(1, int))
        return widths.sum() / len(labels)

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
