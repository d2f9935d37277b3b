"""What produced a study's results."""

import os
import platform
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from clustune.core.digests import version
from clustune.steps.few_features import FEW_FEATURE_STEPS, are_few
from clustune.storage.folders import TABLES_FORMAT

_LIBRARIES = ["hdbscan", "numba", "numpy", "pandas", "scikit-learn", "scikit-optimize", "scipy"]


def completed(planned: dict[str, Any], datasets: Iterable[tuple[dict, dict]]) -> dict[str, Any]:
    """With each dataset's settings and the facts of its matrix, and the libraries' versions."""
    read = {}
    for settings, facts in datasets:
        adapted = settings["adapts"] and are_few(facts["features"])
        steps = {"steps": FEW_FEATURE_STEPS} if adapted else {}
        read[settings["name"]] = {"files": settings["checksums"], **facts, **steps}
    versions = {"python": platform.python_version(), **{n: version(n) for n in _LIBRARIES}}
    return {"format": TABLES_FORMAT, **planned, "datasets": read, "versions": versions}


def budgets_of(trials: pd.DataFrame) -> dict[str, dict[str, int]]:
    """By method, its most random trials and Bayesian runs on a dataset. A loan brings its own."""
    counts = trials.assign(
        trials=trials.search == "random", seeds=trials.seed.where(trials.search == "bayes")
    )
    by_dataset = counts.groupby(["method", "dataset"]).agg({"trials": "sum", "seeds": "nunique"})
    return by_dataset.groupby("method").max().to_dict("index")


def portable(value: Any) -> Any:
    """With paths relative to the working folder, so that results can be shared."""
    if isinstance(value, dict):
        return {portable(key): portable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [portable(item) for item in value]
    return os.path.relpath(value) if _is_full_path(value) else value


def _is_full_path(value: Any) -> bool:
    """A column's name or a missing label may start with a slash too, but lies in no folder."""
    if not isinstance(value, str) or not value.startswith("/"):
        return False
    folder = Path(value).parent
    return folder.name != "" and folder.is_dir()
