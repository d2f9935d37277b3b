"""Score partitions of one dataset. Each noise point counts as a cluster of its own."""

import math
from typing import Any

import numpy as np

from clustune.dataset import Dataset, class_codes
from clustune.metric import Metric
from clustune.partition import noise_as_singletons
from clustune.plugins import load
from clustune.scoring import external, internal


class Scorer:
    """A metric that needs labels sees only the rows that have one."""

    def __init__(self, metric: Metric, data: Dataset) -> None:
        self._metric, self._X = metric, data.X
        self._known: slice | np.ndarray = slice(None)
        if metric.needs_labels:
            classes = class_codes(data)
            assert classes is not None
            self._known = slice(None) if classes.min() >= 0 else classes >= 0
            self._classes = classes[self._known]
        else:
            self._internal = internal.Internal(data.X)
        self._function: Any = metric.function and load(metric.function)
        floor = metric.floor
        self.floor = (
            self._internal.kmeans_cost(np.zeros(len(data.X), int)) if floor is None else floor
        )

    def __call__(self, partition: np.ndarray) -> float:
        score = float(self._score(noise_as_singletons(partition[self._known])))
        if not math.isfinite(score):
            raise ValueError(f"the metric returned {score}")
        return score

    def _score(self, labels: np.ndarray) -> float:
        metric = self._metric
        if metric.function:
            truth = self._classes if metric.needs_labels else self._X
            return self._function(truth.copy(), labels)
        if metric.needs_labels:
            return getattr(external, metric.name)(external.Contingency(self._classes, labels))
        try:
            return getattr(self._internal, metric.name)(labels)
        except internal.Degenerate:
            return self.floor
