"""The distances and graphs of one view, which its methods and measures share."""

from functools import cached_property
from typing import Any

import numpy as np

from clustune.algorithms.neighbours import fuzzy_graph, itself_first
from clustune.kernels.distances import squared_table
from clustune.kernels.graph_layout import DIMENSIONS, lay_out
from clustune.kernels.nearest import neighbour_lists
from clustune.kernels.spanning_tree import spanning_tree

NEIGHBOURS = 15


class Cloud:
    """Points, their distances, and each one's nearest: itself first."""

    def __init__(self, points: np.ndarray) -> None:
        self.points = np.ascontiguousarray(points - points.mean(axis=0), np.float32)
        near = itself_first(neighbour_lists(self.points, k=NEIGHBOURS - 1), NEIGHBOURS)
        self.neighbours, self.reach = near["rows"], near["distances"]

    @cached_property
    def distances(self) -> np.ndarray:
        squares = squared_table(self.points.astype(float))
        return np.sqrt(squares, out=squares)

    def reachability(self, neighbour: int) -> np.ndarray:
        """HDBSCAN's distances. A trace of the plain ones breaks their many ties."""
        core = 1000 * self.reach[:, : neighbour + 1].max(axis=1).astype(np.float32)
        lifted = 1000 * self.distances
        np.maximum(np.maximum(lifted, core, out=lifted), core[:, None], out=lifted)
        lifted += self.distances
        return lifted

    def spanning_tree(self) -> tuple[np.ndarray, np.ndarray]:
        """Under mutual reachability: each row's parent, and how far that is. Row 0 is the root."""
        rows = len(self.points)
        parents, lengths = spanning_tree(self.reachability(3), np.arange(rows), np.zeros(rows))
        return parents, (lengths + 1e-3 * lengths.mean() + 1e-20).astype(np.float32)

    def graph(self, neighbours: int) -> Any:
        return fuzzy_graph(self.neighbours[:, :neighbours], self.reach[:, :neighbours])

    def layout(
        self, graph: Any, random: np.random.Generator, width: int = DIMENSIONS, epochs: int = 100
    ) -> np.ndarray:
        """Points that keep the graph's neighbours together, starting from the first axes."""
        start, axes = random.normal(0, 0.01, (len(self.points), width)), self.points[:, :width]
        start[:, : axes.shape[1]] += 5 * axes
        return lay_out(start, graph, epochs)
