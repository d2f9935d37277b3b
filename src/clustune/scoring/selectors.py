"""Indices for picking a clustering without labels. Higher is better.

Noise earns nothing, so calling the hard rows noise does not pay; a cluster of one row is noise. A
result with fewer than two clusters gets NaN, which ranks last. All work on a seeded sample.
"""

import numpy as np

from clustune.core.dataset import sample_rows
from clustune.core.matrix import Matrix, dense_rows
from clustune.core.plugins import load
from clustune.kernels.dbcv import dbcv
from clustune.scoring.internal import Geometry


class Selectors:
    def __init__(self, X: Matrix, rows: int, seed: int) -> None:
        self._rows = sample_rows(X.shape[0], rows, seed)
        self._geometry = Geometry(dense_rows(X, self._rows))

    def __call__(self, name: str, partition: np.ndarray) -> float:
        labels = partition[self._rows]
        sizes = np.bincount(labels + 1)
        kept = np.flatnonzero(sizes[1:] > 1)
        if len(kept) < 2:
            return np.nan
        labels = np.where(np.isin(labels, kept), np.searchsorted(kept, labels), -1)
        geometry = self._geometry
        if ":" in name:
            return float(load(name)(geometry.X.copy(), labels))
        if name == "dbcv":
            return dbcv(geometry.distances, labels, geometry.X.shape[1])
        value = float(getattr(geometry, name)(labels))
        return np.mean(labels >= 0) / (1 + value) if name == "davies_bouldin" else value
