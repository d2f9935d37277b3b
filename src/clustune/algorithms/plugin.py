"""A user's estimator class or function, as an algorithm."""

from functools import cached_property
from typing import Any

from clustune.algorithms.algorithm import Algorithm, Array
from clustune.algorithms.outside.serving import fitted_labels
from clustune.core.plugin_source import plugin_identity
from clustune.core.plugins import configured, is_estimator, load, parameters


class Plugin(Algorithm):
    """Its code is imported only when needed: under conda, the planner may lack its libraries."""

    def __init__(self, reference: str) -> None:
        self.name = self.estimator = reference

    @cached_property
    def takes_seed(self) -> bool:  # type: ignore[override]
        return "random_state" in parameters(self.estimator)

    @cached_property
    def _code(self) -> Any:
        return load(self.estimator)

    def identity(self) -> dict[str, Any]:
        return plugin_identity(self.estimator)

    def prepare(self, X: Array, engine: str, *shared: Any, **named: Any) -> Any:
        assert self._code  # A failed import is the study's fault, not that of each trial.
        return super().prepare(X, engine, *shared, **named)

    def library(self, X: Array, /, **params: Any) -> Array:
        X = X.copy()  # A plugin that writes to its input must not change later trials.
        if not is_estimator(self._code):
            return self._code(X, **params)
        return fitted_labels(configured(self._code, params), X)
