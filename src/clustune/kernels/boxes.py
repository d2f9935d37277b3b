"""Weighted points in blocks of near ones, with a box around each block and each group of blocks.

All of it is in float32 and on the leading axes, so it gives lower bounds of Ward's cost. Points
or boxes lie side by side in lanes, axis by axis and last their weights, so that loops vectorize.
"""

from typing import NamedTuple

import numpy as np

from clustune.kernels.compiling import REORDERED, helper, kernel
from clustune.kernels.distances import aligned_empty

AXES, LANES = 16, 32
LANE = LANES - 1  # the bits of a lane's number
SPENT = 2**31 - 1  # a key above all others

_WEIGHTS = AXES * LANES  # where they begin
_HIGH = _WEIGHTS + LANES  # Boxes have their lowest values, and from here their highest.
_FAR = 1e15  # where an empty lane lies
_SAMPLE = 16  # points that choose a split


class Boxes(NamedTuple):
    members: np.ndarray  # by block and lane, a point's number
    blocks: np.ndarray  # its values
    groups: np.ndarray  # the boxes around the blocks
    top: np.ndarray  # those around the groups


_NO_BOXES = np.array([[_FAR] * _HIGH + [-_FAR] * _WEIGHTS + [0] * LANES], np.float32)


def boxed(points: np.ndarray, weights: np.ndarray) -> tuple[Boxes, np.ndarray]:
    """The boxes of these points, and each point's block."""
    order, block_of = np.arange(len(points)), np.empty(len(points), np.int64)
    starts, pending = np.empty((2, len(points) + 1), np.int64)
    count = _divide(points, order, starts, pending)
    groups = -(-count // LANES)
    boxes = Boxes(
        np.empty((count, LANES), np.int64),
        aligned_empty((count, _HIGH), np.float32),
        _NO_BOXES.repeat(groups, axis=0),
        _NO_BOXES.repeat(-(-groups // LANES), axis=0),
    )
    boxes.blocks.fill(0)
    _fill(points, weights, order, starts, *boxes, block_of)
    return boxes, block_of


@kernel("i8(f8[:, ::1], i8[::1], i8[::1], i8[::1])")
def _divide(points: np.ndarray, order: np.ndarray, starts: np.ndarray, pending: np.ndarray) -> int:
    """Split `order` as a k-d tree does, into runs that fit in a block. Returns their number."""
    blocks, depth, starts[0], pending[0] = 0, 0, 0, len(points)
    while depth >= 0:
        start, stop = starts[blocks], pending[depth]
        if stop - start <= LANES:
            blocks, depth = blocks + 1, depth - 1
            starts[blocks] = stop
            continue
        axis, middle, widest, step = 0, 0.0, -1.0, (stop - start) // _SAMPLE
        for f in range(min(points.shape[1], AXES)):
            total = squares = 0.0
            for sample in range(_SAMPLE):
                value = points[order[start + sample * step], f]
                total, squares = total + value, squares + value * value
            if squares - total * total / _SAMPLE > widest:
                axis, middle, widest = f, total / _SAMPLE, squares - total * total / _SAMPLE
        cut = start
        for place in range(start, stop):
            point = order[place]
            order[place], order[cut] = order[cut], point
            cut += points[point, axis] < middle
        depth += 1
        pending[depth] = cut if start + 4 <= cut <= stop - 4 else (start + stop) // 2
    return blocks


@kernel(
    "(f8[:, ::1], f8[::1], i8[::1], i8[::1], i8[:, ::1], f4[:, ::1], f4[:, ::1], f4[:, ::1],"
    " i8[::1])"
)
def _fill(
    points: np.ndarray,
    weights: np.ndarray,
    order: np.ndarray,
    starts: np.ndarray,
    members: np.ndarray,
    blocks: np.ndarray,
    groups: np.ndarray,
    top: np.ndarray,
    block_of: np.ndarray,
) -> None:
    for b in range(len(blocks)):
        size, group = starts[b + 1] - starts[b], b // LANES
        for lane in range(size):
            members[b, lane] = j = order[starts[b] + lane]
            block_of[j], blocks[b, _WEIGHTS + lane] = b, weights[j]
            for f in range(min(points.shape[1], AXES)):
                blocks[b, f * LANES + lane] = points[j, f]
        for at in range(0, _HIGH, LANES):
            low = high = blocks[b, at]
            for lane in range(size):
                value = blocks[b, at + lane]
                low, high = value if value < low else low, value if value > high else high
            _widen(groups[group], at + b % LANES, low, high)
            _widen(top[group // LANES], at + group % LANES, low, high)
        for lane in range(size, LANES):
            blocks[b, lane] = _FAR


@helper()
def _widen(boxes: np.ndarray, at: int, low: np.float32, high: np.float32) -> None:
    boxes[at] = low if low < boxes[at] else boxes[at]
    boxes[_HIGH + at] = high if high > boxes[_HIGH + at] else boxes[_HIGH + at]


# Only a loop with none inside it vectorizes, so the axes are written out. They count from a
# variable, since numba would compile a helper again for each literal.


@helper(REORDERED)
def boxes_within(
    query: np.ndarray, weight: np.float32, boxes: np.ndarray, reach: np.float32
) -> int:
    """A bit for each lane whose box may hold a point that costs no more than `reach`."""
    bits, f = np.uint32(0), np.int64(0)
    for lane in range(LANES):
        square = _to_box(query, boxes, f, lane) + _to_box(query, boxes, f + 4, lane)
        square += _to_box(query, boxes, f + 8, lane) + _to_box(query, boxes, f + 12, lane)
        if square <= reach * (weight + boxes[_HIGH + _WEIGHTS + lane]):
            bits = np.uint32(bits | np.uint32(1 << lane))
    return int(np.int64(bits))


@helper()
def lowest_lane(bits: int) -> int:
    """The lowest bit alone is a power of 2, whose exponent can be read off a float."""
    return int(np.float32(bits & -bits).view(np.int32) >> 23) - 127


@helper(REORDERED)
def costs_of_targets(
    query: np.ndarray, weight: np.float32, block: np.ndarray, keys: np.ndarray
) -> np.int32:
    """As keys, of which it returns the least: a cost's bits, with the lowest ones its lane's.

    Such integers are in the order of the costs, and unlike floats their minimum vectorizes.
    """
    least, f = np.int32(SPENT), np.int64(0)
    for lane in range(LANES):
        square = _to_point(query, block, f, lane) + _to_point(query, block, f + 4, lane)
        square += _to_point(query, block, f + 8, lane) + _to_point(query, block, f + 12, lane)
        cost = np.float32(square / (weight + block[_WEIGHTS + lane]))
        keys[lane] = key = np.int32(cost.view(np.int32) & ~LANE | lane)
        least = key if key < least else least
    return least


@helper()
def least_of(keys: np.ndarray) -> np.int32:
    least = keys[0]
    for lane in range(len(keys)):
        least = keys[lane] if keys[lane] < least else least
    return least


@helper(REORDERED)
def _to_point(query: np.ndarray, block: np.ndarray, f: int, lane: int) -> np.float32:
    """The squared distance along four axes from f."""
    at = f * LANES + lane
    p, q = query[f] - block[at], query[f + 1] - block[at + LANES]
    r, s = query[f + 2] - block[at + 2 * LANES], query[f + 3] - block[at + 3 * LANES]
    return p * p + q * q + r * r + s * s


@helper(REORDERED)
def _to_box(query: np.ndarray, boxes: np.ndarray, f: int, lane: int) -> np.float32:
    """Likewise."""
    p, q = _outside(query, boxes, f, lane), _outside(query, boxes, f + 1, lane)
    r, s = _outside(query, boxes, f + 2, lane), _outside(query, boxes, f + 3, lane)
    return p * p + q * q + r * r + s * s


@helper()
def _outside(query: np.ndarray, boxes: np.ndarray, f: int, lane: int) -> np.float32:
    value, low, high = query[f], boxes[f * LANES + lane], boxes[_HIGH + f * LANES + lane]
    inside = value if value > low else low
    return value - (inside if inside < high else high)
