"""Turn a study into jobs. This is all that the Snakefile needs to build its DAG.

A job's spec is one JSON string with everything that decides its result: settings, the paths of its
inputs, and digests of its code and libraries. Files in the store are named after their spec, so
studies share them and a changed setting can never meet an old file.
"""

import re
from collections import defaultdict
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

from clustune import layout
from clustune.config import DatasetEntry, Study
from clustune.digests import canonical, digest, file_digest, source_digest, version
from clustune.methods import BUILT_IN, Method, algorithm_identity
from clustune.places import ENVS, LOGS, RESULTS, SCRIPTS, STORE

Inputs = dict[str, Any]  # a path or a list of paths under each name


@dataclass(frozen=True)
class Job:
    rule: str
    key: str
    inputs: Inputs
    outputs: dict[str, str]
    settings: dict[str, Any]

    @property
    def spec(self) -> str:
        return canonical(vars(self))


@cache
def _code(script: str) -> str:
    return source_digest(SCRIPTS / f"{script}.py")


class Plan:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.folder = RESULTS / study.name
        self.jobs: dict[str, Job] = {}
        self._metric = study.metric.metric()
        self._scoring = self._metric.identity()
        algorithms = {entry.method().algorithm for entry in study.methods}
        self._algorithms = {name: algorithm_identity(name) for name in algorithms}
        self._parts: dict[str, list[str]] = defaultdict(list)
        for dataset in study.datasets:
            self._plan_dataset(dataset)
        self._plan_results()

    @property
    def targets(self) -> list[str]:
        final = [job for job in self.jobs.values() if job.rule == job.key]
        return [path for job in final for path in job.outputs.values()]

    @property
    def importance_env(self) -> str:
        name = "fanova" if self.study.importance.backend == "fanova" else "clustune"
        return str(ENVS / f"{name}.yaml")

    @property
    def has_own_code(self) -> bool:
        methods = [entry.method() for entry in self.study.methods]
        return bool(self._metric.function) or any(m != BUILT_IN.get(m.name) for m in methods)

    def log(self, rule: str) -> str:
        return f"{LOGS}/{self.study.name}-{rule}.log"

    def _store(self, rule: str, title: str, suffix: str, inputs: Inputs, **settings: Any) -> str:
        """Plan a job that writes one file into the store, and return that file's path."""
        slug = re.sub(r"[^A-Za-z0-9]+", "-", title)[:60].strip("-") or "job"
        key = f"{slug}-{digest(rule, inputs, settings, _code(rule))}"
        path = f"{STORE}/{rule}/{key}{suffix}"
        self.jobs[key] = Job(rule, key, inputs, {"file": path}, settings)
        return path

    def _plan_dataset(self, dataset: DatasetEntry) -> None:
        study, name = self.study, dataset.name
        data = self._plan_data(dataset)
        methods = study.methods_for(dataset)
        searches = [path for method in methods for path in self._plan_search(name, data, method)]
        trials = self._store("trial_table", name, ".parquet", {"searches": searches})
        inputs = {"data": data, "trials": trials}
        described = [asdict(method) for method in methods]
        curves = self._store(
            "curves",
            name,
            ".parquet",
            inputs,
            methods=described,
            metric=asdict(self._metric),
            axes={"max_t": study.max_t, "initial": study.bayes.initial, "steps": study.bayes.steps},
        )
        importance = self._store(
            "importance",
            name,
            ".parquet",
            inputs,
            methods=described,
            seed=study.seed,
            library=version("scikit-learn"),
            **study.importance.model_dump(),
        )
        for kind, path in {"trials": trials, "curves": curves, "importance": importance}.items():
            self._parts[kind].append(path)

    def _plan_data(self, dataset: DatasetEntry) -> str:
        name, inputs = dataset.name, {}
        if not dataset.path:
            inputs["table"] = self._store("fetch", name, ".parquet", {}, source=dataset.listing)
        return self._store(
            "normalize",
            name,
            ".npz",
            inputs,
            dataset=dataset.model_dump(),
            checksum=dataset.path and file_digest(Path(dataset.path)),
            steps=self.study.preprocess,
        )

    def _plan_search(self, dataset: str, data: str, method: Method) -> list[str]:
        study, title = self.study, f"{dataset} {method.name}"
        inputs = {"data": data}
        shared = {
            "dataset": dataset,
            "method": asdict(method),
            "metric": asdict(self._metric),
            "seed": study.seed,
            "identity": digest(self._algorithms[method.algorithm], self._scoring),
        }
        random = {"trials": study.random.trials}
        guided = {
            "initial": study.bayes.initial,
            "steps": study.bayes.steps,
            "library": version("scikit-optimize"),
        }
        return [self._store("random_search", title, ".json", inputs, **shared, **random)] + [
            self._store("bayes_search", title, ".json", inputs, **shared, **guided, run=run)
            for run in range(study.bayes.seeds)
        ]

    def _publish(
        self, rule: str, script: str, inputs: Inputs, files: dict[str, str], **settings: Any
    ) -> dict[str, str]:
        """Plan a job that writes into the study's own folder, and return its outputs."""
        outputs = {name: str(self.folder / file) for name, file in files.items()}
        self.jobs[rule] = Job(rule, rule, inputs, outputs, {**settings, "code": _code(script)})
        return outputs

    def _plan_results(self) -> None:
        files = {kind: f"{kind}.parquet" for kind in self._parts}
        tables = self._publish("aggregate", "aggregate", dict(self._parts), files)
        for name, settings in layout.figure_layouts(self.study).items():
            files = {kind: f"{name}.{kind}" for kind in ("pdf", "png")}
            self._publish(name, "figure", {"curves": tables["curves"]}, files, **settings)
        files = {kind: f"table2.{kind}" for kind in ("csv", "md", "tex")}
        inputs = {"importance": tables["importance"]}
        self._publish("table2", "table2", inputs, files, **layout.table_layout(self.study))
