"""Place a graph's nodes so that its neighbours lie together: UMAP's descent, on a Cauchy kernel."""

from typing import Any

import numpy as np

from clustune.kernels.compiling import kernel

DIMENSIONS = 4  # The descent names each one, so that a point stays in the processor's registers.
_PUSHES = 3
_ONE, _SOFT = np.float32(1), np.float32(0.05)  # The second bounds the push between near nodes.


def lay_out(start: np.ndarray, graph: Any, epochs: int) -> np.ndarray:
    """Move the nodes from `start`. An edge pulls in a share of the epochs, which is its weight."""
    places = np.zeros((len(start), DIMENSIONS), np.float32)
    places[:, : start.shape[1]] = start
    graph, random = graph.tocoo(), np.random.default_rng(0)
    edges = np.column_stack([graph.row, graph.col]).astype(np.uint32)
    strangers = random.integers(len(places), size=(2 * len(edges) + 1, _PUSHES), dtype=np.uint32)
    pulls = np.zeros(len(edges))
    for epoch in range(epochs):
        before, pulls = pulls, np.floor((epoch + 1) * graph.data)
        due = edges.compress(pulls > before, axis=0)
        first = random.integers(len(edges) + 1)
        _descend(places, due, strangers[first:], 2 * (1 - epoch / epochs))
    return places[:, : start.shape[1]]


@kernel("(f4[:, ::1], u4[:, ::1], u4[:, ::1], f4)")
def _descend(Y: np.ndarray, edges: np.ndarray, strangers: np.ndarray, pace: float) -> None:
    """Each edge pulls its ends together, and its row of `strangers` push its first end away."""
    for edge in range(len(edges)):
        i, j = edges[edge, 0], edges[edge, 1]
        x, y, z, w = Y[i, 0], Y[i, 1], Y[i, 2], Y[i, 3]
        for push in range(-1, _PUSHES):
            if push >= 0:
                j = strangers[edge, push]
            dx, dy, dz, dw = x - Y[j, 0], y - Y[j, 1], z - Y[j, 2], w - Y[j, 3]
            square = (dx * dx + dy * dy) + (dz * dz + dw * dw)
            if push < 0:
                step = -pace / (_ONE + square)
                Y[j, 0] -= step * dx
                Y[j, 1] -= step * dy
                Y[j, 2] -= step * dz
                Y[j, 3] -= step * dw
            elif j != i:
                step = pace / ((_SOFT + square) * (_ONE + square))
            else:
                continue
            x, y, z, w = x + step * dx, y + step * dy, z + step * dz, w + step * dw
        Y[i, 0], Y[i, 1], Y[i, 2], Y[i, 3] = x, y, z, w
