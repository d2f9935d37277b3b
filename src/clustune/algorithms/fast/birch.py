"""BIRCH: a tree of subclusters, Ward's merges of those, and each row's nearest of them."""

from typing import ClassVar

import numpy as np

from clustune.algorithms.algorithm import TABLE_ROWS
from clustune.algorithms.birch import MATRIX_ROWS, NARROW_FEATURES
from clustune.algorithms.engine import Engine, number, whole
from clustune.algorithms.hac import FEW_FEATURES
from clustune.kernels.cf_tree import FeatureTree, Subclusters
from clustune.kernels.distances import exact_condensed, in_unit_ball, nearest, squared_table
from clustune.kernels.linkage import merge_distances, merge_points
from clustune.kernels.screening import WIDEST_TIE, Points, Screen, tie_margin
from clustune.kernels.table_ward import TableWard
from clustune.kernels.union_find import components
from clustune.kernels.ward import ward_merges

_ALWAYS_EXACT = 1000  # Among so few subclusters, every tie breaks as in the library.
_MOST_TIED = 0.02  # of merges; with more, the order of ties shapes the clusters
_FEW_ROWS, _FEW_SUBCLUSTERS = 2000, 100  # With either, a screen does not pay.


class Fast(Engine):
    covers: ClassVar = {
        "threshold": number(1e-6),  # Below this, rounding decides whether duplicates merge.
        "branching_factor": whole(2),
        "n_clusters": whole(2),
    }

    def fast(
        self, threshold: float = 0.5, branching_factor: int = 50, n_clusters: int = 3
    ) -> np.ndarray:
        tree, table = self.held("tree", self._builders)
        found = tree.subclusters(threshold, branching_factor)
        count = len(found)
        if table and count > n_clusters:
            merges, assigned, ties = table.merge(found, n_clusters)
            if ties <= (_MOST_TIED * count if count > _ALWAYS_EXACT else 0):
                return _groups(merges, count)[self._without_doubts(assigned, found)]
        centroids = found.centroids()
        if count > _ALWAYS_EXACT or self._is_worth_screening(count):
            merges, assigned = self._screened(found, centroids)
        else:
            merges, assigned = None, nearest(self.X, centroids)
        if count <= n_clusters:
            return assigned
        merges = _as_scipy(centroids) if merges is None else merges
        return _groups(merges[: count - n_clusters], count)[assigned]

    def _builders(self) -> tuple[FeatureTree, TableWard | None]:
        if len(self.X) <= TABLE_ROWS and self.X.shape[1] > NARROW_FEATURES:
            points, radius = in_unit_ball(self.X)
            if (tie := tie_margin(self.X, radius)) < WIDEST_TIE:
                table = squared_table(points)
                return FeatureTree(self.X, table, radius), TableWard(table, points, radius, tie)
        return FeatureTree(self.X), None

    def _screen(self) -> Screen:
        return self.held("screen", lambda: Screen(self.X))

    def _is_worth_screening(self, count: int) -> bool:
        is_large = count > _FEW_SUBCLUSTERS and len(self.X) > _FEW_ROWS
        return is_large and self._screen().tie < WIDEST_TIE  # Or else it would miss ties.

    def _without_doubts(self, assigned: np.ndarray, found: Subclusters) -> np.ndarray:
        """The library's arithmetic decides for the rows that have -1."""
        if (in_doubt := assigned < 0).any():
            # How BLAS rounds a row's products may depend on the rows beside it.
            rows = in_doubt | (len(found) <= _ALWAYS_EXACT)
            assigned[rows] = nearest(self.X[rows], found.centroids())
        return assigned

    def _screened(
        self, found: Subclusters, centroids: np.ndarray
    ) -> tuple[np.ndarray | None, np.ndarray]:
        """All merges, or None where ties matter; and each row's nearest subcluster."""
        screen, count, assigned = self._screen(), len(found), found.home.copy()
        placed, is_exact = screen.placed(centroids), count <= _ALWAYS_EXACT
        # A row that is a subcluster by itself is nearest to it, or to a copy of it.
        asking = np.flatnonzero(is_exact | (found.sizes[found.home] > 1))
        rows, targets = Points(screen.rows, np.ones(len(self.X))), Points(placed, np.zeros(count))
        assigned[asking], tied = screen.cheapest(rows, asking, targets, found.home[asking])
        if is_exact and tied.any():
            assigned = nearest(self.X, centroids)
        merges, any_tie = ward_merges(placed, screen)
        tied = np.diff(merges[:, 2]) <= 1e-11 * merges[1:, 2]
        ties_matter = (any_tie or tied.any()) if is_exact else tied.mean() > _MOST_TIED
        return None if ties_matter and count <= MATRIX_ROWS else merges, assigned


def _as_scipy(centroids: np.ndarray) -> np.ndarray:
    """Ward's merges, with ties broken as it breaks them."""
    if centroids.shape[1] <= FEW_FEATURES:
        return merge_points(centroids, "ward")
    return merge_distances(exact_condensed(centroids), len(centroids), "ward")


def _groups(merges: np.ndarray, count: int) -> np.ndarray:
    return np.unique(components(merges, count), return_inverse=True)[1]
