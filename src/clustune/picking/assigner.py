"""Place any rows in the clusters that were found among some."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

from clustune.core.matrix import Matrix
from clustune.picking.views import Operation, apply_in_parts

_VOTERS = 7
_FURTHEST = 1e5  # Beyond it, rounding would decide which points are nearest.


@dataclass(frozen=True)
class Assigner:
    """The searched rows as `points` of one view, and their `labels` in one or more clusterings."""

    operations: Sequence[Operation]
    points: np.ndarray
    labels: np.ndarray  # by clustering and row

    def __call__(self, X: Matrix, noise: bool) -> np.ndarray:
        """The nearest points vote, by inverse squared distance: a searched row keeps its label."""
        way = "brute" if self.points.shape[1] > 5 else "kd_tree"
        index = NearestNeighbors(n_neighbors=min(_VOTERS, len(self.points)), algorithm=way)
        index.fit(self.points)
        fences = self._fences(index.kneighbors(self.points)[0].mean(axis=1)) if noise else []
        found = []
        for points in apply_in_parts(self.operations, X):
            distances, near = index.kneighbors(points.clip(-_FURTHEST, _FURTHEST))
            winners = np.array([_vote(labels[near], distances) for labels in self.labels])
            for labels, fence in zip(winners, fences, strict=False):
                labels[distances.mean(axis=1) > fence[labels]] = -1
            found.append(winners)
        return np.hstack(found)

    def _fences(self, reach: np.ndarray) -> list[np.ndarray]:
        """For each cluster, Tukey's limit on how far a row's neighbours may be."""
        quartiles = [
            pd.Series(reach).groupby(labels).quantile([0.25, 0.75]).unstack()
            for labels in self.labels
        ]
        quartiles = [pairs.reindex(range(pairs.index.max() + 1)) for pairs in quartiles]
        return [np.dot(pairs, [-2, 3]) + 1e-6 for pairs in quartiles]


def _vote(votes: np.ndarray, distances: np.ndarray) -> np.ndarray:
    weights = 1 / (distances**2 + 1e-14)
    support = np.einsum("ijk,ik->ij", votes[:, :, None] == votes[:, None], weights)
    return votes[np.arange(len(votes)), support.argmax(axis=1)]
