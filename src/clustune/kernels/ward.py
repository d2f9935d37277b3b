"""Ward's merges from centroids, with no distance matrix.

Clusters that are each other's nearest can merge in any order, so all such pairs merge in a round,
and only those whose nearest has changed search again. Ties may break otherwise than in scipy.
"""

import numpy as np

from clustune.kernels.distances import squared_norms
from clustune.kernels.screening import Screen
from clustune.kernels.union_find import by_height


def ward_merges(X: np.ndarray) -> np.ndarray:
    """Rows of (a point, a point, height) in merging order."""
    centres, size, point = X - X.mean(axis=0), np.ones(len(X)), np.arange(len(X))
    partner, stale = np.zeros(len(X), np.int64), np.ones(len(X), bool)
    rounds, screen = [np.empty((0, 3))], Screen(centres)
    while (count := len(centres)) > 1:
        asking, everyone = np.flatnonzero(stale), np.arange(count)
        partner[asking] = screen.cheapest(
            centres[asking], 1 / size[asking], centres, 1 / size, asking, avoid_near=True
        )
        a = np.flatnonzero((partner[partner] == everyone) & (everyone < partner))
        if not len(a):  # Rounding has made a cycle of tied pairs; any link in it will do.
            a = np.array([_on_cycle(partner)])
        b = partner[a]
        gap, total = centres[b] - centres[a], size[a] + size[b]
        heights = np.sqrt(2 * size[a] * size[b] / total * squared_norms(gap))
        rounds.append(np.column_stack([point[a], point[b], heights]))
        centres[a] += gap * (size[b] / total)[:, None]
        size[a] = total
        merged, kept = np.zeros(count, bool), np.ones(count, bool)
        merged[a], merged[b], kept[b] = True, True, False
        stale, partner = merged[partner][kept], (np.cumsum(kept) - 1)[partner[kept]]
        centres, size, point = centres[kept], size[kept], point[kept]
    return by_height(np.vstack(rounds))


def _on_cycle(partner: np.ndarray) -> int:
    seen, cluster = set(), 0
    while cluster not in seen:
        seen.add(cluster)
        cluster = partner[cluster]
    return cluster
