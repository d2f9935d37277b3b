"""An algorithm is `prepare(X)`, which does the work that trials share, then `cluster(**params)`."""

from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from clustune.algorithms import plugin
from clustune.algorithms.engine import Engine, LibraryCall
from clustune.arrays import Arrays
from clustune.errors import InputError, suggest
from clustune.methods import GOLD, LIBRARIES
from clustune.plugins import anchor


def prepare(algorithm: str, X: Any, engine: str = "fast") -> Engine:
    """Make `algorithm` ready to cluster `X`, which is used as given, under many settings.

    `algorithm` is mbkm, hac, birch, dbscan, hdbscan, `module:name` or `file.py:name`. The result's
    `cluster(**params)` gives one label per row, with noise as -1. Its first call does the work
    that later ones share. `engine="library"` makes each call the plain library's.
    """
    algorithm = GOLD.get(algorithm, algorithm)
    if engine not in ("fast", "library"):
        raise InputError(f"unknown engine {engine!r}; choose 'fast' or 'library'")
    if ":" in algorithm:
        algorithm = anchor(algorithm, Path.cwd())
    elif algorithm not in LIBRARIES:
        raise InputError(f"unknown algorithm {algorithm!r}; {suggest(algorithm, LIBRARIES)}")
    # A copy, since what trials share would go stale if the caller changed the matrix.
    return make_engine(algorithm, as_matrix(X).copy(), engine)


def make_engine(
    algorithm: str, X: np.ndarray, engine: str, index: Arrays | None = None, threads: int = 1
) -> Engine:
    if algorithm not in LIBRARIES:
        return LibraryCall(plugin.as_function(algorithm), X)
    module = import_module(f"{__name__}.{algorithm}")
    return module.Fast(X, index, threads) if engine == "fast" else LibraryCall(module.library, X)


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
