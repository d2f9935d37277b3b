"""BIRCH's tree of clustering features, making scikit-learn's choices in its order."""

import numpy as np

from clustune.kernels.blas import with_blas

compiled = with_blas()


def subclusters(X: np.ndarray, threshold: float, branching: int) -> tuple[np.ndarray, np.ndarray]:
    """The leaves' centroids in order, and the one that each row went into."""
    centroids, home = np.empty(X.shape), np.empty(len(X), np.int64)
    count = compiled.subclusters(X, threshold, branching, centroids, home)
    return centroids[:count], home
