"""Turn a study into the values of the rules' wildcards. The rules say what follows from them."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

from clustune import search
from clustune.algorithms import algorithm_named
from clustune.config.entries import DatasetEntry
from clustune.config.study import Study
from clustune.core.digests import canonical, version
from clustune.core.method import Method
from clustune.core.plugin_source import plugin_identity
from clustune.core.space import Sizes, parse_space, space_size
from clustune.errors import InputError
from clustune.experiment.design import Design, code_identities
from clustune.experiment.portfolio import portfolio_of
from clustune.storage import housekeeping
from clustune.storage.folders import check_room_for_study
from clustune.storage.places import DATASETS, RESULTS, STORE
from clustune.storage.seals import Checksums, discard_damaged
from clustune.workflow.baseline import Baseline
from clustune.workflow.batching import batches, is_small
from clustune.workflow.names import Names, code_digest
from clustune.workflow.plan_data import DataPlan
from clustune.workflow.upgrade import take_up_journals

ANALYSIS_CODE = ("core", "kernels", "scoring", "analysis", "picking", "experiment")
PICKER_CODE = ("core", "kernels", "data", "scoring", "picking", "clustering")


class Plan:
    """Each list of jobs holds the wildcards of one job per dataset, or per dataset and batch."""

    def __init__(self, study: Study) -> None:
        check_room_for_study(study.name)
        self.study, self.names, self._checksum = study, Names(), Checksums()
        self.data = DataPlan(self.names, study, self._checksum)
        self.algorithms = code_identities(study)
        self.scoring = [entry.metric().identity() for entry in study.metric]
        self.baseline = Baseline(study) if study.baseline else None
        self._code = code_digest(*ANALYSIS_CODE)
        self._picking = {"seed": study.seed, "code": code_digest(*PICKER_CODE)}
        self.methods = {entry.name: self._name_method(entry.method()) for entry in study.methods}
        self.assessment = self.names.add(
            "assessed",
            budgets=[study.random.trials, study.portfolio.tries],
            max_t=study.max_t,
            bayes=study.bayes.model_dump(),
            selection=study.selection.model_dump(),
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

    def take_over_store(self) -> IO[bytes]:
        """Lock the store, drop what is damaged and note what is used. Keep the result: the lock."""
        claim = housekeeping.claim()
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
        return claim

    def runtime(self, memory_mb: int | None, conda: bool) -> str:
        """The settings that change no result, and so must stay out of the names."""
        settings = self.study.model_dump(include={"network", "allow_missing"})
        return canonical(settings | {"memory_mb": memory_mb, "conda": conda})

    def searches(self) -> Iterator[tuple[str, dict[str, Any], int]]:
        """Each search's rule and wildcards, and the most trials that it makes on any data."""
        study = self.study
        for job in self.batches:
            random = job | {"trials": study.random.trials, "tries": study.portfolio.tries}
            yield "random_search", random, self.count_trials(random)
            if seeds := study.bayes_seeds(self.names[job["dataset"]]["name"]):
                bayes = (
                    job | {"seeds": seeds} | study.bayes.model_dump(include={"initial", "steps"})
                )
                yield "bayes_search", bayes, self.count_trials(bayes)

    def count_trials(self, search: dict[str, Any], sizes: Sizes | None = None) -> int:
        """A search ends early if it has tried every setting."""
        count = 0.0
        for member in self.names[search["batch"]]["members"]:
            try:
                settings = space_size(parse_space(member["design"]["method"]["space"], sizes))
            except InputError:  # The space waits for the data's sizes, or its job will refuse it.
                settings = math.inf
            if "seeds" in search:
                count += search["seeds"] * min(search["initial"] + search["steps"], settings)
            else:
                listed = len(member["portfolio"][: search["tries"]])
                count += min(search["trials"], settings) + min(listed, settings)
        return int(count)

    def _name_method(self, method: Method) -> str:
        study, design, indexes = self.study, Design.of(self.study, method), []
        identity = design.identity()
        if (
            study.engine == "fast"
            and algorithm_named(method.algorithm).indexed
            and not method.steps
        ):
            built = {"algorithm": method.algorithm, "identity": identity, "fresh": study.fresh}
            indexes.append(self.names.add(f"{method.algorithm} index", **built))
        return self.names.add(
            method.name,
            design=asdict(design),
            identities=[identity, *self.scoring],
            indexes=indexes,
            portfolio=portfolio_of(method),
            searching=[search.REVISION, version("scikit-optimize")],
            **study.model_dump(include={"limits", "fresh"}),
        )

    def _add(self, entry: DatasetEntry) -> None:
        study, dataset, methods = self.study, self.data.add(entry), self.study.methods_for(entry)
        borrowed = [m for m in methods if self.baseline and self.baseline.has(entry, m)]
        own = [method for method in methods if method not in borrowed]
        loans = [self._name_loan(entry, borrowed)] if borrowed else []
        small = is_small(self.names[dataset])
        searched = [self._name_batch(batch, small) for batch in batches(own, small)]
        shared = {"seed": study.seed, "code": self._code}
        analysis = self.names.add(
            "analysed",
            **shared,
            methods=[asdict(method) for method in methods],
            searched=searched,
            loans=loans,
            budgets=[study.random.trials, study.portfolio.tries],
            seeds=study.bayes_seeds(entry.name),
            metric=asdict(study.tuned_metric),
            others=[*map(asdict, study.other_metrics)],
            max_t=study.max_t,
            importance=study.importance.model_dump(),
            **study.bayes.model_dump(include={"initial", "steps"}),
        )
        self.analyses.append({"dataset": dataset, "analysis": analysis})
        self.batches += [{"dataset": dataset, "batch": batch} for batch in searched]
        if not entry.labelled:
            self.picks.append({"dataset": dataset, "picker": self._name_picker(dataset)})
        self.loans += [{"dataset": dataset, "loan": loan} for loan in loans]
        fast = [
            m for m in own if study.engine == "fast" and algorithm_named(m.algorithm).has_engine
        ]
        if fast:
            identities = [self.names[self.methods[m.name]]["identities"][0] for m in fast]
            check = self.names.add(
                "checked",
                **shared,
                methods=[*map(asdict, fast)],
                identities=identities,
                fresh=study.fresh,
            )
            self.checks.append({"dataset": dataset, "check": check})

    def _name_batch(self, methods: list[Method], small: bool) -> str:
        keys = [self.methods[method.name] for method in methods]
        members = [{"key": key, **self.names[key]} for key in keys]
        return self.names.add(
            f"{methods[0].name} and others" if len(methods) > 1 else methods[0].name,
            members=members,
            indexes=[] if small else members[0]["indexes"],
            fresh=self.study.fresh,
        )

    def _name_picker(self, dataset: str) -> str:
        """It embeds any texts with the encoder that the study has for them."""
        encoder: dict[str, Any] = {"encoders": [], "folder": None}
        for texts in self.names[dataset]["texts"]:
            encoder = {key: self.names[texts][key] for key in ("encoders", "folder", "cache")}
        return self.names.add("picked", **self._picking, **encoder)

    def _name_loan(self, entry: DatasetEntry, methods: list[Method]) -> str:
        assert self.baseline
        study, table = self.study, Path(self.baseline.folder, "trials.parquet")
        return self.names.add(
            "borrowed",
            methods=[asdict(method) for method in methods],
            table=str(table),
            facts=self.baseline.datasets[entry.name],
            embedded=entry.is_text,
            columns=self.baseline.columns,
            trials=study.random.trials,
            seeds=study.bayes_seeds(entry.name),
            metric=asdict(study.tuned_metric),
            max_t=study.max_t,
            code=[self._code, self._checksum(table)],
        )
