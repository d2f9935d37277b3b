"""What happens between the data and an algorithm. Importing this loads no numerical library."""

from dataclasses import dataclass
from typing import Any

from clustune.core.costs import unbilled
from clustune.core.digests import revision_tag, version
from clustune.core.plugin_source import plugin_identity
from clustune.core.plugins import configured, is_estimator, load, parameters
from clustune.errors import InputError


@dataclass(frozen=True)
class Step:
    """`code` names a function `f(X, **params)`, or a transformer's class."""

    name: str  # what its parameters begin with
    code: str
    packages: tuple[str, ...] = ()  # those whose versions decide its result
    size: str | None = None  # the parameter that {name: 50} sets
    revision: int | None = None  # Raise a built-in's when its result changes.

    def identity(self) -> dict[str, Any]:
        if self.revision is None:
            return plugin_identity(self.code)
        versions = {name: version(name) for name in self.packages}
        return {
            "name": self.name,
            "source": revision_tag(self.revision, None),
            "versions": versions,
        }

    def seeded(self, params: dict[str, Any], seed: int) -> dict[str, Any]:
        """With the seed, and without what is the default anyway: one setting has one spelling."""
        declared = parameters(self.code)
        params = {"random_state": seed % 2**32} | params if "random_state" in declared else params
        defaults = {name: repr(parameter.default) for name, parameter in declared.items()}
        return {name: value for name, value in params.items() if repr(value) != defaults.get(name)}

    def apply(self, X: Any, params: dict[str, Any], seed: int) -> Any:
        """`seed` is for a plugin that draws from the global generators."""
        with unbilled():
            from clustune.core.matrix import as_floats, first_non_finite
            from clustune.core.seeding import global_seed

        code, rows = load(self.code), X.shape[0]
        X = X.copy() if self.revision is None else X  # A plugin may write to its input.
        with global_seed(seed):
            if is_estimator(code):
                model = configured(code, params)
                both = getattr(model, "fit_transform", None)
                X = both(X) if both else model.fit(X).transform(X)
            else:
                X = code(X, **params)
        if (X := as_floats(X)).ndim != 2 or X.shape[0] != rows or not X.shape[1]:
            raise InputError(f"{self.name} must keep the {rows} rows, but gave shape {X.shape}")
        if place := first_non_finite(X):
            raise InputError(
                f"{self.name} gave {X[place]} in row {place[0] + 1}; change its setting"
            )
        return X


def _built_in(name: str, *packages: str, size: str | None = None, revision: int = 1) -> Step:
    return Step(name, f"{__name__}.transforms:{name}", packages, size, revision)


STEPS = {
    step.name: step
    for step in (
        _built_in("standardize"),
        _built_in("minmax"),
        _built_in("unit_norm"),
        _built_in("tfidf", "scikit-learn"),
        _built_in("log_normalize"),
        _built_in("pca", "scikit-learn", size="n_components"),
        _built_in("umap", "umap-learn", size="n_components"),
    )
}


def step_named(reference: str) -> Step:
    """A plugin goes by its name in lower case, as in scikit-learn's `make_pipeline`."""
    return STEPS.get(reference) or Step(reference.rpartition(":")[2].lower(), reference)


def split_params(steps: list[Step], params: dict[str, Any]) -> tuple[list[dict], dict[str, Any]]:
    """Each step's parameters without their prefix, and the algorithm's."""
    own: dict[str, dict[str, Any]] = {step.name: {} for step in steps}
    rest = {}
    for name, value in params.items():
        prefix, _, parameter = name.partition("__")
        if parameter and prefix.lower() in own:
            own[prefix.lower()][parameter] = value
        else:
            rest[name] = value
    return list(own.values()), rest
