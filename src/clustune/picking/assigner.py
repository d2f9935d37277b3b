"""Place any rows in the clusters that were found among some."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from clustune.core.matrix import Matrix
from clustune.kernels.nearest import nearest_among
from clustune.picking.views import Operation, apply_in_parts

_VOTERS = 7
_FURTHEST = 1e5  # Beyond it, rounding would decide which points are nearest.
_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Near:
    """For each of some rows, its nearest exemplars."""

    distances: np.ndarray
    exemplars: np.ndarray

    @cached_property
    def weights(self) -> np.ndarray:
        """By inverse squared distance, so that an exemplar speaks for itself."""
        return 1 / (self.distances**2 + 1e-14)


@dataclass(frozen=True)
class Assigner:
    """The exemplars, which are rows that were searched, as `points` of one view."""

    operations: Sequence[Operation]
    points: np.ndarray
    opinions: np.ndarray  # partitions of them, each as likely as the next to be the truth

    def near(self, X: Matrix, threads: int = 1) -> Near:
        found = [
            self._nearest(points.clip(-_FURTHEST, _FURTHEST), threads)
            for points in apply_in_parts(self.operations, X)
        ]
        distances = np.vstack([part.distances for part in found])
        return Near(distances, np.vstack([part.exemplars for part in found]))

    @cached_property
    def own(self) -> Near:
        """Each exemplar comes first among its own."""
        return self._nearest(self.points, 1)

    def place(self, near: Near, parts: np.ndarray, homes: np.ndarray, noise: bool) -> np.ndarray:
        """Each row's part, from those of the exemplars. `homes` has each part's cluster.

        The nearest vote on the cluster, and then those of that cluster vote on the part.
        """
        found = np.empty(len(near.distances), np.int16)
        for start in range(0, len(found), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            voters, weights = parts[near.exemplars[rows]], near.weights[rows]
            at_home = homes[voters] == _vote(homes[voters], weights)[:, None]
            found[rows] = _vote(voters, weights * at_home)
        if noise:
            found[near.distances.mean(axis=1) > self._fences(homes[parts])[homes[found]]] = -1
        return found

    def _nearest(self, points: np.ndarray, threads: int) -> Near:
        found = nearest_among(points, self.points, min(_VOTERS, len(self.points)), threads)
        return Near(found["distances"], found["neighbours"])

    def _fences(self, labels: np.ndarray) -> np.ndarray:
        """For each cluster, Tukey's limit on how far a row's neighbours may be."""
        reach = pd.Series(self.own.distances.mean(axis=1))
        quartiles = reach.groupby(labels).quantile([0.25, 0.75]).unstack()
        return np.dot(quartiles.reindex(range(labels.max() + 1)), [-2, 3]) + 1e-6


def _vote(votes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    support = np.einsum("ijk,ik->ij", votes[:, :, None] == votes[:, None], weights)
    return votes[np.arange(len(votes)), support.argmax(axis=1)]
