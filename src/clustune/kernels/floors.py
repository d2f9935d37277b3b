"""Floors: lower bounds on squared distances, in one byte each.

Reading distances from memory is most of the cost of k-means++. Floors take an eighth of the room,
and are close enough to rule out nearly every losing candidate.

A distance to a point is counted in that point's own quantum, and rounded down. The point's level
is the distance to its nearest centre so far, in the same quantum.
"""

import numpy as np

from clustune.kernels.compiling import REORDERED, helper
from clustune.kernels.distances import squared_norms

SIDE_BY_SIDE = 6  # rows read at once, since memory serves several streams faster than one
_MOST = 255
_STRIP = 64  # rows of a table made at once

# Each point's quantum, level and weight; and room for a flag each, as bytes and as words of eight.
Screen = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]
SCREEN = "Tuple((f4[::1], f4[::1], f4[::1], u1[::1], u8[::1]))"


class Floors:
    """Between `points` in float32, centred and in the unit ball."""

    def __init__(self, points: np.ndarray) -> None:
        self._points, norms = points, squared_norms(points)
        # A byte spans twice a point's mean squared distance, so that far points blur no others.
        self.quanta = 2 * (norms + norms.mean()) / _MOST + np.float32(1e-30)
        self._norms = norms * (1 - 2.5e-7 * (points.shape[1] + 4))  # by more than rounding adds
        # The product of (-2c, 1, |c|²) with (x, |x|², 1) is the squared distance from c to x.
        self._targets = np.empty((points.shape[1] + 2, len(points)), np.float32)
        self._targets[:-2], self._targets[-2], self._targets[-1] = points.T, self._norms, 1
        self._targets /= self.quanta

    def of(self, rows: np.ndarray | slice) -> np.ndarray:
        """From the points in `rows` to all."""
        norms = self._norms[rows]
        sources = np.ones((len(norms), len(self._targets)), np.float32)
        sources[:, :-2], sources[:, -1] = -2 * self._points[rows], norms
        return _as_bytes(sources @ self._targets)

    def table(self, squares: np.ndarray) -> np.ndarray:
        """Between all points. It is quicker from their squared distances, unless that is empty."""
        n, scales = len(self.quanta), (1 - 1e-6) / self.quanta
        table = np.empty((n, n), np.uint8)
        for start in range(0, n, _STRIP):
            rows = slice(start, start + _STRIP)
            table[rows] = _as_bytes(squares[rows] * scales) if len(squares) else self.of(rows)
        return table

    def screen(self, repeats: np.ndarray) -> Screen:
        """For a sample that has each point so many times, with the levels still to be set."""
        flags = np.zeros(-(-len(repeats) // 8) * 8, np.uint8)
        levels, weights = np.empty_like(self.quanta), repeats * self.quanta
        return self.quanta, levels, weights, flags, flags.view(np.uint64)


def _as_bytes(quanta: np.ndarray) -> np.ndarray:
    return quanta.clip(0, _MOST, out=quanta).astype(np.uint8)


@helper(REORDERED)
def bound_gains(floors: np.ndarray, rows: np.ndarray, screen: Screen, bounds: np.ndarray) -> None:
    """The most by which a new centre, with one of the `rows` of `floors`, can lower the inertia."""
    _, levels, weights, _, _ = screen
    for slot in range(0, len(rows), SIDE_BY_SIDE):
        ra, rb, rc = rows[slot], rows[slot + 1], rows[slot + 2]
        rd, re, rf = rows[slot + 3], rows[slot + 4], rows[slot + 5]
        a = b = c = d = e = f = np.float32(0)
        for j in range(len(levels)):
            weight, level = weights[j], levels[j]
            a += weight * _excess(level, floors[ra, j])
            b += weight * _excess(level, floors[rb, j])
            c += weight * _excess(level, floors[rc, j])
            d += weight * _excess(level, floors[rd, j])
            e += weight * _excess(level, floors[re, j])
            f += weight * _excess(level, floors[rf, j])
        bounds[slot], bounds[slot + 1], bounds[slot + 2] = a, b, c
        bounds[slot + 3], bounds[slot + 4], bounds[slot + 5] = d, e, f


@helper()
def _excess(level: np.float32, floor: np.uint8) -> np.float32:
    excess, zero = level - np.float32(floor), np.float32(0)
    return excess if excess > zero else zero


@helper()
def list_reached(floors: np.ndarray, screen: Screen, reached: np.ndarray) -> int:
    """How many points have `floors` below their levels. They go into `reached`, twice as long.

    They are few, so their flags are searched a word at a time, and without a branch to mispredict.
    """
    _, levels, _, flags, words = screen
    for j in range(len(levels)):
        flags[j] = np.float32(floors[j]) < levels[j]
    end = len(flags)  # The words that hold any flag are listed behind the points.
    for word in range(len(words)):
        reached[np.uint64(end)] = 8 * word
        end += words[word] != 0
    count = 0
    for place in range(len(flags), end):
        first = reached[np.uint64(place)]
        for offset in range(8):
            reached[np.uint64(count)] = point = np.uint64(first + offset)
            count += flags[point]
    return count
