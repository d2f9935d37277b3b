"""The searches of one method on one dataset."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from clustune.algorithms import ALGORITHMS, algorithm_of
from clustune.config.code import check_outside
from clustune.core.dataset import Dataset, each_labeling, labels_checksum, sizes_of, with_labelings
from clustune.core.matrix import dense
from clustune.core.metric import Metric
from clustune.core.space import Params
from clustune.core.trial import Trial, TrialResult
from clustune.experiment.design import Design
from clustune.experiment.each_labeling import BestOfEach
from clustune.experiment.pipeline import Pipeline, prepare_method
from clustune.experiment.portfolio import distance_of
from clustune.scoring.scorer import BestMatch
from clustune.search.draws import draws, sample
from clustune.search.relative import Ruler, settle
from clustune.search.strategies import Bayesian, Listed, Strategy
from clustune.search.trials import Judge, Trials
from clustune.search.worker import Limits
from clustune.storage.arrays import Index
from clustune.storage.journal import Journal, score_stamp
from clustune.storage.shared import Shared


@dataclass(frozen=True)
class Tried:
    """Some trials, with the partitions that they made."""

    trials: list[Trial]
    partitions: dict[str | None, np.ndarray]  # by digest

    def per_trial(self, value: Callable[[np.ndarray], float], failed: float) -> np.ndarray:
        """A value for each trial, computed once for each distinct partition."""
        values = {key: value(partition) for key, partition in self.partitions.items()}
        return np.array([values.get(trial["partition"], failed) for trial in self.trials])


def _judge(metric: Metric, data: Dataset) -> Judge:
    scorer, stamp = BestMatch(metric, data), score_stamp(metric.identity(), labels_checksum(data))
    return Judge(metric.column, scorer, stamp, scorer.floor)


def _by_classes(data: Dataset) -> list[Dataset]:
    """For each number of classes, the dataset with the labelings that have it."""
    groups = defaultdict(list)
    for labeling in each_labeling(data):
        groups[sizes_of(labeling).k].append(labeling)
    return [*map(with_labelings, groups.values())]


class Experiment:
    """Use it in a `with` block. Without `limits`, trials run in this process."""

    def __init__(
        self,
        name: str,
        data: Dataset,
        design: Design,
        limits: Limits | None = None,
        journal: Journal | None = None,
        shared: Shared | None = None,
        index: Index | None = None,
        progress: Callable[[], None] = lambda: None,
        lanes: int = 1,
    ) -> None:
        self.name, self.data, self.design = name, data, design
        self.shared = shared = shared or Shared()
        self.space, self._fixed = design.method.resolve(sizes_of(data))
        self._stream, self._progress = (design.seed, name, design.method.name), progress
        algorithm, method, X = algorithm_of(design.method), design.method, data.X
        check_outside(method, algorithm)
        if not (method.steps or algorithm.takes_sparse or method.takes_distances):
            X = dense(X, method.name)  # Refused now, rather than by each trial.
        self._prepared = prepare_method(
            algorithm, method.steps, X, design.engine, shared, design.seed, index
        )
        self.has_defaults = algorithm.has_defaults
        # A user's code may draw from the global generators, which then get a seed.
        seeded = algorithm.takes_seed or algorithm.name not in ALGORITHMS
        journal = (journal or Journal()).without_errors(algorithm.mended)
        each = [
            Trials(
                cluster=self._prepared.cluster,
                n=data.X.shape[0],
                fixed=method.resolve(sizes_of(told))[1],
                judges=[_judge(metric, told) for metric in (design.metric, *design.others)],
                journal=journal,
                seed_stream=(design.seed, name) if seeded else None,
                takes_seed=algorithm.takes_seed,
                limits=limits,
                keep_partitions=design.keep_partitions,
                lanes=lanes,
            )
            for told in (_by_classes(data) if "k" in method.fixed.values() else [data])
        ]
        self.trials = each[0] if len(each) == 1 else BestOfEach(each, design.metric.sign)

    def __enter__(self) -> "Experiment":
        return self

    def __exit__(self, *error: object) -> None:
        self.trials.close()

    def random(self, trials: int) -> list[Trial]:
        return self._listed("random", islice(sample(self.space, *self._stream), trials))

    def portfolio(self, listed: list[Params]) -> list[Trial]:
        ruler = Ruler(self.data.X, distance_of(self.design.method))
        settings = settle(listed, ruler, self.space, self._fixed, draws(self.space, *self._stream))
        return self._listed("portfolio", settings)

    def bayes(self, seeds: int, initial: int, steps: int, model: str = "lean") -> list[Trial]:
        streams = ((*self._stream, "bayes", run) for run in range(seeds))
        runs = self._follow([Bayesian(self.space, initial, steps, s, model) for s in streams])
        return [
            row for run, results in enumerate(runs) for row in self._rows("bayes", results, run)
        ]

    def tried(self, trials: list[Trial]) -> Tried:
        settings = {t["partition"]: json.loads(t["params"]) for t in trials if t["partition"]}
        found = {key: self.trials.labels(setting) for key, setting in settings.items()}
        return Tried(trials, {key: labels for key, labels in found.items() if labels is not None})

    def spelt_out(self, params: Params) -> Params:
        """With the seeds that its steps get from the study."""
        return self._prepared.named(params) if isinstance(self._prepared, Pipeline) else params

    def _listed(self, search: str, settings: Iterable[Params]) -> list[Trial]:
        """No setting depends on another, so each is a strategy of its own."""
        runs = self._follow([Listed([setting]) for setting in settings])
        return self._rows(search, [result for (result,) in runs], 0)

    def _follow(self, strategies: list[Strategy]) -> list[list[TrialResult]]:
        runs: list[list[TrialResult]] = [[] for _ in strategies]
        for number, result in self.trials.follow(strategies, self.design.metric.sign):
            runs[number].append(result)
            self._progress()
        return runs

    def _rows(self, search: str, results: list[TrialResult], run: int) -> list[Trial]:
        dataset, method = self.name, self.design.method.name
        return [
            Trial(dataset=dataset, method=method, search=search, seed=run, trial=trial, **result)
            for trial, result in enumerate(results)
        ]
