"""A band for the expected best score that holds at every t at once. Higher is better throughout.

It follows Lourie, Cho and He (2024): Learned-Miller and DeStefano's band holds the scores' whole
distribution function, whatever that is, and so its edges bound every expected maximum.
"""

import math
from functools import lru_cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import betaincinv, gammaln, xlog1py, xlogy

from clustune.analysis.intervals import Band
from clustune.core.metric import Metric

_CONFIDENCE = 0.95
_MOST_RANKS = 1600  # Enough for every rank of 1,000 scores. Leaving ranks out keeps the guarantee.
# A metric's floor is only what a failed trial scores. AMI is 1 - VI / E[VI], and the triangle
# inequality puts the variation of information at no more than three times its mean over shuffles.
_WORST = {
    "ari": -0.5,
    "ami": -2.0,
    "nmi": 0.0,
    "v_measure": 0.0,
    "fowlkes_mallows": 0.0,
    "pairwise_f1": 0.0,
    "silhouette": -1.0,
    "calinski_harabasz": 0.0,
}


def gain_bounds(metric: Metric) -> tuple[float, float]:
    worst = -math.inf if metric.function else _WORST.get(metric.name, -math.inf)
    return worst, metric.top_gain


def simultaneous_band(
    scores: np.ndarray, max_t: int, settings: float, bounds: tuple[float, float]
) -> Band:
    """95% band for the best of 1 to `max_t` tries. An edge is NaN where its bound is infinite."""
    ranks, least, most = distribution_band(len(scores))
    ranked = np.sort(scores)[ranks - 1]
    worst, best = (bound if math.isfinite(bound) else math.nan for bound in bounds)
    low = _expected_maxima(np.r_[np.minimum(worst, ranked[0]), ranked], most, max_t, settings)
    high = _expected_maxima(np.r_[ranked, np.maximum(best, ranked[-1])], least, max_t, settings)
    return low, high


def _expected_maxima(
    values: np.ndarray, levels: np.ndarray, max_t: int, settings: float
) -> np.ndarray:
    """`levels` is the distribution function at all values but the last."""
    gaps, all_below, maxima = np.diff(values), np.ones_like(levels), []
    for earlier in range(max_t):
        used = earlier / settings  # A finite space is drawn without replacement.
        all_below *= np.maximum(levels - used, 0) / (1 - used)
        maxima.append(values[-1] - all_below @ gaps)
    return np.array(maxima)


@lru_cache(64)
def distribution_band(n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Ranks from 1, and limits that hold the distribution function at all those scores at once."""
    angles = np.linspace(0, np.pi / 2, _MOST_RANKS)  # Closest at the ends, where limits are tight.
    ranks = np.unique(np.rint(1 + (n - 1) * np.sin(angles) ** 2).astype(int))

    def excess(log_miss: float) -> float:
        return _chance_within(n, ranks, *_densest(n, ranks, math.exp(log_miss))) - _CONFIDENCE

    # Each rank's chance of a miss lies between Bonferroni's and that of the whole band.
    miss, tolerance = 1 - _CONFIDENCE, 1e-3
    found = brentq(excess, math.log(miss / len(ranks) / 2), math.log(2 * miss), xtol=tolerance)
    return ranks, *_densest(n, ranks, math.exp(found - tolerance))


def _densest(n: int, ranks: np.ndarray, miss: float) -> Band:
    """The highest-density interval of each rank among n uniform numbers, which has a Beta law."""
    a, b = ranks, n + 1 - ranks
    below = np.full(len(ranks), miss / 2)
    for step in miss / 2 ** np.arange(2, 16):  # Bisect for ends of equal density.
        ends = betaincinv(a, b, [below, 1 - miss + below])
        density = xlogy(a - 1, ends) + xlog1py(b - 1, -ends)
        below += step * np.sign(density[1] - density[0])
    return betaincinv(a, b, below), betaincinv(a, b, 1 - miss + below)


def _chance_within(n: int, ranks: np.ndarray, least: np.ndarray, most: np.ndarray) -> float:
    """That those ranks of n uniform numbers are all within their limits, computed exactly.

    The numbers are a Poisson process that counts n in all. This carries the chance of each count
    from limit to limit, and drops the counts that would break one.
    """
    cuts = np.unique(np.r_[least, most, 1.0])
    fewest = np.r_[0, ranks][np.searchsorted(most, cuts, side="right")]
    largest = np.r_[ranks - 1, n][np.searchsorted(least, cuts)]
    means = n * np.diff(cuts, prepend=0)
    chances, first = np.ones(1), 0
    for mean, start, end in zip(means, fewest, largest, strict=True):
        arrivals = _poisson(np.arange(int(mean + 8 * math.sqrt(mean)) + 12), mean)
        chances, first = np.convolve(chances, arrivals)[start - first : end - first + 1], start
    return float(chances[n - first] / _poisson(np.array(n), n))


def _poisson(counts: np.ndarray, mean: float) -> np.ndarray:
    return np.exp(xlogy(counts, mean) - mean - gammaln(counts + 1))
