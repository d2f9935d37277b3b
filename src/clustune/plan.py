"""Turn a study into jobs. This is all that the Snakefile needs to build its DAG."""

from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

from clustune import store
from clustune.baseline import Baseline
from clustune.config import Study
from clustune.config_entries import DatasetEntry
from clustune.digests import canonical, digest, version
from clustune.jobs import Inputs, Jobs
from clustune.methods import BUILT_IN, INDEXED, LIBRARIES, Method, algorithm_identity
from clustune.mirror import Mirror
from clustune.places import ENVS, LOGS
from clustune.plan_data import plan_data
from clustune.plan_results import TABLES, plan_results
from clustune.plugins import plugin_identity
from clustune.portfolio import portfolio_of

_RUNTIME = {"network", "allow_missing"}


class Plan:
    def __init__(self, study: Study) -> None:
        self.study, self.jobs = study, Jobs()
        self.groups: dict[str, str] = {}  # The jobs of a dataset go to a cluster together.
        self._metric = study.metric.metric()
        self._scoring = self._metric.identity()
        algorithms = {entry.method().algorithm for entry in study.methods}
        self._algorithms = {name: algorithm_identity(name) for name in sorted(algorithms)}
        self._selectors = {n: plugin_identity(n) for n in study.selection.indices if ":" in n}
        self._parts: dict[str, list[str]] = {
            kind: [] for kind in (*TABLES, "data", "findings", "marginals")
        }
        self._baseline = Baseline(study) if study.baseline else None
        mirror = Mirror(study.mirror)
        for dataset in study.datasets:
            self._plan_dataset(dataset, plan_data(self.jobs, study, dataset, mirror))
        provenance = {
            "clustune": version("clustune"),
            "config": study.model_dump(exclude={"figures", "comparison", *_RUNTIME}),
            "algorithms": self._algorithms,
            "metric": self._scoring,
        }
        plan_results(self.jobs, study, self._parts, provenance)

    @property
    def targets(self) -> list[str]:
        """The results, and each dataset's trials, so that a missing dataset is tried again."""
        return self.jobs.files("trial_table", *(j.rule for j in self.jobs.values() if not j.stored))

    @property
    def importance_env(self) -> str:
        name = "fanova" if self.study.importance.backend == "fanova" else "clustune"
        return str(ENVS / f"{name}.yaml")

    @property
    def has_own_code(self) -> bool:
        methods = (entry.method() for entry in self.study.methods)
        changed = any(method != BUILT_IN.get(method.name) for method in methods)
        return bool(changed or self._metric.function or self._selectors)

    def runtime(self, memory_mb: int | None) -> str:
        """The settings that change no result, and so must stay out of the specs."""
        return canonical({**self.study.model_dump(include=_RUNTIME), "memory_mb": memory_mb})

    def log(self, rule: str) -> str:
        return f"{LOGS}/{self.study.name}-{rule}.log"

    def take_over_store(self) -> IO[bytes]:
        """Lock the store, drop what is damaged and note what is used. Keep the result: the lock."""
        claim, jobs = store.claim(), self.jobs
        files = [path for job in jobs.values() for path in job.outputs.values()]
        # Figures and Table 2 are left alone: a person may have edited them.
        checked = [path for path in files if path.endswith((".parquet", ".json", ".npz"))]
        store.discard_damaged(map(Path, checked), jobs.checksum)
        jobs.checksum.save()
        caches = [j.settings["encoder"]["identity"] for j in jobs.values() if j.rule == "embed"]
        store.register(self.study.name, [*jobs, *caches], files)
        return claim

    def _plan_dataset(self, dataset: DatasetEntry, data: str) -> None:
        study, name, planned = self.study, dataset.name, len(self.jobs)
        methods = study.methods_for(dataset)
        described = [asdict(method) for method in methods]

        def part(kind: str, rule: str, suffix: str, inputs: Inputs, **settings: Any) -> str:
            self._parts[kind].append(self.jobs.store(rule, name, suffix, inputs, **settings))
            return self._parts[kind][-1]

        self._parts["data"].append(data)
        borrowed = [m for m in methods if self._baseline and self._baseline.has(dataset, m)]
        own = [method for method in methods if method not in borrowed]
        searches = self._plan_borrowed(dataset, data, borrowed) if borrowed else []
        searches += [path for method in own for path in self._plan_method(dataset, data, method)]
        inputs = {
            "data": data,
            "trials": part("trials", "trial_table", ".parquet", {"searches": searches}),
        }
        axes = {"max_t": study.max_t, "initial": study.bayes.initial, "steps": study.bayes.steps}
        part(
            "curves",
            "curves",
            ".parquet",
            inputs,
            methods=described,
            metric=asdict(self._metric),
            axes=axes,
        )
        forest = {
            "methods": described,
            "seed": study.seed,
            "trials": study.importance.trials,
            "library": version("scikit-learn"),
        }
        part(
            "importance",
            "importance",
            ".parquet",
            inputs,
            **forest,
            backend=study.importance.backend,
        )
        part("marginals", "marginals", ".json", inputs, **forest, dataset=name)
        self.groups |= dict.fromkeys(list(self.jobs)[planned:], Path(data).stem)

        checked = [asdict(method) for method in own if method.algorithm in LIBRARIES]
        if study.engine == "fast" and checked:
            identity = digest([self._algorithms[spec["algorithm"]] for spec in checked])
            settings = {
                "dataset": name,
                "methods": checked,
                "seed": study.seed,
                "identity": identity,
            }
            part("agreement", "verify", ".parquet", {"data": data}, **settings)

    def _plan_borrowed(self, dataset: DatasetEntry, data: str, methods: list[Method]) -> list[str]:
        """Plan to take these methods' trials from the baseline, and return their file."""
        assert self._baseline
        study, name, folder = self.study, dataset.name, self._baseline.folder
        trials = self.jobs.store(
            "borrow",
            name,
            ".json",
            {"data": data},
            dataset=name,
            methods=[method.name for method in methods],
            folder=str(folder),
            table=self.jobs.checksum(folder / "trials.parquet"),
            facts=self._baseline.datasets[name],
            embedded=dataset.is_text,
            trials=study.random.trials,
            seeds=len(study.bayes_runs(name)),
        )
        self._parts["findings"] += [
            self.jobs.store(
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
        study, algorithm, store = self.study, method.algorithm, self.jobs.store
        inputs, identity = {"data": data}, self._algorithms[algorithm]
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
            "identity": [identity, self._scoring],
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
            "selection": study.selection.model_dump()
            | {"indices": indices, "own": self._selectors},
            "with_clusters": bool(dataset.path),
        }
        self._parts["findings"].append(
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
