"""The small groups far from all other rows, as a model keeps them. far_rows.py finds them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clustune.core.matrix import Matrix
from clustune.kernels.nearest import nearest_among
from clustune.picking.views import Operation, apply_in_parts


@dataclass(frozen=True)
class RareGroups:
    """Balls in the space that `operations` give."""

    operations: Sequence[Operation]
    centres: np.ndarray
    radii: np.ndarray

    def __len__(self) -> int:
        return len(self.radii)

    def __call__(self, X: Matrix) -> np.ndarray:
        """Each row's group, or -1."""
        if not len(self):
            return np.full(X.shape[0], -1)
        points = np.vstack(list(apply_in_parts(self.operations, X)))
        found = nearest_among(points, self.centres, 1)
        nearest, distances = found["neighbours"][:, 0], found["distances"][:, 0]
        return np.where(distances <= self.radii[nearest], nearest, -1)

    def take(self, kept: np.ndarray) -> "RareGroups":
        return RareGroups(self.operations, self.centres[kept], self.radii[kept])


NO_GROUPS = RareGroups((), np.empty((0, 0)), np.empty(0))
