"""Counts and sums over the rows of many partitions at once.

`labels` has a row for each partition, whose clusters count up from 0. The kernels take labels
without a sign, which spares numba a test for a negative index at every step.
"""

import numpy as np

from clustune.kernels.compiling import kernel

_READ_AT_ONCE = 4  # cells in a row, in the time that it takes to look one up
_SUMMED_AT_ONCE = 8  # partitions, whose sums fit in the cache together


def shared_pairs(labels: np.ndarray, others: np.ndarray | None = None) -> np.ndarray:
    """The pairs of rows that two partitions both join: for each with each of the `others`.

    Without `others`, for each two of the partitions themselves.
    """
    mine = _unsigned(labels)
    theirs = mine if others is None else _unsigned(others)
    widths = theirs.max(axis=1) + np.uint32(1)
    cells = np.zeros((int(mine.max()) + 1) * int(widths.max()), np.int32)
    pairs = np.zeros((len(mine), len(theirs)))
    for place, own in enumerate(mine):
        wanted = theirs[: place + 1] if others is None else theirs
        _count_pairs(own, int(own.max()) + 1, wanted, widths, cells, pairs[place])
    return pairs + np.tril(pairs, -1).T if others is None else pairs


def co_association(
    labels: np.ndarray, weights: np.ndarray, rows: np.ndarray | slice = slice(None)
) -> np.ndarray:
    """For each row and each of `rows`, the total weight of the partitions that join the two."""
    mine, theirs = _unsigned(labels.T), _unsigned(labels[:, rows])
    together = np.zeros((len(mine), theirs.shape[1]), np.float32)
    _weigh_pairs(mine, theirs, weights.astype(np.float32), together)
    return together


def cluster_sums(clusters: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The sum of the rows of `values` in each cluster. No two partitions share a number."""
    sums = np.zeros((clusters.max() + 1, values.shape[1]), np.float32)
    clusters, values = _unsigned(clusters), np.require(values, np.float32, ["C", "W"])
    for start in range(0, len(clusters), _SUMMED_AT_ONCE):
        _add_rows(clusters[start : start + _SUMMED_AT_ONCE], values, sums)
    return sums


def cluster_links(labels: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """Three rows, with a value for each cluster of each partition in turn.

    Each row of the data has an edge to each of its `neighbours`. A cluster's volume is the ends of
    edges in it. Then come those of the edges within it, and its strongest link: the edges between
    it and another, over the volume of each, added up.
    """
    labels, neighbours = _unsigned(labels), _unsigned(neighbours.T)
    counts = labels.max(axis=1).astype(int) + 1
    found = np.zeros((3, counts.sum()))
    for own, count, end in zip(labels, counts, counts.cumsum(), strict=True):
        edges = np.zeros((count, count), np.int32)
        _count_links(own, neighbours, edges, *found[:, end - count : end])
    return found


def _unsigned(labels: np.ndarray) -> np.ndarray:
    return np.require(labels, np.uint32, ["C", "W"])


@kernel("void(u4[::1], i8, u4[:, ::1], u4[::1], i4[::1], f8[::1])")
def _count_pairs(
    own: np.ndarray,
    count: int,
    others: np.ndarray,
    widths: np.ndarray,
    cells: np.ndarray,
    out: np.ndarray,
) -> None:
    """From the table of each two partitions. Its `cells` start and end as zeros."""
    for other in range(len(others)):
        width, twice = widths[other], 0
        for row in range(len(own)):
            cells[own[row] * width + others[other, row]] += 1
        if count * width < _READ_AT_ONCE * len(own):
            for cell in range(count * width):
                twice += cells[cell] * (cells[cell] - 1)
                cells[cell] = 0
        else:
            for row in range(len(own)):
                used = own[row] * width + others[other, row]
                twice += cells[used] * (cells[used] - 1)
                cells[used] = 0
        out[other] = twice / 2


@kernel("void(u4[:, ::1], u4[:, ::1], f4[::1], f4[:, ::1])")
def _weigh_pairs(
    by_row: np.ndarray, others: np.ndarray, weights: np.ndarray, out: np.ndarray
) -> None:
    for row in range(len(out)):
        for partition in range(len(weights)):
            own, weight = by_row[row, partition], weights[partition]
            for other in range(out.shape[1]):
                out[row, other] += weight * (others[partition, other] == own)


@kernel("void(u4[:, ::1], f4[:, ::1], f4[:, ::1])")
def _add_rows(clusters: np.ndarray, values: np.ndarray, sums: np.ndarray) -> None:
    for row in range(len(values)):
        own = values[row]
        for partition in range(len(clusters)):
            total = sums[clusters[partition, row]]
            for column in range(len(own)):
                total[column] += own[column]


@kernel("void(u4[::1], u4[:, ::1], i4[:, ::1], f8[::1], f8[::1], f8[::1])")
def _count_links(
    labels: np.ndarray,
    neighbours: np.ndarray,
    edges: np.ndarray,
    volumes: np.ndarray,
    within: np.ndarray,
    strongest: np.ndarray,
) -> None:
    for rank in range(len(neighbours)):
        for row in range(len(labels)):
            edges[labels[row], labels[neighbours[rank, row]]] += 1
    for one in range(len(edges)):
        within[one] = 2 * edges[one, one]
        volume = 0
        for other in range(len(edges)):
            volume += edges[one, other] + edges[other, one]
        volumes[one] = volume
        for other in range(one):
            between = edges[one, other] + edges[other, one]
            if between:
                link = between / volume + between / volumes[other]
                strongest[one] = max(strongest[one], link)
                strongest[other] = max(strongest[other], link)
