"""Mini-batch k-means."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any, ClassVar

import numpy as np

from clustune.algorithms.algorithm import TABLE_ROWS
from clustune.algorithms.engine import Engine, number, whole
from clustune.kernels.distances import in_unit_ball, squared_norms, squared_table
from clustune.kernels.mini_batches import MiniBatches, uniform_cdf
from clustune.kernels.seeding import NarrowSeeding, seed_centres, squared_gaps

# Below this mean squared distance to a centre, in the unit ball, float32 is too coarse.
_FLOAT32_FLOOR = 0.003
_SMALL, _NARROW = 2000, 32  # rows whose table stays in the cache, and features that beat a table

Drawn = tuple[np.ndarray, int, np.ndarray]  # a restart's sample, first centre and uniform numbers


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
        random = np.random.RandomState(bits := np.random.MT19937())
        random.seed(random_state)
        centres = self._best_start(random, n_clusters, n_init, init_size)
        return self._mini_batches.labels(
            centres, bits, batch_size, max_iter, tol, max_no_improvement, reassignment_ratio
        )

    def _best_start(
        self, random: np.random.RandomState, k: int, restarts: int, size: int
    ) -> np.ndarray:
        n = len(self.X)
        validation = random.randint(0, n, size).astype(np.int64)
        tries, cdf = 2 + int(np.log(k)), uniform_cdf(size)

        def draw() -> Drawn:
            sample = random.randint(0, n, size) if size < n else np.arange(n)
            sample = sample.astype(np.int64, copy=False)  # Windows draws 32 bits.
            first = sample[cdf.searchsorted(random.random_sample(), "right")]
            return sample, first, random.random_sample((k - 1, tries))

        best, best_cost = validation, np.inf
        for rows, cost in self._starts((draw() for _ in range(restarts)), validation):
            if cost < best_cost * (1 - 1e-13):
                best, best_cost = rows, cost
        return self.X[best]

    def _starts(
        self, drawn: Iterator[Drawn], validation: np.ndarray
    ) -> Iterator[tuple[Any, float]]:
        """Each restart's centres, and their inertia on the rows of `validation`."""
        coarse, radius = self._ball
        if self._is_narrow:
            seeding = self.held("narrow", lambda: NarrowSeeding(coarse))
            for batch in _batches(drawn, 16):
                yield from zip(*seeding.seed(validation, *batch), strict=True)
            return
        table, repeats = self._table, np.bincount(validation, minlength=len(self.X)).astype(float)
        points = self.X if table.dtype == float and len(table) else coarse
        for batch in _batches(drawn, 32):  # Wide rows are slow to fetch, so many share each pass.
            centres, costs = _seeded(points, table, repeats, *batch)
            if points.dtype == np.float32 and not len(table):
                if costs.min() < _FLOAT32_FLOOR * repeats.sum():
                    centres, costs = _seeded(points := self.X, table, repeats, *batch)
                else:
                    costs *= radius**2
            yield from zip(centres, costs, strict=True)

    @property
    def _is_narrow(self) -> bool:
        n, features = self.X.shape
        return n > _SMALL and features <= (_NARROW if n <= TABLE_ROWS else 4 * _NARROW)

    @cached_property
    def _ball(self) -> tuple[np.ndarray, float]:
        """The rows in float32 and in the unit ball, for k-means++; and the radius they had."""
        points, radius = in_unit_ball(self.X)
        return points.astype(np.float32), radius

    @cached_property
    def _mini_batches(self) -> MiniBatches:
        return MiniBatches(self.X)

    @property
    def _table(self) -> np.ndarray:
        """All squared distances, where they fit."""
        fits = len(self.X) <= TABLE_ROWS
        return self.held("table", self._squared_distances) if fits else np.empty((0, 0))

    def _squared_distances(self) -> np.ndarray:
        if len(self.X) > _SMALL:  # Reading the table is then the cost, which float32 halves.
            return squared_table(in_unit_ball(self.X)[0])
        table, norms = self.X @ self.X.T, squared_norms(self.X)
        table *= -2
        table += norms
        table += norms[:, None]
        return table


def _batches(drawn: Iterator[Drawn], size: int) -> Iterator[list[np.ndarray]]:
    """So many restarts at a time: their samples, their first centres and their numbers."""
    while batch := [*map(np.array, zip(*islice(drawn, size), strict=True))]:
        yield batch


def _seeded(
    points: np.ndarray,
    table: np.ndarray,
    repeats: np.ndarray,
    samples: np.ndarray,
    first: np.ndarray,
    draws: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Without a table, only the rows that some restart drew take part."""
    used, table = np.zeros(len(points), bool), table.astype(points.dtype, copy=False)
    used[samples] = True
    if len(table) or used.mean() > 0.8:
        centres, closest = seed_centres(points, table, samples, first, draws)
        return centres, closest @ repeats
    rows, place = np.flatnonzero(used), np.cumsum(used) - 1
    centres = rows[seed_centres(points[rows], table, place[samples], place[first], draws)[0]]
    checked = points[repeats > 0]
    gaps = np.array([squared_gaps(checked, points[chosen]) for chosen in centres])
    return centres, gaps @ repeats[repeats > 0]
