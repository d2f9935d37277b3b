"""The settings that `evaluate` picks from the data, as a command and as a function."""

from typing import Any

from clustune.config.fields import as_list
from clustune.core.matrix import (
    SMALL,
    Matrix,
    is_sparse,
    looks_like_counts,
    looks_log_normalized,
    values_in,
)

_FEW_FEATURES = 3


def suited_to(X: Matrix, settings: dict[str, Any]) -> dict[str, Any]:
    """The paper's ranges are for rows of length 1, so reduced data ends as such too."""
    if settings.get("preprocess") is not None:
        return settings
    if looks_like_counts(X):
        return settings | {"preprocess": ["log_normalize", "pca", "unit_norm"]}
    if looks_log_normalized(X) or (is_sparse(X) and values_in(X) > SMALL):
        return settings | {"preprocess": ["pca", "unit_norm"]}
    if X.shape[1] > _FEW_FEATURES:
        return settings
    # Unit rows, and the cosine, would flatten so few dimensions onto a circle or a sphere.
    methods = as_list(settings["methods"])
    return settings | {"preprocess": ["standardize"], "methods": [*map(_euclidean, methods)]}


def _euclidean(method: Any) -> Any:
    entry = method if isinstance(method, dict) else {"name": method}
    if (entry.get("algorithm") or entry.get("name")) != "dbscan":
        return method
    searched = "metric" in (entry.get("space") or {})
    fixed = {"metric": "euclidean", **(entry.get("fixed") or {})}
    return method if searched else entry | {"fixed": fixed}
