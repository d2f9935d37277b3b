"""What known classes say of a method's tries: how selectors fare, and whether they beat chance."""

from typing import Any

import numpy as np

from clustune.analysis import tuning
from clustune.analysis.curves import from_gains
from clustune.analysis.intervals import Curve
from clustune.analysis.selection import Draw, expected_selected, selection_curve
from clustune.core.dataset import class_codes, each_labeling, sample_rows
from clustune.core.findings import Chance, Selecting
from clustune.core.space import space_size
from clustune.core.trial import Trial
from clustune.experiment.experiment import Experiment, Tried
from clustune.scoring.scorer import score_all

_LABEL_DRAWS = 20
_SHUFFLES = 19  # Beating all of them is a test at the 5% level.
_HALVES = 30
_SCORED_ROWS = 5000


def selecting_from(curves: dict[str, Curve], oracle: Any, sign: int) -> Selecting:
    """From each selector's scores. `oracle` is the EoM at one try and at the last."""
    gains = {name: sign * curve[0] for name, curve in curves.items()}
    by_labels = {int(n.partition(":")[2]): g for n, g in gains.items() if n.startswith("labels:")}
    indices = [name for name in curves if not name.startswith("labels:")]
    return Selecting(
        expected={name: found[0].tolist() for name, found in curves.items()},
        low={name: found[1].tolist() for name, found in curves.items()},
        high={name: found[2].tolist() for name, found in curves.items()},
        best_index=max(indices, key=lambda name: gains[name][-1], default=None),
        labels_needed=tuning.labels_needed(sign * np.asarray(oracle), by_labels),
        most_labels=max(by_labels, default=0),
    )


class WithLabels:
    def __init__(self, experiment: Experiment, tried: Tried) -> None:
        self._trials, self._size = tried.trials, space_size(experiment.space)
        self._metric, self._seed = experiment.design.metric, experiment.design.seed
        classes = np.array([class_codes(one) for one in each_labeling(experiment.data)]).T
        known = np.flatnonzero(classes.max(axis=1) >= 0)
        self._partly = len(known) < len(classes)
        known = known[sample_rows(len(known), _SCORED_ROWS, self._seed)]
        self._classes = classes[known]  # a column for each labeling
        self._labels = np.array([partition[known] for partition in tried.partitions.values()])
        self._place = {key: place for place, key in enumerate(tried.partitions)}

    def selecting(
        self, criteria: dict[str, np.ndarray], counts: list[int], max_t: int
    ) -> Selecting:
        sign, drawn = self._metric.sign, sum(t["search"] == "random" for t in self._trials)
        gains = sign * np.array([trial["score"] for trial in self._trials[:drawn]])

        def curve(draws: list[Draw]) -> Curve:
            draws = [(scores[:drawn], criterion[:drawn]) for scores, criterion in draws]
            return selection_curve(draws, max_t, self._size, self._metric.top_gain)

        curves = {name: curve([(gains, values)]) for name, values in criteria.items()}
        random, n = np.random.default_rng(self._seed), len(self._classes)
        for m in (m for m in counts if 2 * m <= n):
            splits = (np.split(random.permutation(n), [m]) for _ in range(_LABEL_DRAWS))
            draws = [(self._gains(rest), self._gains(seen, failed=np.nan)) for seen, rest in splits]
            curves[f"labels:{m}"] = curve(draws)
        oracle = sign * expected_selected(gains, gains, np.minimum([1, max_t], drawn))
        scored = {name: from_gains(found, sign) for name, found in curves.items()}
        return selecting_from(scored, oracle, sign)

    def chance(self, best: Trial) -> Chance:
        random, rows = np.random.default_rng(self._seed), np.arange(len(self._classes))
        shuffles = (random.permutation(self._classes) for _ in range(_SHUFFLES))
        shuffled = max(self._gains(rows, classes).max() for classes in shuffles)
        winner = self._labels[[self._place[best["partition"]]]]
        # A half drawn without replacement varies about as much as a new sample of full size.
        halves = (random.permutation(rows)[: len(rows) // 2 + 1] for _ in range(_HALVES))
        error = np.std([self._best_match(self._classes[h], winner[:, h]) for h in halves])
        return Chance(self._gains(rows).max(), shuffled, float(error), self._partly)

    def _best_match(self, classes: np.ndarray, partitions: np.ndarray) -> np.ndarray:
        metric, labelings = self._metric, (y for y in classes.T if y.max() >= 0)
        scores = [score_all(metric, y[y >= 0], partitions[:, y >= 0]) for y in labelings]
        return metric.sign * np.max(metric.sign * np.array(scores), axis=0)

    def _gains(
        self, rows: np.ndarray, classes: np.ndarray | None = None, failed: float | None = None
    ) -> np.ndarray:
        """Each trial's gain on these rows alone."""
        metric, classes = self._metric, self._classes[rows] if classes is None else classes
        scores = self._best_match(classes, self._labels[:, rows])
        scores = np.append(scores, (metric.floor or 0.0) if failed is None else failed)
        return metric.sign * scores[[self._place.get(t["partition"], -1) for t in self._trials]]
