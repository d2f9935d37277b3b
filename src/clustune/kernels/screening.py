"""The cheapest of many targets, as Ward's method weighs them: screened in float32, decided in float64.

From query i, target j costs their squared distance over `own[i] + theirs[j]`. All points lie in
the unit ball, and no weight is above 1.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from clustune.kernels.compiling import REORDERED, helper, kernel
from clustune.kernels.distances import in_unit_ball, squared_norms

_BLOCK, _AXES = 32, 16  # the most targets in a box, and its dimensions
_QUERIES, _TARGETS = 256, 512  # in one product
_MOST_FEATURES = 128  # for which principal axes are worth finding
_LIBRARY_ROUNDING = 1e-12  # of a squared distance, as a share of the longest row's squared norm


def tie_margin(X: np.ndarray, radius: float) -> float:
    """Between squared distances in the unit ball that are so close, the library's rounding decides."""
    return float(_LIBRARY_ROUNDING * squared_norms(X).max() / radius**2)


class Points(NamedTuple):
    coordinates: np.ndarray
    weights: np.ndarray


class Screen:
    """For searches among a matrix's rows and means of them, all `placed` in the unit ball."""

    def __init__(self, X: np.ndarray) -> None:
        self._origin, self._axes = X.mean(axis=0), None
        self.rows, self._radius = in_unit_ball(X)
        self.tie = tie_margin(X, self._radius)
        if X.shape[1] <= _MOST_FEATURES:
            axes = np.linalg.eigh(self.rows.T @ self.rows)[1][:, ::-1].copy()
            if _suit_boxes(turned := self.rows @ axes):
                self._axes, self.rows = axes, turned

    def placed(self, points: np.ndarray) -> np.ndarray:
        points = (points - self._origin) / self._radius
        return points if self._axes is None else points @ self._axes

    def cheapest(
        self, queries: Points, asking: np.ndarray, targets: Points, near: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """For the queries that are `asking`, the cheapest target, and whether another ties with it.

        `near` has a guess for each of them. Without it, the queries are the targets themselves,
        and none may choose itself.
        """
        chosen, costs = np.zeros(len(asking), np.int64), np.full((len(asking), 2), np.inf)
        search = (*queries, asking, *targets, near is None, self.tie, chosen, costs)
        if self._axes is not None:
            *boxed, box_of = _boxed(targets)
            starts = box_of[asking if near is None else near]
            scratch = (np.zeros(size, np.float32) for size in (_AXES, _BLOCK, len(boxed[0])))
            _by_boxes(*search, starts, starts.argsort(), *boxed, *scratch)
        else:
            coarse = targets.coordinates.astype(np.float32)
            norms, weights = squared_norms(coarse), targets.weights.astype(np.float32)
            for first in range(0, len(asking), _QUERIES):
                batch = -2 * queries.coordinates[asking[first:][:_QUERIES]].astype(np.float32)
                lengths = squared_norms(batch) / 4
                for start in range(0, len(coarse), _TARGETS):
                    products = batch @ coarse[start : start + _TARGETS].T
                    _by_products(*search, first, start, products, lengths, norms, weights)
        return chosen, costs[:, 1] - costs[:, 0] <= self.tie


def _suit_boxes(rows: np.ndarray) -> bool:
    """Whether the leading axes alone show that all but a few rows are no row's near neighbour."""
    sample = rows[:: len(rows) // 16 + 1]
    squares = cdist(sample, rows, "sqeuclidean")
    reach = np.quantile(squares, 0.001, axis=1, keepdims=True, method="higher")
    return bool(np.mean(cdist(sample[:, :_AXES], rows[:, :_AXES], "sqeuclidean") < reach) < 0.02)


def _boxed(targets: Points) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The targets in blocks of near ones: their numbers, values and boxes, and each one's block.

    A block has its targets side by side, axis by axis, and last their weights. The rows of the
    boxes are the lowest of each of those, and then the highest.
    """
    count = len(targets.weights)
    order, stops, box_of = (
        np.arange(count),
        np.empty(count + 1, np.int64),
        np.empty(count, np.int64),
    )
    blocks = _divide(targets.coordinates, order, stops, np.empty(count + 1, np.int64))
    members, values = np.full((blocks, _BLOCK), -1), np.zeros((blocks, (_AXES + 1) * _BLOCK), "f4")
    boxes = np.empty((2, _AXES + 1, blocks), np.float32)
    _fill(*targets, order, stops, members, values, boxes, box_of)
    return members, values, boxes, box_of


_SEARCH = "f8[:, ::1], f8[::1], i8[::1], f8[:, ::1], f8[::1], b1, f8, i8[::1], f8[:, ::1]"


@helper(REORDERED)
def _offer(
    query: np.ndarray,
    targets: np.ndarray,
    j: int,
    weight: float,
    turn: int,
    chosen: np.ndarray,
    costs: np.ndarray,
) -> None:
    """Keep the least cost, the first target with it, and the next least."""
    square = 0.0
    for f in range(len(query)):
        gap = query[f] - targets[j, f]
        square += gap * gap
    cost = square / weight
    if cost < costs[turn, 0] or (cost == costs[turn, 0] and j < chosen[turn]):
        chosen[turn], costs[turn, 0], costs[turn, 1] = j, cost, costs[turn, 0]
    elif cost < costs[turn, 1]:
        costs[turn, 1] = cost


@helper()
def _reach(cost: float, tie: float, own: float, error: float) -> tuple[np.float32, np.float32]:
    """A rival's rough squared distance is at most the first times its weight, plus the second."""
    slope = (cost + tie) * 1.0002 if cost < 1e20 else 1e20
    return np.float32(slope), np.float32(slope * own + error)


@kernel(f"({_SEARCH}, i8, i8, f4[:, ::1], f4[::1], f4[::1], f4[::1])")
def _by_products(
    queries: np.ndarray,
    own: np.ndarray,
    asking: np.ndarray,
    targets: np.ndarray,
    theirs: np.ndarray,
    avoid_self: bool,
    tie: float,
    chosen: np.ndarray,
    costs: np.ndarray,
    first: int,
    start: int,
    products: np.ndarray,
    lengths: np.ndarray,
    norms: np.ndarray,
    weights: np.ndarray,
) -> None:
    """`products` are -2 times those of the turns from `first` and the targets from `start`."""
    error, norms, weights = 4e-7 * (queries.shape[1] + 8), norms[start:], weights[start:]
    for row in range(len(products)):
        turn, i = first + row, asking[first + row]
        slope, offset = _reach(costs[turn, 0], tie, own[i], error - lengths[row])
        may_be_cheaper = False
        for j in range(products.shape[1]):
            may_be_cheaper |= products[row, j] + norms[j] <= slope * weights[j] + offset
        for j in range(products.shape[1] if may_be_cheaper else 0):
            within = products[row, j] + norms[j] <= slope * weights[j] + offset
            if within and not (avoid_self and start + j == i):
                weight = own[i] + theirs[start + j]
                _offer(queries[i], targets, start + j, weight, turn, chosen, costs)
                slope, offset = _reach(costs[turn, 0], tie, own[i], error - lengths[row])


@kernel("i8(f8[:, ::1], i8[::1], i8[::1], i8[::1])")
def _divide(points: np.ndarray, order: np.ndarray, stops: np.ndarray, pending: np.ndarray) -> int:
    """Split `order` as a k-d tree does. Block b runs from `stops[b]`. Returns how many there are."""
    blocks, depth, stops[0], pending[0] = 0, 0, 0, len(points)
    while depth >= 0:
        start, stop = stops[blocks], pending[depth]
        if stop - start <= _BLOCK:
            blocks, depth = blocks + 1, depth - 1
            stops[blocks] = stop
            continue
        axis, middle, widest, step = 0, 0.0, -1.0, (stop - start) // 16
        for f in range(min(points.shape[1], _AXES)):
            total = squares = 0.0
            for sample in range(16):
                value = points[order[start + sample * step], f]
                total, squares = total + value, squares + value * value
            if squares - total * total / 16 > widest:
                axis, middle, widest = f, total / 16, squares - total * total / 16
        cut = start
        for place in range(start, stop):
            point = order[place]
            order[place], order[cut] = order[cut], point
            cut += points[point, axis] < middle
        depth += 1
        pending[depth] = cut if start + 4 <= cut <= stop - 4 else (start + stop) // 2
    return blocks


@kernel("(f8[:, ::1], f8[::1], i8[::1], i8[::1], i8[:, ::1], f4[:, ::1], f4[:, :, ::1], i8[::1])")
def _fill(
    points: np.ndarray,
    weights: np.ndarray,
    order: np.ndarray,
    stops: np.ndarray,
    members: np.ndarray,
    values: np.ndarray,
    boxes: np.ndarray,
    box_of: np.ndarray,
) -> None:
    for b in range(len(members)):
        size = stops[b + 1] - stops[b]
        for place in range(size):
            members[b, place] = j = order[stops[b] + place]
            box_of[j], values[b, _AXES * _BLOCK + place] = b, weights[j]
            for f in range(min(points.shape[1], _AXES)):
                values[b, f * _BLOCK + place] = points[j, f]
        for f in range(_AXES + 1):
            low = high = values[b, f * _BLOCK]
            for place in range(size):
                value = values[b, f * _BLOCK + place]
                low, high = value if value < low else low, value if value > high else high
            boxes[0, f, b], boxes[1, f, b] = low, high
        for place in range(size, _BLOCK):
            values[b, place] = 1e15  # out of any reach


# Only a loop with none inside it vectorizes well, so the axes are written out.


@helper(REORDERED)
def _to_box(query: np.ndarray, boxes: np.ndarray, f: int, b: int) -> np.float32:
    """The squared distance along one axis."""
    value, low, high = query[f], boxes[0, f, b], boxes[1, f, b]
    inside = value if value > low else low
    gap = value - (inside if inside < high else high)
    return gap * gap


@helper(REORDERED)
def _to_target(query: np.ndarray, block: np.ndarray, f: int, place: int) -> np.float32:
    """The squared distance along four axes."""
    at = f * _BLOCK + place
    p, q = query[f] - block[at], query[f + 1] - block[at + _BLOCK]
    r, s = query[f + 2] - block[at + 2 * _BLOCK], query[f + 3] - block[at + 3 * _BLOCK]
    return p * p + q * q + r * r + s * s


@kernel(
    f"({_SEARCH}, i8[::1], i8[::1], i8[:, ::1], f4[:, ::1], f4[:, :, ::1], f4[::1], f4[::1], f4[::1])",
    REORDERED,
)
def _by_boxes(
    queries: np.ndarray,
    own: np.ndarray,
    asking: np.ndarray,
    targets: np.ndarray,
    theirs: np.ndarray,
    avoid_self: bool,
    tie: float,
    chosen: np.ndarray,
    costs: np.ndarray,
    starts: np.ndarray,
    turns: np.ndarray,
    members: np.ndarray,
    values: np.ndarray,
    boxes: np.ndarray,
    query: np.ndarray,
    squares: np.ndarray,
    to_box: np.ndarray,
) -> None:
    """A search goes round the blocks from its start. `turns` keeps near searches together."""
    for turn in turns:
        i = asking[turn]
        for f in range(min(queries.shape[1], _AXES)):
            query[f] = queries[i, f]
        for b in range(len(to_box)):
            to_box[b] = 0
        for f in range(0, 12, 4):
            for b in range(len(to_box)):
                to_box[b] += (
                    _to_box(query, boxes, f, b)
                    + _to_box(query, boxes, f + 1, b)
                    + _to_box(query, boxes, f + 2, b)
                    + _to_box(query, boxes, f + 3, b)
                )
        slope, offset = _reach(np.inf, tie, own[i], 1e-9)
        for step in range(starts[turn], starts[turn] + len(to_box)):
            b = np.uint64(step if step < len(to_box) else step - len(to_box))
            if to_box[b] > slope * boxes[1, _AXES, b] + offset:
                continue
            block, within = values[b], False
            for place in range(_BLOCK):
                squares[place] = (
                    _to_target(query, block, 0, place)
                    + _to_target(query, block, 4, place)
                    + _to_target(query, block, 8, place)
                    + _to_target(query, block, 12, place)
                )
                within |= squares[place] <= slope * block[_AXES * _BLOCK + place] + offset
            for place in range(_BLOCK if within else 0):
                if squares[place] <= slope * block[_AXES * _BLOCK + place] + offset:
                    j = members[b, place]
                    if not (avoid_self and j == i):
                        _offer(queries[i], targets, j, own[i] + theirs[j], turn, chosen, costs)
                        slope, offset = _reach(costs[turn, 0], tie, own[i], 1e-9)
