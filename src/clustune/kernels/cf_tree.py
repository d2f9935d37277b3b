"""BIRCH's tree of clustering features, making scikit-learn's choices in its order.

Each choice is first tried on rough distances. Only if it is close is it made by scikit-learn's
own arithmetic, through the same BLAS routines, whose rounding decides a tie.

An entry stands for some rows. With n rows, the entries below n are subclusters, each numbered as
its first row. Those from n on are the nodes, and stand for all rows under them.
"""

import numpy as np

from clustune.kernels.compiling import REORDERED, helper, kernel
from clustune.kernels.distances import squared_norms

# An entry's number of rows, the sum of their squared norms, and its centroid's squared norm.
_COUNT, _SQUARES, _NORM = range(3)
# The node that holds an entry; the next node at its depth, or a subcluster's next row; a node's
# number of entries; and for the first node at a depth, the first at the depth above.
_PARENT, _NEXT, _FILLED, _FIRST_ABOVE = range(4)

_ROUNDING = 1e-11  # of a squared distance, as a share of the longest row's squared norm
_TABLE_ROUNDING = 5e-7  # of the difference of two squared distances in the unit ball
_FEW_NODES = 4  # With no more, the features are less to read than the table.
_FEW_ROWS = 4  # So they are in a split, if the entries have more rows than this each.
_NO_TABLE = np.empty((0, 0), np.float32)


class FeatureTree:
    """Builds trees on one matrix. On wide rows, a table of their squared distances is quicker.

    That table is of the rows divided by `radius`, which puts them in a unit ball.
    """

    def __init__(self, X: np.ndarray, table: np.ndarray = _NO_TABLE, radius: float = 0.0) -> None:
        self._X, self._table, self._unit = X, table, radius**2
        self._slack = _ROUNDING * squared_norms(X).max() + _TABLE_ROUNDING * radius**2
        self._totals = np.empty((0, X.shape[1]))  # Kept, since fresh pages are slow to fill.

    def subclusters(self, threshold: float, branching: int) -> "Subclusters":
        n, features = self._X.shape
        width = min(branching, n) + 1
        nodes = 4 * n // width + 64
        while True:
            if len(self._totals) < n + nodes:
                self._totals = np.empty((n + nodes, features))
            stats, links = np.zeros((n + nodes, 3)), np.zeros((n + nodes, 4), np.int64)
            children = np.empty((nodes, width), np.int64)
            home, order = np.empty(n, np.int64), np.empty(n, np.int64)
            count = _grow(
                *(self._X, self._table, self._unit, self._slack, threshold**2),
                *(self._totals, stats, links, children, home, order),
                *(np.empty((width, features)), np.empty((width, width)), np.empty(n + nodes)),
            )
            if count:
                return Subclusters(order[:count], home, self._totals, stats)
            nodes *= 3


class Subclusters:
    """The entries of the leaves, in order. They last until the next tree is built."""

    def __init__(
        self, first_rows: np.ndarray, home: np.ndarray, totals: np.ndarray, stats: np.ndarray
    ) -> None:
        number = np.empty(len(home), np.int64)
        number[first_rows] = np.arange(len(first_rows))
        self.first_rows, self.home = first_rows, number[home]
        self.sizes, squares, norms = stats[first_rows].T
        self.radii = np.where(
            self.sizes > 1, np.maximum(squares / self.sizes - norms, 0), 0
        )  # squared
        self._totals = totals

    def __len__(self) -> int:
        return len(self.first_rows)

    def centroids(self) -> np.ndarray:
        centroids = self._totals.take(self.first_rows, axis=0)
        centroids *= 1 / self.sizes[:, None]
        return centroids


@kernel(
    "i8(f8[:, ::1], f4[:, ::1], f8, f8, f8, f8[:, ::1], f8[:, ::1], i8[:, ::1], i8[:, ::1],"
    " i8[::1], i8[::1], f8[:, ::1], f8[:, ::1], f8[::1])"
)
def _grow(
    X: np.ndarray,
    table: np.ndarray,
    unit: float,
    slack: float,
    limit: float,
    totals: np.ndarray,
    stats: np.ndarray,
    links: np.ndarray,
    children: np.ndarray,
    home: np.ndarray,
    order: np.ndarray,
    centroids: np.ndarray,
    gaps: np.ndarray,
    sums: np.ndarray,
) -> int:
    """Insert every row. Returns the number of subclusters, or 0 if the nodes run out."""
    n, width = len(X), len(gaps)
    root, unused, costs = n, n + 1, gaps[0]
    for row in range(n):
        x, node, entry = X[row], root, root
        by_table = len(table) > 0 and unused - n > _FEW_NODES
        if by_table:
            _sum_by_node(table[row], row, home, links, root, unused, sums)
        while row and entry >= n:
            node = entry
            members = children[node - n, : links[node, _FILLED]]
            if by_table:
                _costs_by_table(table[row], unit, members, sums, stats, links, costs)
            else:
                _costs_by_features(x, members, totals, stats, costs)
            place, lead = _least(costs, len(members))
            if lead <= slack:
                _centroids(members, n, totals, stats, centroids)
                np.dot(centroids[: len(members)], x, costs[: len(members)])
                for i in range(len(members)):
                    costs[i] = _norm(centroids[i]) - 2 * costs[i]
                place, lead = _least(costs, len(members))
            entry = members[place]

        square = _norm(x)
        if row and _squared_radius(x, square, entry, totals, stats, centroids[0]) <= limit:
            links[row, _NEXT], links[entry, _NEXT] = links[entry, _NEXT], row
        else:
            entry = row
            _attach(entry, node, n, links, children)
        home[row] = entry
        _add(entry, x, 1.0, square, totals, stats)

        while links[node, _FILLED] == width:
            if unused + 2 > len(links):
                return 0
            if node == root:
                root, unused = unused, unused + 1
                links[node, _FIRST_ABOVE] = root
                _attach(node, root, n, links, children)
            members = children[node - n]
            first = second = -1
            if by_table and members[0] < n and stats[node, _COUNT] <= _FEW_ROWS * width:
                _gaps_by_table(table, unit, members, stats, links, gaps)
                first, second = _farthest(gaps, slack)
            if first < 0:
                _centroids(members, n, totals, stats, centroids)
                _gaps_by_features(centroids, gaps, sums)
                first, second = _farthest(gaps, -1.0)
            twin, unused = unused, unused + 1
            _attach(twin, links[node, _PARENT], n, links, children)
            links[twin, _NEXT], links[node, _NEXT] = links[node, _NEXT], twin
            links[node, _FILLED] = stats[node, _COUNT] = stats[node, _SQUARES] = 0
            for i in range(width):
                entry = members[i]
                side = node if i == first or gaps[first, i] < gaps[second, i] else twin
                _attach(entry, side, n, links, children)
                _add(
                    side, totals[entry], stats[entry, _COUNT], stats[entry, _SQUARES], totals, stats
                )
            node = links[node, _PARENT]
        while node != root:
            _add(node, x, 1.0, square, totals, stats)
            node = links[node, _PARENT]

    count, leaf = 0, n
    while leaf:
        for place in range(links[leaf, _FILLED]):
            order[count] = children[leaf - n, place]
            count += 1
        leaf = links[leaf, _NEXT]
    return count


@helper()
def _attach(entry: int, node: int, n: int, links: np.ndarray, children: np.ndarray) -> None:
    children[node - n, links[node, _FILLED]] = entry
    links[node, _FILLED] += 1
    links[entry, _PARENT] = node


@helper(REORDERED)
def _add(
    entry: int,
    total: np.ndarray,
    count: float,
    squares: float,
    totals: np.ndarray,
    stats: np.ndarray,
) -> None:
    """Give an entry more rows, which have this total, count and sum of squared norms."""
    own, is_new, norm = totals[entry], stats[entry, _COUNT] == 0, 0.0
    for f in range(len(own)):
        own[f] = value = total[f] if is_new else own[f] + total[f]
        norm += value * value
    stats[entry, _COUNT] += count
    stats[entry, _SQUARES] += squares
    stats[entry, _NORM] = norm / (stats[entry, _COUNT] * stats[entry, _COUNT])


@helper()
def _least(costs: np.ndarray, count: int) -> tuple[int, float]:
    """The place of the first least cost, and its lead over the next."""
    chosen, best, runner_up = 0, np.inf, np.inf
    for place in range(count):
        cost = costs[place]
        higher = cost if cost > best else best
        runner_up = higher if higher < runner_up else runner_up
        chosen = place if cost < best else chosen
        best = cost if cost < best else best
    return chosen, runner_up - best


@helper()
def _farthest(gaps: np.ndarray, slack: float) -> tuple[int, int]:
    """The two entries farthest apart. -1 if they, or the nearer of them to any, are in doubt."""
    first, second, widest, runner_up = 0, 0, 0.0, 0.0
    for i in range(len(gaps)):
        for j in range(i + 1, len(gaps)):
            if gaps[i, j] > widest:
                first, second, widest, runner_up = i, j, gaps[i, j], widest
            elif gaps[i, j] > runner_up:
                runner_up = gaps[i, j]
    in_doubt = widest - runner_up <= slack
    for i in range(len(gaps)):
        in_doubt |= abs(gaps[first, i] - gaps[second, i]) <= slack
    return -1 if in_doubt else first, second


# scikit-learn's arithmetic, to the last bit.


@helper()
def _norm(x: np.ndarray) -> float:
    return np.dot(x, x)


@helper()
def _centroids(
    members: np.ndarray, n: int, totals: np.ndarray, stats: np.ndarray, out: np.ndarray
) -> None:
    for i in range(len(members)):
        total, count, centroid = totals[members[i]], stats[members[i], _COUNT], out[i]
        is_subcluster = members[i] < n
        for f in range(len(total)):
            centroid[f] = 1 / count * total[f] if is_subcluster else total[f] / count


@helper()
def _squared_radius(
    x: np.ndarray,
    square: float,
    entry: int,
    totals: np.ndarray,
    stats: np.ndarray,
    centroid: np.ndarray,
) -> float:
    """That of a subcluster if it took this row."""
    total, count = totals[entry], stats[entry, _COUNT] + 1
    for f in range(len(x)):
        centroid[f] = 1 / count * (total[f] + x[f])
    return (stats[entry, _SQUARES] + square) / count - _norm(centroid)


@helper()
def _gaps_by_features(centroids: np.ndarray, gaps: np.ndarray, norms: np.ndarray) -> None:
    np.dot(centroids, centroids.T, gaps)
    for i in range(len(gaps)):
        norms[i], gaps[i, i] = _norm(centroids[i]), 0
        for j in range(i):
            one, other = (
                -2 * gaps[i, j] + norms[i] + norms[j],
                -2 * gaps[j, i] + norms[j] + norms[i],
            )
            lower = one if one < other else other
            gaps[i, j] = gaps[j, i] = lower if lower > 0 else 0.0


# Rough distances from the features.


@helper(REORDERED)
def _costs_by_features(
    x: np.ndarray, members: np.ndarray, totals: np.ndarray, stats: np.ndarray, costs: np.ndarray
) -> None:
    """The squared distances to the entries' centroids, less the row's squared norm."""
    for place in range(len(members)):
        entry, product = np.uint64(members[place]), 0.0
        for f in range(len(x)):
            product += x[f] * totals[entry, f]
        costs[place] = stats[entry, _NORM] - 2 * product / stats[entry, _COUNT]


# Rough distances from the table. From a point to a centroid, the squared distance is the mean of
# those to its rows, less their squared radius.


@helper()
def _spread(entry: int, stats: np.ndarray) -> float:
    return stats[entry, _SQUARES] / stats[entry, _COUNT] - stats[entry, _NORM]


@helper()
def _sum_to(squares: np.ndarray, subcluster: int, links: np.ndarray) -> float:
    total, row = np.float64(squares[subcluster]), links[subcluster, _NEXT]
    while row:
        total, row = total + squares[row], links[row, _NEXT]
    return total


@helper()
def _sum_by_node(
    squares: np.ndarray,
    rows: int,
    home: np.ndarray,
    links: np.ndarray,
    root: int,
    unused: int,
    sums: np.ndarray,
) -> None:
    """For each node, the sum of these squared distances over the rows under it."""
    n = len(home)
    for node in range(n, unused):
        sums[node] = 0
    for row in range(rows):
        sums[np.uint64(links[np.uint64(home[row]), _PARENT])] += squares[row]
    first = n  # of the nodes at one depth
    while links[first, _PARENT] != root:
        node = first
        while node:
            sums[links[node, _PARENT]] += sums[node]
            node = links[node, _NEXT]
        first = links[first, _FIRST_ABOVE]


@helper()
def _costs_by_table(
    squares: np.ndarray,
    unit: float,
    members: np.ndarray,
    sums: np.ndarray,
    stats: np.ndarray,
    links: np.ndarray,
    costs: np.ndarray,
) -> None:
    for place in range(len(members)):
        entry = members[place]
        total = _sum_to(squares, entry, links) if entry < len(squares) else sums[entry]
        costs[place] = unit * total / stats[entry, _COUNT] - _spread(entry, stats)


@helper()
def _gaps_by_table(
    table: np.ndarray,
    unit: float,
    members: np.ndarray,
    stats: np.ndarray,
    links: np.ndarray,
    gaps: np.ndarray,
) -> None:
    for i in range(len(members)):
        gaps[i, i] = 0
        for j in range(i):
            a, b = members[i], members[j]
            total, row = _sum_to(table[a], b, links), links[a, _NEXT]
            while row:
                total, row = total + _sum_to(table[row], b, links), links[row, _NEXT]
            mean = unit * total / (stats[a, _COUNT] * stats[b, _COUNT])
            gaps[i, j] = gaps[j, i] = mean - _spread(a, stats) - _spread(b, stats)
