"""The steps of mini-batch k-means, on scikit-learn's random stream."""

import numpy as np

from clustune.kernels.blas import with_blas
from clustune.kernels.distances import in_unit_ball

compiled = with_blas()

_LANES = 8  # of native/lanes.h
_WIDE = 96  # features, from which a screen in float32 pays


class MiniBatches:
    def __init__(self, X: np.ndarray) -> None:
        self._X, self._cdf, self._variance = X, uniform_cdf(len(X)), X.var(axis=0).mean()
        points, radius = in_unit_ball(X) if X.shape[1] >= _WIDE else (np.empty((0, 0)), 1.0)
        padded = np.pad(points.astype(np.float32), ((0, 0), (0, -points.shape[1] % _LANES)))
        self._screen = padded, X.mean(axis=0), radius

    def labels(
        self,
        centres: np.ndarray,
        bits: np.random.BitGenerator,
        batch_size: int,
        max_iter: int,
        tol: float,
        max_no_improvement: int,
        reassignment_ratio: float,
    ) -> np.ndarray:
        """Once the `centres` have settled. They are moved in place."""
        counts, by_count = np.zeros(len(centres)), np.empty(len(centres), np.int64)

        def sort_counts() -> None:
            by_count[:] = counts.argsort()  # Counts tie, and only numpy leaves them in its order.

        steps = max_iter * len(self._X) // batch_size
        least_shift = tol * self._variance if tol else -1
        settings = batch_size, steps, least_shift, max_no_improvement, reassignment_ratio
        state = bits.capsule, centres, counts, sort_counts, by_count
        labels = np.empty(len(self._X), np.int64)
        compiled.mini_batches(self._X, self._cdf, *self._screen, *settings, *state, labels)
        return labels


def uniform_cdf(n: int) -> np.ndarray:
    """As numpy's weighted `choice` builds it on each call."""
    cdf = np.full(n, 1 / n).cumsum()
    return cdf / cdf[-1]
