"""Density-based clustering validation (Moulavi et al. 2014).

It is the one index that judges clusters by their density, whatever their shape.
"""

import numpy as np

from clustune.kernels.compiling import kernel
from clustune.kernels.spanning_tree import spanning_tree


def dbcv(distances: np.ndarray, labels: np.ndarray, features: int) -> float:
    """Noise is labelled -1. The clusters count up from 0, and each has two points or more."""
    sizes = np.bincount(labels[labels >= 0])
    core, is_inner = np.zeros(len(labels)), np.zeros(len(labels), bool)
    sparseness, separation = np.empty(len(sizes)), np.full(len(sizes), np.inf)
    for cluster in range(len(sizes)):
        members = np.flatnonzero(labels == cluster)
        _core_distances(distances, members, features, core)
        tree = spanning_tree(distances, members, core[members])
        is_inner[members], sparseness[cluster] = _inner_part(*tree)
    _separate(distances, np.flatnonzero(is_inner), labels.astype(np.int64), core, separation)
    validity = (separation - sparseness) / np.maximum(separation, sparseness).clip(1e-300)
    return float(sizes @ validity) / len(labels)


def _inner_part(parents: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, float]:
    """A tree's points that are not leaves, and its longest edge between those, or else of all."""
    degrees = np.bincount(parents, minlength=len(parents) + 1)
    degrees[1:] += 1
    is_inner = (degrees > 1) | (len(parents) == 1)
    between = is_inner[1:] & is_inner[parents]
    return is_inner, (lengths[between] if between.any() else lengths).max()


@kernel("(f8[:, ::1], i8[::1], i8, f8[::1])")
def _core_distances(
    distances: np.ndarray, members: np.ndarray, features: int, core: np.ndarray
) -> None:
    """A power mean of each member's distances to the others, in which the nearest count most."""
    for i in members:
        nearest, total = np.inf, 0.0
        for j in members:
            if 0 < distances[i, j] < nearest:
                nearest = float(distances[i, j])
        reach = nearest * 1e9 ** (1 / features)  # Farther points add next to nothing.
        for j in members:
            if 0 < distances[i, j] <= reach:
                total += (nearest / distances[i, j]) ** features  # relative, lest it overflow
        if total > 0:
            core[i] = nearest * (total / (len(members) - 1)) ** (-1 / features)


@kernel("(f8[:, ::1], i8[::1], i8[::1], f8[::1], f8[::1])")
def _separate(
    distances: np.ndarray,
    inner: np.ndarray,
    labels: np.ndarray,
    core: np.ndarray,
    separation: np.ndarray,
) -> None:
    """Lower each cluster's `separation` to its shortest edge to another, between inner points."""
    for i in inner:
        for j in inner:
            length = max(distances[i, j], max(core[i], core[j]))
            if length < separation[labels[i]] and labels[i] != labels[j]:
                separation[labels[i]] = length
