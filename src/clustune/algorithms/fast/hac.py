"""Hierarchical agglomerative clustering."""

import warnings
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy.cluster.hierarchy import ClusterWarning, fcluster

from clustune.algorithms.engine import Engine, one_of, whole
from clustune.algorithms.hac import EXACT_ROWS, FEW_FEATURES, LINKAGES, trees_at_once
from clustune.algorithms.kernels import in_parallel
from clustune.algorithms.kernels.distances import coarse_condensed, exact_condensed
from clustune.algorithms.kernels.linkage import merge_all
from clustune.algorithms.kernels.union_find import as_linkage
from clustune.core.matrix import looks_like_distances
from clustune.storage.arrays import Arrays, Index


class Fast(Engine):
    """One tree per linkage; a trial is then a cut."""

    covers: ClassVar = {
        "linkage": one_of(*LINKAGES),
        "n_clusters": whole(1),
        "metric": one_of("euclidean"),
    }

    def build_index(self) -> Index:
        self._source()
        in_parallel(self._tree, LINKAGES, trees_at_once(len(self.X), self.threads))
        return {linkage: self.index[linkage] for linkage in LINKAGES}

    def fast(self, linkage: str = "ward", n_clusters: int = 2, metric: str = "") -> np.ndarray:
        if self._suspect:
            warnings.warn(
                "X looks suspiciously like an uncondensed distance matrix, but its rows are taken "
                "as features",
                ClusterWarning,
                stacklevel=3,
            )
        return fcluster(self._tree(linkage), n_clusters, "maxclust") - 1

    @cached_property
    def _suspect(self) -> bool:
        return looks_like_distances(self.X)

    def _tree(self, linkage: str) -> np.ndarray:
        def build() -> Arrays:
            dtype = np.float64 if len(self.X) <= EXACT_ROWS else np.float32
            return {"tree": as_linkage(merge_all(self._source(), len(self.X), linkage, dtype))}

        tree = self.piece(linkage, build)["tree"]
        if len(self.index) == len(LINKAGES):
            self._held.clear()
        return tree

    def _source(self) -> np.ndarray:
        if self.X.shape[1] <= FEW_FEATURES:
            return self.X
        condense = exact_condensed if len(self.X) <= EXACT_ROWS else coarse_condensed
        return self.held("distances", lambda: condense(self.X, self.threads))
