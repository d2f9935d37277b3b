"""Ward's merges of BIRCH's subclusters, and each row's nearest of those, from a table.

The table has the squared distances of wide rows, in float32. A centroid's distance to anything
follows from those of its rows, so a trial only adds up numbers of the table. Where that leaves a
choice in doubt, the features decide it.

Clusters merge by chains of nearest neighbours. A cluster's *sums* have a column for each other
cluster: the sum of the squared distances between their rows, each row weighted by 1 over the size
of its subcluster. To merge two clusters is then to add their sums, and to *fold* one column into
another. A cluster catches up on the folds only when it is next used.
"""

from typing import NamedTuple

import numpy as np

from clustune.kernels.cf_tree import Subclusters
from clustune.kernels.compiling import REORDERED, helper, kernel
from clustune.kernels.distances import aligned_empty, squared_norms
from clustune.kernels.union_find import by_height, components

# A cluster is named after its first row. It has a column; a depth, which is the most additions in
# a row that made it; its rows in a linked list; a place for its sums, or -1; and a count of the
# folds that those have seen.
_COLUMN, _DEPTH, _NEXT, _LAST, _PLACE, _SEEN = range(6)
_ROUNDING = 6.1e-8  # the most that one float32 is off, relatively
_RUN = 64  # numbers that are ruled out together


class _State(NamedTuple):
    table: np.ndarray
    points: np.ndarray
    tie: float
    pool: np.ndarray  # room for the sums
    weights: np.ndarray  # of the rows
    clusters: np.ndarray
    sizes: np.ndarray  # theirs, in subclusters
    radii: np.ndarray  # squared
    cluster_at: np.ndarray  # each column
    coarse: np.ndarray  # in float32: each column's size, that times its radius, and `weights`
    folds: np.ndarray  # the column that was added to, and the one that went
    nearest: np.ndarray  # each row's subcluster so far
    bounds: np.ndarray  # the two lowest lower bounds of a row's distances; its nearest's upper one
    scratch: np.ndarray


_STATE = (
    "Tuple((f4[:, ::1], f8[:, ::1], f8, f4[:, ::1], f8[::1], i8[:, ::1], f8[::1], f8[::1],"
    " i8[::1], f4[:, ::1], u2[:, ::1], i8[::1], f4[:, ::1], f8[::1]))"
)


class TableWard:
    def __init__(self, table: np.ndarray, points: np.ndarray, radius: float, tie: float) -> None:
        """`points` are the rows over `radius`. Costs within `tie` of each other are tied."""
        self._table, self._points, self._unit, self._tie = table, points, radius**2, tie
        # Most of it is never touched, and so costs no memory.
        self._pool = aligned_empty((len(table), -(-len(table) // _RUN) * _RUN), np.float32)

    def merge(self, found: Subclusters, n_clusters: int) -> tuple[np.ndarray, np.ndarray, int]:
        """The merges that leave so many, each row's nearest subcluster or -1, and the ties met."""
        state, merges = self._lone_rows(found), np.empty((len(found) - 1, 4))
        n, made = len(self._table), len(found) - n_clusters
        free, chain = np.arange(n)[::-1].copy(), np.empty(n, np.int64)
        ties = _merge_all(tuple(state), _gathering(found.home), free, chain, merges)
        merges[:, :2] = found.home[merges[:, :2].astype(np.int64)]
        self._settle_cut(merges, made, found.home, state.weights)
        merges = by_height(merges)
        ties += merges[made, 2] - merges[made - 1, 2] <= self._tie
        in_doubt = (state.bounds[1] <= state.bounds[2])[:n] & (state.weights < 1)
        return merges[:made], np.where(in_doubt, -1, found.home[state.nearest]), ties

    def _lone_rows(self, found: Subclusters) -> _State:
        n, width = self._pool.shape
        weights, radii = 1 / found.sizes[found.home], found.radii[found.home] / self._unit
        clusters = np.zeros((n, 6), np.int64)
        clusters[:, _COLUMN] = clusters[:, _LAST] = np.arange(n)
        clusters[:, _NEXT] = clusters[:, _PLACE] = -1
        coarse, bounds = aligned_empty((2, 3, width), np.float32)
        coarse[:, :n], coarse[:, n:] = (np.ones(n), radii, weights), 0
        bounds.fill(-np.inf)  # A lone row is its own nearest, and the others look for theirs.
        bounds[:, np.flatnonzero(weights < 1)] = np.inf
        return _State(
            *(self._table, self._points, self._tie, self._pool, weights, clusters),
            sizes=np.ones(n),
            radii=radii,
            cluster_at=np.arange(n),
            coarse=coarse,
            folds=np.empty((n, 2), np.uint16),
            nearest=found.first_rows[found.home],
            bounds=bounds,
            scratch=np.empty(max(self._points.shape)),
        )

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


def _gathering(home: np.ndarray) -> np.ndarray:
    """Pairs of rows whose folds make the subclusters. They go by halves, which rounds least."""
    rows = np.argsort(home, kind="stable")
    rank = np.arange(len(rows)) - np.searchsorted(home[rows], home[rows])
    stride = rank & -rank
    gone = np.argsort(stride, kind="stable")[np.count_nonzero(rank == 0) :]
    return np.column_stack([rows[gone - stride[gone]], rows[gone]])


@kernel(f"i8({_STATE}, i8[:, ::1], i8[::1], i8[::1], f8[:, ::1])")
def _merge_all(
    arrays: tuple, gathering: np.ndarray, free: np.ndarray, chain: np.ndarray, merges: np.ndarray
) -> int:
    """A merge is two clusters, their cost, and how far that may be off. Returns the ties met."""
    state = _State(*arrays)
    clusters, sizes, radii, coarse = state.clusters, state.sizes, state.radii, state.coarse
    left = spare = len(clusters)
    deepest, length, made, ties = clusters[0, _DEPTH], 0, 0, 0
    for step in range(len(gathering)):
        deepest = max(deepest, _fold(state, gathering[step, 0], gathering[step, 1], left))
        left -= 1
    while left > 1:
        if length == 0:
            chain[0], length = state.cluster_at[0], 1
        x, y = chain[length - 1], chain[length - 2] if length > 1 else -1
        if clusters[x, _PLACE] < 0:
            spare -= 1
            clusters[x, _PLACE] = free[spare]
            _fetch(state, x)
        sums = _caught_up(state, x, left)
        partner, cost, slack, tied = _cheapest_partner(state, x, y, sums, left, deepest)
        ties += tied
        if partner != y:
            chain[length], length = partner, length + 1
            continue
        merges[made, 0], merges[made, 1], merges[made, 2], merges[made, 3] = x, y, cost, slack
        a, b, column = sizes[x], sizes[y], clusters[x, _COLUMN]
        pairs = sums[clusters[y, _COLUMN]] + a * a * radii[x] + b * b * radii[y]
        sizes[x], radii[x] = a + b, pairs / ((a + b) * (a + b))
        coarse[0, column], coarse[1, column] = sizes[x], sizes[x] * radii[x]
        others = _caught_up(state, y, left)
        for j in range(left):
            sums[j] += others[j]
        free[spare], deepest = clusters[y, _PLACE], max(deepest, _fold(state, x, y, left))
        left, spare, made, length = left - 1, spare + 1, made + 1, length - 2
    return ties


@helper()
def _fold(state: _State, into: int, gone: int, left: int) -> int:
    """One of the `left` clusters goes into another, whose depth is returned."""
    clusters, cluster_at, coarse, folds = (
        state.clusters,
        state.cluster_at,
        state.coarse,
        state.folds,
    )
    clusters[clusters[into, _LAST], _NEXT], clusters[into, _LAST] = gone, clusters[gone, _LAST]
    gap, last, step = clusters[gone, _COLUMN], left - 1, len(folds) - left
    folds[step, 0], folds[step, 1] = clusters[into, _COLUMN], gap
    # The last column moves into the gap, so that searches get shorter.
    clusters[cluster_at[last], _COLUMN], cluster_at[gap] = gap, cluster_at[last]
    coarse[0, gap], coarse[1, gap] = coarse[0, last], coarse[1, last]
    clusters[into, _DEPTH] = 1 + max(clusters[into, _DEPTH], clusters[gone, _DEPTH])
    return clusters[into, _DEPTH]


@helper()
def _caught_up(state: _State, x: int, left: int) -> np.ndarray:
    """A cluster's sums, after the folds that leave so many."""
    sums, folds, n = state.pool[state.clusters[x, _PLACE]], state.folds, len(state.folds)
    for step in range(state.clusters[x, _SEEN], n - left):
        into, gap = folds[np.uint64(step), 0], folds[np.uint64(step), 1]
        sums[into] += sums[gap]
        sums[gap] = sums[np.uint64(n - 1 - step)]
    state.clusters[x, _SEEN] = n - left
    return sums


@helper()
def _fetch(state: _State, x: int) -> None:
    """Make a subcluster's sums: each row's mean squared distance to its rows, weighted."""
    table, clusters, totals, share = state.table, state.clusters, state.scratch, state.weights[x]
    sums, weights, row = state.pool[clusters[x, _PLACE]], state.coarse[2], x
    while clusters[row, _NEXT] >= 0:  # They are added in float64, and rounded once.
        for j in range(len(table)):
            totals[j] = table[row, j] if row == x else totals[j] + table[row, j]
        row = clusters[row, _NEXT]
    for j in range(len(table)):
        sums[j] = table[row, j] if row == x else share * (totals[j] + table[row, j])
    _offer_as_nearest(x, sums, state.radii[x], state.tie, state.bounds, state.nearest)
    for j in range(len(table)):
        sums[j] *= weights[j]


@helper()
def _offer_as_nearest(
    x: int, means: np.ndarray, radius: float, tie: float, bounds: np.ndarray, nearest: np.ndarray
) -> None:
    shrink, spread = np.float32(1 - 8 * _ROUNDING), np.float32(radius)
    for start in range(0, len(means), _RUN):
        may_be_nearer = False
        for step in range(_RUN):
            at = np.uint64(start + step)
            may_be_nearer |= shrink * means[at] - spread <= bounds[2, at]
        for row in range(start, min(start + _RUN, len(nearest)) if may_be_nearer else start):
            low = shrink * means[row] - spread
            if low < bounds[0, row]:
                bounds[0, row], bounds[1, row], nearest[row] = low, bounds[0, row], x
                bounds[2, row] = low + 16 * _ROUNDING * means[row] + tie
            elif low < bounds[1, row]:
                bounds[1, row] = low


@helper()
def _cheapest_partner(
    state: _State, x: int, partner: int, sums: np.ndarray, left: int, deepest: int
) -> tuple[int, float, float, int]:
    """With its cost, that one's slack, and the ties met. A tie goes to `partner`, so chains end."""
    least, slack = _cost(state, x, partner, sums) if partner >= 0 else (1e30, 0.0)
    size, radius, coarse, tie, ties = state.sizes[x], state.radii[x], state.coarse, state.tie, 0
    room = 1 + 4 * _ROUNDING * (2 * deepest + 6)
    for start in range(0, left, _RUN):
        # The cost's formula, turned round so that it has no division.
        most, may_be_cheaper = (least + slack + tie) * room, False
        a, b = np.float32(size * room), np.float32(size * radius * room + most)
        bound = np.float32(size * most)
        for step in range(_RUN):
            at = np.uint64(start + step)
            may_be_cheaper |= sums[at] - a * coarse[1, at] - b * coarse[0, at] <= bound
        for j in range(start, min(start + _RUN, left) if may_be_cheaper else start):
            if sums[j] - a * coarse[1, j] - b * coarse[0, j] > bound:
                continue
            rival = state.cluster_at[j]
            if rival in (x, partner):
                continue
            cost, off = _cost(state, x, rival, sums)
            saving = least - cost
            if abs(saving) <= slack + off + tie:
                saving = _exact_cost(state, x, partner) - _exact_cost(state, x, rival)
                ties += abs(saving) <= tie
            if saving > tie:
                partner, least, slack = rival, cost, off
    return partner, least, slack, ties


@helper()
def _cost(state: _State, x: int, y: int, sums: np.ndarray) -> tuple[float, float]:
    """How much the sum of squares rises if they merge, and how far that may be off."""
    clusters, a, b = state.clusters, state.sizes[x], state.sizes[y]
    between, within = sums[clusters[y, _COLUMN]], a * b * (state.radii[x] + state.radii[y])
    error = _ROUNDING * (clusters[x, _DEPTH] + clusters[y, _DEPTH] + 6)
    return (between - within) / (a + b), (between + within) / (a + b) * error


@helper(REORDERED)
def _exact_cost(state: _State, x: int, y: int) -> float:
    points, gap, square = state.points, state.scratch, 0.0
    for f in range(points.shape[1]):
        gap[f] = 0
    for row, share in ((x, 1 / state.sizes[x]), (y, -1 / state.sizes[y])):
        while row >= 0:
            weight = share * state.weights[row]
            for f in range(points.shape[1]):
                gap[f] += weight * points[row, f]
            row = state.clusters[row, _NEXT]
    for f in range(points.shape[1]):
        square += gap[f] * gap[f]
    return square / (1 / state.sizes[x] + 1 / state.sizes[y])
