"""Hierarchical agglomerative clustering."""

import numpy as np


def library(
    X: np.ndarray, linkage: str = "ward", n_clusters: int = 2, metric: str = "euclidean"
) -> np.ndarray:
    from scipy.cluster import hierarchy

    tree = hierarchy.linkage(X, linkage, metric)
    return hierarchy.fcluster(tree, n_clusters, "maxclust") - 1
