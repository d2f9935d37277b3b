"""Agglomerative merges by Müllner's (2011) three algorithms, with ties broken as in scipy."""

from typing import Any

import numpy as np

from clustune.kernels.union_find import by_height
from clustune.native import compiled

_RULES = ("single", "complete", "average", "weighted", "ward", "centroid", "median")  # of rows.h
_NOT_MONOTONE = ("centroid", "median")
_SPARE_ROWS, _TILE = 64, 32  # of row_pool.h and distances.h


def merge_points(X: np.ndarray, linkage: str, room: np.ndarray) -> np.ndarray:
    """The merges in their order. `room` is a `row_pool`."""
    return _merged(compiled.merge_points, X, len(X), linkage, room)


def merge_distances(distances: np.ndarray, n: int, linkage: str, room: np.ndarray) -> np.ndarray:
    """Likewise from the distances of n points, square or condensed, of the type of `room`."""
    return _merged(compiled.merge_distances, distances, n, linkage, room)


def _merged(merge: Any, source: np.ndarray, n: int, linkage: str, room: np.ndarray) -> np.ndarray:
    merges = np.empty((n - 1, 3))
    merge(source, _RULES.index(linkage), room, merges)
    return merges if linkage in _NOT_MONOTONE else by_height(merges)


def row_pool(n: int, dtype: type = np.float64) -> np.ndarray:
    """Room for the distances of n points' clusters. What is never touched costs no memory."""
    return np.empty((n // 2 + _SPARE_ROWS + 4, -(-n // _TILE) * _TILE), dtype)
