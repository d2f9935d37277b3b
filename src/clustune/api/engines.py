"""An algorithm on one matrix, for many settings."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from clustune.algorithms import GOLD, algorithm_of
from clustune.algorithms.engine import Engine
from clustune.api.inputs import as_matrix, as_settings
from clustune.config.code import check_installed
from clustune.config.loading import validate
from clustune.config.methods import MethodEntry
from clustune.errors import InputError
from clustune.experiment.pipeline import Pipeline, prepare_method


def prepare(
    algorithm: Any, X: Any, engine: str = "fast", *, steps: Sequence[Any] = ()
) -> Engine | Pipeline:
    """Make `algorithm` ready to cluster `X`, which is used as given, under many settings.

    `algorithm` is a built-in one's name, an estimator or its class, a function, `module:name` or
    `file.py:name`; `steps` come before it. The result's `cluster(**params)` gives one label per
    row, with noise as -1, and takes a step's parameters as `pca__n_components`. Its first call does
    the work that later ones share. `engine="library"` makes each call the plain libraries'.

    >>> trees = prepare("hac", [[0], [1], [5], [7]])
    >>> [trees.cluster(n_clusters=k).tolist() for k in (2, 3)]
    [[0, 0, 1, 1], [0, 0, 1, 2]]
    """
    if engine not in ("fast", "library"):
        raise InputError(f"unknown engine {engine!r}; choose 'fast' or 'library'")
    algorithm = GOLD.get(algorithm, algorithm) if isinstance(algorithm, str) else algorithm
    (entry,) = as_settings({"methods": {"name": "_", "algorithm": algorithm, "steps": steps}})[
        "methods"
    ]
    check_installed(method := validate(entry, Path.cwd(), MethodEntry).method())
    # A copy, since what trials share would go stale if the caller changed the matrix.
    return prepare_method(algorithm_of(method), method.steps, as_matrix(X).copy(), engine)
