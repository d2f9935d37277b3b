"""Greedy k-means++, fed the random numbers that scikit-learn draws.

Each function runs one restart per row of `samples`, from its centre in `first`. `draws` has uniform
numbers by restart, centre and candidate. Centres are returned as indices into `points`.
"""

import numpy as np

from clustune.core.costs import imported
from clustune.kernels.distances import squared_norms
from clustune.native import compiled


def seed_centres(
    points: np.ndarray, table: np.ndarray, samples: np.ndarray, first: np.ndarray, draws: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The centres, and each point's squared distance to the nearest, in the precision of `points`.

    `table` holds the squared distances between `points`. If it is empty, the restarts go in step,
    so that one matrix product serves them all.
    """
    (restarts, later, tries), n = draws.shape, len(points)
    weights = np.array([np.bincount(sample, minlength=n) for sample in samples], points.dtype)
    closest, candidates = np.full_like(weights, np.inf), np.repeat(first[:, None], tries, axis=1)
    centres = np.empty((restarts, later + 1), np.int64)
    state = samples, draws.reshape(restarts, later * tries), weights, closest, centres, candidates
    if len(table):
        compiled.choose_centres(table, True, 0, later + 1, *state)
        return centres, closest
    # The product of (x, |x|², 1) with (-2c, 1, |c|²) is the squared distance to c.
    norms, ones = squared_norms(points), np.ones(n, points.dtype)
    rows, squares = (
        np.column_stack([points, norms, ones]),
        np.empty((candidates.size, n), ones.dtype),
    )
    for centre in range(later + 1):
        asked = candidates.ravel()
        queries = np.column_stack([-2 * points[asked], ones[asked], norms[asked]])
        np.matmul(queries, rows.T, out=squares)
        compiled.choose_centres(squares, False, centre, centre + 1, *state)
    return centres, closest


class NarrowSeeding:
    """For float32 points of few features, in the unit ball."""

    def __init__(self, points: np.ndarray) -> None:
        self._order = imported("scipy.spatial").KDTree(points).indices.astype(np.int64)
        self._points, self._place = points[self._order], np.argsort(self._order)

    def seed(
        self, validation: np.ndarray, samples: np.ndarray, first: np.ndarray, draws: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The centres, and their inertia on the rows of `validation`."""
        (restarts, later, tries), place = draws.shape, self._place
        centres, costs = np.repeat(place[first, None], later + 1, axis=1), np.empty(restarts)
        uniform = draws.reshape(restarts, later * tries)
        compiled.seed_narrow(
            self._points, place[samples], uniform, tries, place[validation], centres, costs
        )
        return self._order[centres], costs


def squared_gaps(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Each row's squared distance to its nearest centre."""
    costs = -2 * centres @ X.T
    costs += squared_norms(centres)[:, None]
    return costs.min(axis=0) + squared_norms(X)
