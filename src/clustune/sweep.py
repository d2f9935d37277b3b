"""Wire an algorithm, a metric and a journal into searches of one method on one dataset."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from clustune.algorithms import make_engine, takes_seed
from clustune.algorithms.engine import Engine
from clustune.arrays import read_arrays
from clustune.dataset import Dataset, load_dataset, sizes_of
from clustune.digests import digest
from clustune.methods import LIBRARIES, Method, algorithm_identity
from clustune.metric import Metric
from clustune.places import JOURNALS
from clustune.scoring import Scorer
from clustune.search.draws import draws
from clustune.search.journal import Journal
from clustune.search.trials import Trials
from clustune.space import Space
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

    @classmethod
    def for_task(cls, task: Task) -> "Sweep":
        settings, path = task.settings, task.input("data")
        data, facts, method = load_dataset(path), read_about(path), Method(**settings["method"])
        engine, identity = settings["engine"], algorithm_identity(method.algorithm)
        index = read_arrays(task.input("index")) if "index" in task.inputs else None
        used = engine if method.algorithm in LIBRARIES else None
        folder = JOURNALS / digest(facts["features_checksum"], identity, used)
        return cls(
            settings["dataset"],
            data,
            facts,
            method,
            Metric(**settings["metric"]),
            settings["seed"],
            engine,
            make_engine(method.algorithm, data.X, engine, index),
            Journal(folder, task.key),
        )

    def random(self, trials: int) -> Rows:
        space, loop = self._start()
        for setting in islice(draws(space, self.seed, self.name, self.method.name), trials):
            loop.run(setting)
        return self._labelled(loop, "random", 0)

    def bayes(self, run: int, initial: int, steps: int) -> Rows:
        from clustune.search.bayes import bayes_search

        space, loop = self._start()
        stream = (self.seed, self.name, self.method.name, "bayes", run)
        bayes_search(
            space, lambda p: self.metric.sign * loop.run(p), initial, steps, stream, self.engine
        )
        return self._labelled(loop, "bayes", run)

    def _start(self) -> tuple[Space, Trials]:
        space, fixed = self.method.resolve(sizes_of(self.data))
        algorithm = self.method.algorithm
        seeded = takes_seed(algorithm)
        return space, Trials(
            cluster=self.prepared.cluster,
            n=len(self.data.X),
            fixed=fixed,
            scorer=Scorer(self.metric, self.data),
            scorer_key=digest(self.metric.identity(), self.facts["labels_checksum"]),
            journal=self.journal,
            seed_stream=(self.seed, self.name) if seeded or algorithm not in LIBRARIES else None,
            takes_seed=seeded,
        )

    def _labelled(self, loop: Trials, search: str, run: int) -> Rows:
        names = {"dataset": self.name, "method": self.method.name, "search": search, "seed": run}
        return [names | row for row in loop.rows]
