"""How methods compare over datasets, at one number of tries."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

ALPHA = 0.05
LEAST_UNITS = 6  # With fewer, no Wilcoxon test can reach ALPHA.
_TIE = 5e-4  # as a share of the score: about what three printed digits hide

Gaps = dict[str, list[str]]  # by dataset, the methods that have no result on it


def ties(first: Any, second: Any) -> np.ndarray:
    return np.isclose(first, second, rtol=_TIE, atol=1e-12)


def units_needed(methods: int) -> int:
    """The least Wilcoxon p is 2 / 2^units, and Holm multiplies it by the number of pairs."""
    return int(np.log2(max(methods * (methods - 1), 2) / ALPHA)) + 1


@dataclass(frozen=True)
class Comparison:
    t: int
    scores: pd.DataFrame  # by independent unit and method
    ranks: pd.Series  # by method, best first
    wins: pd.Series  # by method, the units on which it is the best or ties with it
    left_out: Gaps
    friedman_p: float  # NaN with too few units or methods
    pairs: pd.DataFrame
    focal: str | None = None  # the method that the others are reported against
    search: str = "random"

    @property
    def units(self) -> int:
        return len(self.scores)

    @property
    def means(self) -> pd.Series:
        return self.scores.mean()

    @property
    def leaders(self) -> list[str]:
        """The first method, and those that share its mean rank."""
        return list(self.ranks.index[self.ranks == self.ranks.min()])

    @property
    def tested(self) -> bool:
        return self.units >= LEAST_UNITS

    @property
    def can_tell_apart(self) -> bool:
        """Whether any pair could be significant, with so many methods."""
        return self.units >= units_needed(len(self.ranks))

    @property
    def statement(self) -> str:
        over = f"{self.units} independent dataset{'s' * (self.units != 1)}"
        needed = units_needed(len(self.ranks))
        if not self.tested:
            return f"{over}: too few to test differences, which takes {needed}"
        over += "" if np.isnan(self.friedman_p) else f", Friedman p = {self.friedman_p:.2g}"
        return over + ("" if self.can_tell_apart else f"; telling a pair apart takes {needed}")

    @property
    def reference(self) -> str | None:
        """The focal method, or else the first."""
        return self.focal if self.focal in self.ranks else next(iter(self.ranks.index), None)

    def against_each(self) -> pd.DataFrame:
        """The reference's pairs, all from its side."""
        first = self.pairs[self.pairs.method == self.reference]
        second = self.pairs[self.pairs.other == self.reference]
        turned = second.assign(other=second.method, lead=-second.lead, effect=-second.effect)
        return pd.concat([turned.assign(method=self.reference), first])

    def cliques(self) -> list[tuple[int, int]]:
        """The longest runs of ranked methods within which no two differ significantly."""
        if not self.tested:
            return []
        place = {method: i for i, method in enumerate(self.ranks.index)}
        differ = [
            (place[p.method], place[p.other]) for p in self.pairs.itertuples() if p.significant
        ]
        runs: list[tuple[int, int]] = []
        for first in range(len(place)):
            last = min((b for a, b in differ if a >= first), default=len(place)) - 1
            if last > first and (not runs or last > runs[-1][1]):
                runs.append((first, last))
        return runs
