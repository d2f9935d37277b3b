"""Wire an algorithm, a metric and a journal into searches of one method on one dataset."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from clustune.algorithms import make_engine, takes_seed
from clustune.algorithms.engine import Engine
from clustune.arrays import read_arrays
from clustune.dataset import Dataset, load_dataset, sizes_of
from clustune.digests import digest
from clustune.errors import InputError
from clustune.methods import LIBRARIES, Method, algorithm_identity
from clustune.metric import Metric
from clustune.places import JOURNALS
from clustune.scoring import Scorer
from clustune.search.bayes import bayes_search
from clustune.search.draws import draws
from clustune.search.journal import Journal
from clustune.search.trials import Trials
from clustune.search.worker import Limits
from clustune.space import Params, Space
from clustune.storage import read_about
from clustune.task import Task

Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class Sweep:
    name: str
    data: Dataset
    facts: dict[str, Any]
    method: Method
    metric: Metric
    seed: int
    engine: str
    prepared: Engine
    journal: Journal
    limits: Limits | None = None
    keep_partitions: bool = False
    progress: Callable[[int], None] = lambda done: None

    @classmethod
    def for_task(cls, task: Task) -> "Sweep":
        settings, path = task.settings, task.input("data")
        data, facts, engine = load_dataset(path), read_about(path), settings["engine"]
        method, metric = Method(**settings["method"]), Metric(**settings["metric"])
        identity = algorithm_identity(method.algorithm)
        if [identity["source"], metric.identity()["source"]] != [
            i["source"] for i in settings["identity"]
        ]:
            raise InputError(f"the code of {method.name} or the metric changed mid-run; run again")
        index = read_arrays(task.input("index")) if "index" in task.inputs else None
        used = engine if method.algorithm in LIBRARIES else None
        folder = JOURNALS / digest(facts["features_checksum"], identity, used, settings["fresh"])
        limits = settings["limits"]
        return cls(
            settings["dataset"],
            data,
            facts,
            method,
            metric,
            settings["seed"],
            engine,
            make_engine(method.algorithm, data.X, engine, index),
            Journal(folder, task.key),
            Limits(limits["seconds"], limits["memory_mb"] or task.available_mb),
            settings["keep_partitions"],
            task.progress,
        )

    @property
    def space(self) -> Space:
        return self.method.resolve(sizes_of(self.data))[0]

    def random(self, trials: int) -> Rows:
        settings = draws(self.space, self.seed, self.name, self.method.name)
        return self.listed(islice(settings, trials), "random")

    def listed(self, settings: Iterable[Params], search: str) -> Rows:
        with self._start() as loop:
            for setting in settings:
                loop.run(setting)
        return self._labelled(loop, search, 0)

    def bayes(self, run: int, initial: int, steps: int) -> Rows:
        space, sign = self.space, self.metric.sign
        stream = (self.seed, self.name, self.method.name, "bayes", run)
        with self._start() as loop:
            bayes_search(space, lambda p: sign * loop.run(p), initial, steps, stream, self.engine)
        return self._labelled(loop, "bayes", run)

    def defaults(self) -> dict[str, Any]:
        """The trial that leaves every searched parameter at the library's default."""
        return self.listed([{}], "defaults")[0]

    def labels(self, setting: Params) -> np.ndarray | None:
        with self._start() as loop:
            return loop.labels(setting)

    def partitions(self, rows: Rows) -> dict[str, np.ndarray]:
        """The distinct partitions of these trials, by digest."""
        settings = {row["partition"]: json.loads(row["params"]) for row in rows if row["partition"]}
        with self._start() as loop:
            found = {key: loop.labels(setting) for key, setting in settings.items()}
        return {key: labels for key, labels in found.items() if labels is not None}

    def _start(self) -> Trials:
        algorithm = self.method.algorithm
        seeded = takes_seed(algorithm)
        return Trials(
            cluster=self.prepared.cluster,
            n=len(self.data.X),
            fixed=self.method.resolve(sizes_of(self.data))[1],
            scorer=Scorer(self.metric, self.data),
            scorer_key=digest(self.metric.identity(), self.facts["labels_checksum"]),
            journal=self.journal,
            seed_stream=(self.seed, self.name) if seeded or algorithm not in LIBRARIES else None,
            takes_seed=seeded,
            limits=self.limits,
            keep_partitions=self.keep_partitions,
            progress=self.progress,
        )

    def _labelled(self, loop: Trials, search: str, run: int) -> Rows:
        names = {"dataset": self.name, "method": self.method.name, "search": search, "seed": run}
        return [names | row for row in loop.rows]
