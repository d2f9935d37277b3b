"""Another study's results, whose trials stand in for those of the methods that it ran."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from clustune.config import Study
from clustune.config_entries import DatasetEntry
from clustune.errors import InputError
from clustune.methods import Method
from clustune.places import RESULTS
from clustune.storage import read_json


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
        if problem := self._mismatch(study):
            raise InputError(f"baseline: {problem}")

    def has(self, dataset: DatasetEntry, method: Method) -> bool:
        """Whether it ran this very method, with the same space, on a dataset of this name."""
        return dataset.name in self.datasets and asdict(method) in self._config["methods"]

    def _mismatch(self, study: Study) -> str | None:
        theirs, ours = self._config, study.model_dump()
        if self.folder == (RESULTS / study.name).resolve():
            return "this study would overwrite it; give the study another name"
        for key in ("metric", "preprocess"):
            if theirs[key] != ours[key]:
                value = theirs[key]["name"] or theirs[key] if key == "metric" else theirs[key]
                return f"it ran with {key}: {value}; use the same, or remove baseline"
        if (trials := theirs["random"]["trials"]) < study.max_t:
            return f"it has {trials} random trials; set random.max_t to at most that"
        if study.bayes.seeds and not theirs["bayes"]["seeds"]:
            return "it has no Bayesian trials; set bayes.seeds to 0"
        for key in ("initial", "steps") if study.bayes.seeds else ():
            if theirs["bayes"][key] != ours["bayes"][key]:
                return f"it ran with bayes.{key}: {theirs['bayes'][key]}; use the same"
        if not any(self.has(d, m) for d in study.datasets for m in study.methods_for(d)):
            return "it has none of this study's methods on its datasets; list some under methods"
        return None
