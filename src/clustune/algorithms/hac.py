"""Hierarchical agglomerative clustering."""

from typing import Any

from clustune.algorithms.algorithm import CLUSTERS, Algorithm, Array
from clustune.core.costs import imported

LINKAGES = ["single", "complete", "average", "centroid", "median", "ward", "weighted"]
EXACT_ROWS = 52_000  # Beyond, the engine holds distances in float32.
SQUARE_ROWS = 10_000  # Up to here it holds them twice over, so that each row lies in one piece.
FEW_FEATURES = 32  # Up to here it computes them again for each tree, and keeps no matrix.


def trees_at_once(rows: int, threads: int) -> int:
    """Those after the first may take about 6 GB."""
    return min(threads, len(LINKAGES), 1 + int(2.2e9 / max(rows, 1) ** 2))


def _distances_kept(rows: int, features: int) -> float:
    """For each two rows."""
    return (features > FEW_FEATURES) * (1.0 if rows <= SQUARE_ROWS else 0.5)


def cut_tree(
    X: Array, linkage: str = "ward", n_clusters: int = 2, metric: str = "euclidean"
) -> Array:
    hierarchy = imported("scipy.cluster.hierarchy")
    tree = hierarchy.linkage(X, linkage, metric)
    return hierarchy.fcluster(tree, n_clusters, "maxclust") - 1


class Hac(Algorithm):
    name = "hac"
    space = {"linkage": {"choice": LINKAGES}, "n_clusters": CLUSTERS}
    estimator = f"{__name__}:cut_tree"
    packages = ("scipy",)
    revision, released_as = 1, "06e08a2d983d4eda"
    color = "#E69F00"
    has_engine = indexed = exact = True

    def library(self, X: Array, /, **params: Any) -> Array:
        return cut_tree(X, **params)

    def search_floats(self, rows: int, features: int, engine: str) -> float:
        return rows * features if engine == "fast" else 3 * rows * features + rows**2

    def held_floats(self, rows: int, features: int) -> float:
        return rows * (features + 30) + rows**2 * (_distances_kept(rows, features) + 1 / 3)

    def index_floats(self, rows: int, features: int, threads: int) -> float:
        """Each tree in the making keeps a row for each merged cluster: a third of all, at most."""
        pairs = rows**2 * (_distances_kept(rows, features) + trees_at_once(rows, threads) / 3)
        return pairs / (1 + (rows > EXACT_ROWS)) + rows * (2 * features + 256 * threads)
