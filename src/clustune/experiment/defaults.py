"""The settings that are picked from the data where none are given.

`evaluate` picks them all. A study, which is planned before its data is read, adapts only to data of
few features, in the jobs of each dataset.
"""

from dataclasses import asdict, replace
from typing import Any

from clustune.config.fields import as_list
from clustune.core.dataset import Dataset
from clustune.core.matrix import (
    SMALL,
    Matrix,
    is_sparse,
    looks_like_counts,
    looks_log_normalized,
    values_in,
)
from clustune.core.method import Method
from clustune.steps.few_features import FEW_FEATURE_STEPS, are_few
from clustune.steps.preprocess import preprocess


def suited_to(X: Matrix, settings: dict[str, Any]) -> dict[str, Any]:
    """The paper's ranges are for rows of length 1, so reduced data ends as such too."""
    if settings.get("preprocess") is not None:
        return settings
    if looks_like_counts(X):
        return settings | {"preprocess": ["log_normalize", "pca", "unit_norm"]}
    if looks_log_normalized(X) or (is_sparse(X) and values_in(X) > SMALL):
        return settings | {"preprocess": ["pca", "unit_norm"]}
    if not are_few(X.shape[1]):
        return settings
    methods = as_list(settings["methods"])
    return settings | {"preprocess": FEW_FEATURE_STEPS, "methods": [*map(_euclidean, methods)]}


def preprocess_for_study(data: Dataset, steps: list[Any], seed: int, adapts: bool) -> Dataset:
    if adapts and are_few(data.X.shape[1]):
        note = "with so few features, left out unit_norm, and DBSCAN takes Euclidean distances"
        data, steps = replace(data, notes=(*data.notes, note)), FEW_FEATURE_STEPS
    return preprocess(data, steps, seed)


def for_few_features(method: Method) -> Method:
    return replace(method, fixed=_euclidean(asdict(method))["fixed"])


def _euclidean(method: Any) -> Any:
    entry = method if isinstance(method, dict) else {"name": method}
    if (entry.get("algorithm") or entry.get("name")) != "dbscan":
        return method
    searched = "metric" in (entry.get("space") or {})
    fixed = {"metric": "euclidean", **(entry.get("fixed") or {})}
    return method if searched else entry | {"fixed": fixed}
