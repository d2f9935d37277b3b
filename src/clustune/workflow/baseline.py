"""Another study's results, whose trials stand in for those of the methods that it ran."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from clustune.config.entries import DatasetEntry
from clustune.config.fields import as_list
from clustune.config.methods import MethodEntry
from clustune.config.study import Study
from clustune.core.digests import canonical
from clustune.core.method import Method
from clustune.core.metric import Metric
from clustune.errors import InputError, listed
from clustune.steps.few_features import FEW_FEATURE_STEPS, are_few
from clustune.storage.folders import read_provenance
from clustune.storage.places import RESULTS


def _described(entry: MethodEntry) -> dict[str, Any]:
    """Built-in code goes by its name, and a user's by its identity, wherever it lies."""
    identities = entry.identities()
    algorithm, *steps = (identities[n] if ":" in n else n for n in (entry.code_key, *entry.steps))
    return {"algorithm": algorithm, "steps": steps, "space": entry.space, "fixed": entry.fixed}


def _sample_size(step: Any) -> int:
    return step.get("subsample", 0) if isinstance(step, dict) else 0


def _acting(steps: list[Any], rows: int) -> list[Any]:
    """Those that change a dataset of so many rows."""
    return [step for step in steps if _sample_size(step) < rows]


def _difference(theirs: dict[str, Any], ours: dict[str, Any]) -> str | None:
    """The first way in which two described methods differ."""
    for key in ("algorithm", "steps"):
        if theirs[key] != ours[key]:
            there, here = (
                listed(c if isinstance(c, str) else c["name"] for c in as_list(side[key])) or "none"
                for side in (theirs, ours)
            )
            if there == here:
                return f"the baseline ran {there} with other code or library versions"
            return f"the baseline's has {key}: {there}, and this one {here}"
    for key in ("space", "fixed"):
        for name in sorted({*theirs[key], *ours[key]}):
            if theirs[key].get(name, ...) != ours[key].get(name, ...):
                there, here = (
                    canonical(side[key][name]) if name in side[key] else "none"
                    for side in (theirs, ours)
                )
                return f"the baseline's has {key}.{name}: {there}, and this one {here}"
    return None


class Baseline:
    def __init__(self, study: Study, folder: str) -> None:
        self.folder, provenance = Path(folder), read_provenance(folder)
        self._config: dict[str, Any] = provenance["config"]
        self.datasets: dict[str, dict[str, Any]] = provenance["datasets"]
        self._entries = as_list(self._config["metric"])
        self.identities: dict[str, dict[str, Any]] = provenance["algorithms"]
        self._scoring = [provenance["metric"], *provenance.get("other_metrics", [])]
        self.methods = {
            method["name"]: _described(MethodEntry.lent(method, self.identities))
            for method in self._config["methods"]
        }
        self._study = study
        self._ours = {entry.name: _described(entry) for entry in study.methods if not entry.fresh}
        others = study.other_metrics
        # For each of this study's columns of scores, the baseline's.
        self.columns = {"score": self._column(study.tuned_metric)}
        self.columns |= {metric.column: self._column(metric) for metric in others}
        self.lacking = [metric.label for metric in others if not self.columns[metric.column]]
        if problem := self._mismatch(study):
            raise InputError(f"baseline {self.folder.name}: {problem}")

    def obstacle(self, dataset: DatasetEntry, method: Method) -> str | None:
        """Why its trials cannot stand for those of this method on this dataset."""
        if self.lacking:
            return (
                f"the baseline has no {listed(self.lacking)} and no clusterings to score; "
                "leave that metric out to use its trials"
            )
        if (theirs := self.methods.get(method.name)) is None:
            return "the baseline has no method of that name"
        if method.name not in self._ours:
            return "it has fresh, which asks for new trials"
        if difference := _difference(theirs, self._ours[method.name]):
            return difference
        if dataset.name not in self.datasets:
            return "the baseline has no dataset of that name"
        if not dataset.labelled:
            return "without labels a verdict needs the clusterings, which a baseline lacks"
        return self._other_preprocessing(dataset, method)

    def _other_preprocessing(self, dataset: DatasetEntry, method: Method) -> str | None:
        """A setting that changes nothing on this dataset does not count."""
        study, config, facts = self._study, self._config, self.datasets[dataset.name]
        adapted = study.adapts_to(dataset) and are_few(facts["features"])
        # A sample that was drawn has fewer rows than the dataset. Its note is the only record.
        sampled = any(note.startswith("sampled ") for note in facts["notes"])
        rows = facts["rows"] + sampled
        theirs = _acting(facts.get("steps", config["preprocess"]), rows)
        ours = _acting(FEW_FEATURE_STEPS if adapted else study.preprocess, rows)
        if "steps" in facts and not adapted and (theirs != ours or method.algorithm == "dbscan"):
            return "the baseline left out unit_norm for so few features; remove preprocess"
        if adapted and "steps" not in facts and (theirs != ours or method.algorithm == "dbscan"):
            return f"it ran with preprocess: {theirs} on so few features too; set the same"
        if theirs != ours:
            return f"it ran with preprocess: {theirs}; use the same"
        if sampled and config["seed"] != study.seed:
            return f"it sampled its rows with seed: {config['seed']}; use the same"
        return None

    def _column(self, metric: Metric) -> str | None:
        for place, (entry, identity) in enumerate(zip(self._entries, self._scoring, strict=True)):
            if metric.function:
                scale = entry["direction"] == "maximize", entry["floor"] or 0.0
                same = metric.identity() == identity and scale == (metric.maximize, metric.floor)
            else:
                same = not entry["function"] and entry["name"] == metric.name
            if same:
                name = entry["name"] or entry["function"].rpartition(":")[2]
                return replace(metric, name=name).column if place else "score"
        return None

    def _mismatch(self, study: Study) -> str | None:
        theirs, ours = self._config, study.model_dump(include={"bayes"})
        if self.folder == (RESULTS / study.name).resolve():
            return "this study would overwrite it; give the study another name"
        tuned = self._entries[0]["name"] or self._entries[0]["function"]
        if not self.columns["score"]:
            return f"it ran with metric: {tuned}; put the same first, unedited, or remove baseline"
        if self.columns["score"] != "score" and study.bayes.seeds:
            return f"it was tuned on {tuned}; put that first, or set bayes.seeds to 0"
        if (trials := theirs["random"]["trials"]) < study.max_t:
            return f"it has {trials} random trials; set random.max_t to at most that"
        if study.bayes.seeds and not theirs["bayes"]["seeds"]:
            return "it has no Bayesian trials; set bayes.seeds to 0"
        for key in ("initial", "steps") if study.bayes.seeds else ():
            if theirs["bayes"][key] != ours["bayes"][key]:
                return f"it ran with bayes.{key}: {theirs['bayes'][key]}; use the same"
        return None
