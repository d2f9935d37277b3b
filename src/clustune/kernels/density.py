"""DBSCAN's clusters and HDBSCAN's hierarchy, from the shared graph."""

import numpy as np

from clustune.native import compiled


def dbscan_labels(
    edges: np.ndarray,
    is_core: np.ndarray,
    neighbours: np.ndarray,
    distances: np.ndarray,
    eps: float,
) -> np.ndarray:
    """`edges` are those within `eps`. Clusters are numbered by their first core point."""
    labels = np.full(len(is_core), -1)
    compiled.dbscan(edges, is_core, neighbours, distances, eps, labels)
    return labels


def reachability_merges(
    edges: np.ndarray, lengths: np.ndarray, neighbours: np.ndarray, core: np.ndarray, k: int
) -> np.ndarray:
    """Kruskal's algorithm under mutual reachability, without sorting the edges again.

    As the level rises, a point wakes at its core distance and joins those of its k nearest that are
    awake. Any other edge counts when the level reaches its length.
    """
    merges = np.empty((len(core) - 1, 3))
    order = np.argsort(core, kind="stable")
    return merges[: compiled.wake_and_join(edges, lengths, neighbours, core, k, order, merges)]


def hdbscan_labels(tree: np.ndarray, min_size: int, epsilon: float) -> np.ndarray:
    """Condense a linkage matrix, select clusters by excess of mass, and label the points."""
    labels = np.empty(len(tree) + 1, np.int64)
    compiled.hdbscan(np.ascontiguousarray(tree), min_size, epsilon, labels)
    return labels
