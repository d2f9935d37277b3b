"""Metrics against known classes, all from one contingency table and without importing sklearn.

Degenerate cases take scikit-learn's values.
"""

import math

import numpy as np

from clustune.core.partition import as_partition, noise_as_singletons
from clustune.scoring.agreement import adjusted_rand


class Contingency:
    """The non-empty cells of the table of classes by clusters, and its margins."""

    def __init__(self, classes: np.ndarray, clusters: np.ndarray) -> None:
        self.n = len(classes)
        self.classes = np.bincount(classes)
        self.clusters = np.bincount(clusters)
        keys = clusters * len(self.classes) + classes
        if len(self.classes) * len(self.clusters) <= 16 * self.n:
            counts = np.bincount(keys)
            self.cells = counts[counts > 0]
        else:
            self.cells = np.unique(keys, return_counts=True)[1]

    def pairs(self) -> tuple[int, int, int]:
        """Pairs of rows that share both, a class, and a cluster; Python ints cannot overflow."""
        both, same_class, same_cluster = (
            int(counts @ (counts - 1)) // 2 for counts in (self.cells, self.classes, self.clusters)
        )
        return both, same_class, same_cluster

    def information(self) -> tuple[float, float]:
        """The mutual information, and the mean of the two entropies."""
        joint, classes, clusters = map(_entropy, (self.cells, self.classes, self.clusters))
        return max(classes + clusters - joint, 0.0), (classes + clusters) / 2


def _entropy(counts: np.ndarray) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-shares @ np.log(shares))


def ari(table: Contingency) -> float:
    return adjusted_rand(*table.pairs(), table.n)


def similarity(first: np.ndarray, second: np.ndarray) -> float:
    """The ARI between two labellings."""
    a, b = (noise_as_singletons(as_partition(labels, len(first))) for labels in (first, second))
    return ari(Contingency(a, b))


def fowlkes_mallows(table: Contingency) -> float:
    both, same_class, same_cluster = table.pairs()
    return both / math.sqrt(same_class * same_cluster) if both else 0.0


def pairwise_f1(table: Contingency) -> float:
    both, same_class, same_cluster = table.pairs()
    return 2 * both / (same_class + same_cluster) if same_class + same_cluster else 1.0


def nmi(table: Contingency) -> float:
    mutual, entropy = table.information()
    return mutual / entropy if entropy else 1.0


v_measure = nmi  # With equal weights, V-measure is NMI under the arithmetic mean.


def ami(table: Contingency) -> float:
    if len(set(table.pairs())) == 1:
        return 1.0
    mutual, entropy = table.information()
    expected = _expected_information(table)
    return (mutual - expected) / (entropy - expected)


def _expected_information(table: Contingency) -> float:
    """Mutual information under chance, summed once per distinct size: singletons are many."""
    n = table.n
    log_factorial = np.concatenate([[0.0], np.cumsum(np.log(np.arange(1, n + 1)))])

    def log_choose(total: int, chosen: np.ndarray | int) -> np.ndarray:
        return log_factorial[total] - log_factorial[chosen] - log_factorial[total - chosen]

    def distinct(sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.unique(sizes[sizes > 0], return_counts=True)

    expected, (sizes, clusters) = 0.0, distinct(table.clusters)
    for a, classes in zip(*distinct(table.classes), strict=True):
        # Every size of cluster, with every number of rows that it can share with the class.
        least = np.maximum(1, a + sizes - n)
        counts = np.minimum(a, sizes) + 1 - least
        b = np.repeat(sizes, counts)
        shared = np.arange(len(b)) + np.repeat(least - counts.cumsum() + counts, counts)
        chance = np.exp(log_choose(a, shared) + log_choose(n - a, b - shared) - log_choose(n, b))
        information = shared / n * np.log(n * shared / (a * b))
        expected += classes * (np.repeat(clusters, counts) * chance) @ information
    return float(expected)
