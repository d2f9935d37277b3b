"""Sums over the rows of many partitions. Each adds to the zeros that it is given."""

import numpy as np

from clustune.algorithms.kernels import compiled, vectorized

_CLEARED_AT_ONCE = 8  # cells in a row, in the time that it takes to look one up


@compiled
def shared_pairs(
    labels: np.ndarray, others: np.ndarray, counts: np.ndarray, cells: np.ndarray, out: np.ndarray
) -> None:
    """The pairs of rows that `labels` and each of `others` both join. `counts` are their sizes."""
    for other in range(len(others)):
        theirs, width, pairs, used = others[other], np.uint32(counts[other]), 0, np.uint64(0)
        for i in range(len(labels)):
            cell = np.uint64(labels[i]) * width + np.uint64(theirs[i])
            pairs += cells[cell]
            cells[cell] += 1
            used = cell if cell > used else used
        if used < _CLEARED_AT_ONCE * len(labels):
            for place in range(used + np.uint64(1)):
                cells[place] = 0
        else:
            for i in range(len(labels)):
                cells[np.uint64(labels[i]) * width + np.uint64(theirs[i])] = 0
        out[other] = pairs


@vectorized
def weigh_pairs(
    labels: np.ndarray, others: np.ndarray, weights: np.ndarray, out: np.ndarray
) -> None:
    """For each row and each of the `others`, the weights of the partitions that join the two."""
    for i in range(len(out)):
        total = out[i]
        for partition in range(len(labels)):
            own, theirs, weight = labels[partition, i], others[partition], weights[partition]
            for j in range(len(total)):
                total[j] += weight * np.float32(theirs[j] == own)


@vectorized
def sum_by_cluster(clusters: np.ndarray, values: np.ndarray, out: np.ndarray) -> None:
    """`clusters` has a row for each partition, and numbers the clusters of all of them through."""
    for partition in range(len(clusters)):
        for i in range(len(values)):
            total, row = out[clusters[partition, i]], values[i]
            for f in range(len(row)):
                total[f] += row[f]


@compiled
def count_links(
    clusters: np.ndarray, labels: np.ndarray, neighbours: np.ndarray, out: np.ndarray
) -> None:
    """The edges between each cluster, numbered through, and each label of its partition."""
    for partition in range(len(labels)):
        number, label = clusters[partition], labels[partition]
        for i in range(len(neighbours)):
            own, within = label[i], 0
            for place in range(neighbours.shape[1]):
                within += label[np.uint32(neighbours[i, place])] == own
            out[number[i], own] += 2 * within
            for place in range(neighbours.shape[1] if within < neighbours.shape[1] else 0):
                j = np.uint32(neighbours[i, place])
                crossing = np.float32(label[j] != own)
                out[np.uint32(number[i]), np.uint32(label[j])] += crossing
                out[np.uint32(number[j]), np.uint32(own)] += crossing
