"""Each row's nearest centre, as scikit-learn finds it, while the centres move a few at a time.

Products in float32 rule out most centres. Those that they cannot tell apart are compared in
float64, and if they tie even so, scikit-learn's own arithmetic decides.
"""

import numpy as np

from clustune.kernels.compiling import REORDERED, helper, kernel
from clustune.kernels.distances import in_unit_ball, nearest

_AT_ONCE = 256  # rows, as in scikit-learn


class CoarseRows:
    """The rows, and a copy of them in float32 and in the unit ball."""

    def __init__(self, X: np.ndarray) -> None:
        points, self.radius = in_unit_ball(X)
        self.X, self.points, self.origin = X, points.astype(np.float32), X.mean(axis=0)
        # Squared distances that differ by less may swap places: in float64, and in the copy.
        self.tie = 1e-12 * (np.linalg.norm(self.origin) + self.radius) ** 2
        self.error = 5e-8 * (X.shape[1] + 64) + self.tie / self.radius**2


class Centres:
    """Whoever changes `values` counts that in `moves`. `settled` has them as of `settle`."""

    def __init__(self, rows: CoarseRows, values: np.ndarray) -> None:
        self._rows, self.values, self.settled = rows, values, values.copy()
        self._coarse = np.empty(values.shape, np.float32)  # in the unit ball, and times -2
        self._norms = np.empty(len(values), np.float32)
        self.moves = np.ones(len(values), np.int64)
        self.settle()

    def settle(self) -> float:
        """The sum of the squared distances that the centres have moved since the last call."""
        ball = self._rows.origin, self._rows.radius
        return _settle(self.values, self.settled, self.moves, *ball, self._coarse, self._norms)

    def nearest(self, asked: np.ndarray) -> np.ndarray:
        rows, labels = self._rows, np.empty(len(asked), np.int64)
        for start in range(0, len(asked), _AT_ONCE):
            some, found = asked[start : start + _AT_ONCE], labels[start : start + _AT_ONCE]
            costs = self._products(rows.points.take(some, axis=0)), self._norms
            if not _label(rows.X, some, self.values, *costs, rows.error, rows.tie, found):
                found[:] = nearest(rows.X[some], self.values)
        return labels

    def _products(self, points: np.ndarray) -> np.ndarray:
        if len(points) < 8:  # One at a time, as BLAS would first copy the centres.
            return (points[:, None] @ self._coarse.T)[:, 0]
        return points @ self._coarse.T


@helper(REORDERED)
def squared_distance(a: np.ndarray, b: np.ndarray) -> float:
    total = 0.0
    for f in range(len(a)):
        total += (a[f] - b[f]) * (a[f] - b[f])
    return total


@kernel("(f8[:, ::1], f8[:, ::1], i8[::1], f8[::1], f8, f4[:, ::1], f4[::1])", REORDERED)
def _settle(
    values: np.ndarray,
    settled: np.ndarray,
    moves: np.ndarray,
    origin: np.ndarray,
    radius: float,
    coarse: np.ndarray,
    norms: np.ndarray,
) -> float:
    shift, shrink = 0.0, 1 / radius
    for c in range(len(values)):
        if moves[c]:
            norm = 0.0
            for f in range(len(origin)):
                gap, value = values[c, f] - settled[c, f], (values[c, f] - origin[f]) * shrink
                shift += gap * gap
                norm += value * value
                settled[c, f], coarse[c, f] = values[c, f], -2 * value
            norms[c], moves[c] = norm, 0
    return shift


@kernel("(f8[:, ::1], i8[::1], f8[:, ::1], f4[:, ::1], f4[::1], f8, f8, i8[::1])")
def _label(
    X: np.ndarray,
    rows: np.ndarray,
    centres: np.ndarray,
    products: np.ndarray,
    norms: np.ndarray,
    error: float,
    tie: float,
    labels: np.ndarray,
) -> bool:
    """False at a tie. `products` plus `norms` are squared distances, less the row's own norm."""
    for i in range(len(rows)):
        label, least, second = 0, np.float32(np.inf), np.float32(np.inf)
        for c in range(len(norms)):
            cost = products[i, c] + norms[c]
            label = c if cost < least else label
            second, least = min(second, max(least, cost)), min(least, cost)
        if second <= least + error:
            nearest, runner_up = np.inf, np.inf
            for c in range(len(norms)):
                if products[i, c] + norms[c] <= least + error:
                    square = squared_distance(X[rows[i]], centres[c])
                    label = c if square < nearest else label
                    runner_up, nearest = min(runner_up, max(nearest, square)), min(nearest, square)
            if runner_up <= nearest + tie:
                return False
        labels[i] = label
    return True
