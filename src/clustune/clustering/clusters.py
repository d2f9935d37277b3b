"""A clustering as the model holds it, and the ways to group its parts."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import scipy

from clustune.core.partition import as_partition, cut
from clustune.errors import InputError

NO_CLUSTER = -1
_SLIVER = 0.04  # of a cluster. Cutting off less is no answer to a split.


@dataclass(frozen=True)
class Grouping:
    """The clusters that a user sees: one clustering, at some level, with any corrections."""

    which: int  # the clustering: 0 for the pick, or an alternative
    homes: np.ndarray  # the number of each part's cluster

    @property
    def numbers(self) -> list[int]:
        return np.unique(self.homes).tolist()

    def labels(self, parts: np.ndarray) -> np.ndarray:
        return np.append(self.homes, NO_CLUSTER).astype(np.int64)[parts]

    def key(self, number: int) -> str:
        """The same for the same cluster, whatever its number and whatever becomes of the others."""
        return f"{self.which}:{','.join(map(str, np.flatnonzero(self.homes == number)))}"

    def is_like(self, other: "Grouping") -> bool:
        """But for the numbers."""
        mine, theirs = (as_partition(one.homes, len(one.homes)) for one in (self, other))
        return self.which == other.which and np.array_equal(mine, theirs)

    def merged(self, numbers: list[int]) -> "Grouping":
        return replace(self, homes=np.where(np.isin(self.homes, numbers), min(numbers), self.homes))

    @property
    def has_holes(self) -> bool:
        """Such numbers were kept from an earlier clustering, and so they stay."""
        return self.numbers[-1] >= len(self.numbers)

    def closed_up(self) -> "Grouping":
        return replace(self, homes=np.unique(self.homes, return_inverse=True)[1])


@dataclass(frozen=True)
class Clustering:
    """Its clusters are made of parts, which lie in a row as `picking/nesting.py` explains."""

    method: str
    params: dict[str, Any]  # with the representation
    support: float  # its mean ARI with the pool, as the picker weighs that
    assigner: int
    parts: np.ndarray  # of each of that one's exemplars
    rare_parts: np.ndarray  # of each rare group
    homes: np.ndarray  # the number of each part's cluster, as it was found
    sizes: np.ndarray  # of the parts, in rows or in their weights
    gaps: np.ndarray  # A gap of 0 is never cut.
    heights: list[int]  # of its levels

    def levels(self, current: Grouping) -> list[Grouping]:
        """From coarse to fine. `current` replaces the nearest, and the others nest with it."""
        cuts = [cut(self.gaps, height) for height in self.heights]
        own = np.abs(np.log([(one[-1] + 1) / len(current.numbers) for one in cuts])).argmin()
        coarser = [_joined(one, current.homes) for one in cuts[:own]]
        finer = [_crossed(one, current.homes) for one in cuts[own + 1 :]]
        by_count = {one.max() + 1: one for one in coarser + finer if one.max() > 0}
        levels = {
            k: replace(current, homes=by_size(one, self.sizes)) for k, one in by_count.items()
        }
        found = replace(current, homes=self.homes)  # It may have numbers from an earlier file.
        levels |= {count: found for count, level in levels.items() if level.is_like(found)}
        levels[len(current.numbers)] = current
        return [levels[count] for count in sorted(levels)]

    def split(self, current: Grouping, number: int, new: int) -> Grouping:
        """At its widest gap. The smaller side becomes the cluster `new`."""
        parts = np.flatnonzero(current.homes == number)
        widths = [self.gaps[start:end].max() for start, end in pairwise(parts)]
        if not np.any(widths):
            raise InputError(
                f"cluster {number} is too small or too uniform to split again",
                "cluster its rows by themselves",
            )
        before = self.sizes[parts].cumsum()[:-1] / self.sizes[parts].sum()
        if np.any(even := np.where(np.minimum(before, 1 - before) >= _SLIVER, widths, 0)):
            widths = even.tolist()
        homes = current.homes.copy()
        homes[min(np.split(parts, [np.argmax(widths) + 1]), key=lambda s: self.sizes[s].sum())] = (
            new
        )
        return replace(current, homes=homes)


def by_size(homes: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Numbered from 0 for the largest."""
    homes = as_partition(homes, len(homes))
    return np.argsort(-np.bincount(homes, sizes), kind="stable").argsort()[homes]


def _joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    links = scipy.sparse.csr_array((np.ones(len(first)), (first, second)))
    return scipy.sparse.csgraph.connected_components(links @ links.T)[1][first]


def _crossed(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.unique(first * (second.max() + 1) + second, return_inverse=True)[1]
