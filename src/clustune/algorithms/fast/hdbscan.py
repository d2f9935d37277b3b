"""HDBSCAN, as the `hdbscan` package computes it."""

from typing import ClassVar

import numpy as np

from clustune.algorithms.engine import Engine, number, whole
from clustune.algorithms.neighbours import shared_graph
from clustune.kernels.condensed_tree import hdbscan_labels
from clustune.kernels.density import reachability_merges
from clustune.kernels.nearest import K
from clustune.kernels.union_find import as_linkage
from clustune.storage.arrays import Arrays


class Fast(Engine):
    """One hierarchy per `min_samples`, all from one graph."""

    covers: ClassVar = {
        "min_cluster_size": whole(2),
        "min_samples": whole(1),
        "cluster_selection_epsilon": number(0),
    }

    def build_pieces(self) -> None:
        self._graph()

    def _graph(self) -> Arrays:
        return self.piece("graph", lambda: shared_graph(self.shared, self.X, self.threads))

    def fast(
        self, min_cluster_size: int = 5, min_samples: int = 0, cluster_selection_epsilon: float = 0
    ) -> np.ndarray | None:
        k = min(min_samples or min_cluster_size, len(self.X) - 1)
        if k > K:
            return None
        tree = self.held(f"tree {k}", lambda: self._tree(k))
        return hdbscan_labels(tree, min_cluster_size, float(cluster_selection_epsilon))

    def _tree(self, k: int) -> np.ndarray:
        graph = self._graph()
        edges, lengths, core = graph["edges"], graph["lengths"], graph["distances"][:, k - 1]
        return as_linkage(reachability_merges(edges, lengths, graph["neighbours"], core.copy(), k))
