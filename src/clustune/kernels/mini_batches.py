"""The steps of mini-batch k-means, on scikit-learn's random stream."""

import numpy as np

from clustune.kernels.compiling import kernel
from clustune.kernels.nearest_centres import Centres, CoarseRows, squared_distance


class MiniBatches:
    def __init__(self, X: np.ndarray) -> None:
        self._X, self._coarse = X, CoarseRows(X)
        self._cdf, self._variance = uniform_cdf(len(X)), X.var(axis=0).mean()

    def labels(
        self,
        start: np.ndarray,
        random: np.random.RandomState,
        batch_size: int,
        max_iter: int,
        tol: float,
        max_no_improvement: int,
        reassignment_ratio: float,
    ) -> np.ndarray:
        """Once the centres, which begin at the rows in `start`, have settled."""
        X, centres = self._X, Centres(self._coarse, self._X[start])
        counts, least_shift = np.zeros(len(start)), tol * self._variance if tol else -1
        patience = _Patience(min(batch_size * 2 / (len(X) + 1), 1), max_no_improvement)
        since_reassigning = 0
        for step in range(max_iter * len(X) // batch_size):
            batch = self._cdf.searchsorted(random.random_sample(batch_size), "right")
            since_reassigning += batch_size
            some_empty = np.count_nonzero(counts) < len(counts)
            state = centres.settled, centres.values, centres.moves, counts
            inertia = _absorb(X, batch, centres.nearest(batch), *state)
            if some_empty or since_reassigning >= 10 * len(counts):
                since_reassigning = 0
                _reassign(X, batch, centres, counts, reassignment_ratio, random)
            settled = centres.settle() <= least_shift
            if step and (settled or patience.runs_out(inertia / batch_size)):
                break
        return centres.nearest(np.arange(len(X)))


def uniform_cdf(n: int) -> np.ndarray:
    """As numpy's weighted `choice` builds it on each call."""
    cdf = np.full(n, 1 / n).cumsum()
    return cdf / cdf[-1]


class _Patience:
    """Counts the steps since a moving average of the batches' inertia last reached a new low."""

    def __init__(self, weight: float, limit: int) -> None:
        self._weight, self._limit = weight, limit
        self._average, self._lowest, self._waited = 0.0, np.inf, 0

    def runs_out(self, cost: float) -> bool:
        weight = self._weight if self._lowest < np.inf else 1
        self._average = self._average * (1 - weight) + cost * weight
        self._waited = 0 if self._average < self._lowest else self._waited + 1
        self._lowest = min(self._lowest, self._average)
        return self._waited >= self._limit


def _reassign(
    X: np.ndarray,
    batch: np.ndarray,
    centres: Centres,
    counts: np.ndarray,
    ratio: float,
    random: np.random.RandomState,
) -> None:
    """Move the centres that attract few rows onto rows of the batch, at most half of those."""
    order = counts.argsort()  # Counts tie, and only numpy leaves them in scikit-learn's order.
    starved = min(counts.searchsorted(ratio * counts[order[-1]], sorter=order), len(batch) // 2)
    if starved:
        random.shuffle(batch)
        order[:starved].sort()
        least = counts[order[starved]]
        _move(X, batch, order[:starved], least, centres.values, centres.moves, counts)


@kernel("(f8[:, ::1], i8[::1], i8[::1], f8, f8[:, ::1], i8[::1], f8[::1])")
def _move(
    X: np.ndarray,
    rows: np.ndarray,
    starved: np.ndarray,
    count: float,
    centres: np.ndarray,
    moves: np.ndarray,
    counts: np.ndarray,
) -> None:
    for i in range(len(starved)):
        label, row = starved[i], rows[i]
        counts[label], moves[label] = count, 1
        for f in range(X.shape[1]):
            centres[label, f] = X[row, f]


@kernel("(f8[:, ::1], i8[::1], i8[::1], f8[:, ::1], f8[:, ::1], i8[::1], f8[::1])")
def _absorb(
    X: np.ndarray,
    batch: np.ndarray,
    labels: np.ndarray,
    before: np.ndarray,
    centres: np.ndarray,
    arrivals: np.ndarray,
    counts: np.ndarray,
) -> float:
    """Make each centre the mean of all rows that it has attracted. Returns the batch's inertia."""
    inertia = 0.0
    for i in range(len(batch)):
        label = labels[i]
        row, centre = X[batch[i]], centres[label]
        inertia += squared_distance(row, before[label])
        weight = 1.0 if arrivals[label] else counts[label]
        arrivals[label] += 1
        for f in range(len(row)):
            centre[f] = centre[f] * weight + row[f]
    for label in range(len(centres)):
        if arrivals[label]:
            counts[label] += arrivals[label]
            centre, share = centres[label], 1 / counts[label]
            for f in range(len(centre)):
                centre[f] *= share
    return inertia
