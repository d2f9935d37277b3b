"""Ward's merges from centroids, with no distance matrix.

Clusters that are each other's nearest can merge in any order, so all such pairs merge in a round,
and only those whose nearest has changed search again. Ties may break otherwise than in scipy.
"""

import numpy as np

from clustune.kernels.compiling import kernel
from clustune.kernels.screening import Points, Screen
from clustune.kernels.union_find import by_height

_UNKNOWN = -1


def ward_merges(points: np.ndarray, screen: Screen) -> tuple[np.ndarray, bool]:
    """The merges of points that the screen has placed, and whether any choice was a tie."""
    count, any_tie = len(points), False
    centres, weights = points.copy(), np.ones(count)  # A weight is 1 over a cluster's size.
    partner, member = np.full(count, _UNKNOWN), np.arange(count)
    merges, moved_to = np.empty((count - 1, 3)), np.empty(count, np.int64)
    while count > 1:
        clusters = Points(centres[:count], weights[:count])
        asking = np.flatnonzero(partner[:count] == _UNKNOWN)
        partner[asking], tied = screen.cheapest(clusters, asking, clusters)
        any_tie |= bool(tied.any())
        left = _merge_pairs(*clusters, partner, member, moved_to, merges[len(points) - count :])
        if left == count:  # Ties have made a cycle of old choices and new. New ones make none.
            partner[:] = _UNKNOWN
        count = left
    return by_height(merges), any_tie


@kernel("i8(f8[:, ::1], f8[::1], i8[::1], i8[::1], i8[::1], f8[:, ::1])")
def _merge_pairs(
    centres: np.ndarray,
    weights: np.ndarray,
    partner: np.ndarray,
    member: np.ndarray,
    moved_to: np.ndarray,
    merges: np.ndarray,
) -> int:
    """Merge those that chose each other, and close the gaps. Returns how many clusters are left."""
    for a in range(len(centres)):
        moved_to[a] = _UNKNOWN if partner[partner[a]] == a else 0
    left = made = 0
    for a in range(len(centres)):
        b, centre, merging = partner[a], centres[a], moved_to[a] == _UNKNOWN
        if merging and b < a:
            continue
        if merging:
            both, square = weights[a] + weights[b], 0.0
            for f in range(len(centre)):
                gap = centres[b, f] - centre[f]
                square += gap * gap
                centre[f] += gap * (weights[a] / both)
            merges[made, 0], merges[made, 1] = member[a], member[b]
            merges[made, 2] = np.sqrt(2 * square / both)
            weights[a] *= weights[b] / both
            made += 1
        else:
            moved_to[a] = left
        for f in range(len(centre)):
            centres[left, f] = centre[f]
        weights[left], partner[left], member[left] = weights[a], b, member[a]
        left += 1
    for a in range(left):
        partner[a] = moved_to[partner[a]]
    return left
