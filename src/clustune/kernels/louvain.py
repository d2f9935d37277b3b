"""Louvain's communities of a symmetric sparse graph."""

from typing import Any

import numpy as np
from scipy import sparse

from clustune.kernels.compiling import kernel

_LEAST_GAIN = 1e-9  # so that rounding cannot move a node to and fro for ever


def louvain(graph: Any, resolution: float) -> np.ndarray:
    """Merge communities level by level, and move nodes again on the way back."""
    rows = graph.shape[0]
    labels = _moved(graph, resolution, np.arange(rows))
    if labels.max() + 1 == rows:
        return labels
    members = sparse.csr_array((np.ones(rows), labels, np.arange(rows + 1)))
    coarse = louvain(members.T.tocsr() @ (graph @ members), resolution)
    return _moved(graph, resolution, coarse[labels])


def _moved(graph: Any, resolution: float, labels: np.ndarray) -> np.ndarray:
    """Once no node can raise modularity by joining another community."""
    degrees, labels = graph @ np.ones(len(labels)), labels.astype(np.uint32)
    edges = graph.indptr.astype(np.uint32), graph.indices.astype(np.uint32), graph.data
    volumes, links = np.bincount(labels, degrees, len(labels)), np.zeros(len(labels))
    while _move_nodes(*edges, degrees, resolution / degrees.sum(), labels, volumes, links):
        pass
    return np.unique(labels, return_inverse=True)[1]


@kernel("b1(u4[::1], u4[::1], f8[::1], f8[::1], f8, u4[::1], f8[::1], f8[::1])")
def _move_nodes(
    starts: np.ndarray,
    ends: np.ndarray,
    weights: np.ndarray,
    degrees: np.ndarray,
    penalty: float,
    labels: np.ndarray,
    volumes: np.ndarray,
    links: np.ndarray,
) -> bool:
    """Each in turn joins its best community. `links`, by community, starts and ends as zeros."""
    moved = False
    for node in range(len(labels)):
        own = chosen = labels[node]
        volumes[own] -= degrees[node]
        for edge in range(starts[node], starts[node + 1]):
            if ends[edge] != node:
                links[labels[ends[edge]]] += weights[edge]
        cost = penalty * degrees[node]
        best = links[own] - cost * volumes[own] + _LEAST_GAIN
        for edge in range(starts[node], starts[node + 1]):
            label = labels[ends[edge]]
            gain = links[label] - cost * volumes[label]
            if links[label] > 0 and gain > best:
                best, chosen = gain, label
            links[label] = 0
        labels[node] = chosen
        volumes[chosen] += degrees[node]
        moved |= chosen != own
    return moved
