"""Greedy k-means++ and the mini-batch update, fed the random numbers that scikit-learn draws."""

import numpy as np

from clustune.algorithms.kernels import compiled, vectorized
from clustune.algorithms.kernels.distances import nearest

_RUN = 64
_ZERO = np.float32(0)  # A plain 0 would widen float32 sums to float64.


@compiled
def seed_centres(
    points: np.ndarray, table: np.ndarray, samples: np.ndarray, first: np.ndarray, draws: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Run one restart per row of `samples`, in step, so that one matrix product serves them all.

    `table` holds the squared distances between `points`, or is empty. `draws` has uniform numbers
    by restart, centre and candidate. Returns each restart's centres, as indices into `points`, and
    each point's squared distance to the nearest of them. All is in the precision of `points`.
    """
    restarts, later, tries = draws.shape
    n, lookup = len(points), len(table) > 0
    weights, closest = (
        np.zeros((restarts, n), points.dtype),
        np.full((restarts, n), np.inf, points.dtype),
    )
    for r in range(restarts):
        for i in samples[r]:
            weights[r, i] += 1
    columns = _with_norms(points[:0] if lookup else points)
    queries = np.ones((restarts * tries, len(columns)), points.dtype)
    rows = table if lookup else np.empty((restarts * tries, n), points.dtype)
    centres, candidates = np.empty((restarts, later + 1), np.int64), np.repeat(first, tries)
    sums = np.empty(samples.shape[1] // _RUN + 2)
    for centre in range(later + 1):
        if not lookup:
            for slot, i in enumerate(candidates):
                queries[slot, :-2], queries[slot, -1] = -2 * points[i], columns[-2, i]
            np.dot(queries, columns, rows)
        for r in range(restarts):
            best, winner = 0.0, r * tries
            for slot in range(r * tries, (r + 1) * tries if centre else 0):
                gain = _gain(rows[candidates[slot] if lookup else slot], closest[r], weights[r])
                if gain > best * (1 + 1e-12):  # Rounding must not unseat the first of equals.
                    best, winner = gain, slot
            centres[r, centre] = candidates[winner]
            _lower(closest[r], rows[candidates[winner] if lookup else winner])
            if centre < later:
                _draw(closest[r], samples[r], draws[r, centre], sums, candidates[r * tries :])
    return centres, closest


@compiled
def _with_norms(points: np.ndarray) -> np.ndarray:
    """Columns (x, |x|², 1): their product with (-2c, 1, |c|²) is the squared distance to c."""
    columns = np.empty((points.shape[1] + 2, len(points)), points.dtype)
    columns[-2], columns[-1] = 0, 1
    for start in range(0, len(points), 256):  # In blocks that stay in the cache.
        block, norms = points[start : start + 256], columns[-2, start : start + 256]
        for f in range(points.shape[1]):
            column = columns[f, start : start + 256]
            for i in range(len(block)):
                column[i] = block[i, f]
            for i in range(len(block)):
                norms[i] += column[i] * column[i]
    return columns


@vectorized
def _gain(row: np.ndarray, closest: np.ndarray, weights: np.ndarray) -> float:
    """How much a candidate would lower the inertia."""
    total = _ZERO
    for i in range(len(row)):
        saving = closest[i] - row[i]
        total += weights[i] * (saving if saving > _ZERO else _ZERO)
    return float(total)


@vectorized
def _lower(closest: np.ndarray, row: np.ndarray) -> None:
    for i in range(len(row)):
        value = row[i] if row[i] < closest[i] else closest[i]
        closest[i] = value if value > _ZERO else _ZERO


@vectorized
def _draw(
    closest: np.ndarray, sample: np.ndarray, uniform: np.ndarray, sums: np.ndarray, out: np.ndarray
) -> None:
    """Draw from the sample in proportion to `closest`, by sums of runs: a cumsum is serial."""
    sums[0] = 0
    for run in range(len(sums) - 1):
        total, members = closest.dtype.type(0), sample[run * _RUN : (run + 1) * _RUN]
        for i in range(len(members)):
            total += closest[np.uint64(members[i])]
        sums[run + 1] = sums[run] + total
    for slot in range(len(uniform)):
        target = uniform[slot] * sums[-1]
        run = max(np.searchsorted(sums, target) - 1, 0)
        place = min(run * _RUN, len(sample) - 1)
        total = sums[run] + closest[sample[place]]
        while total < target and place < len(sample) - 1:
            place += 1
            total += closest[sample[place]]
        out[slot] = sample[place]


@vectorized
def inertia(X: np.ndarray, centres: np.ndarray, labels: np.ndarray) -> float:
    total = 0.0
    for i in range(len(X)):
        x, centre = X[i], centres[labels[i]]
        for f in range(len(x)):
            total += (x[f] - centre[f]) ** 2
    return total


@compiled
def absorb(batch: np.ndarray, centres: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, float]:
    """The centres as running means that include `batch`, and its inertia under the old ones."""
    labels, moved, arrivals = nearest(batch, centres), centres.copy(), np.zeros(len(centres))
    for i, label in enumerate(labels):
        centre, x = moved[label], batch[i]
        if not arrivals[label]:
            centre *= counts[label]
        arrivals[label] += 1
        for f in range(len(x)):
            centre[f] += x[f]
    for label in np.flatnonzero(arrivals):
        counts[label] += arrivals[label]
        moved[label] *= 1 / counts[label]
    return moved, inertia(batch, centres, labels)


@vectorized
def squared_gaps(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Each row's squared distance to its nearest centre."""
    gaps, norms = np.full(len(X), np.inf, X.dtype), (centres * centres).sum(axis=1)
    for start in range(0, len(X), 256):
        block, best = X[start : start + 256], gaps[start : start + 256]
        products = centres @ block.T
        for c in range(len(centres)):
            row, norm = products[c], norms[c]
            for i in range(len(row)):
                cost = norm - row[i] - row[i]
                best[i] = cost if cost < best[i] else best[i]
        for i in range(len(block)):
            total = _ZERO
            for f in range(block.shape[1]):
                total += block[i, f] * block[i, f]
            best[i] += total
    return gaps
