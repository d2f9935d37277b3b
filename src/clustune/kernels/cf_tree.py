"""BIRCH's tree of clustering features, making scikit-learn's choices in its order.

Each choice is first tried on rough distances. Only if it is close is it made by scikit-learn's
own arithmetic, through the same BLAS routines, whose rounding decides a tie.

An entry stands for some rows. With n rows, the entries below n are subclusters, each numbered as
its first row. Those from n on are the nodes, and stand for all rows under them.
"""

from typing import NamedTuple

import numpy as np

from clustune.kernels.compiling import REORDERED, helper, kernel

# An entry's number of rows, the sum of their squared norms, and its centroid's squared norm.
_COUNT, _SQUARES, _NORM = range(3)
# The node that holds an entry; the next node at its depth, or a subcluster's next row (0 if none);
# a node's number of entries; and for the first node at a depth, the first at the depth above.
_PARENT, _NEXT, _FILLED, _FIRST_ABOVE = range(4)

_ROUNDING = 1e-11  # of a squared distance, as a share of the longest row's squared norm
_TABLE_ROUNDING = 5e-7  # of the difference of two squared distances in the unit ball
_FEW_ROWS = 5  # If a leaf's subclusters have more each, the features are less to read.
_AHEAD = 256  # rows to come, for which the nodes sum up the table at once


class _Tree(NamedTuple):
    unit: float  # what a squared distance of 1 in the table stands for
    slack: float  # Rough distances that differ by no more leave a choice in doubt.
    totals: np.ndarray  # of each entry's rows
    stats: np.ndarray
    links: np.ndarray
    children: np.ndarray  # each node's entries
    sums: np.ndarray  # of the squared distances from a node's rows to each of the rows ahead
    home: np.ndarray  # each row's subcluster
    # Room to work on the entries of one node:
    centroids: np.ndarray
    norms: np.ndarray
    costs: np.ndarray
    gaps: np.ndarray


_TREE = (
    "Tuple((f8, f8, f8[:, ::1], f8[:, ::1], i8[:, ::1], i8[:, ::1], f8[:, ::1], i8[::1],"
    " f8[:, ::1], f8[::1], f8[::1], f8[:, ::1]))"
)


class Subclusters:
    """The entries of the leaves, in order. They last until the next tree is built."""

    def __init__(self, tree: _Tree, first_rows: np.ndarray) -> None:
        number = np.empty(len(tree.home), np.int64)
        number[first_rows] = np.arange(len(first_rows))
        self.first_rows, self.home, self._totals = first_rows, number[tree.home], tree.totals
        self.sizes, squares, norms = tree.stats[first_rows].T
        self.radii = np.maximum(squares / self.sizes - norms, 0)  # squared

    def __len__(self) -> int:
        return len(self.first_rows)

    def centroids(self) -> np.ndarray:
        centroids = self._totals.take(self.first_rows, axis=0)
        centroids *= 1 / self.sizes[:, None]
        return centroids


class FeatureTree:
    """Builds trees on one matrix. On wide rows, a table of their squared distances is quicker.

    That table is of the rows divided by `radius`, which puts them in a unit ball.
    """

    def __init__(self, X: np.ndarray, table: np.ndarray | None = None, radius: float = 0.0) -> None:
        self._X, self._table, self._unit = X, table, radius**2
        squares = np.vecdot(X, X)
        self._lone_rows = np.column_stack([np.ones(len(X)), squares, squares])
        self._slack = _ROUNDING * squares.max() + _TABLE_ROUNDING * radius**2
        self._totals, self._sizes = np.empty((0, 0)), np.ones(len(X))

    def subclusters(self, threshold: float, branching: int) -> Subclusters:
        n, width = len(self._X), min(branching, len(self._X)) + 1
        grow = _grow_by_features if self._table is None else _grow_by_table
        nodes, order = 4 * n // width + 64, np.empty(n, np.int64)
        while True:
            tree = self._empty_tree(nodes, width)
            if count := grow(tuple(tree), self._table, threshold**2, order):
                return Subclusters(tree, order[:count])
            nodes *= 3

    def _empty_tree(self, nodes: int, width: int) -> _Tree:
        """Each row is an entry by itself. Of the last tree's totals, few need setting back."""
        (n, features), grown = self._X.shape, np.flatnonzero(self._sizes > 1)
        if len(self._totals) < n + nodes:
            self._totals = np.empty((n + nodes, features))
            self._totals[:n] = self._X
        self._totals[grown] = self._X[grown]
        stats = np.zeros((n + nodes, 3))
        stats[:n], self._sizes = self._lone_rows, stats[:n, _COUNT]
        return _Tree(
            *(self._unit, self._slack, self._totals, stats),
            links=np.zeros((n + nodes, 4), np.int64),
            children=np.empty((nodes, width), np.int64),
            sums=np.empty((nodes, 0 if self._table is None else _AHEAD)),
            home=np.empty(n, np.int64),
            centroids=np.empty((width, features)),
            norms=np.empty(width),
            costs=np.empty(width + 3),
            gaps=np.empty((width, width if width <= n else 0)),  # Otherwise no node can split.
        )


def _grow(arrays: tuple, table: np.ndarray | None, limit: float, order: np.ndarray) -> int:
    """Insert every row. Returns the number of subclusters, or 0 if the nodes run out.

    The steps share one function, since handing the whole tree to a helper would double the time.
    """
    unit, slack, totals, stats, links, children, sums, home, centroids, norms, costs, gaps = arrays
    n, width = len(home), len(norms)
    root, unused = n, n + 1
    for row in range(n):
        x, square, node, entry, least = totals[row], stats[row, _SQUARES], root, root, 0.0
        start = row - row % _AHEAD
        if table is not None and row == start and root > n:
            _sum_all(table, start, home, root, unused, links, sums)

        # Go down to the nearest subcluster.
        while row and entry >= n:
            node = entry
            members = children[node - n, : links[node, _FILLED]]
            if table is not None and (members[0] >= n or _has_few_rows(node, root, stats, links)):
                _costs_by_table(row, table, unit, members, sums, stats, links, costs)
            else:
                _costs_by_features(x, square, members, totals, stats, costs)
            place, lead = _least(costs, len(members))
            least = costs[place]
            if lead <= slack:
                _centroids(members, n, totals, stats, centroids, norms)
                np.dot(centroids[: len(members)], x, costs[: len(members)])
                for i in range(len(members)):
                    costs[i] = norms[i] - 2 * costs[i]
                place, lead = _least(costs, len(members))
            entry = members[place]

        # It takes the row if that leaves its squared radius within the limit.
        count = stats[entry, _COUNT]
        radius = count / (count + 1) * (_spread(entry, stats) + least / (count + 1))
        if row and abs(radius - limit) <= slack:
            radius = _squared_radius(x, square, entry, totals, stats, centroids[0])
        if row and radius <= limit:
            links[row, _NEXT], links[entry, _NEXT] = links[entry, _NEXT], row
            home[row] = node = entry
        else:
            home[row] = row
            _attach(row, node, n, links, children)

        # A full node shares its entries with a twin, around the two that are farthest apart.
        while links[node, _FILLED] == width:
            if unused + 2 > len(links):
                return 0
            members, first, second = children[node - n], -1, -1
            if table is not None and members[0] < n and _has_few_rows(node, root, stats, links):
                _gaps_by_table(table, unit, members, stats, links, gaps)
                first, second = _farthest(gaps, slack)
            if first < 0:
                _centroids(members, n, totals, stats, centroids, norms)
                _gaps_by_features(centroids, norms, gaps)
                first, second = _farthest(gaps, -1.0)
            if node == root:
                root, unused = unused, unused + 1
                links[node, _FIRST_ABOVE] = root
                _attach(node, root, n, links, children)
            twin, unused = unused, unused + 1
            _attach(twin, links[node, _PARENT], n, links, children)
            links[twin, _NEXT], links[node, _NEXT] = links[node, _NEXT], twin
            links[node, _FILLED] = stats[node, _COUNT] = stats[node, _SQUARES] = 0
            for i in range(width):
                side = node if i == first or gaps[first, i] < gaps[second, i] else twin
                _add(side, members[i], totals, stats)
                _attach(members[i], side, n, links, children)
            if table is not None:
                _sum_up(node, table, start, links, children, sums)
                _sum_up(twin, table, start, links, children, sums)
            node = links[node, _PARENT]

        # The entries above those get the row.
        while node != root:
            _add(node, row, totals, stats)
            if table is not None and node >= n:
                _add_squares(table[row], start, sums[node - n])
            node = links[node, _PARENT]

    found, leaf = 0, n
    while leaf:
        for place in range(links[leaf, _FILLED]):
            order[found] = children[leaf - n, place]
            found += 1
        leaf = links[leaf, _NEXT]
    return found


# Without a table, numba leaves out all that reads it, and compiles sooner.
_grow_by_features = kernel(f"i8({_TREE}, none, f8, i8[::1])")(_grow)
_grow_by_table = kernel(f"i8({_TREE}, f4[:, ::1], f8, i8[::1])")(_grow)


@helper()
def _attach(entry: int, node: int, n: int, links: np.ndarray, children: np.ndarray) -> None:
    children[node - n, links[node, _FILLED]] = entry
    links[node, _FILLED] += 1
    links[entry, _PARENT] = node


@helper(REORDERED)
def _add(entry: int, other: int, totals: np.ndarray, stats: np.ndarray) -> None:
    """Give an entry the rows of another."""
    own, theirs, is_new, norm = totals[entry], totals[other], stats[entry, _COUNT] == 0, 0.0
    for f in range(len(own)):
        own[f] = value = theirs[f] if is_new else own[f] + theirs[f]
        norm += value * value
    stats[entry, _COUNT] += stats[other, _COUNT]
    stats[entry, _SQUARES] += stats[other, _SQUARES]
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
def _centroids(
    members: np.ndarray,
    n: int,
    totals: np.ndarray,
    stats: np.ndarray,
    out: np.ndarray,
    norms: np.ndarray,
) -> None:
    for i in range(len(members)):
        total, count, centroid = totals[members[i]], stats[members[i], _COUNT], out[i]
        is_subcluster = members[i] < n
        for f in range(len(total)):
            centroid[f] = 1 / count * total[f] if is_subcluster else total[f] / count
        norms[i] = np.dot(centroid, centroid)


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
    return (stats[entry, _SQUARES] + square) / count - np.dot(centroid, centroid)


@helper()
def _gaps_by_features(centroids: np.ndarray, norms: np.ndarray, gaps: np.ndarray) -> None:
    np.dot(centroids, centroids.T, gaps)
    for i in range(len(gaps)):
        gaps[i, i] = 0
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
    x: np.ndarray,
    square: float,
    members: np.ndarray,
    totals: np.ndarray,
    stats: np.ndarray,
    costs: np.ndarray,
) -> None:
    """The squared distances to the entries' centroids. Four share a loop, as those are short."""
    last = len(members) - 1
    for place in range(0, len(members), 4):
        a, b = np.uint64(members[place]), np.uint64(members[min(place + 1, last)])
        c, d = np.uint64(members[min(place + 2, last)]), np.uint64(members[min(place + 3, last)])
        p = q = r = s = 0.0
        for f in range(len(x)):
            p, q = p + x[f] * totals[a, f], q + x[f] * totals[b, f]
            r, s = r + x[f] * totals[c, f], s + x[f] * totals[d, f]
        costs[place], costs[place + 1], costs[place + 2], costs[place + 3] = p, q, r, s
    for place in range(len(members)):
        entry = np.uint64(members[place])
        costs[place] = square + stats[entry, _NORM] - 2 * costs[place] / stats[entry, _COUNT]


# Rough distances from the table. From a point to a centroid, the squared distance is the mean of
# those to its rows, less their squared radius.


@helper()
def _spread(entry: int, stats: np.ndarray) -> float:
    """Roughly an entry's squared radius."""
    return stats[entry, _SQUARES] / stats[entry, _COUNT] - stats[entry, _NORM]


@helper()
def _sum_to(squares: np.ndarray, subcluster: int, links: np.ndarray) -> float:
    total, row = np.float64(squares[subcluster]), links[subcluster, _NEXT]
    while row:
        total, row = total + squares[row], links[row, _NEXT]
    return total


@helper()
def _has_few_rows(leaf: int, root: int, stats: np.ndarray, links: np.ndarray) -> bool:
    """The root keeps no count, and is taken to have many."""
    return leaf != root and stats[leaf, _COUNT] <= _FEW_ROWS * links[leaf, _FILLED]


@helper()
def _add_squares(squares: np.ndarray, start: int, sums: np.ndarray) -> None:
    for j in range(min(len(sums), len(squares) - start)):
        sums[j] += squares[np.uint64(start + j)]


@helper()
def _sum_all(
    table: np.ndarray,
    start: int,
    home: np.ndarray,
    root: int,
    unused: int,
    links: np.ndarray,
    sums: np.ndarray,
) -> None:
    """As `_sum_up` for each node. The table is quicker to read in order than leaf by leaf."""
    n = first = len(table)  # the first node at a depth
    for node in range(unused - n):
        for j in range(_AHEAD):
            sums[node, j] = 0
    for row in range(start):
        _add_squares(table[row], start, sums[links[home[row], _PARENT] - n])
    while first != root:
        node, first = first, links[first, _FIRST_ABOVE]
        while node:
            _add_squares(sums[node - n], 0, sums[links[node, _PARENT] - n])
            node = links[node, _NEXT]


@helper()
def _sum_up(
    node: int,
    table: np.ndarray,
    start: int,
    links: np.ndarray,
    children: np.ndarray,
    sums: np.ndarray,
) -> None:
    """The squared distances of a node's rows to each of the rows from `start`."""
    n, own = len(table), sums[node - len(table)]
    for j in range(len(own)):
        own[j] = 0
    for place in range(links[node, _FILLED]):
        entry = children[node - n, place]
        if entry >= n:
            _add_squares(sums[entry - n], 0, own)
        while entry < n:
            _add_squares(table[entry], start, own)
            entry = links[entry, _NEXT] or n


@helper()
def _costs_by_table(
    row: int,
    table: np.ndarray,
    unit: float,
    members: np.ndarray,
    sums: np.ndarray,
    stats: np.ndarray,
    links: np.ndarray,
    costs: np.ndarray,
) -> None:
    for place in range(len(members)):  # `_sum_all` has left the row's column in the cache.
        entry, n = members[place], len(table)
        total = _sum_to(table[:, row], entry, links) if entry < n else sums[entry - n, row % _AHEAD]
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
    for i in range(len(members)):  # In so short a loop, many of the cache's misses overlap.
        for j in range(i):
            gaps[i, j] = table[members[i], np.uint64(members[j])]
    for i in range(len(members)):
        gaps[i, i] = 0
        for j in range(i):
            a, b = members[i], members[j]
            total, row = _sum_to(table[a], b, links), links[a, _NEXT]
            while row:
                total, row = total + _sum_to(table[row], b, links), links[row, _NEXT]
            mean = unit * total / (stats[a, _COUNT] * stats[b, _COUNT])
            gaps[i, j] = gaps[j, i] = mean - _spread(a, stats) - _spread(b, stats)
