"""The distances and graphs of one view, which its methods and measures share."""

from typing import Any

import numpy as np

from clustune.algorithms.neighbours import fuzzy_graph, itself_first
from clustune.core.lazily import lazily
from clustune.kernels.distances import squared_table
from clustune.kernels.graph_layout import DIMENSIONS, lay_out
from clustune.kernels.nearest import neighbour_lists
from clustune.kernels.spanning_tree import spanning_tree

NEIGHBOURS = 15
_TRACE = 1e-3  # of the plain distances, which breaks the ties of mutual reachability


class Cloud:
    """Points, their distances, and each one's nearest: itself first."""

    def __init__(self, points: np.ndarray) -> None:
        self.points = np.ascontiguousarray(points - points.mean(axis=0), np.float32)

    @lazily
    def _near(self) -> dict[str, np.ndarray]:
        return itself_first(neighbour_lists(self.points, k=NEIGHBOURS - 1), NEIGHBOURS)

    @property
    def neighbours(self) -> np.ndarray:
        return self._near["rows"]

    @property
    def reach(self) -> np.ndarray:
        return self._near["distances"]

    @lazily
    def distances(self) -> np.ndarray:
        squares = squared_table(self.points.astype(float))
        return np.sqrt(squares, out=squares)

    def spanning_tree(self, neighbour: int) -> tuple[np.ndarray, np.ndarray]:
        """Each row's parent, and how far that is. Row 0 is the root.

        Distances are HDBSCAN's: none is less than that from either row to its nth `neighbour`.
        """
        core = self.reach[:, : neighbour + 1].max(axis=1)
        parents, lengths = spanning_tree(self.distances, np.arange(len(core)), core, _TRACE)
        return parents, lengths + 1e-3 * lengths.mean() + 1e-20

    def graph(self, neighbours: int) -> Any:
        return fuzzy_graph(self.neighbours[:, :neighbours], self.reach[:, :neighbours])

    def layout(
        self, graph: Any, random: np.random.Generator, width: int = DIMENSIONS, epochs: int = 100
    ) -> np.ndarray:
        """Points that keep the graph's neighbours together, starting from the first axes."""
        start, axes = random.normal(0, 0.01, (len(self.points), width)), self.points[:, :width]
        start[:, : axes.shape[1]] += 5 * axes
        return lay_out(start, graph, epochs)
