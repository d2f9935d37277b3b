"""An algorithm is `prepare(X)`, which does the work that trials share, then `cluster(**params)`."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from clustune.algorithms import plugin
from clustune.errors import InputError, suggest
from clustune.methods import GOLD, LIBRARIES
from clustune.plugins import anchor


class Prepared(Protocol):
    def cluster(self, **params: Any) -> np.ndarray:
        """One label per row of the prepared data, with noise as -1."""


class _LibraryCall:
    """The trivial case: trials share nothing."""

    def __init__(self, call: Callable[..., np.ndarray], X: np.ndarray) -> None:
        self._call, self._X = call, X

    def cluster(self, **params: Any) -> np.ndarray:
        return self._call(self._X, **params)


def prepare(algorithm: str, X: Any) -> Prepared:
    """Make `algorithm` ready to cluster `X`, which is used as given, under many settings.

    `algorithm` is mbkm, hac, birch, dbscan, hdbscan, `module:name` or `file.py:name`.
    """
    X = as_matrix(X)
    algorithm = GOLD.get(algorithm, algorithm)
    if algorithm in LIBRARIES:
        return _LibraryCall(import_module(f"{__name__}.{algorithm}").library, X)
    if ":" not in algorithm:
        raise InputError(f"unknown algorithm {algorithm!r}; {suggest(algorithm, LIBRARIES)}")
    return _LibraryCall(plugin.as_function(anchor(algorithm, Path.cwd())), X)


def takes_seed(algorithm: str) -> bool:
    """Whether the algorithm draws random numbers through a `random_state` parameter."""
    if algorithm in LIBRARIES:
        return algorithm == "mbkm"
    return "random_state" in plugin.parameters(algorithm)


def as_matrix(X: Any) -> np.ndarray:
    try:
        matrix = np.ascontiguousarray(X.toarray() if hasattr(X, "toarray") else X, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"X must hold numbers only ({error}); encode or drop the rest") from None
    if matrix.ndim != 2 or not matrix.size:
        raise InputError(f"X must have rows and columns, but its shape is {matrix.shape}")
    if not np.isfinite(matrix).all():
        row, column = np.argwhere(~np.isfinite(matrix))[0]
        raise InputError(f"X[{row}, {column}] is {matrix[row, column]}; impute or drop such values")
    return matrix
