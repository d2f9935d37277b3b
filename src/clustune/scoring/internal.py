"""Metrics that need no labels."""

import numpy as np

# Silhouette, and Davies-Bouldin with much noise, are quadratic: they see this many rows at most.
SAMPLE_ROWS = 5000


class Degenerate(Exception):
    """There is one cluster, or every row is alone: the metric has nothing to compare."""


def _require_structure(labels: np.ndarray) -> None:
    if not 1 < len(np.unique(labels)) < len(labels):
        raise Degenerate


def _sample(X: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if len(X) > SAMPLE_ROWS:
        rows = np.random.default_rng(0).choice(len(X), SAMPLE_ROWS, replace=False)
        X, labels = X[rows], labels[rows]
    _require_structure(labels)
    return X, labels


def silhouette(X: np.ndarray, labels: np.ndarray) -> float:
    from sklearn.metrics import silhouette_score

    return silhouette_score(*_sample(X, labels))


def davies_bouldin(X: np.ndarray, labels: np.ndarray) -> float:
    from sklearn.metrics import davies_bouldin_score

    return davies_bouldin_score(*_sample(X, labels))


def kmeans_cost(X: np.ndarray, labels: np.ndarray) -> float:
    """The sum of squared distances to the cluster means."""
    sizes = np.bincount(labels)
    if len(sizes) == len(X):
        raise Degenerate
    grouped = X[np.argsort(labels, kind="stable")]
    means = np.add.reduceat(grouped, np.cumsum(sizes) - sizes) / sizes[:, None]
    grouped -= np.repeat(means, sizes, axis=0)
    return float(np.vdot(grouped, grouped))


def calinski_harabasz(X: np.ndarray, labels: np.ndarray) -> float:
    _require_structure(labels)
    within, total = kmeans_cost(X, labels), kmeans_cost(X, np.zeros_like(labels))
    clusters = labels.max() + 1
    return (total - within) * (len(X) - clusters) / (within * (clusters - 1)) if within else 1.0
