"""Turn a study into the values of the rules' wildcards. The rules say what follows from them."""

from functools import cache
from pathlib import Path
from typing import IO, Any

from clustune import search
from clustune.algorithms import algorithm_named
from clustune.algorithms.outside.environment import environment_name
from clustune.config.entries import DatasetEntry
from clustune.config.methods import MethodEntry
from clustune.config.study import Study
from clustune.core.digests import version
from clustune.core.method import Method
from clustune.core.plugin_source import plugin_identity
from clustune.experiment.design import Design
from clustune.experiment.portfolio import portfolio_of
from clustune.storage import housekeeping
from clustune.storage.folders import check_room_for_study
from clustune.storage.places import DATASETS, RESULTS, STORE
from clustune.storage.seals import Checksums, discard_damaged
from clustune.workflow.baseline import Baseline
from clustune.workflow.baselines import Baselines
from clustune.workflow.batching import PlannedMethod, batches, is_small
from clustune.workflow.loan import Loan
from clustune.workflow.names import ANALYSIS_CODE, PICKER_CODE, Names, code_digest
from clustune.workflow.plan_data import DataPlan
from clustune.workflow.upgrade import take_up_journals

_NO_PROVENANCE = {"figures", "comparison", "relative_paths", "network", "allow_missing"}


@cache
def _claim() -> IO[bytes]:
    """Held until the process ends, for all the studies that a workflow imports."""
    return housekeeping.claim()


class Plan:
    """Each list of jobs holds the wildcards of one job per dataset, or per dataset and batch."""

    def __init__(self, study: Study, suffix: str = "") -> None:
        check_room_for_study(study.name)
        self.study, self.names, self._checksum = study, Names(suffix), Checksums()
        self.data = DataPlan(self.names, study, self._checksum)
        self.scoring = [entry.metric().identity() for entry in study.metric]
        self.baselines = Baselines(study)
        self._code = code_digest(*ANALYSIS_CODE)
        self._picking = {"seed": study.seed, "code": code_digest(*PICKER_CODE)}
        self.environments: list[str] = []
        running = {method.name for method in self.baselines.unborrowed()}
        self.methods = {e.name: self._plan_method(e) for e in study.methods if e.name in running}
        self.assessment = self.names.add(
            "assessed",
            budgets=[study.random.trials, study.portfolio.tries],
            max_t=study.max_t,
            bayes=[study.bayes, study.bayes_model],
            selection=study.selection,
            picking=self._picking,
            code=[self._code, *(plugin_identity(n) for n in study.selection.indices if ":" in n)],
        )
        self.analyses: list[dict[str, str]] = []
        self.batches: list[dict[str, str]] = []
        self.loans: list[dict[str, str]] = []
        self.checks: list[dict[str, str]] = []
        self.picks: list[dict[str, str]] = []
        for dataset in study.datasets:
            self._add(dataset)

    def analysis_of(self, name: str) -> dict[str, str]:
        return next(job for job in self.analyses if self.names[job["dataset"]]["name"] == name)

    def take_over_store(self) -> None:
        """Lock the store, drop what is damaged and note what is used."""
        _claim()
        take_up_journals()
        folders = [DATASETS / job["dataset"] for job in self.analyses]
        files = [path for folder in folders for path in folder.rglob("[!.]*.*")]
        files += [path for path in STORE.glob("*/*.*") if path.stem in self.names]
        for folder in ("", *(metric.slug for metric in self.study.other_metrics)):
            files += (RESULTS / self.study.name / folder).glob("*")
        # Figures and Table 2 are left alone: a person may have edited them.
        discard_damaged(
            (f for f in files if f.suffix in (".parquet", ".json", ".npz")), self._checksum
        )
        self._checksum.save()
        caches = [settings["cache"] for settings in self.names.values() if "cache" in settings]
        housekeeping.register(self.study.name, [*self.names, *caches])

    def provenance(self) -> dict[str, Any]:
        return {
            "clustune": version("clustune"),
            "config": self.study.model_dump(exclude=_NO_PROVENANCE),
            "algorithms": self.baselines.code_identities(),
            "metric": self.scoring[0],
            "other_metrics": self.scoring[1:],
            "borrowed": self.baselines.borrowed(),
            "keyed_by": "revision",
        }

    def recipes(self) -> dict[str, dict[str, Any]]:
        """What a snippet of code needs to get each dataset's matrix and each method again."""
        study, sources = self.study, {}
        for dataset, job in zip(study.datasets, self.analyses, strict=True):
            reading = dataset.model_dump(exclude_defaults=True, exclude={"name", "family"})
            plain = dataset.path and not (dataset.text or isinstance(dataset.label, list))
            sources[dataset.name] = {
                "reading": reading if plain else None,
                "matrix": str(DATASETS / job["dataset"] / "matrix.npz"),
                "steps": study.preprocess,
            }
        methods = {entry.name: None if entry.is_lent else entry.method() for entry in study.methods}
        return {"methods": methods, "sources": sources}

    def _plan_method(self, entry: MethodEntry) -> PlannedMethod:
        study, method, index = self.study, entry.method(), None
        design, indexed = Design.of(study, method), algorithm_named(method.algorithm).indexed
        identities = [design.identity(), *self.scoring]
        fresh = [study.fresh, entry.fresh] if entry.fresh else study.fresh
        if indexed and study.engine == "fast" and not method.steps:
            built = {"algorithm": method.algorithm, "identity": identities[0], "fresh": fresh}
            index = self.names.add(f"{method.algorithm} index", **built)
        settings = design, identities, index, portfolio_of(method), study.limits, fresh
        searching = [search.REVISION, version("scikit-optimize")]
        key = self.names.add(method.name, settings=settings, searching=searching)
        return PlannedMethod(key, *settings)

    def _add(self, entry: DatasetEntry) -> None:
        study, dataset, methods = self.study, self.data.add(entry), self.study.methods_for(entry)
        lent: dict[Baseline | None, list[Method]] = {}
        for method in methods:
            lent.setdefault(self.baselines.lender(entry, method), []).append(method)
        own = lent.get(None, [])
        loans = [self._name_loan(entry, lender, some) for lender, some in lent.items() if lender]
        small = is_small(self.names[dataset])
        searched = [self._name_batch(batch, small) for batch in batches(own, small)]
        analysis = self.names.add(
            "analysed",
            methods=methods,
            batches=searched,
            loans=loans,
            budgets=[study.random.trials, study.portfolio.tries, study.max_t],
            bayes=[study.bayes_seeds(entry.name), study.bayes.initial, study.bayes.steps],
            model=study.bayes_model,
            bands=study.bands,
            metrics=[study.tuned_metric, *study.other_metrics],
            importance=study.importance.trials,
            seed=study.seed,
            code=self._code,
        )
        self.analyses.append({"dataset": dataset, "analysis": analysis})
        self.batches += [{"dataset": dataset, "batch": batch} for batch in searched]
        self.loans += [{"dataset": dataset, "loan": loan} for loan in loans]
        if not entry.labelled:
            self.picks.append({"dataset": dataset, "picker": self._name_picker(dataset)})
        fast = [self.methods[m.name] for m in own if algorithm_named(m.algorithm).has_engine]
        if fast and study.engine == "fast":
            check = self.names.add("checked", methods=fast, code=self._code)
            self.checks.append({"dataset": dataset, "check": check})

    def _name_batch(self, methods: list[Method], small: bool) -> str:
        planned = [self.methods[method.name] for method in methods]
        return self.names.add(
            f"{methods[0].name} and others" if len(methods) > 1 else methods[0].name,
            methods=planned,
            indexes=[] if small or not planned[0].index else [planned[0].index],
            environments=[self._name_environment(m.conda) for m in methods if m.conda],
        )

    def _name_environment(self, file: str) -> str:
        name = self.names.add(Path(file).stem, file=file, cache=environment_name(file))
        self.environments.append(name)
        return name

    def _name_picker(self, dataset: str) -> str:
        """It embeds any texts with the encoder that the study has for them."""
        encoder: dict[str, Any] = {"encoders": [], "folder": None}
        for texts in self.names[dataset]["texts"]:
            encoder = {key: self.names[texts][key] for key in ("encoders", "folder", "cache")}
        return self.names.add("picked", **self._picking, **encoder)

    def _name_loan(self, entry: DatasetEntry, baseline: Baseline, methods: list[Method]) -> str:
        study, folder = self.study, baseline.folder
        loan = Loan(
            entry.name,
            methods,
            str(folder),
            baseline.datasets[entry.name],
            entry.is_text,
            baseline.columns,
            bool(study.bayes_seeds(entry.name)),
            study.tuned_metric,
            study.max_t,
        )
        tables = [self._checksum(path) for path in sorted(folder.glob("*.parquet"))]
        return self.names.add("borrowed", loan=loan, code=[self._code, tables])
