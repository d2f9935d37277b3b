"""Mini-batch k-means."""

from functools import cached_property
from typing import ClassVar

import numpy as np

from clustune.algorithms.engine import Engine, number, whole
from clustune.algorithms.mbkm import tables
from clustune.kernels.mini_batches import MiniBatches, uniform_cdf
from clustune.kernels.seeding import Restart, Seeding


class Fast(Engine):
    """scikit-learn's algorithm on scikit-learn's random stream."""

    covers: ClassVar = {
        **dict.fromkeys(["n_clusters", "batch_size", "max_iter", "n_init", "init_size"], whole(1)),
        **dict.fromkeys(["max_no_improvement", "random_state"], whole(0)),
        **dict.fromkeys(["tol", "reassignment_ratio"], number(0)),
    }

    def fast(
        self,
        n_clusters: int = 8,
        batch_size: int = 1024,
        max_iter: int = 100,
        n_init: int = 1,
        init_size: int = 0,
        max_no_improvement: int = 10,
        random_state: int | None = None,
        tol: float = 0.0,
        reassignment_ratio: float = 0.01,
    ) -> np.ndarray | None:
        n, batch_size = len(self.X), min(batch_size, len(self.X))
        init_size = init_size or 3 * batch_size
        init_size = min(init_size if init_size >= n_clusters else 3 * n_clusters, n)
        if n_clusters > n or reassignment_ratio > 1:
            return None
        random = np.random.RandomState(random_state)
        start = self._best_start(random, n_clusters, n_init, init_size)
        return self._mini_batches.labels(
            start, random, batch_size, max_iter, tol, max_no_improvement, reassignment_ratio
        )

    def _best_start(
        self, random: np.random.RandomState, k: int, restarts: int, size: int
    ) -> np.ndarray:
        n = len(self.X)
        validation = _rows_below(random, n, size)
        tries, cdf = 2 + int(np.log(k)), uniform_cdf(size)

        def draw() -> Restart:
            sample = _rows_below(random, n, size) if size < n else np.arange(n)
            first = int(sample[cdf.searchsorted(random.random_sample(), "right")])
            return Restart(sample, first, random.random_sample((k - 1, tries)))

        seeding = self._seeding(restarts * k * tries)
        best, best_cost = validation, np.inf
        for rows, cost in seeding.seed((draw() for _ in range(restarts)), validation):
            if cost < best_cost * (1 - 1e-13):
                best, best_cost = rows, cost
        return best

    def _seeding(self, candidates: int) -> Seeding:
        floors, squares = tables(*self.X.shape)
        floors = squares or (floors and 20 * candidates > len(self.X))  # or it could hardly pay
        return self.held("tables" if floors else "points", lambda: Seeding(self.X, floors, squares))

    @cached_property
    def _mini_batches(self) -> MiniBatches:
        return MiniBatches(self.X)


def _rows_below(random: np.random.RandomState, n: int, size: int) -> np.ndarray:
    """What `random.randint(0, n, size)` draws, in half the time.

    It draws below the next power of two and rejects what is too large, one number at a time.
    """
    limit, parts = 1 << (n - 1).bit_length(), []
    while size > 500:
        drawn = random.randint(0, limit, size, np.uint32)
        parts.append(drawn.compress(drawn < n))
        size -= len(parts[-1])
    return np.concatenate([*parts, random.randint(0, n, size, np.uint32)])
