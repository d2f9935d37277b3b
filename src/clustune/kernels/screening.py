"""Nearest neighbours among many: screened in float32, decided in float64."""

import numpy as np

from clustune.kernels.blas import with_blas
from clustune.kernels.distances import squared_norms

compiled = with_blas()

# Boxes around a few targets each rule most of them out, if the leading axes hold most of the
# variance. They take time to build, so there must be enough queries.
_MOST_FEATURES, _BOXED_AXES, _LEAST_BOXED_SHARE, _FEWEST_QUERIES = 128, 16, 0.8, 128


class Screen:
    """For searches among points that lie as these do, which are centred."""

    def __init__(self, points: np.ndarray) -> None:
        self._scale = 1 / max(np.sqrt(squared_norms(points).max()), 1e-150)  # for float32's range
        self._axes = None
        if points.shape[1] <= _MOST_FEATURES:
            variances, axes = np.linalg.eigh(self._scale**2 * (points.T @ points))
            if variances[-_BOXED_AXES:].sum() >= _LEAST_BOXED_SHARE * variances.sum():
                self._axes = self._scale * axes[:, ::-1]

    def cheapest(
        self,
        queries: np.ndarray,
        own: np.ndarray,
        targets: np.ndarray,
        theirs: np.ndarray,
        near: np.ndarray,
        avoid_near: bool,
    ) -> np.ndarray:
        """For each query i, the target j with the least squared distance over `own[i] + theirs[j]`.

        Its search starts from the target `near[i]`. The weights are at most 1.
        """
        chosen = np.zeros(len(queries), np.int64)
        if self._axes is not None and len(queries) >= _FEWEST_QUERIES:
            search, coarse = (
                compiled.cheapest_by_boxes,
                (queries @ self._axes, targets @ self._axes),
            )
        else:
            search, coarse = (
                compiled.cheapest_by_products,
                (self._scale * queries, self._scale * targets),
            )
        singles = (points.astype(np.float32) for points in coarse)
        search(queries, own, targets, theirs, near, avoid_near, *singles, self._scale, chosen)
        return chosen


def nearest_of_many(X: np.ndarray, centres: np.ndarray, near: np.ndarray) -> np.ndarray:
    """Each row's nearest centre. `near` is a guess at it."""
    origin = centres.mean(axis=0)
    points = np.vstack([X, centres]) - origin
    rows, targets = points[: len(X)], points[len(X) :]
    own, theirs = np.ones(len(rows)), np.zeros(len(targets))
    return Screen(points).cheapest(rows, own, targets, theirs, near, avoid_near=False)
