"""EoM curves of the methods on one dataset, and their means over a suite."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clustune.analysis.eom import expected_max
from clustune.analysis.intervals import Curve, mean_band, random_band, suite_band
from clustune.analysis.simultaneous import gain_bounds, simultaneous_band
from clustune.core.comparison import Gaps
from clustune.core.metric import Metric
from clustune.core.space import Space, space_size
from clustune.storage.tables import combine


@dataclass(frozen=True)
class Axes:
    """How far the curves reach: random tries, and a Bayesian run's random and guided ones."""

    max_t: int
    initial: int
    steps: int
    bands: str = "pointwise"


def dataset_curves(
    trials: pd.DataFrame, spaces: dict[str, Space], metric: Metric, axes: Axes
) -> pd.DataFrame:
    parts = (
        curve.assign(dataset=rows.dataset.iloc[0], method=method)
        for method, rows in trials.groupby("method", sort=False)
        for curve in _method_curves(rows, space_size(spaces[method]), metric, axes)
    )
    return combine("curves", parts)


def _method_curves(
    trials: pd.DataFrame, settings: float, metric: Metric, axes: Axes
) -> list[pd.DataFrame]:
    """One frame per search. A method that never succeeded gets none, not a curve of floors."""
    if not (trials.status == "ok").any():
        return []
    trials = trials.assign(gain=metric.sign * trials.score)
    scores = trials.gain[trials.search == "random"].to_numpy()
    if axes.bands == "simultaneous":
        curves = {"random": simultaneous_curve(scores, axes.max_t, settings, gain_bounds(metric))}
    else:
        curves = {"random": random_curve(scores, axes.max_t, settings, metric.top_gain)}
    runs = [run.gain.to_numpy() for _, run in trials[trials.search == "bayes"].groupby("seed")]
    if runs:
        total = axes.initial + axes.steps
        curves["bayes"] = bayes_curve(runs, axes.initial, total, scores, settings)
        curves["bayes_total"] = bayes_curve(runs, 0, total, scores, settings)
    if len(listed := trials.gain[trials.search == "portfolio"].to_numpy()):
        running = np.maximum.accumulate(listed)
        curves["portfolio"] = running, running, running  # A fixed list has no sampling error.
    guaranteed = ("random", "portfolio")
    return [
        keep_band(as_frame(search, curve, metric), axes.bands, search in guaranteed)
        for search, curve in curves.items()
    ]


def keep_band(curve: pd.DataFrame, bands: str, guaranteed: bool = False) -> pd.DataFrame:
    """Among simultaneous bands a pointwise one would pass for a guarantee, so it is left out."""
    if bands == "pointwise" or (bands == "simultaneous" and guaranteed):
        return curve
    return curve.assign(low=np.nan, high=np.nan)


def as_frame(search: str, gains: Curve, metric: Metric) -> pd.DataFrame:
    eom, low, high = from_gains(gains, metric.sign)
    tries = np.arange(1, len(eom) + 1)
    return pd.DataFrame({"search": search, "t": tries, "eom": eom, "low": low, "high": high})


def from_gains(gains: Curve, sign: int) -> Curve:
    estimate, low, high = (sign * values for values in gains)
    return (estimate, low, high) if sign > 0 else (estimate, high, low)


def random_curve(scores: np.ndarray, max_t: int, settings: float, best: float) -> Curve:
    if len(scores) == settings:
        return _exact_curve(scores, max_t)
    estimate = expected_max(scores, np.arange(1, max_t + 1))
    low, high = random_band(scores, max_t, best)
    unseen = math.sqrt(1 - len(scores) / settings)
    return (
        estimate,
        estimate - unseen * np.maximum(estimate - low, 0),
        estimate + unseen * np.maximum(high - estimate, 0),
    )


def simultaneous_curve(
    scores: np.ndarray, max_t: int, settings: float, bounds: tuple[float, float]
) -> Curve:
    if len(scores) == settings:
        return _exact_curve(scores, max_t)
    estimate = expected_max(scores, np.arange(1, max_t + 1))
    low, high = simultaneous_band(scores, max_t, settings, bounds)
    return estimate, np.minimum(low, estimate), np.maximum(high, estimate)


def _exact_curve(scores: np.ndarray, max_t: int) -> Curve:
    """Of a space that was tried in full."""
    estimate = expected_max(scores, np.minimum(np.arange(1, max_t + 1), len(scores)))
    return estimate, estimate, estimate


def bayes_curve(
    runs: list[np.ndarray], skipped: int, total: int, random_scores: np.ndarray, settings: float
) -> Curve:
    """The mean over runs of the running maximum, leaving out each run's first `skipped` tries."""
    maxima = np.array([_running_max(run, skipped, total, settings) for run in runs])
    evaluations = np.arange(skipped + 1, total + 1)
    # Another run might do as well as any trial did, or as badly as random search may.
    seen = np.concatenate([random_scores, *runs])
    unlucky = random_band(random_scores, len(evaluations), math.inf)[0]
    estimate = maxima.mean(axis=0)
    low, high = mean_band(maxima, unlucky, seen.max())
    exhausted = evaluations >= settings
    return (
        estimate,
        np.where(exhausted, estimate, np.minimum(low, estimate)),
        np.where(exhausted, estimate, np.maximum(high, estimate)),
    )


def _running_max(run: np.ndarray, skipped: int, total: int, settings: float) -> np.ndarray:
    if len(run) == settings:
        # With the last setting tried, the search knows the best one and stays there.
        run = np.r_[run[:-1], np.full(total - len(run) + 1, run.max())]
    return np.maximum.accumulate(run[skipped:])


def gaps(curves: pd.DataFrame, datasets: Iterable[str]) -> Gaps:
    """The datasets that means and ranks leave out, since some methods have no curve there."""
    methods, found = curves.method.unique(), set(zip(curves.dataset, curves.method, strict=True))
    lacking = {name: [m for m in methods if (name, m) not in found] for name in datasets}
    return {name: absent for name, absent in lacking.items() if absent}


def suite_curves(
    curves: pd.DataFrame, level: float, families: dict[str, str] | None = None
) -> tuple[pd.DataFrame, set[str]]:
    """Means over the datasets on which every method has a curve, and those datasets.

    The datasets of one of the `families` count once.
    """
    methods_run = curves.groupby("dataset").method.nunique()
    shared = methods_run.index[methods_run == curves.method.nunique()]
    means = []
    for (method, search), rows in curves[curves.dataset.isin(shared)].groupby(["method", "search"]):
        values = rows.pivot(index="dataset", columns="t", values="eom")
        if len(values) < len(shared):  # A mean of fewer would not compare with the others.
            continue
        values = values.groupby(lambda name: (families or {}).get(name, name)).mean()
        low, high = suite_band(values.to_numpy(), level)
        columns = {"t": values.columns, "eom": values.mean().to_numpy(), "low": low, "high": high}
        means.append(pd.DataFrame({"method": method, "search": search, **columns}))
    combined = pd.concat(means, ignore_index=True) if means else curves.iloc[:0]
    return combined, set(shared)
