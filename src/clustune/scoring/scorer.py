"""Score partitions of one dataset. Each noise point counts as a cluster of its own."""

import math
from contextlib import suppress
from typing import Any

import numpy as np

from clustune.core.dataset import Dataset, class_codes, each_labeling, sample_rows
from clustune.core.matrix import dense, dense_rows
from clustune.core.metric import Metric
from clustune.core.partition import noise_as_singletons
from clustune.core.plugins import load
from clustune.scoring import external
from clustune.scoring.agreement import agreements
from clustune.scoring.internal import Geometry

# These are quadratic, Davies-Bouldin when there is much noise, so they see a sample.
_SAMPLED, _SAMPLE_ROWS = ("silhouette", "davies_bouldin"), 5000


class Scorer:
    """A metric that needs labels sees only the rows that have one."""

    def __init__(self, metric: Metric, data: Dataset) -> None:
        self._metric, self._function = metric, metric.function and load(metric.function)
        self._rows: Any = slice(None)
        if metric.needs_labels:
            classes = class_codes(data)
            assert classes is not None
            self._rows = slice(None) if classes.min() >= 0 else classes >= 0
            self._truth = classes[self._rows]
        else:
            if metric.name in _SAMPLED and not metric.function:
                self._rows = sample_rows(data.X.shape[0], _SAMPLE_ROWS, 0)
            own = metric.function  # It may need every column.
            self._truth = dense(data.X, metric.name) if own else dense_rows(data.X, self._rows)
            self._geometry = Geometry(self._truth)
        self.floor = self._geometry.total_cost if metric.floor is None else metric.floor

    def __call__(self, partition: np.ndarray) -> float:
        score = float(self._score(noise_as_singletons(partition[self._rows])))
        if not math.isfinite(score):
            raise ValueError(f"the metric returned {score}")
        return score

    def _score(self, labels: np.ndarray) -> float:
        name = self._metric.name
        if self._function:
            return self._function(self._truth.copy(), labels)
        if self._metric.needs_labels:
            return getattr(external, name)(external.Contingency(self._truth, labels))
        clusters, labels = np.unique(labels, return_inverse=True)
        if not 1 < len(clusters) < len(labels):  # There is nothing to compare.
            return self.floor
        score = getattr(self._geometry, name)(labels)
        return 1.0 if score == math.inf else score  # scikit-learn's value for perfect clusters


class BestMatch:
    """A partition's best score over the dataset's labelings."""

    def __init__(self, metric: Metric, data: Dataset) -> None:
        labelings = each_labeling(data) if metric.needs_labels else [data]
        self._scorers = [Scorer(metric, labeling) for labeling in labelings]
        self._best, self.floor = max if metric.maximize else min, self._scorers[0].floor

    def __call__(self, partition: np.ndarray) -> float:
        return self._best(scorer(partition) for scorer in self._scorers)


def score_all(metric: Metric, classes: np.ndarray, partitions: np.ndarray) -> np.ndarray:
    """The score of each row of `partitions`, under a metric that needs labels."""
    if metric.name == "ari" and not metric.function:
        singletons = partitions.max() + 1 + np.arange(len(classes))
        return agreements(classes[None], np.where(partitions < 0, singletons, partitions))[0]
    scorer = Scorer(metric, Dataset(np.empty((len(classes), 0)), classes))
    scores = np.full(len(partitions), scorer.floor, float)
    for place, partition in enumerate(partitions):
        with suppress(Exception):  # A user's metric may be undefined on a few rows.
            scores[place] = scorer(partition)
    return scores
