"""Hierarchical agglomerative clustering."""

import warnings
from functools import cached_property
from threading import get_ident
from typing import ClassVar

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from clustune.algorithms.engine import Engine, one_of, whole
from clustune.algorithms.hac import EXACT_ROWS, FEW_FEATURES, LINKAGES, SQUARE_ROWS, trees_at_once
from clustune.core.matrix import looks_like_distances
from clustune.kernels.cluster_rows import row_pool
from clustune.kernels.distances import coarse_condensed, exact_condensed, exact_table
from clustune.kernels.linkage import LIBRARY_ROWS, merge_distances, merge_points
from clustune.kernels.threads import in_parallel
from clustune.kernels.union_find import as_linkage


class Fast(Engine):
    """One tree per linkage; a trial is then a cut."""

    covers: ClassVar = {
        "linkage": one_of(*LINKAGES),
        "n_clusters": whole(1),
        "metric": one_of("euclidean"),
    }

    def build_pieces(self) -> None:
        if self.threads > 1:
            self._distances()  # Once, and not by each thread.
        in_parallel(self._tree, LINKAGES, trees_at_once(len(self.X), self.threads))

    def fast(self, linkage: str = "ward", n_clusters: int = 2, metric: str = "") -> np.ndarray:
        if self._suspect:
            warnings.warn(
                "X looks suspiciously like an uncondensed distance matrix, but its rows are taken "
                "as features",
                hierarchy.ClusterWarning,
                stacklevel=3,
            )
        return hierarchy.fcluster(self._tree(linkage), n_clusters, "maxclust") - 1

    @cached_property
    def _suspect(self) -> bool:
        return looks_like_distances(self.X)

    def _tree(self, linkage: str) -> np.ndarray:
        tree = self.piece(linkage, lambda: {"tree": self._build(linkage)})["tree"]
        if len(self.index) == len(LINKAGES):
            self._held.clear()
            self._rooms.clear()
        return tree

    def _build(self, linkage: str) -> np.ndarray:
        n, thread, distances = len(self.X), get_ident(), self._distances()
        if n <= LIBRARY_ROWS:
            return hierarchy.linkage(distances, linkage)
        if thread not in self._rooms:
            self._rooms[thread] = row_pool(n, np.float64 if n <= EXACT_ROWS else np.float32)
        if distances is None:
            return as_linkage(merge_points(self.X, linkage, self._rooms[thread]))
        return as_linkage(merge_distances(distances, n, linkage, self._rooms[thread]))

    @cached_property
    def _rooms(self) -> dict[int, np.ndarray]:
        """A thread's next tree takes over the room of its last, since fresh pages are slow."""
        return {}

    def _distances(self) -> np.ndarray | None:
        if len(self.X) <= LIBRARY_ROWS:
            return self.held("distances", lambda: pdist(self.X))

        def measure() -> np.ndarray:
            if len(self.X) > EXACT_ROWS:
                return coarse_condensed(self.X, self.threads)
            exact = exact_table if len(self.X) <= SQUARE_ROWS else exact_condensed
            return exact(self.X, self.threads)

        return self.held("distances", measure) if self.X.shape[1] > FEW_FEATURES else None
