"""DBSCAN under cosine distance."""

from typing import ClassVar

import numpy as np

from clustune.algorithms.engine import Engine, number, one_of, whole
from clustune.algorithms.neighbours import shared_graph
from clustune.kernels.density import dbscan_labels
from clustune.kernels.nearest import K
from clustune.storage.arrays import Arrays

_ROUNDING = 1e-13


class Fast(Engine):
    """On unit rows, the cosine distance is half the squared Euclidean one."""

    covers: ClassVar = {"eps": number(1e-12), "min_samples": whole(1), "metric": one_of("cosine")}

    def build_pieces(self) -> None:
        self.piece("graph", self._graph)

    def _graph(self) -> Arrays:
        lengths = np.linalg.norm(self.X, axis=1)
        rows = np.flatnonzero(lengths > 1e-14)  # scikit-learn leaves shorter rows unscaled.
        if len(rows) <= 2:
            return {"rows": rows}
        if np.abs(lengths - 1).max() < 1e-14:  # As the paper's are, and well within _ROUNDING.
            graph = shared_graph(self.shared, self.X, self.threads)
        else:
            directions = self.X[rows] / lengths[rows, None]
            graph = shared_graph(self.shared.under("directions"), directions, self.threads)
        return (
            graph | {key: graph[key] ** 2 / 2 for key in ("distances", "lengths")} | {"rows": rows}
        )

    def fast(self, eps: float = 0.5, min_samples: int = 5, metric: str = "") -> np.ndarray | None:
        if min_samples > K + 1 or "edges" not in (graph := self.piece("graph", self._graph)):
            return None
        rows, distances = graph["rows"], graph["distances"]
        # A zero row is at distance 1 from all: noise, unless eps or min_samples is extreme.
        if len(rows) < len(self.X) and (eps > 1 - _ROUNDING or min_samples == 1):
            return None
        within, nearly = np.searchsorted(graph["lengths"], [eps - _ROUNDING, eps + _ROUNDING])
        if within != nearly:  # A distance equals eps, and the library's rounding decides.
            return None
        if 1 < min_samples <= len(rows):
            is_core = distances[:, min_samples - 2] <= eps
        else:
            is_core = np.full(len(rows), min_samples == 1)
        labels = np.full(len(self.X), -1)
        edges = graph["edges"][:within]
        labels[rows] = dbscan_labels(edges, is_core, graph["neighbours"], distances, float(eps))
        return labels
