"""The true score of the try that a selector, blind to it, would pick out of t."""

from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import stdtrit

from clustune.analysis.eom import as_scores, weigh_ranked
from clustune.analysis.intervals import Curve, imagined_best
from clustune.errors import InputError

_RESAMPLES = 200
Draw = tuple[np.ndarray, np.ndarray]  # each try's score, and its criterion


def expected_selected(scores: Any, criterion: Any, t: Any) -> Any:
    """The mean, over all subsets of `t` tries, of the score of the one with the highest criterion.

    Tries with equal criteria are equally likely to be picked, and NaN ranks lowest. With the scores
    as the criterion this is `expected_max`. `t` is an int or an array of them.

    >>> round(expected_selected([0.1, 0.4, 0.7], criterion=[1, 3, 2], t=2), 3)
    0.5
    """
    scores, criterion = as_scores(scores), np.asarray(criterion, dtype=float)
    if criterion.shape != scores.shape:
        raise InputError(
            f"there are {len(scores)} scores but criterion has shape {criterion.shape}"
        )
    order, tie = _ranking(criterion)
    return weigh_ranked((np.bincount(tie, scores[order]) / np.bincount(tie))[tie], t)


def _ranking(criterion: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The tries from lowest to highest criterion, and the number of each one's group of ties."""
    level = np.unique(np.where(np.isnan(criterion), -np.inf, criterion), return_inverse=True)[1]
    order = np.argsort(level, kind="stable")
    return order, level[order]


def selection_curve(
    draws: list[Draw], max_t: int, space_size: float, best: float, worst: float | None = None
) -> Curve:
    """The mean curve over draws of the criterion, with its 95% band. Higher is better.

    As for EoM, the band imagines one more try. The selector prefers it to all that were seen, and
    it scores `worst`, by default as badly as any did, or as well as an unseen one may.
    """
    n = len(draws[0][0])
    tries = np.minimum(np.arange(1, max_t + 1), n)
    each = np.array([expected_selected(*draw, tries) for draw in draws])
    estimate, seen = each.mean(axis=0), sum(_resampled(*d, max_t) for d in draws) / len(draws)
    # The chance that t tries all miss the imagined one, at even steps of its distribution.
    missed = ((np.arange(_RESAMPLES) + 0.5) / _RESAMPLES) ** (tries[:, None] / n)
    ranked = np.sort(np.mean([scores for scores, _ in draws], axis=0))
    worst, margins = ranked[0] if worst is None else worst, []
    for imagined, tail, side in ((worst, 0.025, -1), (imagined_best(ranked, best), 0.975, 1)):
        edge = np.quantile(missed * seen + (1 - missed) * imagined, tail, axis=1)
        margins.append(np.maximum(side * (edge - estimate), 0) * np.sqrt(1 - n / space_size))
    if (count := len(draws)) > 1:  # They are a sample of all the ways to label some rows.
        student = stdtrit(count - 1, 0.975) * each.std(axis=0, ddof=1) / np.sqrt(count)
        margins = [np.hypot(margin, student) for margin in margins]
    return estimate, estimate - margins[0], estimate + margins[1]


def standard_error(gains: np.ndarray, t: int, space_size: float) -> float:
    """Of the expected best of `t`, over the trials."""
    return _resampled(gains, gains, t)[-1].std() * np.sqrt(1 - len(gains) / space_size)


def _resampled(scores: np.ndarray, criterion: np.ndarray, max_t: int) -> np.ndarray:
    """The curve (a column) under each draw of a Bayesian bootstrap over the tries."""
    order, tie = _ranking(criterion)
    weights = _weights(len(scores))[:, order]
    starts = np.flatnonzero(np.diff(tie, prepend=-1))
    mass = np.add.reduceat(weights, starts, axis=1)
    means = np.add.reduceat(weights * scores[order], starts, axis=1) / mass
    level, terms, curves = mass.cumsum(axis=1), -np.diff(means, append=0), []
    for _ in range(max_t):
        terms *= level
        curves.append(terms.sum(axis=1))
    return np.array(curves)


@lru_cache(1)
def _weights(n: int) -> np.ndarray:
    return np.random.default_rng(0).dirichlet(np.ones(n), _RESAMPLES)
