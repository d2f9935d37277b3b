"""Turn a study into jobs. This is all that the Snakefile needs to build its DAG."""

from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

from clustune import layout, store
from clustune.config import DatasetEntry, Study
from clustune.digests import canonical, digest, version
from clustune.jobs import Jobs
from clustune.methods import BUILT_IN, INDEXED, LIBRARIES, Method, algorithm_identity
from clustune.mirror import Mirror
from clustune.places import ENVS, LOGS, RESULTS
from clustune.plan_data import plan_data

_TABLES = ("trials", "curves", "importance", "agreement")
_RUNTIME = {"network", "allow_missing", "keep_partitions"}
_NO_EFFECT_ON_TABLES = {"figures", *_RUNTIME}


class Plan:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.folder = RESULTS / study.name
        self.jobs = Jobs()
        self._mirror = Mirror(study.mirror)
        self._metric = study.metric.metric()
        self._scoring = self._metric.identity()
        algorithms = {entry.method().algorithm for entry in study.methods}
        self._algorithms = {name: algorithm_identity(name) for name in algorithms}
        self._parts: dict[str, list[str]] = {kind: [] for kind in _TABLES}
        self._sources: dict[str, dict[str, Any]] = {}
        self.groups: dict[str, str] = {}  # The jobs of a dataset go to a cluster together.
        for dataset in study.datasets:
            self._plan_dataset(dataset)
        self._plan_results()

    @property
    def targets(self) -> list[str]:
        """The results, and each dataset's trials, so that a missing dataset is tried again."""
        return self.jobs.files("trial_table", *(j.rule for j in self.jobs.values() if not j.stored))

    def runtime(self, memory_mb: int | None) -> str:
        """The settings that change no result, and so must stay out of the specs."""
        settings = self.study.model_dump(include=_RUNTIME)
        return canonical({**settings, "memory_mb": memory_mb})

    @property
    def importance_env(self) -> str:
        name = "fanova" if self.study.importance.backend == "fanova" else "clustune"
        return str(ENVS / f"{name}.yaml")

    @property
    def has_own_code(self) -> bool:
        methods = [entry.method() for entry in self.study.methods]
        return bool(self._metric.function) or any(m != BUILT_IN.get(m.name) for m in methods)

    def take_over_store(self) -> IO[bytes]:
        """Lock the store, drop what is damaged and note what is used. Keep the result: the lock."""
        claim, jobs = store.claim(), self.jobs
        files = [path for job in jobs.values() for path in job.outputs.values()]
        # Figures and Table 2 are left alone: a person may have edited them.
        checked = [path for path in files if path.endswith((".parquet", ".json", ".npz"))]
        store.discard_damaged(map(Path, checked), jobs.checksum)
        jobs.checksum.save()
        caches = [
            job.settings["encoder"]["identity"] for job in jobs.values() if job.rule == "embed"
        ]
        store.register(self.study.name, [*jobs, *caches], files)
        return claim

    def log(self, rule: str) -> str:
        return f"{LOGS}/{self.study.name}-{rule}.log"

    def _plan_dataset(self, dataset: DatasetEntry) -> None:
        study, name = self.study, dataset.name
        data = plan_data(self.jobs, study, dataset, self._mirror)
        self._sources[data] = {
            "name": name,
            "files": self.jobs[Path(data).stem].settings["checksums"],
        }
        planned = len(self.jobs)
        methods = study.methods_for(dataset)
        searches = [path for method in methods for path in self._plan_search(name, data, method)]
        trials = self.jobs.store("trial_table", name, ".parquet", {"searches": searches})
        inputs = {"data": data, "trials": trials}
        described = [asdict(method) for method in methods]
        curves = self.jobs.store(
            "curves",
            name,
            ".parquet",
            inputs,
            methods=described,
            metric=asdict(self._metric),
            axes={"max_t": study.max_t, "initial": study.bayes.initial, "steps": study.bayes.steps},
        )
        importance = self.jobs.store(
            "importance",
            name,
            ".parquet",
            inputs,
            methods=described,
            seed=study.seed,
            library=version("scikit-learn"),
            **study.importance.model_dump(),
        )
        self.groups |= dict.fromkeys(list(self.jobs)[planned:], Path(data).stem)
        for kind, path in {"trials": trials, "curves": curves, "importance": importance}.items():
            self._parts[kind].append(path)
        checked = [spec for spec in described if spec["algorithm"] in LIBRARIES]
        if study.engine == "fast" and checked:
            identities = [self._algorithms[spec["algorithm"]] for spec in checked]
            settings = {"dataset": name, "methods": checked, "seed": study.seed}
            self._parts["agreement"].append(
                self.jobs.store(
                    "verify",
                    name,
                    ".parquet",
                    {"data": data},
                    **settings,
                    identity=digest(identities),
                )
            )

    def _plan_search(self, dataset: str, data: str, method: Method) -> list[str]:
        study, title = self.study, f"{dataset} {method.name}"
        inputs, algorithm = {"data": data}, method.algorithm
        if study.engine == "fast" and algorithm in INDEXED:
            inputs["index"] = self.jobs.store(
                "prepare",
                f"{dataset} {algorithm}",
                ".npz",
                {"data": data},
                algorithm=algorithm,
                identity=self._algorithms[algorithm],
                fresh=study.fresh,
            )
        shared = {
            "engine": study.engine,
            "dataset": dataset,
            "method": asdict(method),
            "metric": asdict(self._metric),
            "seed": study.seed,
            "identity": [self._algorithms[algorithm], self._scoring],
            **study.model_dump(include={"limits", "fresh"}),
        }
        random = {"trials": study.random.trials}
        guided = {
            "initial": study.bayes.initial,
            "steps": study.bayes.steps,
            "library": version("scikit-optimize"),
        }
        return [self.jobs.store("random_search", title, ".json", inputs, **shared, **random)] + [
            self.jobs.store("bayes_search", title, ".json", inputs, **shared, **guided, run=run)
            for run in range(study.bayes.seeds)
        ]

    def _results(self, pattern: str, *kinds: str) -> dict[str, str]:
        return {kind: str(self.folder / pattern.format(kind)) for kind in kinds}

    def _plan_results(self) -> None:
        publish, files = self.jobs.publish, self._results("{}.parquet", *self._parts)
        provenance = {
            "clustune": version("clustune"),
            "config": self.study.model_dump(exclude=_NO_EFFECT_ON_TABLES),
            "algorithms": self._algorithms,
            "metric": self._scoring,
        }
        tables = publish(
            "aggregate",
            "aggregate",
            {**self._parts, "data": list(self._sources)},
            files | self._results("{}.json", "provenance"),
            provenance=provenance,
            sources=self._sources,
        )
        publish(
            "summary",
            "summary",
            {kind: tables[kind] for kind in ("trials", "curves", "agreement")},
            {"text": str(self.folder / "summary.txt")},
            metric=asdict(self._metric),
            datasets=[dataset.name for dataset in self.study.datasets],
        )
        for name, settings in layout.figure_layouts(self.study).items():
            files = self._results(name + ".{}", "pdf", "png")
            publish(name, "figure", {"curves": tables["curves"]}, files, **settings)
        files = self._results("table2.{}", "csv", "md", "tex")
        inputs = {"importance": tables["importance"]}
        publish("table2", "table2", inputs, files, **layout.table_layout(self.study))
