"""The cheapest of many targets, by Ward's cost: screened in float32, and decided in float64.

From query i, target j costs their squared distance over `own[i] + theirs[j]`. All points lie in
the unit ball, and no weight is above 1. The screen is boxes around near targets if the rows suit
those, and otherwise products through BLAS.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from clustune.kernels.boxes import (
    AXES,
    LANE,
    LANES,
    SPENT,
    boxed,
    boxes_within,
    costs_of_targets,
    least_of,
    lowest_lane,
)
from clustune.kernels.compiling import REORDERED, helper, kernel
from clustune.kernels.distances import in_unit_ball, squared_norms

_QUERIES, _TARGETS = 256, 512  # in one product
_MOST_FEATURES = 128  # for which principal axes are worth finding
_LIBRARY_ROUNDING = 1e-12  # of a squared distance, as a share of the longest row's squared norm
WIDEST_TIE = 1e-6  # Rows far from the origin have a wider margin, within which little is ruled out.


class Points(NamedTuple):
    coordinates: np.ndarray
    weights: np.ndarray


def tie_margin(X: np.ndarray, radius: float) -> float:
    """Rounding decides the library's choice between squared distances this close, in the ball."""
    return float(_LIBRARY_ROUNDING * squared_norms(X).max() / radius**2)


class Screen:
    """For searches among a matrix's rows and means of them, all `placed` in the unit ball."""

    def __init__(self, X: np.ndarray) -> None:
        self._origin, self._axes = X.mean(axis=0), None
        self.rows, self._radius = in_unit_ball(X)
        self.tie = min(tie_margin(X, self._radius), WIDEST_TIE)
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
            boxes, block_of = boxed(*targets)
            starts = block_of[asking if near is None else near]
            turns = starts.astype(np.uint16).argsort(kind="stable")  # by radix; any order is right
            _by_boxes(
                search, starts, turns, *boxes, np.zeros(AXES, np.float32), np.empty(LANES, np.int32)
            )
        else:
            coarse = targets.coordinates.astype(np.float32)
            norms, weights = squared_norms(coarse), targets.weights.astype(np.float32)
            for first in range(0, len(asking), _QUERIES):
                batch = -2 * queries.coordinates[asking[first:][:_QUERIES]].astype(np.float32)
                lengths = squared_norms(batch) / 4
                for start in range(0, len(coarse), _TARGETS):
                    products = batch @ coarse[start : start + _TARGETS].T
                    _by_products(search, first, start, products, lengths, norms, weights)
        return chosen, costs[:, 1] - costs[:, 0] <= self.tie


def _suit_boxes(rows: np.ndarray) -> bool:
    """Whether the leading axes alone rule out nearly all rows as a row's near neighbours."""
    sample = rows[:: len(rows) // 16 + 1]
    squares = cdist(sample, rows, "sqeuclidean")
    reach = np.quantile(squares, 0.001, axis=1, keepdims=True, method="higher")
    return bool(np.mean(cdist(sample[:, :AXES], rows[:, :AXES], "sqeuclidean") < reach) < 0.02)


@helper(REORDERED)
def _offer(search: tuple, turn: int, j: int) -> float:
    """Keep the least cost, the first target with it, and the next least.

    Returns the most that a rival may cost, with room for float32's relative error.
    """
    queries, own, asking, targets, theirs, avoid_self, tie, chosen, costs = search
    i, square = asking[turn], 0.0
    for f in range(queries.shape[1]):
        gap = queries[i, f] - targets[j, f]
        square += gap * gap
    cost = np.inf if avoid_self and i == j else square / (own[i] + theirs[j])
    if cost < costs[turn, 0] or (cost == costs[turn, 0] and j < chosen[turn]):
        chosen[turn], costs[turn, 0], costs[turn, 1] = j, cost, costs[turn, 0]
    elif cost < costs[turn, 1]:
        costs[turn, 1] = cost
    return _reach(costs[turn, 0], tie)


@helper()
def _reach(cost: float, tie: float) -> float:
    return (cost + tie) * 1.0002 if cost < 1e20 else 1e20


_SEARCH = "Tuple((f8[:, ::1], f8[::1], i8[::1], f8[:, ::1], f8[::1], b1, f8, i8[::1], f8[:, ::1]))"


@kernel(f"({_SEARCH}, i8, i8, f4[:, ::1], f4[::1], f4[::1], f4[::1])")
def _by_products(
    search: tuple,
    first: int,
    start: int,
    products: np.ndarray,
    lengths: np.ndarray,
    norms: np.ndarray,
    weights: np.ndarray,
) -> None:
    """`products` are -2 times those of the turns from `first` and the targets from `start`."""
    queries, own, asking, _, _, _, tie, _, costs = search
    norms, weights = norms[start:], weights[start:]
    for row in range(len(products)):
        turn, allowance = first + row, 4e-7 * (queries.shape[1] + 8) - lengths[row]
        reach, weight = np.float32(_reach(costs[turn, 0], tie)), np.float32(own[asking[turn]])
        allowance, within = np.float32(allowance), False
        for j in range(products.shape[1]):
            within |= products[row, j] + norms[j] <= reach * (weight + weights[j]) + allowance
        for j in range(products.shape[1] if within else 0):
            if products[row, j] + norms[j] <= reach * (weight + weights[j]) + allowance:
                reach = np.float32(_offer(search, turn, start + j))


@kernel(
    f"({_SEARCH}, i8[::1], i8[::1], i8[:, ::1], f4[:, ::1], f4[:, ::1], f4[:, ::1], f4[::1],"
    " i4[::1])"
)
def _by_boxes(
    search: tuple,
    starts: np.ndarray,
    turns: np.ndarray,
    members: np.ndarray,
    blocks: np.ndarray,
    groups: np.ndarray,
    top: np.ndarray,
    query: np.ndarray,
    keys: np.ndarray,
) -> None:
    """A search goes round the blocks from its start. `turns` keeps near searches together."""
    queries, own, asking = search[0], search[1], search[2]
    for turn in turns:
        for f in range(min(queries.shape[1], AXES)):
            query[f] = queries[asking[turn], f]
        weight, reach = np.float32(own[asking[turn]]), np.float32(1e20)
        first_group, first_bit, near_groups = starts[turn] // LANES, 1 << (starts[turn] & LANE), 0
        for step in range(-1, len(groups)):
            group, bits = first_group, first_bit  # The first block, alone, sets the reach.
            if step >= 0:
                group += step if group + step < len(groups) else step - len(groups)
                if step == 0 or group & LANE == 0:
                    near_groups = boxes_within(query, weight, top[group // LANES], reach)
                if not near_groups >> (group & LANE) & 1:
                    continue
                bits = boxes_within(query, weight, groups[group], reach)
                bits &= ~first_bit if step == 0 else -1
            while bits:
                block, bits = np.uint64(group * LANES + lowest_lane(bits)), bits & (bits - 1)
                key = costs_of_targets(query, weight, blocks[block], keys)
                while key <= np.float32(reach).view(np.int32):
                    cost = _offer(search, turn, members[block, key & LANE])
                    reach = np.float32(cost + 1e-9 / weight)
                    keys[key & LANE] = SPENT
                    key = least_of(keys)
