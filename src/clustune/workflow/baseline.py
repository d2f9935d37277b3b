"""Another study's results, whose trials stand in for those of the methods that it ran."""

from collections import defaultdict
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from clustune.config.entries import DatasetEntry
from clustune.config.fields import as_list
from clustune.config.study import Study
from clustune.core.digests import canonical
from clustune.core.method import Method
from clustune.core.metric import Metric
from clustune.errors import InputError, listed
from clustune.experiment.design import code_identities
from clustune.steps.few_features import are_few
from clustune.storage.files import read_json
from clustune.storage.places import RESULTS


def _described(method: dict[str, Any], identities: dict[Any, Any]) -> dict[str, Any]:
    """Built-in code goes by its name, and a plugin by its code, wherever that lies."""
    algorithm, *steps = (
        identities[name] if ":" in name else name
        for name in (method["algorithm"], *method.get("steps", []))
    )
    return method | {"algorithm": algorithm, "steps": steps}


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
    def __init__(self, study: Study) -> None:
        assert study.baseline
        self.folder = Path(study.baseline)
        if not all(
            (self.folder / name).is_file() for name in ("provenance.json", "trials.parquet")
        ):
            raise InputError(
                f"baseline: {self.folder} lacks provenance.json or trials.parquet; "
                "name a study's folder of results"
            )
        provenance = read_json(self.folder / "provenance.json")
        self._config: dict[str, Any] = provenance["config"]
        self.datasets: dict[str, dict[str, Any]] = provenance["datasets"]
        self._entries = as_list(self._config["metric"])
        self._scoring = [provenance["metric"], *provenance.get("other_metrics", [])]
        self._methods = {
            m["name"]: _described(m, provenance["algorithms"]) for m in self._config["methods"]
        }
        self._study, self._ours = study, code_identities(study)
        others = study.other_metrics
        # For each of this study's columns of scores, the baseline's.
        self.columns = {"score": self._column(study.tuned_metric)}
        self.columns |= {metric.column: self._column(metric) for metric in others}
        self._lacking = [metric.label for metric in others if not self.columns[metric.column]]
        if problem := self._mismatch(study):
            raise InputError(f"baseline: {problem}")

    def notice(self) -> str:
        """What is borrowed, and why the rest is not. To be said before any work."""
        if self._lacking:
            return (
                f"Nothing is borrowed: the baseline has no {listed(self._lacking)} and no "
                "clusterings to score; leave that metric out to use its trials"
            )
        lines = []
        for obstacle, methods, datasets in self._groups():
            where = (
                "" if len(datasets) == len(self._study.datasets) else f" on {listed(datasets, 4)}"
            )
            what = f"{listed(methods)}{where}"
            lines.append(
                f"Not borrowing {what}: {obstacle}"
                if obstacle
                else f"Borrowing {what} from the baseline {self.folder.name}"
            )
        return "\n".join(sorted(lines))

    def has(self, dataset: DatasetEntry, method: Method) -> bool:
        return not (self._lacking or self._obstacle(dataset, method))

    def _groups(self) -> list[tuple[str | None, list[str], tuple[str, ...]]]:
        """Each obstacle, or None, with methods that meet it on the same datasets."""
        datasets, methods = defaultdict(list), defaultdict(list)
        for dataset in self._study.datasets:
            for method in self._study.methods_for(dataset):
                datasets[self._obstacle(dataset, method), method.name].append(dataset.name)
        for (obstacle, name), where in datasets.items():
            methods[obstacle, tuple(where)].append(name)
        return [(obstacle, names, where) for (obstacle, where), names in methods.items()]

    def _obstacle(self, dataset: DatasetEntry, method: Method) -> str | None:
        """Why the baseline's trials cannot stand for those of this method on this dataset."""
        if any(entry.fresh for entry in self._study.methods if entry.name == method.name):
            return "it has fresh, which asks for new trials"
        if (theirs := self._methods.get(method.name)) is None:
            return "the baseline has no method of that name"
        if difference := _difference(theirs, _described(asdict(method), self._ours)):
            return difference
        if (facts := self.datasets.get(dataset.name)) is None:
            return "the baseline has no dataset of that name"
        if not dataset.labelled:
            return "without labels a verdict needs the clusterings, which a baseline lacks"
        adapted = self._study.adapts_to(dataset) and are_few(facts["features"])
        if adapted and "steps" not in facts:
            return "the baseline applied unit_norm to so few features; set preprocess to do so too"
        if "steps" in facts and not adapted:
            return "the baseline left out unit_norm for so few features; remove preprocess"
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
        theirs, ours = self._config, study.model_dump()
        if self.folder == (RESULTS / study.name).resolve():
            return "this study would overwrite it; give the study another name"
        tuned = self._entries[0]["name"] or self._entries[0]["function"]
        if not self.columns["score"]:
            return f"it ran with metric: {tuned}; put the same first, unedited, or remove baseline"
        if self.columns["score"] != "score" and study.bayes.seeds:
            return f"it was tuned on {tuned}; put that first, or set bayes.seeds to 0"
        if theirs["preprocess"] != ours["preprocess"]:
            return f"it ran with preprocess: {theirs['preprocess']}; use the same"
        if (trials := theirs["random"]["trials"]) < study.max_t:
            return f"it has {trials} random trials; set random.max_t to at most that"
        if study.bayes.seeds and not theirs["bayes"]["seeds"]:
            return "it has no Bayesian trials; set bayes.seeds to 0"
        for key in ("initial", "steps") if study.bayes.seeds else ():
            if theirs["bayes"][key] != ours["bayes"][key]:
                return f"it ran with bayes.{key}: {theirs['bayes'][key]}; use the same"
        groups = self._groups()
        if all(obstacle for obstacle, _, _ in groups):
            obstacle, methods, _ = groups[0]
            return (
                f"it has none of this study's methods and labelled datasets ({listed(methods)}: "
                f"{obstacle}); list some that it has"
            )
        return None
