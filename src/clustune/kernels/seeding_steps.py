"""The steps of one restart of greedy k-means++.

Each centre is the one of a few drawn candidates that lowers the inertia most. Floors bound each
candidate's gain, so exact distances are needed only from the likely winner, and only to the few
points that it may reach.
"""

from typing import NamedTuple

import numpy as np

from clustune.kernels.compiling import REORDERED, helper, kernel
from clustune.kernels.floors import SCREEN, SIDE_BY_SIDE, Floors, Screen, bound_gains, list_reached

_TIE = 1e-12  # Gains this close are equal but for rounding, and the first candidate wins.
_SLACK = 1.001  # for a bound, which is summed in float32
_RUN = 64  # rows of a sample that are summed at once

# The arrays that the kernel takes in groups, as `Progress` describes them.
Arrays = tuple[np.ndarray, ...]
_DISTANCES = "Tuple((f4[:, ::1], f8[:, ::1], f8[::1], f4[::1], f8[::1]))"
_DRAWS = "Tuple((u4[::1], f8[:, ::1], f8[::1]))"
_OFFERS = "Tuple((u8[::1], f8[::1], u4[:, ::1], f8[:, ::1]))"


class Restart(NamedTuple):
    sample: np.ndarray  # rows, with repeats
    first: int  # the row of the first centre
    uniform: np.ndarray  # random numbers, by later centre and candidate


class Progress:
    """A restart's `centres` so far, and the `candidates` for the next.

    `closest` has the squared distance to the nearest centre, from each point that is in the sample
    or `checked`. Distances come from the table of `squares`, unless that is empty.
    """

    def __init__(
        self,
        points: np.ndarray,
        squares: np.ndarray,
        floors: Floors,
        restart: Restart,
        checked: np.ndarray,
    ) -> None:
        n, (later, tries) = len(points), restart.uniform.shape
        self.centres, self.closest = np.empty(later + 1, np.int64), np.empty(n)
        self.candidates = np.full(tries, restart.first, np.int64)
        sample = restart.sample.astype(np.uint32, copy=False)
        repeats = np.bincount(sample, minlength=n).astype(np.float32)
        distances = points, squares, self.closest, repeats, checked
        draws = sample, restart.uniform, np.empty(-(-len(sample) // _RUN))
        # Each candidate's row of floors, and its bound. Then the points that a candidate reaches,
        # and their distances: twice, to keep those of the best so far.
        slots = -(-tries // SIDE_BY_SIDE) * SIDE_BY_SIDE
        rows, bounds = np.zeros(slots, np.uint64), np.empty(slots)
        offers = rows, bounds, np.empty((2, 2 * n + 8), np.uint32), np.empty((2, n))
        self._arrays = distances, floors.screen(repeats), draws, offers

    def advance(self, floors: np.ndarray, by_point: bool, start: int, stop: int) -> None:
        """Take the centres from `start` to `stop`. `floors` has a row by point, or by candidate."""
        _advance(floors, by_point, start, stop, self.centres, self.candidates, *self._arrays)


@kernel(f"(u1[:, ::1], b1, i8, i8, i8[::1], i8[::1], {_DISTANCES}, {SCREEN}, {_DRAWS}, {_OFFERS})")
def _advance(
    floors: np.ndarray,
    by_point: bool,
    start: int,
    stop: int,
    centres: np.ndarray,
    candidates: np.ndarray,
    distances: Arrays,
    screen: Screen,
    draws: Arrays,
    offers: Arrays,
) -> None:
    _, _, closest, repeats, checked = distances
    quanta, levels, _, _, _ = screen
    rows, bounds, reached, lowered = offers
    if start == 0:
        for j in range(len(closest)):  # At 0, a point that does not count is never reached.
            closest[j] = levels[j] = np.inf if repeats[j] + checked[j] > 0 else 0.0
    for step in range(start, stop):
        for slot in range(len(candidates)):
            rows[slot], bounds[slot] = candidates[slot] if by_point else slot, 0.0
        if step:
            bound_gains(floors, rows, screen, bounds)
        # Try the candidates from the highest bound down, while one could still win.
        winner, best, kept, size = 0, -1.0, 0, 0
        for _ in range(len(candidates) if step else 1):
            slot = 0
            for other in range(len(candidates)):
                slot = other if bounds[other] > bounds[slot] else slot
            if bounds[slot] * _SLACK < best:
                break
            bounds[slot], spare = -1.0, 1 - kept
            count = list_reached(floors[rows[slot]], screen, reached[spare])
            gain = _gain(distances, candidates[slot], count, reached[spare], lowered[spare])
            wins_tie = slot < winner and gain >= best * (1 - _TIE)
            if step == 0 or wins_tie or gain > best * (1 + _TIE):
                winner, best, kept, size = slot, gain, spare, count
        centres[step] = candidates[winner]
        for i in range(size):
            j, square = reached[kept, i], lowered[kept, i]
            closest[j], levels[j] = square, np.float32(square) / quanta[j]
        if step + 1 < len(centres):
            _draw(closest, draws, step, candidates)


@helper(REORDERED)
def _gain(
    distances: Arrays, centre: int, count: int, reached: np.ndarray, lowered: np.ndarray
) -> float:
    """How much a centre lowers the inertia. `lowered` gets the new distances of those `reached`."""
    points, squares, closest, repeats, _ = distances
    for i in range(count):
        if len(squares):
            lowered[i] = squares[centre, reached[i]]
        else:
            j, square = reached[i], np.float32(0)
            for f in range(points.shape[1]):
                gap = points[centre, f] - points[j, f]
                square += gap * gap
            lowered[i] = square
    gain = 0.0
    for i in range(count):
        j = reached[i]
        lowered[i] = least = min(lowered[i], closest[j])
        gain += repeats[j] * (closest[j] - least)
    return gain


@helper(REORDERED)
def _draw(closest: np.ndarray, draws: Arrays, step: int, candidates: np.ndarray) -> None:
    """Rows of the sample, in proportion to `closest`. Sums of runs beat one cumulative sum."""
    sample, uniform, before_run = draws
    total = 0.0
    for run in range(len(before_run)):
        members, part = sample[run * _RUN : (run + 1) * _RUN], 0.0
        for i in range(len(members)):
            part += closest[members[i]]
        before_run[run] = total
        total += part
    for slot in range(len(candidates)):
        target, run = uniform[step, slot] * total, 0
        for later in range(1, len(before_run)):
            run += before_run[later] < target
        place = run * _RUN
        cumulative = before_run[run] + closest[sample[place]]
        while cumulative < target and place + 1 < len(sample):
            place += 1
            cumulative += closest[sample[place]]
        candidates[slot] = sample[place]
