"""Leave no cluster too small to act on."""

import numpy as np

from clustune.core.partition import as_partition
from clustune.kernels.nearest import nearest_among


def enlarged(
    labels: np.ndarray, points: np.ndarray, weights: np.ndarray, least: float, fewest: int
) -> np.ndarray:
    """Each point stands for its weight in rows, and each cluster is to hold at `least` so many.

    The smallest is shared out among its neighbours. Once there are only the `fewest` clusters
    allowed, it takes rows from them instead, as far as they can spare any.
    """
    labels = labels.astype(int)
    while True:
        sizes = np.bincount(labels, weights)
        present = np.unique(labels)
        smallest = present[sizes[present].argmin()]
        if sizes[smallest] >= least or len(present) == 1:
            break
        inside = labels == smallest
        if len(present) > fewest:
            nearest = nearest_among(points[inside], points[~inside], 1)["neighbours"][:, 0]
            labels[inside] = labels[~inside][nearest]
        elif not _grow(labels, smallest, points, weights, least):
            break
    return as_partition(labels, len(labels)).astype(np.int16)


def _grow(
    labels: np.ndarray, small: int, points: np.ndarray, weights: np.ndarray, least: float
) -> bool:
    sizes = np.bincount(labels, weights)
    distances = np.linalg.norm(points - points[labels == small].mean(axis=0), axis=1)
    for point in np.argsort(distances, kind="stable"):
        if sizes[labels[point]] - weights[point] >= least:
            sizes[labels[point]] -= weights[point]
            sizes[small] += weights[point]
            labels[point] = small
            if sizes[small] >= least:
                return True
    return False
