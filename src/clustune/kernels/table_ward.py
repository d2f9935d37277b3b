"""Ward's merges of BIRCH's subclusters, and each row's nearest of those, from a table.

The table has the squared distances of wide rows, in float32. A centroid's distance to anything
follows from those of its rows, so a trial only adds up numbers of the table. Where that leaves a
choice in doubt, the features decide it.

Clusters merge by chains of nearest neighbours. A cluster's `sums` have a column for each other
cluster: the sum of the squared distances between their rows, each row weighted by 1 over the size
of its subcluster. To merge two clusters is then to add their sums, and to fold one column into
another. A cluster catches up on those folds only when it is next used.
"""

import numpy as np

from clustune.kernels.cf_tree import Subclusters
from clustune.kernels.compiling import REORDERED, helper, kernel
from clustune.kernels.distances import squared_norms
from clustune.kernels.union_find import by_height, components

# A cluster is named after its first row. It has a column, some rows in a linked list, a place for
# its sums or -1, and a count of the folds that those have seen.
_COLUMN, _ROWS, _NEXT, _LAST, _PLACE, _SEEN = range(6)
_SIZE, _RADIUS = range(2)  # in subclusters; squared
_ROUNDING = 6.1e-8  # the most that one float32 is off, relatively
_RUN = 64  # numbers that are ruled out together
_FAR = 1e30


class TableWard:
    def __init__(self, table: np.ndarray, points: np.ndarray, radius: float, tie: float) -> None:
        """`points` are the rows over `radius`. Costs within `tie` of each other are tied."""
        self._table, self._points, self._unit, self._tie = table, points, radius**2, tie
        self._width = -(-len(table) // _RUN) * _RUN
        self._pool = np.zeros((len(table), self._width), np.float32)  # Few of its rows are touched.

    def merge(self, found: Subclusters, n_clusters: int) -> tuple[np.ndarray, np.ndarray, int]:
        """The merges that leave so many, each row's nearest subcluster or -1, and the ties met."""
        n, home = len(self._table), found.first_rows[found.home]
        weights, rows = 1 / found.sizes[found.home], np.arange(n)
        clusters = np.tile([0, 1, -1, 0, -1, 0], (n, 1))
        clusters[:, _COLUMN] = clusters[:, _LAST] = rows
        shapes = np.column_stack([np.ones(n), found.radii[found.home] / self._unit])
        columns = np.zeros((3, self._width), np.float32)
        columns[0, :n], columns[1, :n], columns[2, :n] = 1, shapes[:, _RADIUS], weights
        bounds = np.full((3, self._width), -np.inf, np.float32)
        bounds[:, :n][:, weights < 1] = np.inf  # A lone row is its own nearest.
        merges, nearest = np.empty((len(found) - 1, 4)), home.copy()
        ties = _merge_all(
            *(self._table, self._points, weights, home, self._tie, self._pool, clusters, shapes),
            *(columns, rows.copy(), np.empty((n, 2), np.uint16), rows[::-1].copy(), rows.copy()),
            *(np.empty((2, self._points.shape[1])), bounds, nearest, merges),
        )
        assigned = np.where(
            (bounds[1, :n] <= bounds[2, :n]) & (weights < 1), -1, found.home[nearest]
        )
        made = len(found) - n_clusters
        merges[:, :2] = found.home[merges[:, :2].astype(np.int64)]
        self._settle_cut(merges, made, found.home, weights)
        merges = by_height(merges)
        return merges[:made], assigned, ties + (merges[made, 2] - merges[made - 1, 2] <= self._tie)

    def _settle_cut(
        self, merges: np.ndarray, made: int, home: np.ndarray, weights: np.ndarray
    ) -> None:
        """Give their exact costs to the merges that could be on either side of the cut."""
        low, high = merges[:, 2] - merges[:, 3], merges[:, 2] + merges[:, 3]
        before, after = np.split(np.argsort(merges[:, 2]), [made])
        for step in np.flatnonzero((high >= low[after].min()) & (low <= high[before].max())):
            group = components(merges[:step], len(merges) + 1)
            shares = weights * (group[home] == group[merges[step, :2, None].astype(np.int64)])
            sizes = shares.sum(axis=1, keepdims=True)
            gap = np.diff(shares / sizes, axis=0) @ self._points
            merges[step, 2] = squared_norms(gap)[0] / (1 / sizes).sum()


@kernel(
    "i8(f4[:, ::1], f8[:, ::1], f8[::1], i8[::1], f8, f4[:, ::1], i8[:, ::1], f8[:, ::1],"
    " f4[:, ::1], i8[::1], u2[:, ::1], i8[::1], i8[::1], f8[:, ::1], f4[:, ::1], i8[::1], f8[:, ::1])"
)
def _merge_all(
    table: np.ndarray,
    points: np.ndarray,
    weights: np.ndarray,
    home: np.ndarray,
    tie: float,
    pool: np.ndarray,
    clusters: np.ndarray,
    shapes: np.ndarray,
    columns: np.ndarray,
    cluster_at: np.ndarray,
    folds: np.ndarray,
    free: np.ndarray,
    chain: np.ndarray,
    centroids: np.ndarray,
    bounds: np.ndarray,
    nearest: np.ndarray,
    merges: np.ndarray,
) -> int:
    """A merge is (a cluster, a cluster, its cost, how far that may be off). Returns the ties met."""
    n = left = spare = len(table)
    most_rows = length = made = ties = 0
    for row in range(n):
        if home[row] != row:
            _fold(home[row], row, left, clusters, columns, cluster_at, folds)
            left -= 1
        most_rows = max(most_rows, clusters[home[row], _ROWS])
    while left > 1:
        if length == 0:
            chain[0], length = cluster_at[0], 1
        x, before = chain[length - 1], chain[length - 2] if length > 1 else -1
        if clusters[x, _PLACE] < 0:
            spare -= 1
            clusters[x, _PLACE] = free[spare]
            _mean_squares(x, table, clusters, pool[free[spare]])
            _offer_as_nearest(x, pool[free[spare]], tie, clusters, shapes, bounds, nearest)
            _weigh(pool[free[spare]], columns[2])
        sums = _caught_up(x, n - left, pool, clusters, folds)

        # Of any that tie, the partner is the cluster before, so that the chain ends.
        partner, least, slack = before, _FAR, 0.0
        if before >= 0:
            least, slack = _cost(x, before, sums, clusters, shapes)
        room = 1 + 4 * _ROUNDING * (clusters[x, _ROWS] + most_rows + 6)
        size, radius = shapes[x, _SIZE], shapes[x, _RADIUS]
        for start in range(0, left, _RUN):
            highest = (least + slack + tie) * room
            terms = (
                np.float32(size * room),
                np.float32(size * radius * room + highest),
                np.float32(size * highest),
            )
            if not _any_within(sums, columns, start, terms):
                continue
            for j in range(start, min(start + _RUN, left)):
                rival = cluster_at[j]
                if (
                    not _is_within(sums, columns, np.uint64(j), terms)
                    or rival == x
                    or rival == partner
                ):
                    continue
                cost, off = _cost(x, rival, sums, clusters, shapes)
                saving = least - cost
                if abs(saving) <= slack + off + tie:
                    saving = _exact_cost(x, partner, points, weights, clusters, shapes, centroids)
                    saving -= _exact_cost(x, rival, points, weights, clusters, shapes, centroids)
                    ties += abs(saving) <= tie
                if saving > tie:
                    partner, least, slack = rival, cost, off
        if partner != before:
            chain[length], length = partner, length + 1
            continue

        merges[made, 0], merges[made, 1], merges[made, 2], merges[made, 3] = x, before, least, slack
        other_size, other_radius = shapes[before, _SIZE], shapes[before, _RADIUS]
        pairs = sums[clusters[before, _COLUMN]] + size * size * radius
        both = size + other_size
        shapes[x, _SIZE] = columns[0, clusters[x, _COLUMN]] = both
        shapes[x, _RADIUS] = (pairs + other_size * other_size * other_radius) / (both * both)
        columns[1, clusters[x, _COLUMN]] = both * shapes[x, _RADIUS]
        _add(sums, _caught_up(before, n - left, pool, clusters, folds), left)
        free[spare] = clusters[before, _PLACE]
        _fold(x, before, left, clusters, columns, cluster_at, folds)
        most_rows = max(most_rows, clusters[x, _ROWS])
        left, spare, made, length = left - 1, spare + 1, made + 1, length - 2
    return ties


@helper()
def _fold(
    into: int,
    gone: int,
    left: int,
    clusters: np.ndarray,
    columns: np.ndarray,
    cluster_at: np.ndarray,
    folds: np.ndarray,
) -> None:
    """One of the `left` clusters goes into another. The last column moves into the gap."""
    clusters[clusters[into, _LAST], _NEXT], clusters[into, _LAST] = gone, clusters[gone, _LAST]
    clusters[into, _ROWS] += clusters[gone, _ROWS]
    gap, last = clusters[gone, _COLUMN], left - 1
    folds[len(folds) - left, 0], folds[len(folds) - left, 1] = clusters[into, _COLUMN], gap
    clusters[cluster_at[last], _COLUMN], cluster_at[gap] = gap, cluster_at[last]
    columns[0, gap], columns[1, gap] = columns[0, last], columns[1, last]


@helper()
def _caught_up(
    x: int, count: int, pool: np.ndarray, clusters: np.ndarray, folds: np.ndarray
) -> np.ndarray:
    """A cluster's sums, after so many folds."""
    sums = pool[clusters[x, _PLACE]]
    for step in range(clusters[x, _SEEN], count):
        into, gap = folds[np.uint64(step), 0], folds[np.uint64(step), 1]
        sums[into] += sums[gap]
        sums[gap] = sums[np.uint64(len(folds) - 1 - step)]
    clusters[x, _SEEN] = count
    return sums


@helper()
def _add(sums: np.ndarray, others: np.ndarray, count: int) -> None:
    for j in range(count):
        sums[j] += others[j]


@helper()
def _weigh(sums: np.ndarray, weights: np.ndarray) -> None:
    for j in range(len(sums)):
        sums[j] *= weights[j]


@helper()
def _mean_squares(x: int, table: np.ndarray, clusters: np.ndarray, means: np.ndarray) -> None:
    """From each row to those of a subcluster."""
    share, row = np.float32(1 / clusters[x, _ROWS]), x
    while row >= 0:
        squares = table[row]
        for j in range(len(squares)):
            means[j] = share * squares[j] if row == x else means[j] + share * squares[j]
        row = clusters[row, _NEXT]


@helper()
def _offer_as_nearest(
    x: int,
    means: np.ndarray,
    tie: float,
    clusters: np.ndarray,
    shapes: np.ndarray,
    bounds: np.ndarray,
    nearest: np.ndarray,
) -> None:
    """A row's `bounds` are its two lowest lower ones, and the upper one of its nearest."""
    error = 2 * _ROUNDING * (clusters[x, _ROWS] + 4)
    shrink, radius = np.float32(1 - error), np.float32(shapes[x, _RADIUS])
    for start in range(0, len(means), _RUN):
        may_be_nearer = False
        for step in range(_RUN):
            j = np.uint64(start + step)
            may_be_nearer |= shrink * means[j] - radius <= bounds[2, j]
        for row in range(start, start + _RUN if may_be_nearer else start):
            low = shrink * means[row] - radius
            if low < bounds[0, row]:
                bounds[0, row], bounds[1, row], nearest[row] = low, bounds[0, row], x
                bounds[2, row] = low + 2 * error * means[row] + tie
            elif low < bounds[1, row]:
                bounds[1, row] = low


@helper()
def _is_within(sums: np.ndarray, columns: np.ndarray, j: int, terms: tuple) -> bool:
    """The cost's formula, turned round so that it has no division."""
    return sums[j] - terms[0] * columns[1, j] - terms[1] * columns[0, j] <= terms[2]


@helper()
def _any_within(sums: np.ndarray, columns: np.ndarray, start: int, terms: tuple) -> bool:
    found = False
    for step in range(_RUN):
        found |= _is_within(sums, columns, np.uint64(start + step), terms)
    return found


@helper()
def _cost(
    a: int, b: int, sums: np.ndarray, clusters: np.ndarray, shapes: np.ndarray
) -> tuple[float, float]:
    """How much the sum of squares rises if they merge, and how far that may be off."""
    between, share = sums[clusters[b, _COLUMN]], 1 / (shapes[a, _SIZE] + shapes[b, _SIZE])
    within = shapes[a, _SIZE] * shapes[b, _SIZE] * (shapes[a, _RADIUS] + shapes[b, _RADIUS])
    error = _ROUNDING * (clusters[a, _ROWS] + clusters[b, _ROWS] + 6)
    return share * (between - within), share * (between + within) * error


@helper(REORDERED)
def _exact_cost(
    a: int,
    b: int,
    points: np.ndarray,
    weights: np.ndarray,
    clusters: np.ndarray,
    shapes: np.ndarray,
    centroids: np.ndarray,
) -> float:
    gap = centroids[0]
    for f in range(len(gap)):
        gap[f] = 0
    for row, share in ((a, 1 / shapes[a, _SIZE]), (b, -1 / shapes[b, _SIZE])):
        while row >= 0:
            for f in range(len(gap)):
                gap[f] += share * weights[row] * points[row, f]
            row = clusters[row, _NEXT]
    square = 0.0
    for f in range(len(gap)):
        square += gap[f] * gap[f]
    return square / (1 / shapes[a, _SIZE] + 1 / shapes[b, _SIZE])
