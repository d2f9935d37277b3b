"""The expected best score within so many seconds. Higher is better throughout.

A search makes its tries in random order and stops at the budget. A try counts once it has ended,
and pays for each piece of shared work that no earlier try has used.
"""

import math

import numpy as np

from clustune.analysis.intervals import imagined_best
from clustune.core.costs import Costs

_PER_DECADE = 8
_CELLS = 300_000  # simulated tries
_RESAMPLES, _ORDERS = 100, 30


class Searches:
    def __init__(self, seconds: np.ndarray, shared: list[Costs]) -> None:
        self._seconds = seconds
        prices = {name: price for costs in shared for name, price in costs.items()}
        number = {name: place for place, name in enumerate(prices, 1)}
        self._prices = np.array([0.0, *prices.values()])
        self._uses = np.zeros((max(map(len, shared)), len(shared)), int)
        for trial, costs in enumerate(shared):
            self._uses[: len(costs), trial] = [number[name] for name in costs]

    def ends(self, orders: np.ndarray) -> np.ndarray:
        """When each try ends, in each order (a row) of the trials."""
        spent, length = self._seconds[orders], orders.shape[1]
        pieces = self._uses[:, orders].transpose(1, 2, 0)  # by order, try and use
        pieces = pieces + len(self._prices) * np.arange(len(orders))[:, None, None]
        first = np.full(len(self._prices) * len(orders), pieces.size)
        np.minimum.at(first, pieces.ravel(), np.arange(pieces.size))
        found = np.flatnonzero(first < pieces.size)
        first = first[found]
        paid = self._prices[found % len(self._prices)]
        spent += np.bincount(first // max(len(self._uses), 1), paid, spent.size).reshape(-1, length)
        return spent.cumsum(axis=1)


def best_within(
    gains: np.ndarray, ends: np.ndarray, budgets: np.ndarray, floor: float
) -> np.ndarray:
    """By order and budget. `floor` is the score of having no clustering yet."""
    running = np.c_[np.full(len(gains), floor), np.maximum.accumulate(gains, axis=1)]
    done = np.column_stack([(ends <= budget).sum(axis=1) for budget in budgets])
    return np.take_along_axis(running, done, axis=1)


def cost_curve(
    gains: np.ndarray,
    seconds: np.ndarray,
    shared: list[Costs],
    scale: tuple[float, float],
    max_t: int,
    settings: float,
) -> dict[str, np.ndarray]:
    """Up to the time that `max_t` tries take. `scale` is the metric's floor and best."""
    n, random, (floor, best) = len(gains), np.random.default_rng(0), scale
    length = 4 * max_t
    count = int(np.clip(_CELLS // min(n, length), 50, 2000))
    orders = np.array([random.choice(n, min(n, length), replace=False) for _ in range(count)])
    ends = Searches(seconds, shared).ends(orders)
    first = math.floor(math.log10(max(np.quantile(ends[:, 0], 0.05), 1e-6)) * _PER_DECADE)
    last = ends[:, min(max_t, n) - 1].mean() * (1 + 1e-9)  # Rounding must not cut off a try.
    budgets = 10 ** (np.arange(first, first + 15 * _PER_DECADE) / _PER_DECADE)
    budgets = np.r_[budgets[budgets < last], last]
    estimate = best_within(gains[orders], ends, budgets, floor).mean(axis=0)

    # A Bayesian bootstrap with one imagined try beyond the side being bounded, as for EoM: the
    # worst and slowest seen, or a better one that is free.
    levels = random.dirichlet(np.ones(n + 1), _RESAMPLES).cumsum(axis=1)[:, :-1]
    shape = _ORDERS, min(3 * max_t, _CELLS // _RESAMPLES)
    orders = np.vstack([np.searchsorted(level, random.random(shape)) for level in levels])
    unseen, edges = math.sqrt(1 - n / settings), []
    for gain, spent, pieces, tail in (
        (gains.min(), seconds.max(), shared[seconds.argmax()], 0.025),
        (imagined_best(np.sort(gains), best), 0.0, {}, 0.975),
    ):
        ends = Searches(np.r_[seconds, spent], [*shared, pieces]).ends(orders)
        found = best_within(np.r_[gains, gain][orders], ends, budgets, floor)
        means = found.reshape(_RESAMPLES, _ORDERS, -1).mean(axis=1)
        edges.append(unseen * (np.quantile(means, tail, axis=0) - estimate))
    low, high = estimate + np.minimum(edges[0], 0), estimate + np.maximum(edges[1], 0)
    return {"seconds": budgets, "eom": estimate, "low": low, "high": high}
