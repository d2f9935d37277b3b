"""Plan the jobs that make a dataset's trials, or borrow them, and assess each method."""

from dataclasses import asdict
from pathlib import Path

from clustune.baseline import Baseline
from clustune.config import Study
from clustune.config_entries import DatasetEntry
from clustune.digests import version
from clustune.jobs import Jobs
from clustune.methods import INDEXED, Method, algorithm_identity
from clustune.plugins import plugin_identity
from clustune.portfolio import portfolio_of


class Searches:
    """`algorithms`, `scoring` and `selectors` identify the code; `findings` collects files."""

    def __init__(self, jobs: Jobs, study: Study) -> None:
        self._jobs, self._study, self._metric = jobs, study, study.metric.metric()
        self._baseline = Baseline(study) if study.baseline else None
        algorithms = {entry.method().algorithm for entry in study.methods}
        self.algorithms = {name: algorithm_identity(name) for name in sorted(algorithms)}
        self.scoring = self._metric.identity()
        self.selectors = {n: plugin_identity(n) for n in study.selection.indices if ":" in n}
        self.findings: list[str] = []

    def to_run(self, dataset: DatasetEntry) -> list[Method]:
        """The methods whose trials the baseline lacks."""
        methods, baseline = self._study.methods_for(dataset), self._baseline
        return [method for method in methods if not (baseline and baseline.has(dataset, method))]

    def plan(self, dataset: DatasetEntry, data: str) -> list[str]:
        """Returns the files of the dataset's trials."""
        own = self.to_run(dataset)
        borrowed = [method for method in self._study.methods_for(dataset) if method not in own]
        files = self._plan_borrowed(dataset, data, borrowed) if borrowed else []
        return files + [path for m in own for path in self._plan_method(dataset, data, m)]

    def _plan_borrowed(self, dataset: DatasetEntry, data: str, methods: list[Method]) -> list[str]:
        """Plan to take these methods' trials from the baseline, and return their file."""
        assert self._baseline
        study, name, folder = self._study, dataset.name, self._baseline.folder
        trials = self._jobs.store(
            "borrow",
            name,
            ".json",
            {"data": data},
            dataset=name,
            methods=[method.name for method in methods],
            folder=str(folder),
            table=self._jobs.checksum(folder / "trials.parquet"),
            facts=self._baseline.datasets[name],
            embedded=dataset.is_text,
            trials=study.random.trials,
            seeds=len(study.bayes_runs(name)),
        )
        self.findings += [
            self._jobs.store(
                "assess_borrowed",
                f"{name} {method.name}",
                ".json",
                {"data": data, "search": trials},
                method=asdict(method),
                metric=asdict(self._metric),
                max_t=study.max_t,
            )
            for method in methods
        ]
        return [trials]

    def _plan_method(self, dataset: DatasetEntry, data: str, method: Method) -> list[str]:
        """Plan a method's searches and its assessment, and return the searches' files."""
        study, algorithm, store = self._study, method.algorithm, self._jobs.store
        inputs, identity = {"data": data}, self.algorithms[algorithm]
        if study.engine == "fast" and algorithm in INDEXED:
            settings = {"algorithm": algorithm, "identity": identity, "fresh": study.fresh}
            inputs["index"] = store(
                "prepare", f"{dataset.name} {algorithm}", ".npz", dict(inputs), **settings
            )
        title = f"{dataset.name} {method.name}"
        shared = {
            "dataset": dataset.name,
            "method": asdict(method),
            "metric": asdict(self._metric),
            "identity": [identity, self.scoring],
            **study.model_dump(include={"engine", "seed", "limits", "fresh", "keep_partitions"}),
        }
        searches = [
            store("random_search", title, ".json", inputs, **shared, trials=study.random.trials)
        ]
        if listed := portfolio_of(method)[: study.portfolio.tries]:
            searches.append(
                store("portfolio_search", title, ".json", inputs, **shared, listed=listed)
            )
        indices = {Path(name).name: name for name in study.selection.indices}
        assessed = {
            "max_t": study.max_t,
            "selection": study.selection.model_dump() | {"indices": indices, "own": self.selectors},
            "with_clusters": bool(dataset.path),
        }
        self.findings.append(
            store("assess", title, ".json", {**inputs, "searches": searches}, **shared, **assessed)
        )
        guided = study.bayes.model_dump(include={"initial", "steps"})
        guided["library"] = version("scikit-optimize")
        return [
            *searches,
            *(
                store("bayes_search", title, ".json", inputs, **shared, **guided, run=run)
                for run in study.bayes_runs(dataset.name)
            ),
        ]
