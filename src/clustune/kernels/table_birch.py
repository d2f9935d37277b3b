"""BIRCH on wide rows, from a table of their squared distances.

A centroid's distance to anything follows from those of its rows, so a trial only adds up numbers
of the table. They are float32. Where that leaves a choice in doubt, the features decide it.
"""

import numpy as np

from clustune.kernels.distances import in_unit_ball, squared_norms, squared_table
from clustune.kernels.linkage import row_pool
from clustune.native import compiled

_LIBRARY_ROUNDING = 1e-12  # of a squared distance, as a share of the longest row's squared norm


class TableBirch:
    def __init__(self, X: np.ndarray) -> None:
        points, self._radius = in_unit_ball(X)
        tie = _LIBRARY_ROUNDING * squared_norms(X).max() / self._radius**2
        self._space = squared_table(points), points, tie
        self._pool = row_pool(len(X), np.float32)

    def subclusters(self, threshold: float, branching: int) -> tuple[np.ndarray, np.ndarray] | None:
        """Each row's subcluster, and those ones' squared radii. None if a tie decides them."""
        rows = len(self._space[0])
        home, radii = np.empty(rows, np.int64), np.empty(rows)
        limit = (threshold / self._radius) ** 2
        count = compiled.subclusters_by_table(*self._space, limit, branching, home, radii)
        return (home, radii[:count]) if count else None

    def labels(
        self, home: np.ndarray, radii: np.ndarray, n_clusters: int, most_ties: int
    ) -> np.ndarray | None:
        """By Ward's merges of the subclusters, and each row's nearest of those."""
        labels = np.empty(len(home), np.int64)
        ties = compiled.ward_by_table(*self._space, home, radii, n_clusters, self._pool, labels)
        return np.unique(labels, return_inverse=True)[1] if ties <= most_ties else None
