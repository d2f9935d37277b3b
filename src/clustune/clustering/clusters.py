"""A clustering as its user sees it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clustune.data.columns.traits import Trait


@dataclass(frozen=True)
class Cluster:
    size: int
    stability: float  # NaN where the rows have no structure
    traits: list[Trait]
    typical: list[int]  # positions of rows
    known_class: str | None  # the commonest among its labelled rows

    @property
    def brief(self) -> str:
        """Three traits, or more if they are single words."""
        if not self.traits:
            return "no column stands out"
        shown = self.traits if all(trait.marker for trait in self.traits) else self.traits[:3]
        return ", ".join(trait.brief for trait in shown)


@dataclass(frozen=True)
class Clustering:
    method: str
    params: dict[str, Any]  # with the representation
    labels: np.ndarray
    clusters: list[Cluster]
    support: float  # its mean ARI with the pool, as the picker weighs that
    likeness: float  # its ARI with the pick

    def without_stability(self) -> "Clustering":
        """Methods agree on how to halve one cloud, and that makes no half of it a group."""
        return replace(self, clusters=[replace(one, stability=np.nan) for one in self.clusters])

    def relation_to(self, pick: "Clustering") -> str:
        more = len(self.clusters) - len(pick.clusters)
        return "finer" if more > 0 else "coarser" if more else "different"
