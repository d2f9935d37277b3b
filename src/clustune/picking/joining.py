"""Make the pick one that people would present: join the clusters that add too little."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clustune.kernels.nearest import neighbour_lists
from clustune.kernels.tallies import cluster_sums
from clustune.picking.choice import Beliefs, settled
from clustune.picking.pool import Candidate, Pool
from clustune.scoring.agreement import agreements, crosstab

# Chosen on half of the families of docs/picking.md.
_SMALL = 0.05  # of the rows. Where the mean cluster is so small, the pick stays as it is.
_SMALL_OF_MEAN = 0.25  # A small cluster also holds less than this share of the mean size.
_COST = 0.05  # the support that a step in log clusters must add,
_MOST_COSTLY = 12  # up to so many. Beyond, one cluster adds little even if it is real.
_FOUND_AGAIN = 0.5  # a mean Jaccard index
_MOST_OUTSIDE = 0.1  # of the neighbours of a cluster that lies apart
_NEIGHBOURS = 5
_VIEWS = 8  # drawn by their chances
_MOST_ROUNDS = 8


@dataclass(frozen=True, kw_only=True)
class Joined(Candidate):
    former: np.ndarray  # each row's small cluster that is now joined to others, or -1


def former_clusters(candidate: Candidate) -> np.ndarray | None:
    return candidate.former if isinstance(candidate, Joined) else None


def worth(support: float, count: int) -> float:
    return support - _COST * np.log(min(count, _MOST_COSTLY))


def presentable(pick: Candidate, pool: Pool, beliefs: Beliefs) -> Candidate:
    """Its firm clusters stay. Any other must not be small, and must be worth its cost."""
    if pick.count * _SMALL > 1:
        return pick
    jury = _Jury(beliefs, pick.labels, _firm(pick.labels, pool, beliefs))
    labels = jury.polished(pick.labels)
    while (fewer := jury.without_weakest(labels)) is not None:
        labels = fewer
    if np.array_equal(labels, pick.labels):
        return pick
    is_gone = _best_jaccards(pick.labels, labels) <= _FOUND_AGAIN
    is_gone &= np.bincount(pick.labels) < _SMALL * len(labels)  # A larger one gets parts anyway.
    former = np.where(is_gone[pick.labels], pick.labels, -1)
    return Joined(**vars(settled(pool, beliefs, "consensus", labels)), former=former)


def _small(labels: np.ndarray) -> np.ndarray:
    sizes = np.bincount(labels)
    return sizes < min(_SMALL * len(labels), _SMALL_OF_MEAN * sizes.mean())


def _firm(labels: np.ndarray, pool: Pool, beliefs: Beliefs) -> np.ndarray:
    """Which clusters are stable, and if they are small, apart too."""
    # A coarser clustering had no room for them all, so it has no say.
    highest = beliefs.labels.max(axis=1)
    finer = highest >= min(labels.max(), highest.max())
    jaccards = [_best_jaccards(labels, other) for other in beliefs.labels[finer]]
    stability = np.average(jaccards, axis=0, weights=beliefs.chances[finer])
    outside = np.zeros(len(labels))
    for view, times in Counter(candidate.view for candidate in beliefs.drawn(_VIEWS)).items():
        near = neighbour_lists(pool.views[view].points, 1, _NEIGHBOURS)["neighbours"]
        outside += times / _VIEWS * (labels[near] != labels[:, None]).mean(axis=1)
    is_apart = np.bincount(labels, outside) <= _MOST_OUTSIDE * np.bincount(labels)
    return (stability > _FOUND_AGAIN) & (is_apart | ~_small(labels))


@dataclass(frozen=True)
class _Jury:
    """It changes a pick by what the believed clusterings say, and loses no firm cluster."""

    beliefs: Beliefs
    pick: np.ndarray
    is_firm: np.ndarray  # of each of its clusters

    def polished(self, labels: np.ndarray) -> np.ndarray:
        """Rows move to where they raise the support, so that the start matters less."""
        support = self._support(labels)
        for _ in range(_MOST_ROUNDS):
            moved = _closed_up(self._gains(labels, support).argmax(axis=0))
            if not self._allows(moved) or (raised := self._support(moved)) <= support:
                break
            labels, support = moved, raised
        return labels

    def without_weakest(self, labels: np.ndarray) -> np.ndarray | None:
        """Small clusters go first, and then those whose rows lose least by moving."""
        gains, own = self._gains(labels, self._support(labels)), (labels, np.arange(len(labels)))
        at_home, is_small = gains[own], _small(labels)
        gains[own] = -np.inf
        for one in np.lexsort([np.bincount(labels, at_home - gains.max(axis=0)), ~is_small]):
            joined = _closed_up(np.where(labels == one, gains.argmax(axis=0), labels))
            if self._allows(joined):
                fewer = self.polished(joined)
                return fewer if is_small[one] or self._worth(fewer) > self._worth(labels) else None
        return None

    def _allows(self, labels: np.ndarray) -> bool:
        kept = _best_jaccards(self.pick, labels) > _FOUND_AGAIN
        return bool(labels.max() > 0 and kept[self.is_firm].all())

    def _worth(self, labels: np.ndarray) -> float:
        return worth(self._support(labels), labels.max() + 1)

    def _support(self, labels: np.ndarray) -> float:
        return float(agreements(labels[None], self.beliefs.labels)[0] @ self.beliefs.chances)

    def _gains(self, labels: np.ndarray, support: float) -> np.ndarray:
        """By cluster and row. Joining two rows raises the ARI if their chance is above a bar."""
        bar = self._usual_chance + support * (0.5 - self._usual_chance)
        gains = cluster_sums(labels[None], self.beliefs.all_together)
        gains -= bar * np.bincount(labels)[:, None]
        gains[labels, np.arange(len(labels))] -= 1 - bar  # A row is no pair with itself.
        return gains

    @cached_property
    def _usual_chance(self) -> float:
        return float(self.beliefs.all_together.mean())


def _closed_up(labels: np.ndarray) -> np.ndarray:
    return np.unique(labels, return_inverse=True)[1].astype(np.int16)


def _best_jaccards(labels: np.ndarray, other: np.ndarray) -> np.ndarray:
    shared = crosstab(labels, other)
    return (shared / (shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared)).max(axis=1)
