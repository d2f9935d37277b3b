"""BIRCH."""

from typing import ClassVar

import numpy as np

from clustune.algorithms.algorithm import TABLE_ROWS
from clustune.algorithms.birch import MATRIX_ROWS, NARROW_FEATURES
from clustune.algorithms.engine import Engine, number, whole
from clustune.algorithms.hac import FEW_FEATURES
from clustune.kernels.cf_tree import subclusters
from clustune.kernels.distances import exact_condensed, nearest
from clustune.kernels.linkage import merge_distances, merge_points, row_pool
from clustune.kernels.screening import nearest_of_many
from clustune.kernels.table_birch import TableBirch
from clustune.kernels.union_find import components
from clustune.kernels.ward import ward_merges

_ALWAYS_EXACT = 1000  # subclusters
_MOST_TIED = 0.02  # of merges; with more, the order of ties shapes the clusters


class Fast(Engine):
    covers: ClassVar = {
        "threshold": number(1e-6),  # Below this, rounding decides whether duplicates merge.
        "branching_factor": whole(2),
        "n_clusters": whole(2),
    }

    def fast(
        self, threshold: float = 0.5, branching_factor: int = 50, n_clusters: int = 3
    ) -> np.ndarray:
        if len(self.X) <= TABLE_ROWS and self.X.shape[1] > NARROW_FEATURES:
            labels = self._by_table(threshold, branching_factor, n_clusters)
            if labels is not None:
                return labels
        centroids, home = subclusters(self.X, threshold, branching_factor)
        count, merges = len(centroids), None
        if count <= _ALWAYS_EXACT:
            assigned = nearest(self.X, centroids)
        else:
            # A row that is a subcluster by itself is nearest to it; only the others need a search.
            assigned, shared = home.copy(), np.bincount(home)[home] > 1
            assigned[shared] = nearest_of_many(self.X[shared], centroids, home[shared])
            merges = ward_merges(centroids)
        if count <= n_clusters:
            return assigned
        if merges is None or (count <= MATRIX_ROWS and _full_of_ties(merges[:, 2])):
            merges = _as_scipy(centroids)
        groups = components(merges[: count - n_clusters], count)
        return np.unique(groups, return_inverse=True)[1][assigned]

    def _by_table(self, threshold: float, branching: int, n_clusters: int) -> np.ndarray | None:
        """None where ties matter, which only the library's arithmetic breaks as it does."""
        birch = self.held("table", lambda: TableBirch(self.X))
        if (found := birch.subclusters(threshold, branching)) is None:
            return None
        home, radii = found
        most_ties = int(_MOST_TIED * len(radii)) if len(radii) > _ALWAYS_EXACT else 0
        return birch.labels(home, radii, n_clusters, most_ties)


def _as_scipy(centroids: np.ndarray) -> np.ndarray:
    """Ward's merges, with ties broken as it breaks them."""
    count, features = centroids.shape
    if features <= FEW_FEATURES:
        return merge_points(centroids, "ward", row_pool(count))
    return merge_distances(exact_condensed(centroids), count, "ward", row_pool(count))


def _full_of_ties(heights: np.ndarray) -> bool:
    return bool(np.mean(np.diff(heights) <= 1e-11 * heights[1:]) > _MOST_TIED)
