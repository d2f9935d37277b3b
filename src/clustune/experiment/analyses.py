"""What follows from all the trials on one dataset."""

import json
from typing import Any

import pandas as pd

from clustune.analysis.cost import cost_curve
from clustune.analysis.curves import Axes, dataset_curves, keep_band
from clustune.analysis.importance import Effects, encoded, observations
from clustune.analysis.marginals import marginals
from clustune.analysis.other_metrics import other_curves
from clustune.config.study import Importance
from clustune.core.method import Method
from clustune.core.metric import Metric
from clustune.core.space import Sizes, space_size
from clustune.core.trial import Trial
from clustune.storage.tables import combine, table

_ENCODED = {
    "dataset": "string",
    "method": "string",
    "trial": "int64",
    "score": "float64",
    "parameter": "string",
    "value": "float64",
    "choices": "int64",
}


def timed_table(trials: list[Trial]) -> pd.DataFrame:
    """The table of trials with the column `shared`, which a study's own table leaves out."""
    shared = [json.dumps(trial["shared"]) if "shared" in trial else None for trial in trials]
    others = pd.DataFrame([trial["others"] for trial in trials], dtype=float)
    return table("trials", trials).join(others).assign(shared=pd.Series(shared, dtype=object))


class Analyses:
    def __init__(self, trials: pd.DataFrame, methods: list[Method], sizes: Sizes) -> None:
        self._trials = trials
        self._spaces = {method.name: method.resolve(sizes)[0] for method in methods}

    def curves(self, metric: Metric, axes: Axes) -> pd.DataFrame:
        return dataset_curves(self._trials, self._spaces, metric, axes)

    def other_curves(self, tuned: Metric, other: Metric, axes: Axes) -> pd.DataFrame:
        return other_curves(self._trials, self._spaces, tuned, other, axes)

    def cost_curves(self, metric: Metric, max_t: int, bands: str) -> pd.DataFrame:
        """Of this study's own trials. Borrowed ones lack `shared`, and bring their curves along."""
        timed = self._trials[(self._trials.search == "random") & self._trials.shared.notna()]
        parts, sign = [], metric.sign
        for method, rows in timed.groupby("method", sort=False):
            if (rows.status == "ok").any():
                gains, shared = sign * rows.score.to_numpy(), [*map(json.loads, rows.shared)]
                floor = gains.min() if metric.floor is None else sign * metric.floor
                scale = floor, metric.top_gain
                size = space_size(self._spaces[method])
                curve = cost_curve(gains, rows.seconds.to_numpy(), shared, scale, max_t, size)
                low, high = (sign * curve[edge] for edge in ("low", "high")[::sign])
                curve |= {"eom": sign * curve["eom"], "low": low, "high": high}
                names = {"dataset": rows.dataset.iloc[0], "method": method}
                parts.append(pd.DataFrame(curve).assign(**names, timed_elsewhere=False))
        return keep_band(combine("cost_curves", parts), bands)

    def importance(self, how: Importance, seed: int) -> tuple[pd.DataFrame, dict[str, Any]]:
        """The table of shares, and each method's marginals."""
        shares, traces = [], {}
        for method, params, scores in observations(self._trials, how.trials):
            effects = Effects(params, scores, self._spaces[method], seed)
            names = {"dataset": self._trials.dataset.iloc[0], "method": method}
            shares.append(effects.table().assign(**names))
            traces[method] = marginals(effects.forest)
        return combine("importance", shares), traces

    def encoded_trials(self, how: Importance, seed: int) -> pd.DataFrame:
        """What the forest is fitted to, with a row for each parameter of each trial.

        Where `choices` is 0, `value` is a quantile of the parameter's range. Otherwise it is an
        index among that many values; a parameter that cannot vary has one.
        """
        parts = [
            part.assign(dataset=self._trials.dataset.iloc[0], method=method)
            for method, params, scores in observations(self._trials, how.trials)
            for part in encoded(params, scores, self._spaces[method], seed)
        ]
        rows = pd.concat(parts, ignore_index=True) if parts else None
        return pd.DataFrame(rows, columns=list(_ENCODED)).astype(_ENCODED)
