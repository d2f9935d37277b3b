"""The trees and the sets that merges build. A merge is a row of (a point, a point, height)."""

import numpy as np

from clustune.native import compiled


def as_linkage(merges: np.ndarray) -> np.ndarray:
    """Merges, in their order, as scipy's linkage matrix."""
    tree = np.empty((len(merges), 4))
    compiled.link_merges(merges, tree)
    return tree


def by_height(merges: np.ndarray) -> np.ndarray:
    return merges[np.argsort(merges[:, 2], kind="stable")]


def components(merges: np.ndarray, n: int) -> np.ndarray:
    """Each point's component once these merges are made."""
    component = np.empty(n, np.int64)
    compiled.unite(np.ascontiguousarray(merges), component)
    return component
