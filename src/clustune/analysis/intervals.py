"""Pointwise confidence bands for expected best scores. Higher is better throughout.

A plain bootstrap never looks past the best score seen, and so is too narrow. These bands are
Bayesian bootstraps with one imagined score added on the side being bounded. They cannot see a peak
that stands far above every trial. benchmarks/bands.py measures their coverage and width.
"""

import numpy as np
from scipy.special import stdtrit

_DRAWS = 1000
_TAIL = 0.025
Band = tuple[np.ndarray, np.ndarray]
Curve = tuple[np.ndarray, np.ndarray, np.ndarray]  # estimate, low, high


def random_band(scores: np.ndarray, max_t: int, best: float) -> Band:
    """95% band for the expected maximum of 1 to `max_t` independent draws."""
    ranked = np.sort(scores)
    levels = _resampled_levels(len(ranked))
    low = _expected_maxima(np.r_[ranked[0], ranked], levels, max_t)
    high = _expected_maxima(np.r_[ranked, imagined_best(ranked, best)], levels, max_t)
    return np.quantile(low, _TAIL, axis=1), np.quantile(high, 1 - _TAIL, axis=1)


def imagined_best(ranked: np.ndarray, best: float) -> float:
    """The unseen may exceed the top score by as much as that exceeds the top tenth."""
    reach = ranked[-1] - top_tenth(ranked)[0]
    return min(ranked[-1] + reach, best)


def top_tenth(ranked: np.ndarray) -> np.ndarray:
    """With the value that it starts from, and at least four values if there are as many."""
    return ranked[-1 - max(len(ranked) // 10, 3) :]


def mean_band(runs: np.ndarray, unlucky: np.ndarray, lucky: float) -> Band:
    """95% band for the mean of a few runs (rows), given how badly or well another could go.

    Student's interval alone has no width when the runs agree, as a few often do by chance.
    """
    count, mean = len(runs), runs.mean(axis=0)
    if count < 2:
        return np.full_like(mean, np.nan), np.full_like(mean, np.nan)
    weights = np.random.default_rng(0).dirichlet(np.ones(count + 1), _DRAWS)
    unlucky = np.minimum(unlucky, runs.min(axis=0))
    low = weights @ np.vstack([runs, unlucky])
    high = weights @ np.vstack([runs, np.full_like(mean, lucky)])
    student = stdtrit(count - 1, 1 - _TAIL) * runs.std(axis=0, ddof=1) / np.sqrt(count)
    return (
        np.minimum(np.quantile(low, _TAIL, axis=0), np.maximum(mean - student, unlucky)),
        np.maximum(np.quantile(high, 1 - _TAIL, axis=0), np.minimum(mean + student, lucky)),
    )


def suite_band(curves: np.ndarray, level: float) -> Band:
    """Bootstrap band for the mean over datasets (rows). Every method gets the same resamples."""
    count = len(curves)
    weights = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), _DRAWS)
    low, high = np.quantile(weights @ curves / count, [(1 - level) / 2, (1 + level) / 2], axis=0)
    return low, high


def _resampled_levels(n: int) -> np.ndarray:
    """Draws of the distribution function at n ranked scores: sorted uniform numbers."""
    return np.sort(np.random.default_rng(0).random((_DRAWS, n)), axis=1)


def _expected_maxima(ranked: np.ndarray, levels: np.ndarray, max_t: int) -> np.ndarray:
    gaps = np.diff(ranked)
    levels, gaps = levels[:, gaps > 0], gaps[gaps > 0]
    all_below, maxima = np.ones_like(levels), []
    for _ in range(max_t):
        all_below *= levels
        maxima.append(ranked[-1] - all_below @ gaps)
    return np.array(maxima)
