"""BIRCH."""

from functools import cached_property
from typing import ClassVar

import numpy as np

from clustune.algorithms.algorithm import GRAM_ROWS
from clustune.algorithms.birch import MATRIX_ROWS
from clustune.algorithms.engine import Engine, number, whole
from clustune.algorithms.hac import FEW_FEATURES
from clustune.algorithms.kernels.cf_tree import subclusters
from clustune.algorithms.kernels.distances import exact_condensed, nearest, squared_norms
from clustune.algorithms.kernels.linkage import merge_all
from clustune.algorithms.kernels.rows import as_columns, as_groups
from clustune.algorithms.kernels.screening import nearest_of_many
from clustune.algorithms.kernels.union_find import components
from clustune.algorithms.kernels.ward import ward_merges

_ALWAYS_EXACT = 1000  # subclusters


class Fast(Engine):
    covers: ClassVar = {
        "threshold": number(1e-6),  # Below this, rounding decides whether duplicates merge.
        "branching_factor": whole(2),
        "n_clusters": whole(2),
    }

    def fast(
        self, threshold: float = 0.5, branching_factor: int = 50, n_clusters: int = 3
    ) -> np.ndarray:
        centroids, home = subclusters(self.X, float(threshold), branching_factor, self._room)
        count, merges = len(centroids), None
        if count <= _ALWAYS_EXACT:
            assigned = nearest(self.X, centroids)
        elif self._gram is not None:
            means = as_groups(self._gram, home, squared_norms(centroids - self.X.mean(axis=0)))
            merges = merge_all(np.empty((1, 0)), count, "ward", groups=means)
            assigned = means.nearest
        else:
            # A row that is a subcluster by itself is nearest to it; only the others need a search.
            assigned, shared = home.copy(), np.bincount(home)[home] > 1
            assigned[shared] = nearest_of_many(self.X[shared], centroids)
            merges = ward_merges(centroids)
        if count <= n_clusters:
            return assigned
        if merges is None or (count <= MATRIX_ROWS and _full_of_ties(merges[:, 2])):
            merges = _as_scipy(centroids)
        groups = components(merges[: count - n_clusters], count)
        return np.unique(groups, return_inverse=True)[1][assigned]

    @cached_property
    def _room(self) -> dict[str, np.ndarray]:
        return {}

    @property
    def _gram(self) -> np.ndarray | None:
        if len(self.X) > GRAM_ROWS or self.X.shape[1] <= 128:
            return None
        return self.held("gram", lambda: (centred := self.X - self.X.mean(axis=0)) @ centred.T)


def _as_scipy(centroids: np.ndarray) -> np.ndarray:
    """Ward's merges, with ties broken as it breaks them."""
    few = centroids.shape[1] <= FEW_FEATURES
    source = as_columns(centroids) if few else exact_condensed(centroids)[None]
    return merge_all(source, len(centroids), "ward")


def _full_of_ties(heights: np.ndarray) -> bool:
    return bool(np.mean(np.diff(heights) <= 1e-11 * heights[1:]) > 0.02)
