"""Turn a study into jobs. This is all that the Snakefile needs to build its DAG."""

from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

from clustune import store
from clustune.config import Study
from clustune.config_entries import DatasetEntry
from clustune.digests import canonical, digest, version
from clustune.jobs import Inputs, Jobs
from clustune.methods import BUILT_IN, LIBRARIES
from clustune.mirror import Mirror
from clustune.places import ENVS, LOGS
from clustune.plan_data import plan_data
from clustune.plan_results import TABLES, plan_results
from clustune.plan_searches import Searches

_RUNTIME = {"network", "allow_missing"}


class Plan:
    def __init__(self, study: Study) -> None:
        self.study, self.jobs = study, Jobs()
        self.groups: dict[str, str] = {}  # The jobs of a dataset go to a cluster together.
        self._searches = searches = Searches(self.jobs, study)
        self._parts: dict[str, list[str]] = {kind: [] for kind in (*TABLES, "data", "marginals")}
        mirror = Mirror(study.mirror)
        for dataset in study.datasets:
            self._plan_dataset(dataset, plan_data(self.jobs, study, dataset, mirror))
        provenance = {
            "clustune": version("clustune"),
            "config": study.model_dump(
                exclude={"figures", "comparison", "relative_paths", *_RUNTIME}
            ),
            "algorithms": searches.algorithms,
            "metric": searches.scoring,
        }
        plan_results(self.jobs, study, self._parts | {"findings": searches.findings}, provenance)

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
        return bool(changed or self.study.metric.function or self._searches.selectors)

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
        described = [asdict(method) for method in study.methods_for(dataset)]

        def part(kind: str, rule: str, suffix: str, inputs: Inputs, **settings: Any) -> str:
            self._parts[kind].append(self.jobs.store(rule, name, suffix, inputs, **settings))
            return self._parts[kind][-1]

        self._parts["data"].append(data)
        searches = self._searches.plan(dataset, data)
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
            metric=asdict(study.metric.metric()),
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

        checked = [asdict(m) for m in self._searches.to_run(dataset) if m.algorithm in LIBRARIES]
        if study.engine == "fast" and checked:
            identity = digest([self._searches.algorithms[spec["algorithm"]] for spec in checked])
            settings = {
                "dataset": name,
                "methods": checked,
                "seed": study.seed,
                "identity": identity,
            }
            part("agreement", "verify", ".parquet", {"data": data}, **settings)
