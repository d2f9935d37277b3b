"""Greedy k-means++, fed the random numbers that scikit-learn draws.

Its steps need floors under the distances from each candidate. They come from a table of all pairs,
or else from one matrix product a step.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from clustune.kernels.distances import in_unit_ball, squared_norms
from clustune.kernels.floors import Floors
from clustune.kernels.seeding_steps import Progress, Restart

_WIDE = 32  # features, beyond which fetching the points costs more than multiplying them

Start = tuple[np.ndarray, float]  # the centres, as rows, and their inertia


class Seeding:
    """A table of `floors` pays over many restarts, and changes no answer.

    With a table of `squares` as well, the exact distances are in float64 instead of float32.
    """

    def __init__(self, X: np.ndarray, floors: bool = False, squares: bool = False) -> None:
        points, self._radius = in_unit_ball(X)
        self._points = points.astype(np.float32)
        self._squares = _squared_distances(X, self._radius) if squares else np.empty((0, 0))
        self._floors = Floors(self._points) if floors or squares else None
        self._table = self._floors.table(self._squares) if self._floors else np.empty((0, 0))

    def seed(self, restarts: Iterator[Restart], validation: np.ndarray) -> Iterator[Start]:
        """Each restart's centres, and their inertia on the rows of `validation`."""
        checked = np.bincount(validation, minlength=len(self._points)) * self._radius**2
        if self._floors:
            for restart in restarts:
                progress = Progress(self._points, self._squares, self._floors, restart, checked)
                progress.advance(self._table, True, 0, len(progress.centres))
                yield progress.centres, float(progress.closest @ checked)
        else:
            together = 32 if self._points.shape[1] > _WIDE else 1
            while group := list(islice(restarts, together)):
                yield from self._seed_in_step(group, checked)

    def _seed_in_step(self, group: list[Restart], checked: np.ndarray) -> Iterator[Start]:
        """One product a step gives the floors of all restarts, to just the rows that they use."""
        used = checked > 0
        for restart in group:
            used[restart.sample] = True
        rows, place = np.flatnonzero(used), np.cumsum(used) - 1
        points, checked = self._points.take(rows, axis=0), checked[rows]
        floors = Floors(points)
        group = [Restart(place[sample], place[first], uniform) for sample, first, uniform in group]
        runners = [Progress(points, self._squares, floors, restart, checked) for restart in group]
        for step in range(len(runners[0].centres)):
            asked = np.concatenate([progress.candidates for progress in runners])
            found = floors.of(asked).reshape(len(group), -1, len(rows))
            for progress, own in zip(runners, found, strict=True):
                progress.advance(own, False, step, step + 1)
        return ((rows[progress.centres], progress.closest @ checked) for progress in runners)


def _squared_distances(X: np.ndarray, radius: float) -> np.ndarray:
    """Rounded as scikit-learn's are, and then shrunk to the unit ball."""
    table, norms = X @ X.T, squared_norms(X)
    for row, norm in zip(table, norms, strict=True):
        np.maximum((-2 * row + norms + norm) / radius**2, 0, out=row)
    return table
