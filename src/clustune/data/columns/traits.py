"""What can set a cluster apart, in the user's own columns, genes or words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.stats import rankdata

from clustune.core.matrix import Matrix

_DIGITS = 3


@dataclass(frozen=True)
class Trait:
    """`effect` is how much more often a row of the cluster ranks above another row than below."""

    name: str
    inside: str
    outside: str
    effect: float
    column: str
    marker: bool = False  # a word or a gene, whose name says it all

    @property
    def brief(self) -> str:
        return self.name if self.marker else f"{self.name} ({self.inside} vs {self.outside})"


@dataclass(frozen=True)
class Contrast:
    """Possible traits. The effect of each is a difference between the means of its `scores`."""

    scores: Matrix
    word: Callable[[int, np.ndarray, float], Trait]  # from its place, a cluster's rows, its effect
    least_effect: float
    lack_counts: float = 0  # how much it counts that a cluster has less
    most_traits: int | None = None  # for one cluster, where they would say the same


def number_contrast(
    names: list[str], X: np.ndarray, extremes: Sequence[str], written: Callable[[float, int], str]
) -> Contrast:
    ranks = np.full(X.shape, 0.5)
    for place, column in enumerate(X.T):
        known = ~np.isnan(column)
        ranks[known, place] = (rankdata(column[known]) - 0.5) / max(known.sum(), 1)

    def word(place: int, inside: np.ndarray, effect: float) -> Trait:
        column, words = X[:, place], extremes
        known = ~np.isnan(column)
        sides = [column[known & side] for side in (inside, ~inside)]
        if np.isin(column[known], (0, 1)).all():
            words = ("less often", "more often")
            one, other = (f"{side.mean():.0%}" for side in sides)
        else:
            one, other = (written(np.median(side), _DIGITS) for side in sides)
            if one == other:
                one, other = (f"mean {written(side.mean(), _DIGITS)}" for side in sides)
        name = f"{words[int(effect > 0)]} {_titled(names[place])}"
        return Trait(name, one, other, effect, names[place])

    return Contrast(2 * ranks, word, least_effect=0.25, lack_counts=1)


def marker_contrast(names: list[str], counts: Matrix, text: str = "") -> Contrast:
    """Of genes, or of the words in the column `text`."""
    present = sparse.csc_array(counts != 0).astype(float)

    def word(place: int, inside: np.ndarray, effect: float) -> Trait:
        name = names[place] if text else _titled(names[place])
        has = present[:, [place]].toarray()[:, 0]
        return Trait(name, *shares(has, inside), effect, text or names[place], marker=True)

    return Contrast(present, word, least_effect=0.05)


def shares(present: np.ndarray, inside: np.ndarray) -> tuple[str, str]:
    return f"{present[inside].mean():.0%}", f"{present[~inside].mean():.0%}"


def _titled(name: str) -> str:
    return f"column {name}" if name.isdecimal() else name
