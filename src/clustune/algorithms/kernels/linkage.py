"""Agglomerative merges by Müllner's (2011) three algorithms, with ties broken as in scipy."""

import numpy as np

from clustune.algorithms.kernels.union_find import by_height
from clustune.native import compiled

_RULES = ("single", "complete", "average", "weighted", "ward", "centroid", "median")  # of rows.h
_NOT_MONOTONE = ("centroid", "median")
_SPARE_ROWS, _TILE = 64, 32  # of row_pool.h and distances.h


def merge_all(source: np.ndarray, n: int, linkage: str, dtype: type = np.float64) -> np.ndarray:
    """The merges in their order. `source` has n points, or their condensed distances as `dtype`."""
    merges = np.empty((n - 1, 3))
    compiled.merge_all(source, _RULES.index(linkage), row_pool(n, dtype), merges)
    return merges if linkage in _NOT_MONOTONE else by_height(merges)


def row_pool(n: int, dtype: type) -> np.ndarray:
    """Room for the distances of n points' clusters. What is never touched costs no memory."""
    return np.empty((n // 2 + _SPARE_ROWS + 4, -(-n // _TILE) * _TILE), dtype)
