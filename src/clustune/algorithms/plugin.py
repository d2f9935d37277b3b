"""Give users' estimators and functions the form `f(X, **params) -> labels`."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from clustune.errors import InputError, suggest
from clustune.plugins import load


def as_function(reference: str) -> Callable[..., np.ndarray]:
    plugin = load(reference)

    def call(X: np.ndarray, **params: Any) -> np.ndarray:
        X = X.copy()  # A plugin that writes to its input must not change later trials.
        if not inspect.isclass(plugin):
            return plugin(X, **params)
        estimator: Any = plugin(**params)
        if hasattr(estimator, "fit_predict"):
            return estimator.fit_predict(X)
        estimator.fit(X)
        return estimator.labels_ if hasattr(estimator, "labels_") else estimator.predict(X)

    return call


def parameters(reference: str) -> dict[str, inspect.Parameter]:
    """The plugin's parameters, less the data that a function takes first."""
    plugin = load(reference)
    try:
        declared = list(inspect.signature(plugin).parameters.items())
    except ValueError:  # Compiled code may have no signature; assume that it takes anything.
        return {"params": inspect.Parameter("params", inspect.Parameter.VAR_KEYWORD)}
    return dict(declared if inspect.isclass(plugin) else declared[1:])


def check_signature(reference: str, names: Iterable[str]) -> None:
    """Refuse a plugin that could not be called with parameters of these names."""
    plugin, declared, names = load(reference), parameters(reference), set(names)
    if inspect.isclass(plugin) and not (hasattr(plugin, "fit_predict") or hasattr(plugin, "fit")):
        raise InputError(f"{plugin.__name__} needs a fit_predict or a fit method")
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in declared.values()):
        for name in sorted(names - declared.keys()):
            raise InputError(f"the algorithm takes no {name!r}; {suggest(name, declared)}")
    for name, parameter in declared.items():
        variadic = parameter.kind in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
        if parameter.default is parameter.empty and not (
            variadic or name in names or name == "random_state"
        ):
            raise InputError(f"the algorithm requires {name!r}; give it under space or fixed")
