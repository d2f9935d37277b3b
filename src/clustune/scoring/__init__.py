"""Score partitions of one dataset. Each noise point counts as a cluster of its own."""

import math

import numpy as np

from clustune.dataset import Dataset, class_codes
from clustune.metric import Metric
from clustune.partition import noise_as_singletons
from clustune.plugins import load
from clustune.scoring import external, internal


class Scorer:
    def __init__(self, metric: Metric, data: Dataset) -> None:
        self._metric = metric
        self._X = data.X
        self._classes = class_codes(data)
        one_cluster = np.zeros(len(data.X), dtype=np.int64)
        self.floor = (
            internal.kmeans_cost(data.X, one_cluster) if metric.floor is None else metric.floor
        )

    def __call__(self, partition: np.ndarray) -> float:
        score = float(self._score(noise_as_singletons(partition)))
        if not math.isfinite(score):
            raise ValueError(f"the metric returned {score}")
        return score

    def _score(self, labels: np.ndarray) -> float:
        metric = self._metric
        if metric.function:
            return load(metric.function)(self._classes if metric.needs_labels else self._X, labels)
        if metric.needs_labels:
            assert self._classes is not None
            return getattr(external, metric.name)(external.Contingency(self._classes, labels))
        try:
            return getattr(internal, metric.name)(self._X, labels)
        except internal.Degenerate:
            return self.floor
