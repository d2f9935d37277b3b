"""The distances and graphs of one view, which its methods and measures share."""

from typing import Any

import numpy as np

from clustune.algorithms.neighbours import fuzzy_graph
from clustune.native import compiled

NEIGHBOURS = 15
DIMENSIONS = 4  # of a layout, as in kernels/graphs.cpp


class Cloud:
    """Points, their distances, and each one's nearest: itself first."""

    def __init__(self, points: np.ndarray) -> None:
        self.points = np.ascontiguousarray(points - points.mean(axis=0), np.float32)
        rows = len(points)
        self.distances = np.empty((rows, rows), np.float32)
        self.neighbours = np.empty((rows, min(NEIGHBOURS, rows)), np.int32)
        compiled.find_neighbours(self.points, self.points.T.copy(), self.distances, self.neighbours)
        self.reach = np.take_along_axis(self.distances, self.neighbours, 1).astype(float)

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
        lengths, parents = np.full(rows, np.inf, np.float32), np.zeros(rows, int)
        compiled.span(self.reachability(3), lengths, parents)
        return parents[1:], lengths[1:] + np.float32(1e-3 * lengths[1:].mean() + 1e-20)

    def graph(self, neighbours: int) -> Any:
        return fuzzy_graph(self.neighbours[:, :neighbours], self.reach[:, :neighbours])

    def layout(
        self, graph: Any, random: np.random.Generator, width: int = DIMENSIONS, epochs: int = 100
    ) -> np.ndarray:
        """Points that keep the graph's neighbours together, starting from the first axes."""
        Y, start = np.zeros((len(self.points), DIMENSIONS), np.float32), self.points[:, :width]
        Y[:, :width] = random.normal(0, 0.01, (len(Y), width))
        Y[:, : start.shape[1]] += 5 * start
        edges = graph.tocoo()
        heads, tails = edges.row.astype(np.int32), edges.col.astype(np.int32)
        compiled.lay_out(Y, heads, tails, edges.data, epochs)
        return Y[:, :width]
