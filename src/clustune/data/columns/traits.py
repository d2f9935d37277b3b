"""What can set a cluster apart, in the user's own columns, genes or words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from clustune.core.matrix import Matrix

_DIGITS = 3
_EXACT_DIGITS = 7
_FEW_VALUES = 6  # A column with no more is described by a share, as its median says little.

Writer = Callable[[float, int], str]  # from a value and its digits


@dataclass(frozen=True)
class Trait:
    """`effect` is how much more often a row of the cluster ranks above another row than below."""

    name: str  # short enough to name a cluster
    sentence: str
    effect: float
    column: str
    marker: bool = False  # a word or a gene, whose name says it all


@dataclass(frozen=True)
class Contrast:
    """Possible traits. The effect of each is a difference between the means of its `scores`."""

    scores: Matrix
    word: Callable[[int, np.ndarray, float], Trait]  # from its place, a cluster's rows, its effect
    least_effect: float
    lack_counts: float = 0  # how much it counts that a cluster has less
    most_traits: int | None = None  # for one cluster, where they would say the same


def number_contrast(
    names: list[str], X: np.ndarray, extremes: Sequence[str], written: Writer
) -> Contrast:
    counts = (~np.isnan(X)).sum(axis=0).clip(1)
    ranks = np.nan_to_num((pd.DataFrame(X).rank().to_numpy() - 0.5) / counts, nan=0.5)

    def word(place: int, inside: np.ndarray, effect: float) -> Trait:
        known, title = ~np.isnan(X[:, place]), _titled(names[place])
        values, inside = X[known, place], inside[known]
        if inside.all() or not inside.any():
            name, sentence = f"no {title}", f"{title} is missing in it or in all the rest"
            return Trait(name, sentence, effect, names[place])
        one, other = (written(np.median(values[side]), _DIGITS) for side in (inside, ~inside))
        name = f"{extremes[int(effect > 0)]} {title}"
        sentence = f"median {title} is {one}, against {other} in the rest"
        ties = np.unique(values, return_counts=True)[1]
        if one == other or len(ties) <= _FEW_VALUES or 2 * ties.max() > len(values):
            name, having, has = _threshold(title, values, inside, effect > 0, written)
            sentence = of_shares(f"have {having}", has, inside)
        return Trait(name, sentence, effect, names[place])

    return Contrast(2 * ranks, word, least_effect=0.25, lack_counts=1)


def _threshold(
    title: str, values: np.ndarray, inside: np.ndarray, upward: bool, written: Writer
) -> tuple[str, str, np.ndarray]:
    """The bound that best parts the cluster from the rest: a name, words, and who is within it."""
    steps, places = np.unique(values, return_inverse=True)
    excess = np.bincount(places, np.where(inside, 1 / inside.sum(), -1 / (~inside).sum())).cumsum()
    bound = steps[excess[:-1].argmin() + 1 if upward else excess[:-1].argmax()]
    has, value = values >= bound if upward else values <= bound, written(bound, _EXACT_DIGITS)
    if np.array_equal(steps, (0, 1)):
        name = f"{'with' if upward else 'no'} {title}"
        return name, f"a {'yes' if upward else 'no'} for {title}", has
    if bound in (steps[0], steps[-1]):
        return f"{title} = {value}", f"{title} of {value}", has
    sign, side = ("≥", "more") if upward else ("≤", "less")
    return f"{title} {sign} {value}", f"{title} of {value} or {side}", has


def marker_contrast(names: list[str], counts: Matrix, text: str = "") -> Contrast:
    """Of genes, or of the words in the column `text`."""
    present = sparse.csc_array(counts != 0).astype(float)

    def word(place: int, inside: np.ndarray, effect: float) -> Trait:
        name = names[place] if text else _titled(names[place])
        has = present[:, [place]].toarray()[:, 0]
        sentence = of_shares(f"say “{name}”" if text else f"have {name}", has, inside)
        return Trait(name, sentence, effect, text or names[place], marker=True)

    return Contrast(present, word, least_effect=0.05)


def of_shares(doing: str, who: np.ndarray, inside: np.ndarray) -> str:
    return f"{who[inside].mean():.0%} {doing}, against {who[~inside].mean():.0%} of the rest"


def _titled(name: str) -> str:
    return f"column {name}" if name.isdecimal() else name
