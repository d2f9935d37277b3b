"""Nearest neighbours among many: screened in float32, decided in float64."""

import numpy as np

from clustune.algorithms.kernels import compiled, vectorized

_BATCH, _TILE, _RUN = 256, 512, 64


@compiled
def cheapest(
    queries: np.ndarray, own: np.ndarray, targets: np.ndarray, theirs: np.ndarray, avoid: np.ndarray
) -> np.ndarray:
    """For each query i, the target j != `avoid[i]` with the least squared distance over
    `own[i] + theirs[j]`. The points should be centred, or few are screened out.
    """
    features, norms = targets.shape[1], (targets * targets).sum(axis=1)
    scale = 1 / max(np.sqrt(norms.max()), 1e-150)  # keeps float32 in range
    coarse = (scale * targets).astype(np.float32)
    coarse_norms = (scale**2 * norms).astype(np.float32)
    coarse_theirs = theirs.astype(np.float32)
    chosen, cost = np.zeros(len(queries), np.int64), np.full(len(queries), np.inf)
    tiles = (len(targets) - 1) // _TILE + 1
    for first in range(0, len(queries), _BATCH):
        batch = scale * queries[first : first + _BATCH]
        lengths, doubled = (batch * batch).sum(axis=1), (-2 * batch).astype(np.float32)
        margins = 2e-7 * (features + 8) * (lengths + 1)  # more than float32 can be off
        for turn in range(tiles):  # Near the query's own place first, where its neighbours are.
            start = (max(avoid[first], 0) // _TILE + turn) % tiles * _TILE
            products = doubled @ coarse[start : start + _TILE].T
            for row in range(len(batch)):
                i = first + row
                for run in range(0, products.shape[1], _RUN):
                    slope = min(cost[i] * scale**2, 1e30)
                    offset = np.float32(slope * own[i] - lengths[row] + margins[row])
                    slope32, stop = np.float32(slope), min(run + _RUN, products.shape[1])
                    count = np.int32(0)
                    for j in range(np.uint64(run), np.uint64(stop)):  # Branch-free, to vectorize.
                        at = np.uint64(start) + j
                        count += np.int32(
                            products[row, j] + coarse_norms[at] - slope32 * coarse_theirs[at]
                            <= offset
                        )
                    for k in range(start + run, start + stop if count else 0):
                        if (
                            products[row, k - start] + coarse_norms[k] - slope32 * coarse_theirs[k]
                            <= offset
                            and k != avoid[i]
                        ):
                            exact = _squared_distance(queries[i], targets[k]) / (own[i] + theirs[k])
                            if exact < cost[i] or (exact == cost[i] and k < chosen[i]):
                                cost[i], chosen[i] = exact, k
    return chosen


@vectorized
def _squared_distance(a: np.ndarray, b: np.ndarray) -> float:
    total = 0.0
    for f in range(len(a)):
        total += (a[f] - b[f]) ** 2
    return total


def nearest_of_many(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    origin, n = centres.mean(axis=0), len(X)
    return cheapest(
        X - origin, np.ones(n), centres - origin, np.zeros(len(centres)), np.full(n, -1)
    )
