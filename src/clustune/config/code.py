"""The checks of a study that have to find or import code."""

from collections.abc import Iterable

from clustune.algorithms import ALGORITHMS, BUILT_IN, algorithm_of
from clustune.algorithms.algorithm import Algorithm
from clustune.algorithms.outside.declared import OutsideAlgorithm
from clustune.config.study import Study
from clustune.core.digests import version
from clustune.core.method import Method
from clustune.core.plugins import check_signature, load
from clustune.errors import InputError, blame
from clustune.steps import split_params, step_named


def check_code(study: Study, methods: Iterable[Method]) -> None:
    """Refuse code that is absent or does not import, and a parameter that nothing takes.

    `methods` are those that will run. One whose trials are all borrowed needs no code.
    """
    for reference in (*(entry.function for entry in study.metric), *study.selection.indices):
        if reference and ":" in reference:
            load(reference)
    for step in study.first_steps:
        _require(step.name, step.packages)
        if step.revision is None:
            check_signature(step.code, [], step.name)
    for method in methods:
        with blame(f"method {method.name!r}"):
            check_installed(method)
            _check_parameters(method)


def check_outside(method: Method, algorithm: Algorithm) -> None:
    """The checks that need the method's environment, and so wait until that may be built."""
    if isinstance(algorithm, OutsideAlgorithm):
        own = split_params([*map(step_named, method.steps)], method.space | method.fixed)[1]
        with blame(f"method {method.name!r}"):
            algorithm.check([name for name in own if name != "random_state"])


def check_installed(method: Method) -> None:
    if method.algorithm in ALGORITHMS:
        _require(method.algorithm, ALGORITHMS[method.algorithm].packages)
    for step in map(step_named, method.steps):
        _require(step.name, step.packages)


def _require(user: str, packages: Iterable[str]) -> None:
    for package in packages:
        if version(package) is None:
            raise InputError(f"{user} needs {package}; run `pip install {package}`")


def _check_parameters(method: Method) -> None:
    if method == BUILT_IN.get(method.name):  # Importing its library takes seconds.
        return
    steps, algorithm = [*map(step_named, method.steps)], algorithm_of(method)
    settings, rest = split_params(steps, method.space | method.fixed)
    for step, own in zip(steps, settings, strict=True):
        if own or step.revision is None:
            check_signature(step.code, own, step.name)
    if steps:
        rest.pop("random_state", None)  # If the algorithm takes no seed, the steps do.
    if isinstance(algorithm, OutsideAlgorithm):
        algorithm.check_can_start()
    elif method.algorithm not in ALGORITHMS or not rest.keys() <= algorithm.space.keys():
        check_signature(algorithm.estimator, rest)
