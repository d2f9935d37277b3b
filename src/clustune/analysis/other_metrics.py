"""Curves of a metric that was not tuned on: its value at the try that is best by the tuned one."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from clustune.analysis.curves import Axes, as_frame, keep_band
from clustune.analysis.intervals import Curve, mean_band, top_tenth
from clustune.analysis.selection import selection_curve
from clustune.core.metric import Metric
from clustune.core.space import Space, space_size
from clustune.storage.tables import combine


def other_curves(
    trials: pd.DataFrame, spaces: dict[str, Space], tuned: Metric, other: Metric, axes: Axes
) -> pd.DataFrame:
    """A curve is left out if it needs a trial that lacks the metric."""
    trials = trials.assign(gain=other.sign * trials[other.column], tuned=tuned.sign * trials.score)
    parts = (
        as_frame(search, curve, other).assign(dataset=rows.dataset.iloc[0], method=method)
        for method, rows in trials.groupby("method", sort=False)
        if (rows.status == "ok").any()
        for search, curve in _curves(rows, space_size(spaces[method]), other.top_gain, axes)
        if not np.isnan(curve[0]).any()
    )
    return keep_band(combine("curves", parts), axes.bands)


def _curves(
    trials: pd.DataFrame, settings: float, best: float, axes: Axes
) -> Iterator[tuple[str, Curve]]:
    searches = dict(list(trials.groupby("search")))
    total = axes.initial + axes.steps
    unlucky = np.full(total, trials.gain.min())
    if (rows := searches["random"]).gain.notna().all():
        draw = rows.gain.to_numpy(), rows.tuned.to_numpy()
        yield "random", other_curve(*draw, axes.max_t, settings, best)
        if "bayes" in searches:  # Another run might do as badly as random search may.
            unlucky = other_curve(*draw, total, settings, best)[1]
    if (rows := searches.get("bayes")) is not None:
        for search, skipped in (("bayes", axes.initial), ("bayes_total", 0)):
            runs = np.array([_held(run, skipped, total) for _, run in rows.groupby("seed")])
            mean = runs.mean(axis=0)
            low, high = mean_band(runs, unlucky[: len(mean)], trials.gain.max())
            low, high = np.minimum(low, mean), np.maximum(high, mean)
            exhausted = np.arange(skipped + 1, total + 1) >= settings
            yield search, (mean, np.where(exhausted, mean, low), np.where(exhausted, mean, high))
    if (rows := searches.get("portfolio")) is not None:
        held = _held(rows, 0, len(rows))
        yield "portfolio", (held, held, held)


def other_curve(
    gains: np.ndarray, tuned: np.ndarray, max_t: int, settings: float, best: float
) -> Curve:
    """Of random search. An unseen winner may score as badly as any of the tuned metric's best."""
    worst = gains[tuned >= top_tenth(np.sort(tuned))[0]].min()
    return selection_curve([(gains, tuned)], max_t, settings, best, worst)


def _held(run: pd.DataFrame, skipped: int, total: int) -> np.ndarray:
    """The gain of the try that leads after each step. A run that ends early has tried them all."""
    tuned, steps = run.tuned.to_numpy(), np.arange(len(run))
    if len(run) < total:
        steps = np.r_[steps[:-1], np.full(total - len(run) + 1, tuned.argmax())]
    steps = steps[skipped:]
    best = np.maximum.accumulate(tuned[steps])
    return run.gain.to_numpy()[steps[np.searchsorted(best, best)]]
